cimport cython

from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.replay cimport Replay
from facedown.authoring.dealing.script cimport Script
from facedown.authoring.dealing.learner cimport Learner
from facedown.authoring.dealing.trace cimport Trace
from facedown.authoring.rules.policy cimport Guesser


@cython.final
cdef class Sampler:
    cdef Script script
    cdef Trace trace
    cdef Learner learner
    cdef Rng rng
    # Of the present deal. See Replay.
    cdef dict answers, offers
    cdef double log_copies, log_likelihood
    cdef Guesser guesser
    cdef int reads_from
    cdef bint keeps_journals    # which only a policy reads
    cdef set steady             # the secrets whose answers `foreseen` gives
    cdef list blocks
    cdef int* loose             # the cards whose place the seat does not know
    cdef int* open_hops         # those that are free and unseen
    cdef int loose_count, open_count
    cdef list shuffles          # the hops of each hidden one: all, and those not dealt in sight
    cdef double stride          # trades in one walk
    cdef readonly long long steps, accepted

    # Moves on to the next deal, and gives its run, which waits at the end of the log.
    cdef Replay deal(self)
    # The same, but only the cards that no seat has seen or drawn change. Any order of those is as
    # likely, unless the rules have looked at them.
    cdef Replay shuffle_undealt(self)
    # Another run of the same deal.
    cdef Replay again(self)
    cdef Replay _replay(self, int mode, set changing, Rng seed)
    cdef Replay _rerun(self, int reads_from)
    cdef Replay _step(self)
    cdef bint _accepts(self, Replay replay) except -1
    cdef set _steady(self, Replay replay)
    cdef set _jump(self)
    cdef void _walk(self, int trades) noexcept
    cdef void _trade_at_hop(self) noexcept
    cdef void _trade_loose_cards(self) noexcept
    cdef int _list_open_hops(self) except -1
