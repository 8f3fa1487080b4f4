"""Tournaments: scheduling, statistics and reports."""
