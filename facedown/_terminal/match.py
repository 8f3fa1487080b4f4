"""A match against bots in the terminal, for any registered game."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rich.console import Console

from facedown._terminal import keyboard
from facedown._terminal.menu import Menu
from facedown._terminal.narrator import Narrator, Sight, say
from facedown.base.phrases import phrase
from facedown.base.text import fold
from facedown.engine.match import Match, replay
from facedown.engine.registry import GAMES, open_view
from facedown.engine.turns import MAX_MOVES, Turn, turns
from facedown.errors import InvalidArgumentError
from facedown.search.bots import carried_weights, check_bot
from facedown.search.driver import think
from facedown.search.review import review
from facedown.search.seeds import derive
from facedown.search.weights import read_weights, with_carried
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation

HELP = "Type a move or its key in the menu, or hint, show, scores, help or quit."
_HINT_TIME_MS = 500
_TOO_LONG = "The match has reached the limit of {moves} moves."


class TerminalMatch:
    """A person in `seat`, and `bot` in every other. `pace` is the least seconds a bot's move takes.

    All that is shown during play comes from the seat's own observations and the moves made.
    If it `waits`, the end of a round of an author's game stays until the person presses Enter.
    """

    def __init__(
        self,
        match: Match,
        seat: int,
        bot: Bot,
        *,
        pace: float = 0,
        waits: bool = False,
        weights: Path | None = None,
        console: Console | None = None,
        ask: Callable[[str], str] = keyboard.ask,
    ) -> None:
        self._match = match
        self._seat = seat
        self._bot = bot
        self._pace, self._waits = pace, waits
        self._weights_folder, self._weights = weights, read_weights(weights, match.game)
        self._console = console or Console()
        self._ask = ask
        self._game = game = GAMES[match.game]
        self._level = check_bot(game, bot, self._weights).name
        if carried_weights(game, self._level):
            self._weights = with_carried(self._weights, [game])
        self._sight = _sight(match.observation(seat))
        self._narrator = Narrator.of(game, getattr(match.rules, game.field), seat, match.sides)
        self._totals = _scores_before_each_round(match)
        self._chosen: list[str] = []
        self._last_said = ""

    def play(self, moved: Callable[[], object] = lambda: None) -> bool:
        """Plays to the end, or until the person leaves, and says whether it was the end.

        It calls `moved` after each move, before that is shown.
        """
        match = self._match
        opening = [*self._house_rules(), phrase(HELP)] if self._game.familiar else self._help()
        self._say([self._welcome(), *opening, *(self._sight.view.story() or [])])
        try:
            # Where seats choose at once the person goes first, so no choice is shown early.
            for turn in turns(match, first=self._seat):
                if turn.seat == self._seat:
                    self._chosen = self._chosen or self._ask_for_moves()
                    self._make(turn, self._chosen.pop(0), moved)
                else:
                    self._make(turn, self._bot_move(turn), moved)
        except (EOFError, KeyboardInterrupt):
            self._say(["", phrase("You left the match.")])
            return False
        self._say(["", self._sight.description.text, ""])
        if not match.over:
            self._say([phrase(_TOO_LONG, moves=f"{MAX_MOVES:,}")], "bold")
            return False
        if self._game.keeps_log:
            self._totals = _scores_before_each_round(match)
            self._say([*self._sheet(), ""] if any(map(any, self._totals)) else [])
        elif len(self._totals) > 1:
            self._say([*self._narrator.sheet([*self._totals, match.scores]), ""])
        self._say([self._narrator.result(match.winners, match.scores)], "bold")
        return True

    def review(self) -> None:
        try:
            with Console(stderr=True).status(phrase("Reviewing your moves (Ctrl-C skips this)")):
                result = review(
                    self._match,
                    seat=self._seat,
                    iterations=self._judge_iterations(),
                    weights=self._weights_folder,
                )
        except KeyboardInterrupt:
            return
        self._say(["", *self._narrator.review(result)])

    def _welcome(self) -> str:
        sides = self._match.sides
        partners = [
            phrase(", and seat {seat} is your partner", seat=seat)
            for seat, side in enumerate(sides)
            if side == sides[self._seat] and seat != self._seat
        ]
        return phrase(
            "{title} against {level}. You are seat {seat}{partners}.{aim}",
            title=phrase(self._game.title),
            level=self._level,
            seat=self._seat,
            partners="".join(partners),
            aim=phrase(" The lowest score wins.") if self._game.lowest_wins else "",
        )

    def _help(self) -> list[str]:
        return [phrase(self._game.how_to_play), *self._house_rules(), phrase(HELP)]

    def _house_rules(self) -> list[str]:
        game = self._game
        rules = game.house_rules(getattr(self._match.rules, game.field)) if game.house_rules else []
        return [phrase("House rules:"), *(f"  {rule}" for rule in rules)] if rules else []

    def _ask_for_moves(self) -> list[str]:
        menu = Menu(self._sight.view.menu(), self._game.parse_move)
        most = self._sight.detail("cards_to_pass", 1)
        self._show(menu)
        while True:
            text = self._ask(phrase("Choose {most}> ", most=most) if most > 1 else "> ")
            # An authored game may have a move that is called as a command is.
            match None if menu.named(text) else fold(text):
                case "quit" | "exit" | "q":
                    raise EOFError
                case "hint" | "?":
                    self._hint()
                case "show":
                    self._show(menu)
                case "scores":
                    self._say(self._sheet())
                case "help" | "rules":
                    self._say(self._help())
                case _:
                    try:
                        return menu.read_several(text, most) if most > 1 else [menu.read(text)]
                    except InvalidArgumentError as error:
                        refusal = phrase("{error}. ", error=error) if text.strip() else ""
                        self._say([refusal + phrase(HELP)], "yellow")

    def _sheet(self) -> Iterable[str]:
        """Points that were scored in the middle of a round count as a round of their own."""
        scores = self._match.scores
        return self._narrator.sheet(self._totals + [scores] * (scores != self._totals[-1]))

    def _show(self, menu: Menu) -> None:
        self._say(["", self._sight.description.text])
        self._say(menu.lines(self._console.width), "bold")

    def _judge_iterations(self) -> int | None:
        """Hints and the review come from the strongest bot, on the match's iteration budget."""
        return self._bot.iterations or None

    def _hint(self) -> None:
        iterations = self._judge_iterations()
        judge = Bot(iterations=iterations, time_ms=None if iterations else _HINT_TIME_MS, seed=0)
        view = open_view(self._match.observation(self._seat), trusted=True)
        answer = think(view, judge, beliefs=True, value_forced=True, weights=self._weights)
        self._say(self._narrator.hint(answer))

    def _bot_move(self, turn: Turn) -> str:
        started = time.monotonic()
        bot = Bot()
        bot.CopyFrom(self._bot)
        bot.seed = derive(self._bot.seed, f"move/{turn.number}")
        move = think(open_view(turn.observation(), trusted=True), bot, weights=self._weights).move
        if not self._match._is_secret(turn.seat):
            time.sleep(max(started + self._pace - time.monotonic(), 0))
        return move

    def _make(self, turn: Turn, move: str, moved: Callable[[], object]) -> None:
        match, before, round_before = self._match, self._sight, self._match.round
        hidden = turn.seat != self._seat and match._is_secret(turn.seat)
        turn.play(move)
        moved()
        move = phrase("chooses in secret") if hidden else move
        self._sight = _sight(match.observation(self._seat))
        new_round = match.round != round_before
        after = _sight(match.previous_round(self._seat)) if new_round else self._sight
        if self._game.keeps_log:
            self._say(after.view.story(before.view) or [])
            if new_round:
                self._end_round(after)
                self._say(self._sight.view.story(after.view) or [])
            return
        line = self._narrator.move(turn.seat, move)
        if not hidden or line != self._last_said:
            self._say([line])
        self._last_said = line
        self._say((f"  {line}" for line in self._narrator.outcome(move, before, after)), "cyan")
        if new_round:
            self._totals.append(match.scores)
            self._say(["", after.description.text, "", *self._sheet(), ""])
            self._say([phrase("Round {round}", round=match.round + 1)], "bold")
            if self._seat not in match.to_move:
                time.sleep(3 * self._pace)

    def _end_round(self, ending: Sight) -> None:
        """Of an author's game, in which one move may end several."""
        self._totals = _scores_before_each_round(self._match)
        sheet = [*self._narrator.sheet(self._totals), ""] if ending.detail("scores", ()) else []
        self._say(["", ending.description.text, "", *sheet])
        if self._waits:
            self._ask(phrase("Press Enter for the next round> "))

    def _say(self, lines: Iterable[str], style: str | None = None) -> None:
        say(self._console, lines, style)


def _scores_before_each_round(match: Match) -> list[Sequence[float]]:
    if GAMES[match.game].keeps_log:
        rounds = _sight(match.observation(0)).detail("rounds", ())
        return [[0] * len(match.scores), *(list(each.scores) for each in rounds)]
    scores: dict[int, Sequence[float]] = {}
    for earlier, _, _ in replay(match.record()) if match.moves else ():
        scores.setdefault(earlier.round, earlier.scores)
    scores.setdefault(match.round, match.scores)
    return list(scores.values())


def _sight(observation: Observation) -> Sight:
    return Sight(open_view(observation, trusted=True))
