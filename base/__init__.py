"""Errors, text, and the reader of JSON and dicts: what every other package stands on."""
