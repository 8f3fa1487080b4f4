"""The self-play that makes the weights of the games' networks."""
