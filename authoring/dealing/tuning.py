"""The heuristics of the search for a first deal, and its tunables. None can bias a deal.

`benchmarks/own_games.py heuristics` measures what each heuristic saves. The numbers were chosen
by hand. Effort is counted, not timed, so that a search has one outcome on every machine: a unit is
about one replayed event.
"""

HEURISTICS = {
    "construction": "Meets the constraints in their order, before the local search begins",
    "restarts": "Starts afresh after a while without progress",
    "suspects": "Changes cards in the piles that the rules have just read",
    "offers": "A seat that did not play a card that it would be offered does not hold it",
    "equal cards": "Where only one of several equal cards is offered, the seat lacked the others",
    "counts": "Probes whether a pile must hold more or fewer of a family",
    "hints": "Probes which cards of a pile are in a family that was just named",
    "listed places": "Numbers in a hint are the places of the cards that it touches",
    "named cards": "A card that moves unseen is of the family that the move named",
    "patterns": "Carries a constraint over to like events",
    "places": "A card that the rules name in a deck was found there by its place",
    "order": "The rules take a hand's cards in the order in which they came",
}

# The finder.
PATIENCE = 3_000_000
"""The effort without progress after which it gives up, when no clock stops it sooner."""
FIRST_RESTART, RESTART_PER_EVENT, RESTART_GROWTH = 60_000, 200, 1.5
"""The effort without progress after which it starts afresh, and how that grows each time."""
ARRIVALS = 30
"""A log is refused once so many deals have come to a seat's own question, all with the same
choices and not the logged ones. Choices may depend only on what the seat has seen."""
REPLAY_EFFORT = 80
"""What a replay costs beside its events."""
REPAIR_STEPS = 24
"""Of the local search, between two replays."""
TEMPERATURE = 0.25
"""A random change that makes the texts so much worse is kept one time in e."""

# The learner.
LINES_BACK, FADING = 12, 0.7
"""Clues come from so many events before a mismatch, and each counts this much of the next."""
WEAK_CLUE = 0.3
"""What a clue counts for if it is only a relative of a named card, or another seat's pile."""
SUSPECTS, HYPOTHESES = 3, 6
"""The piles that are considered for one mismatch, and the hypotheses that are probed."""
LARGEST_HINTED = 12
"""The largest pile that is probed card by card."""

# The sampler.
LEARNING_STEPS = 400
"""After these the proposals stay as they are, which makes the chain's limit exact."""
MOVES_READ = 8
"""With a policy, a deal is weighed by how well it explains so many of the others' last moves."""
OFF_POLICY = 0.15
"""The share of their moves that is taken to be random, so that no deal is ruled out."""
