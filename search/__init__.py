"""The tree search, its budgets, the bots, and what they know of each game."""
