"""The rules of each game, checked observations, and the referee."""
