"""What an author's rules run on: the table, its log, options, limits and the version."""
