"""A match as a PettingZoo AEC environment."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from facedown.arena.entrants import read_entrant
from facedown.base.text import quote
from facedown.engine.match import new_match
from facedown.engine.registry import find_game, open_view
from facedown.engine.spec import GameSpec
from facedown.engine.turns import turns
from facedown.errors import IllegalMoveError, InvalidArgumentError
from facedown.pettingzoo._arrays import encode, encoding_of
from facedown.search.bots import check_bot
from facedown.search.driver import think
from facedown.search.weights import Weights
from facedown.v1.bot_service_pb2 import Bot

# A time budget, which is the bots' own default, would not repeat from a seed.
_DEFAULT_ITERATIONS = 1000
_RENDER_MODES = ["ansi", "human"]


def env(
    game: str,
    rules: object = None,
    *,
    bots: Mapping[int, str] | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An episode is a match. Seat N is the agent `player_N`, unless `bots` gives it to a bot.

    A bot is written as in a tournament: `greedy`, or `expert:iterations=200`.
    """
    return OrderEnforcingWrapper(_Environment(find_game(game), rules, bots or {}, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(
        self, game: GameSpec, rules: object, bots: Mapping[int, str], render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise InvalidArgumentError("must be ansi, human or None", "render_mode")
        self.metadata = {"name": f"facedown_{game.id}_v1", "render_modes": _RENDER_MODES}
        self.render_mode = render_mode
        self._match = match = new_match(game.id, rules=rules)
        self._encoding = encoding_of(game.id, match.rules)
        self._count = count = len(self._encoding.moves) + self._encoding.spares
        self._top_score = game.top_score and game.top_score(getattr(match.rules, game.field))
        self._bots = {seat: _read_bot(game, match.seats, seat, bot) for seat, bot in bots.items()}
        self._seats = {f"player_{seat}": seat for seat in range(match.seats) if seat not in bots}
        if not self._seats:
            raise InvalidArgumentError("must leave a seat for an agent", "bots")
        self._luck = Random()
        self.possible_agents = list(self._seats)
        size = len(encode(match.observation(0))["observation"])
        self._action_spaces = {agent: spaces.Discrete(count) for agent in self._seats}
        self._observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A seed deals as `new_match` does, and also fixes the bots and the later episodes."""
        deal = self._luck.getrandbits(128) if seed is None else seed
        self._match = new_match(self._match.game, seed=deal, rules=self._match.rules)
        if seed is not None:
            self._luck.seed(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        seen = encode(self._match.observation(self._seats[agent]))
        # Where seats choose at once, several have legal moves, but only one is asked.
        if agent != self.agent_selection:
            seen["action_mask"].fill(0)
        return seen

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if not self._action_spaces[agent].contains(action):
            reason = f"must be a whole number from 0 to {self._count - 1}, not {quote(action)}"
            raise InvalidArgumentError(reason, "action")
        seat, listed = self._seats[agent], self._encoding.moves
        spares = self._encoding.actions(self._match.legal_moves(seat))
        if action >= len(listed) and int(action) not in spares:
            raise IllegalMoveError(f"the spare action {action} stands for no move now")
        self._match.play(listed[action] if action < len(listed) else spares[int(action)], seat)
        self._advance()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The position as the selected agent sees it."""
        seen = self._match.observation(self._seats[self.agent_selection])
        text = open_view(seen).describe().text
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to free."""

    def _advance(self) -> None:
        """Plays the bots' moves, until an agent is to move or the match ends."""
        for turn in turns(self._match):
            if turn.seat not in self._bots:
                self.agent_selection: str = f"player_{turn.seat}"
                return
            bot, weights = self._bots[turn.seat]
            bot.seed = self._luck.getrandbits(53)
            turn.play(think(open_view(turn.observation(), trusted=True), bot, weights=weights).move)
        match = self._match
        for agent, seat in self._seats.items():
            self.terminations[agent], self.truncations[agent] = match.over, not match.over
            self.rewards[agent] = self._reward(seat) if match.over else 0.0
            self.infos[agent] = {"scores": match.scores, "record": match.record()}
        self._accumulate_rewards()

    def _reward(self, seat: int) -> float:
        match = self._match
        if self._top_score:
            return match.scores[match.sides[seat]] / self._top_score
        if len(match.winners) == match.seats:
            return 0.0
        return 1.0 if seat in match.winners else -1.0


def _read_bot(game: GameSpec, seats: int, seat: int, text: str) -> tuple[Bot, Weights]:
    if seat not in range(seats):
        raise InvalidArgumentError(f"{quote(seat)} is not a seat from 0 to {seats - 1}", "bots")
    try:
        entrant = read_entrant(text, Path.cwd())
        if entrant.kind != "builtin":
            raise InvalidArgumentError("must be a built-in bot")
        bot = entrant.request_bot()
        weights = entrant.weights(game.id)
        check_bot(game, bot, weights)
    except InvalidArgumentError as error:
        raise InvalidArgumentError(str(error), f"bots[{seat}]") from None
    if not (bot.iterations or bot.time_ms):
        bot.iterations = _DEFAULT_ITERATIONS
    return bot, weights
