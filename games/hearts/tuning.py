"""The tunables of Hearts' match odds, and of what its bots play for."""

SWING = 26
"""The points between a good round and a bad one."""
POINTS_SHARE = 0.4
"""How far the bots play for points, beside the match. By hand. Points decide the other places, and
a seat that gambles for the smallest chance of first place hands the match to another."""
PACES = {3: (125, 10.5), 4: (52, 8.7), 5: (44, 7.3)}
"""By players, between equal ones: the variance that a round adds to a score, as the others' chances
feel it, and how fast the highest score climbs. Fitted to matches between the policies."""
