"""Single-observer ISMCTS (Cowling, Powley and Whitehouse, 2012) with uniform playouts.

This is the fixed baseline that other bots are measured against: make it faster, never smarter.
"""

cimport cython
from libc.math cimport log, sqrt, sqrtf
from libc.stdint cimport uint32_t, uint64_t

from facedown.engine.bits cimport has, lowest
from facedown.engine.game cimport CONCEALED, MAX_MOVES, Game, News, Outcome, State, Turn
from facedown.engine.rng cimport draw_member
from facedown.search.tree cimport Edge, Link, Node, Tree, edge_of
from facedown.search.worker cimport Sums, Worker, add_result

from facedown.search.estimate import Estimate, Mean


cdef extern from "intrinsics.h" nogil:
    uint32_t fd_float_bits(float value) noexcept
    float fd_bits_float(uint32_t bits) noexcept

cdef enum:
    MAX_DEPTH = 128
    # More than one iteration can add: three blocks of the largest size.
    WORDS_PER_ITERATION = 512
    # A count's top 16 bits as a float: exact to 256, and within 1% above that.
    FIRST_KEY = 0x3f80
    KEYS = 32 * 128

cdef double EXPLORATION = 0.7
cdef float URGE[KEYS]
URGE = [
    EXPLORATION * sqrt(log(fd_bits_float(<uint32_t>(FIRST_KEY + key) << 16))) for key in range(KEYS)
]


cdef inline int most_promising(Node* node, uint64_t legal) noexcept nogil:
    # UCB over the moves that this deal allows. Scores are not negative, so their bits sort as
    # integers, and the move rides along in the lowest six: the maximum needs no branch.
    cdef uint32_t best = 0, key
    cdef int move
    cdef Edge* edge
    while legal:
        move = lowest(legal)
        legal &= legal - 1
        edge = edge_of(node, move)
        edge.available += 1
        key = (fd_float_bits(edge.available) >> 16) - FIRST_KEY
        key = fd_float_bits(edge.mean + URGE[key] * edge.doubt) & ~<uint32_t>63 | move
        best = max(best, key)
    return best & 63


@cython.final
cdef class Ismcts(Worker):
    cdef readonly Tree tree
    cdef Game game

    def __cinit__(self, info_set, seed, size_t memory_bytes):
        self.tree = Tree(memory_bytes)
        self.game = self.info_set.game
        self.resolution = 0.002

    def estimates(self):
        """The merit of a move is its visits."""
        cdef const Sums* sums
        cdef int move
        estimates = []
        for move in range(MAX_MOVES):
            sums = &self.sums[move]
            if sums.visits:
                estimates.append(Estimate(
                    move, int(sums.visits), sums.visits, sums.visits,
                    Mean.of(sums.visits, sums.reward, sums.reward_squares),
                    Mean.of(sums.visits, sums.margin, sums.margin_squares),
                ))
        return estimates

    cdef void iterate(self, int iterations) noexcept nogil:
        cdef Turn first = self.game.turn(&self.info_set.known)
        cdef int _iteration
        self.tree.reserve(iterations * WORDS_PER_ITERATION)
        for _iteration in range(iterations):
            self._iterate_once(first)

    cdef inline Link* _follow(self, Link* link, const News* news) noexcept nogil:
        cdef Node* node
        cdef Edge* edge
        cdef int i
        for i in range(news.size):
            node = self.tree.node(link[0])
            if has(node.tried, news.facts[i]):
                edge = edge_of(node, news.facts[i])
            else:
                edge = self.tree.add(link, news.facts[i])
                if not edge:
                    return NULL
            link = &edge.child
        return link

    cdef inline void _iterate_once(self, Turn turn) noexcept nogil:
        cdef State state
        cdef News news
        cdef Outcome outcome
        cdef Edge* path[MAX_DEPTH]
        cdef int movers[MAX_DEPTH]
        cdef Link* link = &self.tree.root
        cdef Node* node
        cdef Edge* edge
        cdef uint64_t untried
        cdef int depth = 0, first_move = 0, move, seat = turn.seat
        self.info_set.deal(&state, &self.rng)
        while True:
            node = self.tree.node(link[0])
            untried = turn.legal & ~node.tried
            if untried:
                move = lowest(draw_member(&self.rng, untried))
                edge = self.tree.add(link, move)
            else:
                move = most_promising(node, turn.legal)
                edge = edge_of(node, move)
            first_move = first_move if depth else move
            path[depth], movers[depth] = edge, turn.seat
            depth += edge != NULL
            turn = self.game.apply(&state, move, &self.rng, &news)
            if untried or not turn.legal or depth == MAX_DEPTH:
                break
            link = &edge.child
            if news.size:
                link = &node.shared if news.size == CONCEALED else self._follow(link, &news)
                if not link:
                    break
        self.game.playout(&state, &self.rng, &outcome)
        add_result(&self.sums[first_move], outcome.reward[seat], outcome.margin[seat])
        while depth:
            depth -= 1
            edge = path[depth]
            edge.visits += 1
            edge.doubt = 1 / <float>edge.visits
            edge.mean += (outcome.reward[movers[depth]] - edge.mean) * edge.doubt
            edge.doubt = sqrtf(edge.doubt)
