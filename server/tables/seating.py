"""Who sits where at a table, their tokens and invitations, and the seed."""

import hashlib
import hmac
import json
import secrets
import unicodedata
from dataclasses import dataclass, field
from typing import Any, Self

from google.protobuf.json_format import MessageToDict, ParseDict

from facedown.engine.registry import GAMES, complete_rules, find_game, game_of
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.bots import check_bot
from facedown.search.seeds import derive
from facedown.search.weights import Weights
from facedown.v1 import table_service_pb2 as pb
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Rules
from facedown.v1.table_service_pb2 import CreateTableRequest, CreateTableResponse, Player

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Seating:
    players: list[Player]
    seed: int
    seat_hashes: list[str]
    """By seat. Empty for a seat that has no token."""
    owner_hash: str
    invitation_hashes: list[str] = field(default_factory=list)
    """By seat. One that is used or void stays, so that its holder can be told why."""
    hints_off: bool = False
    rematch_id: str = ""
    revision: int = 1

    @property
    def seeded(self) -> bool:
        """A caller's seed has 64 bits, and the server's own 128."""
        return self.seed < 2**64

    @property
    def has_people(self) -> bool:
        return any(player.stand_in or not player.HasField("bot") for player in self.players)

    def seat_of(self, token: str) -> int | None:
        return _place(token, self.seat_hashes)

    def seat_invited_by(self, invitation: str) -> int | None:
        return _place(invitation, self.invitation_hashes)

    def is_bot(self, seat: int) -> bool:
        return self.players[seat].HasField("bot")

    def bot_for(self, seat: int, turn: int) -> Bot:
        """Its seed is a hash, so that the bot's choices say nothing of the cards."""
        bot = Bot(seed=derive(self.seed, f"bot/{seat}/{turn}"))
        bot.MergeFrom(self.players[seat].bot)
        return bot

    def public_players(self) -> list[Player]:
        players = [Player.FromString(player.SerializeToString()) for player in self.players]
        for player in players:
            if player.HasField("bot"):
                player.bot.ClearField("seed")
        return players

    def public(self) -> pb.Seating:
        return pb.Seating(
            revision=self.revision,
            players=self.public_players(),
            hints_off=self.hints_off,
            seeded=self.seeded,
            rematch_id=self.rematch_id,
        )

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"players": [MessageToDict(p) for p in self.players]})

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(**data | {"players": [ParseDict(p, Player()) for p in data["players"]]})


def is_owner(stored: str, token: str) -> bool:
    """By the text of a stored seating, which may be damaged elsewhere."""
    return json.dumps({"owner_hash": hash_of(token)})[1:-1] in stored


def is_seated(stored: str, token: str) -> bool:
    """An invitation passes too, so the caller must still look the seat up."""
    return hash_of(token) in stored and not is_owner(stored, token)


def read_rules(request: CreateTableRequest) -> tuple[GameSpec, Any]:
    """The game and its complete rules."""
    if not (request.game or request.rules.WhichOneof("game")):
        raise InvalidArgumentError(f"is required: choose {', '.join(GAMES)}", "game")
    game = find_game(request.game) if request.game else game_of(request.rules)
    seats = len(request.players)
    if seats not in game.seat_counts:
        counts = " or ".join(map(str, game.seat_counts))
        raise InvalidArgumentError(f"must list {counts} players, not {seats}", "players")
    rules = Rules()
    rules.CopyFrom(request.rules)
    rules.DiscardUnknownFields()
    complete = complete_rules(game, rules, players=seats)
    if (wanted := game.players(complete)) != seats:
        reason = f"must list {wanted} players, as the rules say, not {seats}"
        raise InvalidArgumentError(reason, "players")
    return game, complete


def seat_players(
    game: GameSpec, request: CreateTableRequest, weights: Weights
) -> tuple[Seating, CreateTableResponse]:
    """The seating, and the only copy of its tokens and invitations."""
    players = []
    for seat, player in enumerate(request.players):
        try:
            players.append(_checked(game, player, weights))
        except InvalidArgumentError as error:
            raise error.within(f"players[{seat}]") from None
    bots = [player.HasField("bot") for player in players]
    keys = CreateTableResponse(table_id=new_table_id(), owner_token=new_token())
    for player, bot in zip(players, bots, strict=True):
        keys.seat_tokens.append("" if player.invited or (bot and not all(bots)) else new_token())
        keys.invitations.append(new_token() if player.invited else "")
    seed = request.seed if request.HasField("seed") else secrets.randbits(128)
    seating = Seating(
        players,
        seed,
        seat_hashes=[token and hash_of(token) for token in keys.seat_tokens],
        owner_hash=hash_of(keys.owner_token),
        invitation_hashes=[token and hash_of(token) for token in keys.invitations],
        hints_off=request.hints_off,
    )
    return seating, keys


def checked_name(name: str) -> str:
    if len(name) > _LONGEST_NAME:
        raise InvalidArgumentError(f"is longer than {_LONGEST_NAME} characters", "name")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
        raise InvalidArgumentError("must be one line, without control characters", "name")
    return name.strip()


def checked_bot(game: GameSpec, bot: Bot, weights: Weights) -> Bot:
    checked = Bot()
    checked.CopyFrom(bot)
    checked.name = check_bot(game, bot, weights).name
    checked.DiscardUnknownFields()
    return checked


def _checked(game: GameSpec, player: Player, weights: Weights) -> Player:
    if player.invited and player.HasField("bot"):
        raise InvalidArgumentError("is for a person: leave it or bot out", "invited")
    name = checked_name(player.name)
    bot = checked_bot(game, player.bot, weights) if player.HasField("bot") else None
    return Player(name=name, bot=bot, invited=player.invited)


def new_table_id() -> str:
    return secrets.token_hex(12)


def new_token() -> str:
    return secrets.token_hex(24)


def _place(token: str, hashes: list[str]) -> int | None:
    given = hash_of(token)
    return next((i for i, known in enumerate(hashes) if hmac.compare_digest(known, given)), None)


def hash_of(token: str) -> str:
    # A token is 192 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
