"""Tables: matches that the server deals, checks and stores."""

from facedown.server.tables.service import TableService

__all__ = ["TableService"]
