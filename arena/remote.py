"""An entrant behind gRPC. Its token is read where the match is played, and goes nowhere else."""

import os
import time
from collections.abc import Callable
from typing import Any

from facedown import errors
from facedown.arena.entrants import BUDGET, Entrant
from facedown.arena.player import CRASH, DISCONNECT, TIMEOUT, Choice, FaultError, Player
from facedown.arena.values import locate, printable
from facedown.base.clocks import LONGEST_RECOVERY, TICK_SECONDS, awake_clock
from facedown.base.reading import decode_text
from facedown.clients.client import Client
from facedown.errors import FacedownError, InvalidArgumentError
from facedown.v1.bot_service_pb2 import STOPPED_BY_DEADLINE, GetMoveResponse
from facedown.v1.game_pb2 import Observation

_FAULTS = {errors.DeadlineExceededError: TIMEOUT, errors.UnavailableError: DISCONNECT}
_SETUP_CODES = ("UNAUTHENTICATED", "PERMISSION_DENIED", "UNIMPLEMENTED", "INVALID_ARGUMENT")
_CUT_SHORT = "its time ran out after {0.iterations:,} iterations, before its budget was spent"


class RemotePlayer(Player):
    def __init__(self, entrant: Entrant, allowance: float, token: str | None = None) -> None:
        options = entrant.options
        # Endless stalls must not excuse a server for ever.
        self._patience = 2 * allowance + LONGEST_RECOVERY
        self._request = {key: options[key] for key in ("bot", *BUDGET) if key in options}
        try:
            self._token = _read_token(entrant) or token
            authority = options.get("tls_ca")
            tls = options["tls"] if authority is None else locate(entrant.home, str(authority))
            self._client = Client(entrant.target, token=self._token, tls=tls, timeout=allowance)
        except FacedownError as error:
            raise InvalidArgumentError(str(error), entrant.name) from None

    def ask(self, observation: Observation, seed: int, **changes: Any) -> GetMoveResponse:
        """The whole answer. An error's text is the server's, and needs `redact`.

        A call that a stall of this machine may have cut short is made again.
        """
        clock = awake_clock()
        give_up = (began := clock.now()) + self._patience

        def was_stalled() -> bool:
            return clock.now() < give_up and began < clock.recovered_at

        while True:
            try:
                answer = self._client.best_move(observation, seed=seed, **self._request | changes)
                if answer.stopped_by != STOPPED_BY_DEADLINE or not was_stalled():
                    return answer
            except (errors.DeadlineExceededError, errors.UnavailableError):
                if not was_stalled():
                    raise
            time.sleep(TICK_SECONDS)
            began = clock.now()

    def choose(self, observation: Observation, seed: int) -> Choice:
        try:
            answer = self.ask(observation, seed)
        except FacedownError as error:
            raise FaultError(_FAULTS.get(type(error), CRASH), self.redact(str(error))) from None
        if self._is_cut_short(answer):
            raise FaultError(TIMEOUT, _CUT_SHORT.format(answer))
        return Choice(answer.move, answer.iterations, bool(answer.fallback))

    def check(self, observe: Callable[[], Observation]) -> None:
        answer = self.reach(observe())
        if answer and self._is_cut_short(answer):
            raise InvalidArgumentError(
                f"{_CUT_SHORT.format(answer)}: lower the budget, or raise move_timeout_ms or the "
                "server's limit on a search"
            )

    def reach(self, observation: Observation) -> GetMoveResponse | None:
        """Refuses a server that is set up wrongly. One that only plays badly gives no answer."""
        try:
            return self.ask(observation, 0)
        except FacedownError as error:
            if error.code in _SETUP_CODES or (error.code == "UNAVAILABLE" and not self._answers()):
                raise InvalidArgumentError(printable(self.redact(str(error)))) from None
            if isinstance(error, errors.RulesError):
                self._check_rules(observation)
        return None

    def games(self) -> list[str]:
        """Empty if it does not say, as it need not."""
        try:
            return [game.id for game in self._client.list_games().games]
        except FacedownError:
            return []

    def redact(self, text: str) -> str:
        return text.replace(self._token.strip(), "[token]") if self._token else text

    def close(self) -> None:
        self._client.close()

    def _is_cut_short(self, answer: GetMoveResponse) -> bool:
        """Such a move is not that of the bot and the budget that the entrant is rated as."""
        return answer.stopped_by == STOPPED_BY_DEADLINE and bool(self._request)

    def _check_rules(self, observation: Observation) -> None:
        """Ours have just given this position, so rules that cannot read it are other rules."""
        try:
            self._client.legal_moves(observation)
        except FacedownError as error:
            if isinstance(error, errors.RulesError):
                raise InvalidArgumentError(printable(self.redact(str(error)))) from None

    def _answers(self) -> bool:
        """Even a refusal of another call shows a server that is there, and only plays badly."""
        try:
            self._client.list_games()
        except FacedownError as error:
            return not isinstance(error, errors.UnavailableError)
        return True


def _read_token(entrant: Entrant) -> str | None:
    """No error names the variable or the file, in case the token was written in its place."""
    options = entrant.options
    if "token_env" in options:
        token = os.environ.get(options["token_env"])
        if not token:
            raise InvalidArgumentError("names a variable that is not set", "token_env")
        return token
    if "token_file" not in options:
        return None
    try:
        with locate(entrant.home, options["token_file"]).open("rb") as file:
            token = decode_text(file.read(8192))
    except (OSError, ValueError):
        raise InvalidArgumentError("names no text file that can be read", "token_file") from None
    if not token:
        raise InvalidArgumentError("names an empty file", "token_file")
    return token
