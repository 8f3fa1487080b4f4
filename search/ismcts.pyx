"""Single-observer ISMCTS (Cowling, Powley and Whitehouse, 2012) with uniform playouts.

This is the fixed baseline that other bots are measured against: make it faster, never smarter.
"""

cimport cython
from libc.math cimport log, sqrt, sqrtf
from libc.stdint cimport uint32_t, uint64_t

from facedown.engine.bits cimport has, lowest, nth
from facedown.engine.game cimport CONCEALED, MAX_MOVES, Game, News, Outcome, State, Turn
from facedown.engine.rng cimport draw_member
from facedown.search.tree cimport EVEN, NEVER, UNEVEN, Edge, Link, Node, Tree, edge_of, edges_of
from facedown.search.worker cimport Sums, Worker, add_result

from facedown.search.estimate import Estimate, Mean


cdef extern from "ucb.h" nogil:
    uint32_t tagged_bound "fd_tagged_bound"(const float* edge, float urge, int tag) noexcept
    int best_edge "fd_best_edge"(const float* edges, int stride, int count, float urge) noexcept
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


# One choice on the way down.
cdef struct Step:
    Edge* edge
    Node* even              # its node, if that is to choose its next move on the way back
    int move, mover


cdef inline float urge(int available) noexcept nogil:
    return URGE[(fd_float_bits(available) >> 16) - FIRST_KEY]


cdef inline void choose_ahead(Node* node) noexcept nogil:
    # Where every deal has allowed the same moves, the next one very likely will. Choosing for it
    # now lets the processor overlap all the levels, which on the way down wait for each other.
    cdef const Edge* first = edges_of(node)
    node.next_place = best_edge(
        &first.mean, sizeof(Edge) // sizeof(float), node.edges, urge(first.available + 1)
    )


cdef inline void take_choice_made_ahead(Node* node, Step* step) noexcept nogil:
    if node.choosing == NEVER:
        node.choosing = EVEN
        choose_ahead(node)
    edges_of(node).available += 1
    step.move = lowest(nth(node.tried, node.next_place))
    step.edge, step.even = edges_of(node) + node.next_place, node


cdef inline void make_uneven(Node* node) noexcept nogil:
    cdef int place
    for place in range(1, node.edges):
        edges_of(node)[place].available = edges_of(node).available
    node.choosing = UNEVEN


cdef inline void choose_now(Node* node, uint64_t legal, Step* step) noexcept nogil:
    # UCB over the moves that this deal allows.
    cdef uint32_t best = 0
    cdef int move
    cdef Edge* edge
    if node.choosing == EVEN:
        make_uneven(node)
    node.choosing = UNEVEN
    while legal:
        move = lowest(legal)
        legal &= legal - 1
        edge = edge_of(node, move)
        edge.available += 1
        best = max(best, tagged_bound(&edge.mean, urge(edge.available), move))
    step.move = best & 63
    step.edge, step.even = edge_of(node, step.move), NULL


cdef inline void back_up(
    Tree tree, const Step* step, const Step* end, const Outcome* outcome
) noexcept nogil:
    cdef Edge* edge
    cdef float share
    while step != end:
        edge = step.edge
        edge.visits += 1
        share = 1 / <float>edge.visits
        edge.mean += (outcome.reward[step.mover] - edge.mean) * share
        edge.doubt = sqrtf(share)
        if step.even:
            choose_ahead(step.even)
            tree.prefetch(edges_of(step.even)[step.even.next_place].child)
        step += 1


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

    cdef inline Step* _descend(self, State* state, Turn turn, Step* step) noexcept nogil:
        # Records the way down, and returns its end. The first move is set even without an edge.
        cdef const Step* deepest = step + MAX_DEPTH
        cdef Link* link = &self.tree.root
        cdef Node* node
        cdef News news
        while True:
            node = self.tree.node(link[0])
            step.mover = turn.seat
            if turn.legal == node.tried and node.choosing != UNEVEN:
                take_choice_made_ahead(node, step)
            elif turn.legal & ~node.tried:
                if node.choosing == EVEN:
                    make_uneven(node)
                step.move = lowest(draw_member(&self.rng, turn.legal & ~node.tried))
                self.game.apply(state, step.move, &self.rng, &news)
                step.edge, step.even = self.tree.add(link, step.move), NULL
                return step + (step.edge != NULL)
            else:
                choose_now(node, turn.legal, step)
            self.tree.prefetch(step.edge.child)
            turn = self.game.apply(state, step.move, &self.rng, &news)
            link = &step.edge.child
            step += 1
            if not turn.legal or step == deepest:
                return step
            if news.size:
                link = &node.shared if news.size == CONCEALED else self._follow(link, &news)
                if not link:
                    return step

    cdef inline void _iterate_once(self, Turn turn) noexcept nogil:
        cdef State state
        cdef Outcome outcome
        cdef Step path[MAX_DEPTH]
        self.info_set.deal(&state, &self.rng)
        cdef const Step* end = self._descend(&state, turn, path)
        self.game.playout(&state, &self.rng, &outcome)
        add_result(&self.sums[path[0].move], outcome.reward[turn.seat], outcome.margin[turn.seat])
        back_up(self.tree, path, end, &outcome)
