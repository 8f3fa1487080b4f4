"""The scores so far, of rules that keep them in a variable and tell nobody until they return it.

A match of many deals teaches next to nothing by its end alone. This is read for a critic and for
rewards, in self-play or in a sampled deal. No policy sees it, as no log has it.
"""

import dis
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from facedown.authoring.rules import limits


def tally_of(generator: Any, sides: int) -> list[float] | None:
    """The list that the rules will return, if they have made it."""
    frame = getattr(generator, "gi_frame", None)
    if frame is None or (name := _returned_name(frame.f_code)) is None:
        return None
    scores = frame.f_locals.get(name)
    if type(scores) is not list or len(scores) != sides:
        return None
    are_scores = all(type(n) in (int, float) and abs(n) <= limits.MAX_SCORE for n in scores)
    return list(scores) if are_scores else None


@lru_cache(maxsize=64)
def _returned_name(code: CodeType) -> str | None:
    names = {
        load.argval
        for load, then in pairwise(dis.get_instructions(code))
        if then.opname == "RETURN_VALUE" and load.opname.startswith(("LOAD_FAST", "LOAD_DEREF"))
    }
    return str(names.pop()) if len(names) == 1 else None
