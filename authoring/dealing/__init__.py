"""Deals that fit a seat's log. Others use `refute`, `Finder`, and the `Sampler` that it gives."""
