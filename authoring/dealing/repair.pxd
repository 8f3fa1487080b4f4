from facedown.engine.rng cimport Rng
from facedown.authoring.dealing.trace cimport Trace


# Meets the constraints of some hops in turn, without a thought for those that come later.
cdef int construct(Trace trace, Rng* rng, int start, int end) except -1
# Works on the first unmet constraint, for so many steps at most. Gives the steps that it took.
cdef int repair(Trace trace, Rng* rng, int steps) except -1
# Gives the card at this hop another past, if one breaks no more constraints.
cdef bint perturb(Trace trace, Rng* rng, int card, int hop, int tries) noexcept
