"""The tunables of basketball's planner: what each does, and how it was chosen.

"By hand" means that no measurement of the value is on record. `levels.py` has each level's limits.
"""

# The value of a position. The network learns what these leave out, so a change calls for training.

LOG_ODDS_PER_POINT = 1.5
"""What a point of lead is worth, divided by the root of the attacks left. By hand."""
THROWS_PER_ATTACK = 0.25
"""Times the attacks left and the gap in free-throw rates, the points that the better thrower can
expect to gain. By hand."""

# Playing on after the planned attack

FIRST_HORIZON, HORIZON_GROWTH = 2, 0.5
"""It plays on for the first, plus the second times the root of the deals so far. By hand: a horizon
that grew in step with the deals gained little from time, and drowned small budgets in noise."""
FULL_WEIGHT_ATTACKS = 3
"""The corrections of later attacks are discounted. Nearly all that the network misjudges was seen
to show within three attacks, while the noise grows with each."""
SPREAD = 0.01
"""A typical difference between two moves' values on one deal, for the race. By hand."""
BATCH = 8
"""Iterations between looks at the clock: about 0.1 ms."""

# Proofs before the last minute

FIRST_SEARCHED = 26
"""With fewer attacks done, only the lead is looked at. By hand."""
NODES_A_MOVE = 4000
"""The most that the proof of one move may take. By hand."""

# Training

TD_LAMBDA = 0.7
"""The share of a later position's error that is carried back one attack. By hand."""
EXPLORATION_RATE = 0.05
"""How often an attack is made at random, to meet the positions that it leads to. A block is, half
as often. By hand."""
