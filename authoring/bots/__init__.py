"""The bots of a game in plain Python."""
