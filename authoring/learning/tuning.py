"""How a learned policy plays. training/authored/tuning.py has how it is learned."""

LEAST_SHARE = 0.3
"""It draws among the moves with at least this share of the likeliest one's chance."""
WIDEST_BIAS = 6.0
"""Of a logit, where training explores by favouring some kinds of move for a whole match."""
LONG_DEAL, LONG_WAIT = 2500, 600
"""After so many moves in one deal, or so many with no card drawn, one in eight is made by lot."""
