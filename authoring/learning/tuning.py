"""How a learned policy plays. training/authored/tuning.py has how it is learned."""

LEAST_SHARE = 0.3
"""It draws among the moves with at least this share of the likeliest one's chance."""
WIDEST_BIAS = 6.0
"""Of a logit, where training explores by favouring some kinds of move for a whole match."""
LONG_ROUND = 600
"""After so many moves in one round, one in eight is drawn by lot, so that the round ends."""
