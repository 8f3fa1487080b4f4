"""The tunables of a race, for both engines. A change alters the signature of `facedown bench`.

All were chosen by hand. The positions in tests/search check those of an ending, and
benchmarks/intervals.py measures how often the error bars hold the true value.
"""

# Resting and waking.
DEALS_PER_REVIEW = 8
"""How often it is decided which moves rest."""
DEALS_PER_WAKING = 32
"""Resting moves join in this often, so that their values go on improving too."""
CAUTION_GROWTH = 0.7
"""A move rests when it is behind by sqrt(1 + this * ln(deals)) standard errors."""

# The prior.
LASTING_TRUST = 0.05
"""What the prior still counts for after any number of deals. The others read our moves through
the same policy, so a move that it expects is worth a little more than the playouts show."""
LOPSIDED = 0.04
"""With a mean reward this close to 0 or 1, the prior fades."""
DOUBTED_DEALS = 6
"""Where a move must beat a policy's on evidence, twice as much is needed after so many deals as
after very many. A few deals miss the rare disaster that the policy avoids: without this, a bot
with six playouts a move lost to its own policy in Gin."""

# Error bars.
UNSEEN_DEALS = 3
"""An interval allows for so many more deals with a typical gap."""
NOTICEABLE = 0.05
"""A margin counts only if it is wider by twice this share of its usual scatter."""

# Endings.
SATURATED = 0.01
"""With a mean reward this close to 0 or 1, the round is all but won or lost."""
DEALS_AFTER_PROOF = 128
"""Even proved moves wait for these, which find the widest margin."""
DEALS_TO_VALUE = 512
"""When one move outclasses the rest, these value the others."""
SURPRISE = 0.05
"""How often, at least, the others find a winning line that their playouts never do."""

# Ranking.
ENOUGH_VISITS = 16
"""A move that was tried less can have the best move's mean by luck, so it is not its equal."""
FINE_RESOLUTION = 1e-6
"""In a round that is all but decided, a larger gap is a line that loses, or the only win."""

ROUGH_VISITS, ROUGH_ERROR = 30, 0.025
"""A value is marked as rough with fewer visits, or if it is a chance, a larger standard error."""
