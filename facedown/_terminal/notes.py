"""All that a person has entered about a match at a real table. The rest follows from it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from google.protobuf.json_format import MessageToDict

from facedown.base.reading import parse_json
from facedown.base.text import fold, quote
from facedown.engine.follower import Dialogue, Follower, Question, read_numbers
from facedown.engine.match import new_match
from facedown.engine.registry import complete_rules, find_game
from facedown.engine.spec import GameSpec, View
from facedown.engine.typed import read_move
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.v1.game_pb2 import Observation

NOTES_VERSION = 1
_LARGEST_FILE = 1 << 20


class Notes:
    """Undoing an entry, recovering from a refused one and resuming all replay the entries."""

    def __init__(self, game: GameSpec, rules: object) -> None:
        if game.follower is None:
            raise InvalidArgumentError(
                f"only a built-in game can be followed, not {game.id}", "game"
            )
        self.game = game
        self._follower_type = game.follower
        self.rules = complete_rules(game, rules)
        self.sides = new_match(game.id, rules=self.rules).sides
        self.entries: list[str] = []
        self._replay()

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls._from_json(parse_json(file.read(_LARGEST_FILE + 1), _LARGEST_FILE))
        except OSError as error:
            raise InvalidArgumentError(f"cannot be read: {error.strerror}", str(path)) from None
        except FacedownError as error:
            raise InvalidArgumentError(str(error), str(path)) from None

    def to_json(self) -> str:
        saved = {
            "version": NOTES_VERSION,
            "game": self.game.id,
            "rules": MessageToDict(self.rules),
            "entries": self.entries,
        }
        return json.dumps(saved, indent=1)

    @property
    def view(self) -> View | None:
        """The last whole position, once there has been one."""
        return self._follower.latest

    @property
    def seat(self) -> int:
        return int(self._follower.known.seat)

    @property
    def corrections(self) -> tuple[str, ...]:
        return self._follower.corrections

    def enter(self, text: str) -> None:
        """Takes the answer to `question`, or a correction. A refused entry changes nothing."""
        try:
            self.entries.append(self._take(text))
        except FacedownError:
            self._replay()
            raise

    def undo(self) -> str:
        if not self.entries:
            raise InvalidArgumentError("there is nothing to undo")
        entry = self.entries.pop()
        self._replay()
        return entry

    @classmethod
    def _from_json(cls, saved: Any) -> Self:
        if not isinstance(saved, Mapping) or not isinstance(saved.get("entries"), list):
            raise InvalidArgumentError("is not a file that `facedown advise` saved")
        if (version := saved.get("version")) != NOTES_VERSION:
            reason = f"is {quote(version)}, and this release reads version {NOTES_VERSION}"
            raise InvalidArgumentError(reason, "version")
        notes = cls(find_game(saved.get("game", "")), saved.get("rules"))
        for index, entry in enumerate(saved["entries"]):
            try:
                notes.enter(str(entry))
            except FacedownError as error:
                raise InvalidArgumentError(str(error), f"entries[{index}]") from None
        return notes

    def _replay(self) -> None:
        known = getattr(Observation(), self.game.id)
        known.rules.CopyFrom(self.rules)
        self._follower: Follower[Any] = self._follower_type(self.game.view, known, len(self.sides))
        self._dialogue = self._ask_all()
        self.question: Question | None = next(self._dialogue)
        """None once the match is over."""
        for entry in self.entries:
            self._take(entry)

    def _ask_all(self) -> Dialogue:
        last = len(self.sides) - 1
        answer = yield Question(f"Your seat (0-{last}, numbered clockwise)")
        [self._follower.known.seat] = read_numbers(answer, 1, 0, last)
        yield from self._follower.follow()

    def _take(self, text: str) -> str:
        if self.question is None:
            raise InvalidArgumentError("the match is over")
        verbs = self.question.verbs
        head, _, rest = text.partition(" ")
        if fold(head) in self.corrections:
            self._correct(fold(head), rest, is_move_due=bool(verbs))
            return text
        if verbs:
            text = read_move(text, self.game.parse_move, verbs)
            if text.partition(":")[0] not in verbs:
                due = " or ".join(f"{verb}:" for verb in verbs)
                raise InvalidArgumentError(f"{text} cannot come now: the move due is {due}")
        try:
            self.question = self._dialogue.send(text)
        except StopIteration:
            self.question = None
        return text

    def _correct(self, field: str, text: str, is_move_due: bool) -> None:
        if not (is_move_due or self._follower.undealt):
            raise InvalidArgumentError(
                "can be set only before a deal, or when a move is due", field
            )
        self._follower.correct(field, text)
        if self._follower.undealt:
            self._dialogue = self._follower.follow()
            self.question = next(self._dialogue)
