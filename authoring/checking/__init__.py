"""`facedown check-game`: plays an author's games, and explains what is wrong with them."""
