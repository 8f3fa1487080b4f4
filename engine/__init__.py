"""The game interface, trick play, luck, matches, and the registry that finds the games."""
