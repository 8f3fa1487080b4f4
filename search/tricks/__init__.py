"""What the bots know of every trick game."""
