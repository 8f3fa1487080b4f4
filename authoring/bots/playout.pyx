# cython: boundscheck=True, wraparound=True
"""Plays a dealt game to its end: by a tree where that has learned enough, and else by habit.

A seat's place in the tree is a hash of what it has seen since the search's position, so no seat
answers another's secret (multiple-observer ISMCTS: Cowling, Powley and Whitehouse, 2012).
"""

cimport cython
from libc.math cimport INFINITY, log, sqrt
from libc.stdlib cimport calloc, free

from facedown.authoring.rules.table cimport Pile, Run, mix, text_hash

from facedown.errors import RulesError
from facedown.authoring.rules.blame import MisuseError, TooLongError, rules_error
from facedown.authoring.rules.events import write_log

cdef enum:
    DEPTH = 64
    # A game that is still going after so many more moves counts as a tie.
    LONGEST_PLAYOUT = 2000
    # One move in so many ignores the policy, which may be wrong, or may go round in circles.
    WHIMS = 12


@cython.final
cdef class Sight:
    """What a policy is given: one seat's observation, in a form that is quick to read."""

    cdef Run run
    cdef readonly int seat
    cdef readonly int seats
    cdef readonly list moves

    def __init__(self, *_):
        raise TypeError("a policy is given its observation")

    @property
    def options(self):
        return dict(self._run().options)

    @property
    def announcements(self):
        return tuple(self._run().announcements)

    @property
    def history(self):
        return tuple(self._run().history)

    @property
    def log(self):
        """All that the seat has seen, as `OwnEvent` messages. Reading it slows a search."""
        return write_log(self._run().events_so_far(), self.seat).log

    def pile(self, name):
        """The newest pile of that name, with None for each card that the seat does not see."""
        cdef Pile pile = self._run().newest[name]
        return list(pile.read()) if pile.seen >> self.seat & 1 else [None] * pile.size

    cdef Run _run(self):
        if self.run is None:
            raise MisuseError("an observation can be read only until its policy returns")
        return self.run


def ask_policy(policy, Run run not None):
    """The policy's move for the seat that a run waits for."""
    cdef Sight sight = Sight.__new__(Sight)
    sight.run, sight.seat, sight.seats = run, run.question.seat, run.seats
    sight.moves = sorted(set(run.question.moves))
    if len(sight.moves) == 1:
        return sight.moves[0]
    try:
        move = policy(sight)
        if move not in run.question.moves:
            raise MisuseError("it must return one of the observation's moves", repr(move))
    except (Exception, SystemExit) as error:
        raise rules_error(policy, error) from error
    finally:
        sight.run = None
    return run.question.moves[run.question.moves.index(move)]


@cython.final
cdef class Player:
    def __cinit__(self, setup, policy, int ripeness, double exploration, size_t memory_bytes):
        self.policy, self.sides, self.alone = policy, setup.sides, setup.side_count == 1
        self.ripeness, self.exploration = ripeness, exploration
        self.most = memory_bytes // (3 * sizeof(Branch))
        self.lowest, self.highest = INFINITY, -INFINITY
        self._grow()

    def __dealloc__(self):
        free(self.branches)

    cdef Branch* _find(self, uint64_t key) noexcept:
        # The branch, or the empty slot for it.
        cdef size_t slot = key & (self.size - 1)
        while self.branches[slot].visits and self.branches[slot].key != key:
            slot = (slot + 1) & (self.size - 1)
        return &self.branches[slot]

    cdef int _grow(self) except -1:
        cdef Branch* old = self.branches
        cdef size_t size = self.size, slot
        cdef Branch* grown = <Branch*>calloc(max(2 * size, <size_t>1024), sizeof(Branch))
        if not grown:
            raise MemoryError
        self.branches, self.size = grown, max(2 * size, <size_t>1024)
        for slot in range(size):
            if old[slot].visits:
                self._find(old[slot].key)[0] = old[slot]
        free(old)
        return 0

    cdef str _by_habit(self, Replay run, uint64_t luck):
        # With the same luck the same moves appeal, in whatever order the rules list them.
        cdef uint64_t appeal, best = 0
        cdef str move, chosen = run.question.moves[0]
        if len(run.question.moves) == 1:
            return chosen
        if self.policy is not None and luck % WHIMS:
            return ask_policy(self.policy, run)
        for move in run.question.moves:
            appeal = mix(luck, text_hash(move))
            if appeal >= best:
                best, chosen = appeal, move
        return chosen

    cdef str _by_tree(self, Replay run, uint64_t luck, bint* leaves):
        cdef uint64_t node = run.sights[run.question.seat]
        cdef Branch* branch
        cdef double promise, best = -1
        cdef int visits = 0
        cdef str move, chosen = None
        moves = dict.fromkeys(run.question.moves)
        for move in moves:
            branch = self._find(mix(node, text_hash(move)))
            visits += branch.visits
            promise = 1000
            if branch.visits:
                branch.available += 1
                promise = branch.total / branch.visits
                promise += self.exploration * sqrt(log(branch.available) / branch.visits)
            promise += 1e-15 * (mix(luck, text_hash(move)) >> 32)
            if promise > best:
                best, chosen = promise, move
        if visits < self.ripeness * len(moves):
            chosen = self._by_habit(run, luck)
        leaves[0] = not self._find(mix(node, text_hash(chosen))).visits
        return chosen

    cdef str play(self, Replay run, str first, uint64_t luck, Ending* ending):
        cdef uint64_t keys[DEPTH]
        cdef int movers[DEPTH]
        cdef int turns[SEATS]
        cdef int depth = 0, seat, step
        cdef bint leaves = False
        cdef Branch* branch
        cdef str move
        for seat in range(SEATS):
            turns[seat], run.sights[seat] = 0, seat
        run.rng, run.hashing = luck, True
        try:
            for step in range(LONGEST_PLAYOUT):
                if run.question is None:
                    break
                seat = run.question.seat
                turns[seat] += 1
                if not run.hashing:
                    run.answer(self._by_habit(run, mix(luck, SEATS * turns[seat] + seat)))
                    continue
                move = first if step == 0 and first is not None else self._by_tree(
                    run, mix(luck, SEATS * turns[seat] + seat), &leaves
                )
                first = move if step == 0 else first
                keys[depth], movers[depth] = mix(run.sights[seat], text_hash(move)), seat
                depth += 1
                run.hashing = not leaves and depth < DEPTH
                run.answer(move)
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
        finally:
            run.close()
        self._judge(run, ending)
        if 2 * (self.used + DEPTH) > self.size and self.size < self.most:
            self._grow()
        for step in range(depth):
            branch = self._find(keys[step])
            if not branch.visits:
                if 2 * self.used > self.size:
                    break
                branch.key, branch.available = keys[step], 1
                self.used += 1
            branch.visits += 1
            branch.total += self.worth(ending, movers[step])
        return first

    cdef int _judge(self, Replay run, Ending* ending) except -1:
        cdef int seat
        scores = run.scores or (0.0,) * run.side_count
        top = max(scores)
        for seat, side in enumerate(self.sides):
            ending.wins[seat] = <double>(scores[side] == top) / scores.count(top)
            ending.margins[seat] = scores[side] - max(scores[:side] + scores[side + 1:], default=0)
            self.lowest = min(self.lowest, ending.margins[seat])
            self.highest = max(self.highest, ending.margins[seat])
        return 0

    cdef double worth(self, const Ending* ending, int seat) noexcept:
        if not self.alone:
            return ending.wins[seat]
        return (ending.margins[seat] - self.lowest) / max(self.highest - self.lowest, 1e-9)
