"""What trick-taking games share: card play, reading a history, and the exact dealer."""
