"""Hosted tables: the referee as a service."""

from facedown.server.tables.service import TableService

__all__ = ["TableService"]
