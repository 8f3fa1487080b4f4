"""How a table's seating changes after the deal: invitations, stand-ins, hints and rematches.

Each change takes the latest seating and gives the next, or refuses. None has a side effect, because
it is tried again if another server changed the table first. Made twice, it changes nothing more.
"""

import re
import secrets
from dataclasses import replace

from facedown.engine.checks import in_range
from facedown.errors import FailedPreconditionError, InvalidArgumentError
from facedown.search.seeds import derive
from facedown.server.tables.seating import Seating, hash_of
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.table_service_pb2 import Player


def check_own_token(token: str) -> str:
    if not re.fullmatch("[0-9a-f]{48}", token):
        raise InvalidArgumentError("must be 48 random hex digits in lower case", "seatToken")
    return token


def require_open(seating: Seating, seat: int) -> None:
    """Refuses the seat's invitation if it can no longer be used."""
    if seating.seat_hashes[seat]:
        reason = "has been used already: if not by you, tell the host"
    elif seating.is_bot(seat):
        reason = "is void, as the host has handed its seat to a bot"
    elif seating.rematch_id:
        reason = "has moved on to the rematch: ask the host for its table"
    else:
        return
    raise FailedPreconditionError(reason, "invitation")


def join(seating: Seating, *, seat: int, name: str, token: str) -> Seating:
    if seating.seat_of(token) == seat:
        return seating
    require_open(seating, seat)
    # The host knows the table's other keys.
    if hash_of(token) in (*seating.seat_hashes, *seating.invitation_hashes, seating.owner_hash):
        raise InvalidArgumentError("is in use at this table: make a new one", "seatToken")
    hashes = [*seating.seat_hashes[:seat], hash_of(token), *seating.seat_hashes[seat + 1 :]]
    player = Player(name=name or seating.players[seat].name)
    return _with_player(replace(seating, seat_hashes=hashes), seat, player)


def hand_over(seating: Seating, *, seat: int, bot: Bot) -> Seating:
    """An unused invitation is void from now on, or the host could look at the bot's cards."""
    if seating.is_bot(in_range(seat, 0, len(seating.players) - 1, "seat")):
        return seating
    name, has_token = seating.players[seat].name, bool(seating.seat_hashes[seat])
    return _with_player(seating, seat, Player(name=name, bot=bot, stand_in=has_token))


def reclaim(seating: Seating, *, seat: int) -> Seating:
    if not seating.is_bot(seat):
        return seating
    if not seating.players[seat].stand_in:
        raise FailedPreconditionError(f"seat {seat} was never a person's")
    return _with_player(seating, seat, Player(name=seating.players[seat].name))


def set_hints(seating: Seating, *, off: bool) -> Seating:
    return seating if off == seating.hints_off else _revised(replace(seating, hints_off=off))


def for_rematch(seating: Seating) -> Seating:
    """The same people with the same keys, and other cards."""
    seed = derive(seating.seed, "rematch") if seating.seeded else secrets.randbits(128)
    return replace(seating, seed=seed, revision=1)


def name_rematch(seating: Seating, *, table_id: str) -> Seating:
    """The first rematch to be named stays."""
    return seating if seating.rematch_id else _revised(replace(seating, rematch_id=table_id))


def _with_player(seating: Seating, seat: int, player: Player) -> Seating:
    players = [*seating.players[:seat], player, *seating.players[seat + 1 :]]
    return _revised(replace(seating, players=players))


def _revised(seating: Seating) -> Seating:
    return replace(seating, revision=seating.revision + 1)
