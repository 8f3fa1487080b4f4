"""Slow, plain versions of the games, written from their rules. They share no code with the engine.

Each class holds the whole true state, and has `movers()`, `legal(seat)`, `play(seat, move)`,
`observation(seat)`, `scores` and `winners()`. Luck is handed in, so that they can follow a referee.
"""
