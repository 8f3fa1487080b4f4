"""The searches, their budgets, the bots, review, and the in-process calls. It names no game."""
