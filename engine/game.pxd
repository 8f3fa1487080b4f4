# The interface between the games and the search.

from libc.stdint cimport uint64_t

from facedown.engine.rng cimport Rng


cdef enum:
    MAX_SEATS = 7
    MAX_MOVES = 64          # moves are numbered within each phase, and fit one set
    MAX_PLACES = 8          # where an unseen card can be: see InfoSet.locate
    STATE_WORDS = 28

# One play of a game. Each game casts it to a struct of its own.
cdef union State:
    uint64_t words[STATE_WORDS]
    char bytes[8 * STATE_WORDS]     # tells the compiler that a copy can touch fields of any type

# Who is to move.
cdef struct Turn:
    uint64_t legal          # the moves; empty once the round or game is over
    int seat

# What everyone learns from a move, besides the move. The tree branches on it.
cdef struct News:
    int size                # how many facts came to light, or CONCEALED
    int facts[2]            # each below MAX_MOVES

cdef enum:
    CONCEALED = -1          # the next seat moves without seeing this move

# How a playout ended, by seat.
cdef struct Outcome:
    float reward[MAX_SEATS]     # in [0, 1]; each seat maximises its own
    float margin[MAX_SEATS]     # by how much, in any unit; it only breaks ties


# The fixed facts of a game. Nothing here checks its input.
cdef class Game:
    cdef readonly int seats

    cdef Turn turn(self, const State* state) noexcept nogil
    # Makes a legal move, drawing any luck that it needs, and says who is next.
    cdef Turn apply(self, State* state, int move, Rng* rng, News* news) noexcept nogil
    # Plays uniformly at random to the end. It spoils the state.
    cdef void playout(self, State* state, Rng* rng, Outcome* outcome) noexcept nogil


# The states that one seat cannot tell apart. It is built from an observation alone.
cdef class InfoSet:
    cdef readonly Game game
    cdef readonly int seat
    cdef State known                    # the public state and the seat's own cards
    cdef readonly double value_floor    # a reward r is reported as floor + r * span
    cdef readonly double value_span

    # Draws one of the states, uniformly.
    cdef void deal(self, State* state, Rng* rng) noexcept nogil
    # Adds the weight to tally[card * MAX_PLACES + place] for each card that the seat cannot see.
    cdef void locate(self, const State* state, double weight, double* tally) noexcept nogil
