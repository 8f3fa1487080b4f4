"""One folder for each game. Its `GAME` is all that the rest of the program knows of it."""
