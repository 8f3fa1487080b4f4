"""Games that users write in plain Python. See docs/own-games.md."""
