"""Training for a game in plain Python, from its rules alone."""
