"""The databases in which a server keeps its tables. Their queries and their schema are shared."""
