"""All that training has learned of a game, and its file.

The file is the magic `FDAG` and the format's version as a little-endian 32-bit number, and then a
zlib stream: a line of JSON, which is the `Header` with the counts of features and of solved moves;
the features' keys, of 32 bits; the solved moves' keys, of 64, and their chances, of 16; and the
weights, as `network.pack` gives them.
"""

import json
import struct
import zlib
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from typing import Any, Self

from facedown.authoring.learning.glossary import Glossary, Owner
from facedown.authoring.learning.keys import KeyMap
from facedown.authoring.learning.network import Network, pack, unpack
from facedown.authoring.learning.phrases import Phrasebook
from facedown.authoring.rules.options import Setup

FEATURES = 1
"""Goes up when a feature changes its meaning, so that older weights are refused."""
_START = b"FDAG" + struct.pack("<I", 1)
_MOST_BYTES = 32 << 20
_MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Habits:
    """What the rules were seen to do."""

    has_rounds: bool = False
    keeps_score: bool = False
    """With `table.score`."""
    asks_between_rounds: bool = False
    returns_points: bool = True
    """The final scores are on the scale of `table.scores`, and not a mere 1 for the winner."""
    longest_round: int = 0
    """In moves."""
    scores_penalties: bool = False
    """The final scores run against those of `table.score`."""

    @property
    def by_rounds(self) -> bool:
        """A round can be judged when it ends. A choice between rounds may pay only later."""
        return self.keeps_score and not self.asks_between_rounds


@dataclass(frozen=True)
class Header:
    game: str
    rules: str
    """The version of the rules that it practised."""
    glossary: Glossary
    habits: Habits
    units: tuple[float, float] = (0.5, 1.0)
    """How much a round typically changes a side's winning chance, and its lead."""
    policy: str = ""
    """The version of the author's policy, if that one's move is among its features."""
    own_features: str = ""
    """The version of the author's features, if it has any."""
    goal: str = "win"
    solved_by_standing: bool = False
    """A solved round is played according to the scores."""
    solved: Mapping[str, str] = field(default_factory=dict)
    """For the `key_of` each setup that is solved, its `transcript_of`."""
    features: int = FEATURES

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        names = fields["glossary"]
        glossary = Glossary(
            tuple(map(str, names["cards"])),
            tuple(map(str, names["piles"])),
            {
                stem: Owner(abs(int(place)), int(first), bool(by_side))
                for stem, (place, first, by_side) in names["owners"].items()
            },
            bool(names["by_place"]),
        )
        chance, lead = map(float, fields["units"])
        if not (0 < chance <= 1 and 0 < lead < 1e12):
            raise ValueError("no such units")
        habits = Habits(**fields["habits"])
        if not all(isinstance(habit, int) for habit in astuple(habits)):
            raise ValueError("no such habits")
        checked = {"glossary": glossary, "habits": habits, "units": (chance, lead)}
        return cls(**{**fields, **checked, "solved": dict(fields.get("solved", {}))})


class Model:
    """`solution` gives each move of a solved round its share of 65,535, by the key of its sight."""

    def __init__(
        self,
        header: Header,
        features: Sequence[int],
        weights: Any,
        solution: Mapping[int, int] | None = None,
    ) -> None:
        self.header, self.features = header, features
        self.network = Network(features, memoryview(weights).cast("B"))
        self.solution = None if solution is None else KeyMap(solution.items())
        self.book = Phrasebook(header.glossary)

    def is_exact(self, setup: Setup) -> bool:
        """Whether its solution, if it has one, allows for all that the match is played for."""
        header = self.header
        return setup.plays_for_score or header.solved_by_standing or not header.habits.has_rounds

    def to_bytes(self) -> bytes:
        solved = dict(sorted(self.solution.items())) if self.solution else {}
        head = {
            "header": asdict(self.header),
            "features": len(self.features),
            "solved": len(solved),
        }
        parts = [
            json.dumps(head).encode() + b"\n",
            struct.pack(_layout(head), *self.features, *solved, *solved.values()),
            pack(array("f", self.network.to_bytes())),
        ]
        return _START + zlib.compress(b"".join(parts), 6)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises `ValueError` with the end of a sentence about the weights."""
        if not data.startswith(_START):
            raise ValueError("are in no format that this release reads")
        try:
            model = cls._read(data[len(_START) :])
        except (zlib.error, struct.error, *_MISSHAPEN):
            raise ValueError("are damaged") from None
        if model.header.features != FEATURES:
            raise ValueError("are of another release's features")
        return model

    @classmethod
    def _read(cls, compressed: bytes) -> Self:
        stream = zlib.decompressobj()
        line, _, rest = stream.decompress(compressed, _MOST_BYTES).partition(b"\n")
        if not stream.eof or stream.unused_data:
            raise ValueError("it is cut short, or too long")
        head = json.loads(line)
        numbers, first = struct.unpack_from(_layout(head), rest), head["features"]
        middle = first + head["solved"]
        solution = dict(zip(numbers[first:middle], numbers[middle:], strict=True))
        weights = unpack(rest[struct.calcsize(_layout(head)) :])
        return cls(Header.from_json(head["header"]), numbers[:first], weights, solution or None)


def _layout(head: Mapping[str, Any]) -> str:
    return "<{features:d}I{solved:d}Q{solved:d}H".format_map(head)
