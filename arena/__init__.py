"""Tournaments: scheduling, records, statistics and reports. See docs/tournaments.md."""

from facedown.arena.api import run_tournament

__all__ = ["run_tournament"]
