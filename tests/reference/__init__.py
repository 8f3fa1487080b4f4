"""Slow, plain versions of the games, written from their rules. They share no code with the engine.

Each class holds the whole true state, and has `movers()`, `legal(seat)`, `play(seat, move)`,
`observation(seat)` and `scores`. Luck is handed in, so a match of the referee's can be followed.
"""
