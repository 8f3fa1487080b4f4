"""A match against bots in the terminal, for any registered game."""

import time
from collections.abc import Callable, Iterable

from rich.console import Console

from facedown._terminal.menu import Menu
from facedown._terminal.narrator import Narrator, Sight
from facedown.base.errors import InvalidArgumentError
from facedown.base.text import fold
from facedown.engine.match import Match
from facedown.engine.registry import GAMES, open_view
from facedown.engine.turns import MAX_MOVES, Turn, turns
from facedown.search.bots import check_bot
from facedown.search.driver import think
from facedown.search.review import review
from facedown.search.seeds import derive
from facedown.v1.bot_service_pb2 import Bot

HELP = "Type a move or its key in the menu, or hint, show, help or quit."
_HINT_TIME_MS = 500
_TOO_LONG = f"The match has reached the limit of {MAX_MOVES:,} moves."


class TerminalMatch:
    """A person in `seat`, and `bot` in every other. `pace` is the least seconds a bot's move takes.

    All that is shown during play comes from the seat's own observations and the moves made.
    """

    def __init__(
        self,
        match: Match,
        seat: int,
        bot: Bot,
        *,
        pace: float = 0,
        console: Console | None = None,
        ask: Callable[[str], str] = input,
    ) -> None:
        self._match = match
        self._seat = seat
        self._bot = bot
        self._pace = pace
        self._console = console or Console()
        self._ask = ask
        self._game = game = GAMES[match.game]
        self._level = check_bot(game, bot).name
        self._sight = Sight(match.observation(seat))
        top_score = game.top_score(getattr(match.rules, game.id)) if game.top_score else None
        self._narrator = Narrator(seat, match.sides, game.value_name, top_score)

    def play(self) -> bool:
        """Plays to the end, or until the person leaves, and says whether it was the end."""
        match = self._match
        self._say([self._welcome(), HELP])
        try:
            # Where seats choose at once the person goes first, so no choice is shown early.
            for turn in turns(match, first=self._seat):
                own = turn.seat == self._seat
                self._make(turn, self._ask_for_move() if own else self._bot_move(turn))
        except (EOFError, KeyboardInterrupt):
            self._say(["", "You left the match."])
            return False
        self._say(["", self._sight.description.text, ""])
        result = self._narrator.result(match.winners, match.scores) if match.over else _TOO_LONG
        self._say([result], "bold")
        return match.over

    def review(self) -> None:
        try:
            with Console(stderr=True).status("Reviewing your moves (Ctrl-C skips this)"):
                result = review(self._match, seat=self._seat, iterations=self._judge_iterations())
        except KeyboardInterrupt:
            return
        self._say(["", *self._narrator.review(result)])

    def _welcome(self) -> str:
        sides = self._match.sides
        partners = [
            f", and seat {seat} is your partner"
            for seat, side in enumerate(sides)
            if side == sides[self._seat] and seat != self._seat
        ]
        title = f"{self._game.title} against {self._level}"
        return f"{title}. You are seat {self._seat}{''.join(partners)}."

    def _ask_for_move(self) -> str:
        menu = Menu(self._match.legal_moves(self._seat), self._game.parse_move)
        self._show(menu)
        while True:
            text = self._ask("> ")
            match fold(text):
                case "quit" | "exit" | "q":
                    raise EOFError
                case "hint" | "?":
                    self._hint()
                case "show":
                    self._show(menu)
                case "help":
                    self._say([HELP])
                case _:
                    try:
                        return menu.read(text)
                    except InvalidArgumentError as error:
                        self._say([f"{error}. {HELP}" if text.strip() else HELP], "yellow")

    def _show(self, menu: Menu) -> None:
        self._say(["", self._sight.description.text])
        self._say(menu.lines(self._console.width), "bold")

    def _judge_iterations(self) -> int | None:
        """Hints and the review come from the strongest bot, on the match's iteration budget."""
        return self._bot.iterations or None

    def _hint(self) -> None:
        iterations = self._judge_iterations()
        judge = Bot(iterations=iterations, time_ms=None if iterations else _HINT_TIME_MS, seed=0)
        view = open_view(self._match.observation(self._seat))
        self._say(self._narrator.hint(think(view, judge, beliefs=True, value_forced=True)))

    def _bot_move(self, turn: Turn) -> str:
        started = time.monotonic()
        bot = Bot()
        bot.CopyFrom(self._bot)
        bot.seed = derive(self._bot.seed, f"move/{turn.number}")
        move = think(open_view(turn.observation()), bot).move
        time.sleep(max(started + self._pace - time.monotonic(), 0))
        return move

    def _make(self, turn: Turn, move: str) -> None:
        match, before, round_before = self._match, self._sight, self._match.round
        turn.play(move)
        self._sight = Sight(match.observation(self._seat))
        new_round = match.round != round_before
        after = Sight(match.previous_round(self._seat)) if new_round else self._sight
        self._say([self._narrator.move(turn.seat, move)])
        self._say((f"  {line}" for line in self._narrator.outcome(move, before, after)), "cyan")
        if new_round:
            self._say(["", after.description.text, ""])
            self._say([f"Round {match.round + 1}"], "bold")
            if self._seat not in match.to_move:
                time.sleep(3 * self._pace)

    def _say(self, lines: Iterable[str], style: str | None = None) -> None:
        for line in lines:
            self._console.out(line, style=style, highlight=False)
