"""The conversation of `facedown advise`: it takes entries, and advises on the seat's turns."""

from collections.abc import Callable

from rich.console import Console

from facedown._terminal import keyboard
from facedown._terminal.narrator import Narrator, Sight, say
from facedown._terminal.notes import Notes
from facedown.base.text import fold
from facedown.engine.spec import ROUND_OVER
from facedown.engine.typed import first_move, words
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.search.bots import check_bot
from facedown.search.driver import think
from facedown.search.weights import SHIPPED, Weights
from facedown.v1.bot_service_pb2 import Bot, GetMoveResponse

_HELP = """\
Answer each question. A move may be bare, such as b5 or 3, and one line may hold several.
  ok      make the advised move
  undo    take back the last entry
  show    print the position, and any advice, again
  quit    stop; all is saved"""
_CORRECTIONS = "To correct your {}, type that word and the right cards or numbers."


class Advisor:
    """`changed` is called after each entry and each undo."""

    def __init__(
        self, notes: Notes, bot: Bot, changed: Callable[[], None], weights: Weights = SHIPPED
    ) -> None:
        check_bot(notes.game, bot, weights)
        self._notes = notes
        self._changed = changed
        self._console = Console()
        self._bot = bot
        self._weights = weights
        self._advised: tuple[list[str], GetMoveResponse] | None = None

    def run(self) -> None:
        """Until the person leaves. A finished match waits too, as its last entry may be wrong."""
        notes, is_new = self._notes, True
        self._say(f"Following {notes.game.title}. Type help for the commands.")
        if notes.view and notes.question and not notes.question.own:
            self._say("", notes.view.describe().text)
        try:
            while True:
                if is_new and (notes.question is None or notes.question.own):
                    self._show()
                before = list(notes.entries)
                line = keyboard.ask(
                    f"{notes.question.text if notes.question else 'undo or quit'}> "
                )
                try:
                    self._take(words(line.partition("#")[0]))
                except FacedownError as error:
                    self._say(f"Not taken: {_explain(error)}", style="yellow")
                is_new = notes.entries != before
        except (EOFError, KeyboardInterrupt):
            self._say("")

    def _take(self, typed: list[str]) -> None:
        notes = self._notes
        while typed:
            verbs = notes.question.verbs if notes.question else ()
            match fold(typed[0]):
                case "quit" | "exit" | "q":
                    raise EOFError
                case "help":
                    self._say(_HELP, _CORRECTIONS.format(" or ".join(notes.corrections)))
                case "show" | "hint" | "?":
                    self._show()
                case "undo":
                    self._say(f"Took back: {notes.undo()}")
                    self._changed()
                case "ok":
                    self._say(f"You: {self._advice().move}")
                    self._enter(self._advice().move)
                case word if verbs and word not in notes.corrections:
                    move, typed = first_move(typed, verbs)
                    self._enter(move)
                    continue
                case _:
                    self._enter(" ".join(typed))
                    return
            typed = typed[1:]

    def _enter(self, text: str) -> None:
        notes = self._notes
        before = notes.view
        notes.enter(text)
        self._changed()
        is_correction = fold(text.partition(" ")[0]) in notes.corrections
        if before and before.phase != ROUND_OVER and notes.view and notes.view is not before:
            if not is_correction:
                lines = self._narrator().results(Sight(before), Sight(notes.view))
                self._say(*(f"  {line}" for line in lines), style="cyan")
            if is_correction or notes.view.phase == ROUND_OVER:
                self._say("", notes.view.describe().text, "")

    def _show(self) -> None:
        notes = self._notes
        if notes.view is None:
            return
        description = notes.view.describe()
        self._say("", description.text)
        if notes.question is None:
            result = self._narrator().result(description.winners, description.scores)
            self._say(result, style="bold")
        elif notes.question.own:
            self._say(*self._narrator().hint(self._advice()))

    def _advice(self) -> GetMoveResponse:
        """One search a turn, so that `ok` makes the move that was shown."""
        notes = self._notes
        if not (notes.view and notes.question and notes.question.own):
            raise InvalidArgumentError("it is not your move, so nothing is advised")
        if not self._advised or self._advised[0] != notes.entries:
            answer = think(
                notes.view, self._bot, beliefs=True, value_forced=True, weights=self._weights
            )
            self._advised = (list(notes.entries), answer)
        return self._advised[1]

    def _narrator(self) -> Narrator:
        notes = self._notes
        return Narrator.of(notes.game, notes.rules, notes.seat, notes.sides)

    def _say(self, *lines: str, style: str | None = None) -> None:
        say(self._console, lines, style)


def _explain(error: FacedownError) -> str:
    """The person typed no list, so a place in one would mean nothing to them."""
    field = error.field.partition("[")[0]
    return error.reason if field in ("", "move", "moves") else f"{field}: {error.reason}"
