"""Deals that fit a seat's log. Other packages use `Finder`, and the `Sampler` that it gives."""
