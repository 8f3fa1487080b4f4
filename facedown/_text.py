"""Reads names the way people type them, and quotes them safely in messages."""

import unicodedata

_LONGEST_QUOTE = 40


def fold(text: str) -> str:
    """Drops the differences of letter case, character width and spacing."""
    return "".join(unicodedata.normalize("NFKC", text).split()).casefold()


def fold_name(text: str) -> str:
    """Like `fold`, and also makes snake_case, camelCase and kebab-case alike."""
    return fold(text).replace("_", "").replace("-", "")


def quote(value: object) -> str:
    """Shows a user's value in an error: short, and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
