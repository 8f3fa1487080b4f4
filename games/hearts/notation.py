"""Hearts' cards and moves."""

from facedown.engine.tricks.standard import CARDS, standard_notation

ADD, SUBTRACT = range(2)
NOTATION = standard_notation(
    {"pass": CARDS, "moon": ["add", "subtract"]}, "write pass:SQ or play:C2"
)
DJ, SQ = map(CARDS.index, ("DJ", "SQ"))
