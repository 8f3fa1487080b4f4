"""Hasp, by Christian Kruchten and Dennis Kirps. See docs/games/hasp.md."""

from facedown.engine.hasp.notation import NOTATION
from facedown.engine.hasp.options import OPTIONS, complete_rules
from facedown.engine.hasp.table import HaspTable
from facedown.engine.hasp.view import HaspView
from facedown.engine.spec import GameSpec

GAME = GameSpec(
    id="hasp",
    title="Hasp",
    seat_counts=(2, 3, 4),
    options=OPTIONS,
    complete_rules=complete_rules,
    parse_move=NOTATION.parse_move,
    view=HaspView,
    table=HaspTable,
)
