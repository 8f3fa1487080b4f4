"""The settings of training. They are the same for every game."""

# The optimiser: RMSProp with one mean square for each row.
RATE, LAST_RATE, STEADY_SHARE = 0.003, 0.03, 0.3
"""The step stays at its peak for that share of the time, and then falls to so much of it."""
BATCH = 1024
"""Decisions for each step."""
DAMPING = 0.3
"""A slope well below this moves a row little, so that a rare feature does not follow noise."""
DECAY = 0.02
"""Of a row, for each unit of step."""

# The policy gradient. Advantages are measured in their own root mean square.
ENTROPY, LAST_ENTROPY = 0.1, 0.02
BARRIER = 0.05
"""As a share of the entropy's weight. It keeps a move that was given up too soon within reach."""
TRACE = 0.94
"""The lambda of generalised advantage estimation."""
LEAD_WORTH = 0.5
"""A round's points teach sooner than the match does, so they count beside the winning chance."""
CRITIC_WORTH = 1.0

# Starting from an author's policy.
IMITATION_SHARE, LONGEST_IMITATION = 0.06, 120
"""Of the time, and at most in seconds."""
STRAYING, SMOOTHING = 0.1, 0.01
"""How often imitation makes its own move, and how much chance it keeps for the others."""
GUIDANCE, GUIDED_SHARE = 0.3, 0.5
"""After that, this share of decisions leans to the policy, fading out over so much of the time
(Schmitt and others, 2018). Without it, a partner learns to ignore slightly noisy signals."""
POOR_COPY_AHEAD, POOR_COPY_SHORTFALL = 0.35, 0.05
"""If the copy is ahead of the policy less often, or falls further short of its score, the policy
knows what the features cannot say. Its move then becomes a feature."""
DECIDING_READING = 4
"""The reading that decides this is so many times as long as the others."""

# Features.
MOST_ROWS = 27_000
"""That keeps a file under 2 MB."""
FIRST_SIZE = 0.05
"""Of the weights of the first features. Later ones start at nothing."""
RAREST = 4000
"""A feature gets a row once it turns up in one of so many decisions."""

# Solving.
MOST_SIGHTS, UNSEEN_SIGHTS = 15_000, 0.01
"""A round is small if random play finds no more positions, and hardly any new ones."""
SOLVING_SHARE = 0.8
"""Of the time. The rest teaches the network, which serves where the solution does not."""

# Legs: each worker learns by itself, and then all take the mean of their weights.
FIRST_LEG_SECONDS, LEG_SECONDS, FEWEST_LEGS = 0.2, 2.0, 30
READING_SHARE, READINGS = 0.04, 12
"""Of the time, for the matches that measure progress; and how many of those a run has."""
LONGEST_MATCH = 60
"""Rounds, after which practice takes a new match."""

# The closing match.
DUEL_SHARE, DUEL_MS, DUEL_GRACE = 0.1, 20, 20
"""Of the run's time; for each move; and the seconds more that a deal may take to finish."""
NOMINAL_RATE = 40_000
"""The decisions that stand for a second, in a run that is counted and not timed."""
