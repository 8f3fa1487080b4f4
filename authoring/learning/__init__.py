"""What `facedown train` learns of a game from its rules alone, and how that plays."""
