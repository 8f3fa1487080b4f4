"""The tunables of the trick games' search: what each does, and how it was chosen.

"By hand" means that no measurement of the value is on record. A change needs no compiling.
`levels.py` and each game's `levels.py` override some.
"""

from typing import NamedTuple

# The race at the root

TRUST = 60.0
"""How many deals the policy's prior is worth. By hand."""
REWARD_PER_LOGIT = 0.012
"""Turns a logit into a prior advantage. It is the temperature at which training ends."""
MAX_PRIOR_GAP = 0.08
"""The furthest that the prior puts a move behind the best. By hand: the policy is least reliable
about its rare moves, and without a cap it held the expert back from calls that could not fail."""
TRUST_BY_STAKE = 220.0
"""The same for a policy that has learned to play to the score, if a good round and a bad one were
a whole reward apart. Its logits shrink and grow with that stake. At 700 iterations, a second search
rated the moves best with 120 to 250, in Spades and in Hearts, and within a tenth from 60 to 500."""
QUIET = 0.25
"""The noise in playouts of a policy that needs none to hide its hand, as a share of its softmax's.
In Spades the full noise costs a side 7 points a round, and in Hearts it adds a fifth to the
variance between two moves. The rest keeps a search from counting on the policy's close choices."""
BATCH, ENDGAME_BATCH = 32, 4
"""Iterations between looks at the clock, without the solver and with it: about 0.1 ms."""

# Moves that look wrong. `benchmarks/sense.py` counts the errors that get past these.

LEAST_GAIN, LEAST_GAIN_OF_A_LEVEL = 0.01, 0.04
"""The reward that a doubted move must gain. By hand: a level leaves finer coups to the expert."""
THRIFT = 2.0
"""The logits by which the policy must prefer a much dearer card that does no more for the trick.
By hand: it is all but indifferent to one in ten of the chances to trump its partner's ace."""
BLUNDER = 10.0
"""A card that the policy puts so many logits behind, with all the tricks in mind, is doubted even
by a level that has forgotten them. By hand: it is the expert's own leeway."""
FIRST_GLANCE, SECOND_LOOK = 4, 48
"""A level plays a doubted move out on the first number of deals. While the move is ahead it goes
on, up to the second. By hand."""
HOPELESS_DEALS = 128
"""A bid that is kept in none of so many deals is not made. A policy cannot be left to see it: one
that is short of practice likes a nil with twelve low cards and the ace of spades."""

# Inference


class OpponentType(NamedTuple):
    """One way in which another seat may be playing."""

    share: float
    """Of all players: the type's prior chance."""
    sharpness: float
    """Scales the policy's logits, as an inverse temperature."""
    epsilon: float
    """The share of its moves that are made at random."""


OPPONENT_TYPES = (
    OpponentType(share=0.65, sharpness=0.8, epsilon=0.03),
    OpponentType(share=0.27, sharpness=0.2, epsilon=0.03),
    OpponentType(share=0.08, sharpness=0.0, epsilon=1.0),
)
"""Close to the policy, loose, and random. By hand. `benchmarks/trust.py` compares them with the
first type alone, and with no inference."""
PARTNER_TRICKS = 2
"""The first tricks, in which a partner's first type may be sharpened. By hand."""
BURN_IN = 12
"""Sweeps of the Metropolis chain before its first deal is used. By hand."""

# The tree of the seat's later turns

TREE_TRUST = 60.0
"""The most trials that a node's prior is worth. By hand: its turns come late in a round, where the
policy knows least."""
EXPANSION_VISITS = 48
"""A turn gets a node once it has come up so often. By hand: a rarer one would get too few trials
to outweigh its prior."""
VISITS_PER_TRIAL = 2
"""A node plays all its moves out on one visit in so many. By hand."""
RESTING_MARGIN = 0.3
"""A move rests while it is further behind than any prior puts it, by this times the root of the
node's trials. By hand."""
MAX_NODES = 4096
"""For each thread, and below 65,536. By hand, to bound the memory."""

# The endgame solver. Its nodes are paid for by the iteration, so that a seed repeats.

MOST_CARDS, MOST_CARDS_ALONE = 18, 13
"""It starts at so many cards in all the hands: with two sides, and with more, where alpha-beta has
fewer cut-offs. By hand."""
SOLVER_NODES = 512
"""Nodes an iteration, while the end is in reach or the deals are one-sided. By hand."""
FIRST_REACH = 600
"""The end is in reach if it would come within as many iterations as have been, and these. By
hand."""
BACKGROUND_NODES = 8
"""Nodes an iteration otherwise. By hand."""
SMALL_ENDGAME, SMALL_ENDGAME_NODES = 200_000, 8192
"""An endgame of at most the first gets the second an iteration. By hand, so that a small budget,
or one that many threads share, proves it too."""
WITNESSES = 12
"""Until every deal is solved, a move is ruled out only if it is behind in so many, and ahead in
none. By hand."""
ONE_SIDED, ONE_SIDED_DEALS = 0.03, 64
"""The deals are one-sided if the best move's mean is within the first of 0 or 1. After the second,
one witness is then enough, since playouts miss the rare deal that differs. By hand."""
