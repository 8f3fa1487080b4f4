"""The tunables of the searches of authors' games. search/tuning.py has those of any race.

They were chosen by hand, unless it says otherwise.
"""

# Leaving the policy's move.
EVIDENCE, EVIDENCE_PER_DOUBLING = 1.0, 0.2
"""Another move must beat it by so many standard errors, and more for each doubling of the rivals,
as one of many is sure to be lucky. Chosen by running races on stored playouts of five games, and
valuing their choices on other playouts. Half as much gains a fifth more where a policy is weak,
but loses to a sound one."""
DEALS_PER_REVIEW = 1
"""A deal is dear here, so moves are sent to rest sooner than in a compiled game."""

# What a playout is worth.
LEAD_WORTH, LEAD_DEALS = 0.5, 60
"""A lead tells good moves from bad ones sooner than wins do, but is not what the game is played
for. So a typical lead counts as this much of a win at first, and half as much after these deals."""
FORECASTS, LONGEST_FORECAST = 8, 40
"""How many playouts go on through made-up rounds, to find how many are left, and how far."""

# Playouts.
LONGEST_PLAYOUT = 3000
"""A game that is still going after so many moves is judged by its scores."""
STRICT_MOVES, RANDOM_EVERY = 300, 12
"""After so many moves, one in so many ignores the policy, which may be going round in circles."""
UNDECIDED_PLAYOUTS = 4
"""Without a policy, playouts change their style after so many in a row in which nobody scores."""
EXPANSION_VISITS, EXPLORATION = 12, 0.4
"""The tree chooses at a node once each move has had so many visits, with this UCB constant."""
ISMCTS_EXPLORATION = 0.7
"""The textbook constant, as in the compiled `ismcts`."""

# Deals.
BURN_IN = 12
"""Steps of the chain before its first deal is used. Beliefs take twice as many."""
MOST_STEPS_A_DEAL = 4
"""Between two deals it takes a step for each move that races, up to this."""
EVENTS_FOR_BELIEFS, FEWEST_BELIEF_DEALS, MOST_BELIEF_DEALS = 400_000, 400, 6000
"""Each deal is a replay of the log, so a long log gets fewer."""
ROUGHEST_BELIEF_DEALS = 30
"""If the time runs out with fewer, there are no beliefs."""

# The search of a trained bot. The first five were chosen by running races on stored playouts, and
# valuing their choices on other playouts. Worths are shares of a typical round's swing.
HORIZON, FADING = 32, 0.95
"""A playout ends after so many decisions, and each one leaves this share to those after it. The
critic tells close moves apart poorly: a search that stops after a few decisions loses to none."""
GUIDED_EVIDENCE = 0.5
"""Standard errors by which another move must beat the one that `instinct` drew."""
DOUBT_WORTH, TRUST = 0.05, 10
"""What a move loses for each halving of its chance, and how many deals that is worth."""
GUIDED_LEAD_WORTH = 0.5
"""Beside the winning chance, as in training."""
SOLVED_EVIDENCE = {True: 1e6, False: 3.0}
"""By whether the solution is exact. A best response to an equilibrium can itself be exploited."""
BLUR = {"beginner": 3, "casual": 2}
"""How many times a level takes the square root of the policy's chances."""
