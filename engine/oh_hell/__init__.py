"""Oh Hell: bid the exact number of tricks that you will take. See docs/games/oh_hell.md."""

from facedown.engine.oh_hell.notation import NOTATION
from facedown.engine.oh_hell.options import OPTIONS, complete_rules, top_score
from facedown.engine.oh_hell.table import OhHellTable
from facedown.engine.oh_hell.view import OhHellView
from facedown.engine.spec import GameSpec

GAME = GameSpec(
    id="oh_hell",
    title="Oh Hell",
    seat_counts=(3, 4, 5, 6, 7),
    options=OPTIONS,
    complete_rules=complete_rules,
    parse_move=NOTATION.parse_move,
    view=OhHellView,
    table=OhHellTable,
    value_name="expected share of the top score",
    top_score=top_score,
)
