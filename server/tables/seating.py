"""What is fixed when a table is made: who sits where, their tokens, and the seed."""

import hashlib
import hmac
import json
import secrets
import unicodedata
from dataclasses import dataclass
from typing import Any, Self

from google.protobuf.json_format import MessageToDict, ParseDict

from facedown.engine.registry import GAMES, complete_rules, find_game, game_of
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.bots import check_bot
from facedown.search.seeds import derive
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

    def seat_of(self, token: str) -> int | None:
        given = _hash(token)
        seats = (i for i, known in enumerate(self.seat_hashes) if hmac.compare_digest(known, given))
        return next(seats, None)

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

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"players": [MessageToDict(p) for p in self.players]})

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(**data | {"players": [ParseDict(p, Player()) for p in data["players"]]})


def is_owner(stored: str, token: str) -> bool:
    """By the text of a stored seating, which may be damaged elsewhere."""
    return json.dumps({"owner_hash": _hash(token)})[1:-1] in stored


def is_seated(stored: str, token: str) -> bool:
    return _hash(token) in stored and not is_owner(stored, token)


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
    game: GameSpec, request: CreateTableRequest
) -> tuple[Seating, CreateTableResponse]:
    """The seating, and the only copy of its tokens."""
    players = []
    for seat, player in enumerate(request.players):
        try:
            players.append(_checked(game, player))
        except InvalidArgumentError as error:
            raise error.within(f"players[{seat}]") from None
    bots = [player.HasField("bot") for player in players]
    tokens = ["" if bot and not all(bots) else secrets.token_hex(24) for bot in bots]
    keys = CreateTableResponse(
        table_id=secrets.token_hex(12), seat_tokens=tokens, owner_token=secrets.token_hex(24)
    )
    seed = request.seed if request.HasField("seed") else secrets.randbits(128)
    hashes = [token and _hash(token) for token in tokens]
    return Seating(players, seed, hashes, _hash(keys.owner_token)), keys


def _checked(game: GameSpec, player: Player) -> Player:
    if len(player.name) > _LONGEST_NAME:
        raise InvalidArgumentError(f"is longer than {_LONGEST_NAME} characters", "name")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in player.name):
        raise InvalidArgumentError("must be one line, without control characters", "name")
    checked = Player(name=player.name.strip())
    if player.HasField("bot"):
        checked.bot.CopyFrom(player.bot)
        checked.bot.name = check_bot(game, player.bot).name
        checked.bot.DiscardUnknownFields()
    return checked


def _hash(token: str) -> str:
    # A token is 192 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
