# cython: boundscheck=True, wraparound=True
"""Plays a dealt game to the end of its round: by a tree where that knows enough, or by default.

A seat's place in the tree is a hash of what it has seen since the search's position, so no seat
answers another's secret (multiple-observer ISMCTS: Cowling, Powley and Whitehouse, 2012).
"""

cimport cython
from libc.math cimport log, sqrt
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from facedown.authoring.rules.hashes cimport mix, text_hash
from facedown.authoring.rules.policy cimport ask_policy
from facedown.authoring.rules.stack cimport Stack

from facedown.authoring.bots import tuning
from facedown.authoring.rules.blame import TooLongError
from facedown.errors import RulesError

cdef enum:
    MOVES_AT_A_TIME = 2, LOTS_AT_A_TIME = 8     # a move by lot is far quicker than a policy's

cdef int LONGEST_PLAYOUT = tuning.LONGEST_PLAYOUT
cdef int STRICT_MOVES = tuning.STRICT_MOVES, RANDOM_EVERY = tuning.RANDOM_EVERY


cdef str by_lot(tuple moves, uint64_t luck):
    # With the same luck the same moves appeal, in whatever order the rules list them.
    cdef uint64_t appeal, best = 0
    cdef str move, chosen = None
    for move in moves:
        appeal = mix(luck, text_hash(move))
        if appeal >= best:
            best, chosen = appeal, move
    return chosen


cdef tuple distinct(tuple moves):
    # Moves seldom repeat, and their hashes can show that sooner than a dict is made.
    cdef uint64_t met[16]
    cdef uint64_t bit
    memset(met, 0, sizeof(met))
    for move in moves:
        bit = hash(move) & 1023
        if met[bit >> 6] >> (bit & 63) & 1:
            return tuple(dict.fromkeys(moves))
        met[bit >> 6] |= <uint64_t>1 << (bit & 63)
    return moves


@cython.final
cdef class Playouts:
    def __cinit__(self, view, policy, int expansion_visits, double exploration, size_t memory):
        self.policy, self.sides, self.evaluator = policy, view.setup.sides, Evaluator(view)
        self.expansion_visits, self.exploration = expansion_visits, exploration
        self.most = memory // (3 * sizeof(Branch))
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

    cdef str _by_default(self, uint64_t luck):
        cdef tuple moves = self.run.question.moves
        if len(moves) == 1:
            return moves[0]
        if self.policy is not None and (self.moves < STRICT_MOVES or luck % RANDOM_EVERY):
            return ask_policy(self.policy, self.run)
        cdef str chosen = by_lot(moves, luck)
        if self.styles is not None and self.styles.collects and self.styles.names_a_card(chosen):
            return by_lot(self.styles.loners(moves), luck)
        return chosen

    cdef str _by_tree(self, uint64_t luck):
        cdef uint64_t node = self.run.sights[self.run.question.seat], name
        cdef Branch* branch
        cdef double promise, best = -1
        cdef int visits = 0
        cdef str move, chosen = None
        cdef tuple moves = distinct(self.run.question.moves)
        for move in moves:
            name = text_hash(move)
            branch = self._find(mix(node, name))
            visits += branch.visits
            promise = 1000
            if branch.visits:
                branch.available += 1
                promise = branch.total / branch.visits
                promise += self.exploration * sqrt(log(branch.available) / branch.visits)
            promise += 1e-15 * (mix(luck, name) >> 32)
            if promise > best:
                best, chosen = promise, move
        if visits < self.expansion_visits * len(moves):
            chosen = self._by_default(luck)
        self.run.hashing = self._find(mix(node, text_hash(chosen))).visits > 0
        return chosen

    cdef int begin(self, Run run, str first, uint64_t luck) except -1:
        cdef int seat
        cdef Stack pile
        cdef uint64_t hand
        self.run, self.first, self.luck, self.moves, self.depth = run, first, luck, 0, 0
        for seat in range(SEATS):
            self.turns[seat], run.sights[seat] = 0, seat
        # The tree may overrule a policy only if it tells one hand from another, as that does.
        for pile in run.piles if self.policy is not None else ():
            if pile.seen and not pile.seen >> run.question.seat & 1:
                hand = 0
                for card in pile.names():
                    hand += mix(pile.number, text_hash(card))
                for seat in range(run.seats):
                    run.sights[seat] += hand * (pile.seen >> seat & 1)
        run.rng, run.hashing, run.stop_after = luck, True, run.rounds + 1
        return 0

    cdef int _move(self) except -1:
        cdef Run run = self.run
        cdef int seat = run.question.seat
        self.turns[seat] += 1
        cdef uint64_t luck = mix(self.luck, SEATS * self.turns[seat] + seat)
        if not run.hashing:
            return run.answer(self._by_default(luck))
        cdef str move = self._by_tree(luck) if self.depth or self.first is None else self.first
        self.first = self.first if self.depth else move
        self.keys[self.depth] = mix(run.sights[seat], text_hash(move))
        self.movers[self.depth] = seat
        self.depth += 1
        run.hashing &= self.depth < DEPTH
        return run.answer(move)

    cdef bint go_on(self, Ending* ending) except -1:
        cdef Run run = self.run
        cdef int pause = self.moves + (LOTS_AT_A_TIME if self.policy is None else MOVES_AT_A_TIME)
        try:
            while run.scores is None and self.moves < LONGEST_PLAYOUT:
                if self.moves == pause:
                    return False
                if run.question is not None:
                    self._move()
                elif self.evaluator.keeps_score or any(run.totals):
                    break
                else:
                    # Rules that keep their own count show it only at the end of the match.
                    self._note(False)
                    run.advance(None)
                self.moves += 1
                if not self.moves % STRICT_MOVES:
                    self._note(False)
        except RulesError as error:
            if not isinstance(error.__cause__, TooLongError):
                raise
        self._note(list(run.scores or run.totals) != self.evaluator.start)
        self.evaluator.judge(run, self.luck, ending)
        run.close()
        self.run = None
        self._back_up(ending)
        return True

    cdef int _note(self, bint decided) except -1:
        if self.styles is not None:
            self.styles.note(decided)
        return 0

    cdef int _back_up(self, const Ending* ending) except -1:
        cdef Branch* branch
        cdef int step
        if 2 * (self.used + DEPTH) > self.size and self.size < self.most:
            self._grow()
        for step in range(self.depth):
            branch = self._find(self.keys[step])
            if not branch.visits:
                if 2 * self.used > self.size:
                    break
                branch.key, branch.available = self.keys[step], 1
                self.used += 1
            branch.visits += 1
            branch.total += self.evaluator.utility(ending, self.sides[self.movers[step]])
        return 0
