"""The names of a trick game's cards, phases and moves."""

from collections.abc import Iterable, Mapping, Sequence

from facedown.engine.checks import Vocabulary
from facedown.engine.game import members

# As in play.pxd.
SUIT_WIDTH = 13
PLAYING, OVER, FIRST_CALL_PHASE = range(3)

Calls = Mapping[str, Sequence[str] | Mapping[str, int]]


class Notation:
    """`calls` lists the game's own phases in order, each with its moves: in order, or by number."""

    def __init__(
        self,
        cards: Mapping[str, int],
        calls: Calls,
        card_hint: str,
        move_hint: str,
        card_aliases: Mapping[str, str] | None = None,
        call_aliases: Mapping[str, str] | None = None,
    ) -> None:
        aliases = card_aliases or {}
        self.cards = Vocabulary(cards, f"a card: {card_hint}", aliases)
        self.card_names = {number: name for name, number in cards.items()}
        self.phase_names = {PLAYING: "play"} | dict(enumerate(calls, FIRST_CALL_PHASE))
        self.move_names = {PLAYING: {number: f"play:{name}" for name, number in cards.items()}}
        for phase, (verb, choices) in enumerate(calls.items(), FIRST_CALL_PHASE):
            numbers = choices.values() if isinstance(choices, Mapping) else range(len(choices))
            self.move_names[phase] = {
                number: f"{verb}:{choice}" for number, choice in zip(numbers, choices, strict=True)
            }
        self.alphabets = {phase: _alphabet(names) for phase, names in self.move_names.items()}
        self.moves = Vocabulary(
            {
                name: (phase, number)
                for phase, names in self.move_names.items()
                for number, name in names.items()
            },
            f"a move: {move_hint}",
            {
                f"{verb}:{alias}": f"{verb}:{name}"
                for verb, choices in {"play": cards, **calls}.items()
                for alias, name in {**aliases, **(call_aliases or {})}.items()
                if name in choices
            },
        )

    def card_set(self, names: Iterable[str]) -> int:
        return sum(1 << self.cards.meanings[name] for name in names)

    def names(self, cards: int) -> list[str]:
        return sorted(map(self.card_names.__getitem__, members(cards)))

    def parse_move(self, text: str) -> str:
        return self.moves.canonical(text, "move")


def _alphabet(names: Mapping[int, str]) -> tuple[bytes, list[str]]:
    """The place of each move's name among the sorted names, by its number; and those names."""
    in_order = sorted(names.values())
    ranks = [in_order.index(names[n]) if n in names else 0 for n in range(max(names) + 1)]
    return bytes(ranks), in_order
