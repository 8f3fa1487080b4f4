"""Hearts' cards and moves."""

from facedown.engine.tricks.notation import FIRST_CALL_PHASE
from facedown.engine.tricks.standard import CARDS, standard_notation

PASSING = FIRST_CALL_PHASE
NOTATION = standard_notation({"pass": CARDS}, "write pass:SQ or play:C2")
C2, DJ, SQ = map(CARDS.index, ("C2", "DJ", "SQ"))
