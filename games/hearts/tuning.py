"""The tunables of Hearts' match odds."""

PACES = {3: (125, 10.5), 4: (52, 8.7), 5: (44, 7.3)}
"""By players, between equal ones: the variance that a round adds to a score, as the others' chances
feel it, and how fast the highest score climbs. Fitted to matches between the policies."""
