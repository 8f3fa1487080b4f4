"""A Japanese basketball card game for two. See docs/games/basketball.md."""

from facedown.engine.basketball.notation import parse_move
from facedown.engine.basketball.options import OPTIONS, complete_rules
from facedown.engine.basketball.table import BasketballTable
from facedown.engine.basketball.view import BasketballView
from facedown.engine.spec import GameSpec

GAME = GameSpec(
    id="basketball",
    title="Basketball",
    seat_counts=(2,),
    options=OPTIONS,
    complete_rules=complete_rules,
    parse_move=parse_move,
    view=BasketballView,
    table=BasketballTable,
)
