"""Deals that fit what one seat has seen."""
