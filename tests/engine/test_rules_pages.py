"""The pages in docs/games/ keep up with the messages."""

import re
from pathlib import Path

import facedown
from facedown.engine.registry import GAMES
from facedown.v1.game_pb2 import Observation, Rules
from tests.engine.playing import every_game


def page(game):
    return (Path(__file__).parents[2] / "docs" / "games" / f"{game}.md").read_text("utf-8")


@every_game
def test_the_examples_are_positions_with_a_move_to_make(game):
    examples = re.findall(r"```json\n(.*?)```", page(game), re.DOTALL)
    assert {facedown.describe(example).game for example in examples} == {game}
    assert all(facedown.legal_moves(example) for example in examples)


@every_game
def test_every_field_and_option_has_its_row(game):
    fields, options = (
        [field.json_name for field in getattr(message(), game).DESCRIPTOR.fields]
        for message in (Observation, Rules)
    )
    assert list(GAMES[game].options) == options
    assert [name for name in fields + options if f"\n| `{name}` |" not in page(game)] == []
