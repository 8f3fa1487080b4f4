"""The calls of `TableService`: what each sends and gives. The clients add the waiting."""

import secrets
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from facedown.base.reading import read_message
from facedown.clients.calls import Call
from facedown.v1 import table_service_pb2 as pb


def _call(method: str, timeout: float | None, gives: str = "", **fields: object) -> Call[Any]:
    """`gives` names the part of the response that is wanted, if not the whole."""
    read: Callable[[Any], Any] = attrgetter(gives) if gives else lambda response: response
    return Call(method, read_message(fields, getattr(pb, f"{method}Request")), timeout, read)


class TableCalls:
    """A client's method has the arguments and the docstring of the one here.

    Players, rules and bots are dicts in their JSON form.
    """

    def create_table(
        self,
        game: str,
        players: Sequence[object],
        *,
        rules: object = None,
        hints_off: bool = False,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> Call[pb.CreateTableResponse]:
        """Deals a match, and gives the only copy of its tokens and invitations."""
        fields = {"rules": rules, "hints_off": hints_off, "seed": seed}
        return _call("CreateTable", timeout, "", game=game, players=players, **fields)

    def get_invitation(
        self, table_id: str, invitation: str, *, timeout: float | None = None
    ) -> Call[pb.GetInvitationResponse]:
        """What an invitation is for. This does not use it up."""
        return _call("GetInvitation", timeout, table_id=table_id, invitation=invitation)

    def join_table(
        self,
        table_id: str,
        invitation: str,
        name: str = "",
        *,
        seat_token: str | None = None,
        timeout: float | None = None,
    ) -> Call[pb.JoinTableResponse]:
        """Uses an invitation up, and gives its seat and that seat's token."""
        # With a token of our own, gRPC may send the call again.
        fields = {"invitation": invitation, "seat_token": seat_token or secrets.token_hex(24)}
        return _call("JoinTable", timeout, "", table_id=table_id, name=name, **fields)

    def get_view(
        self, table_id: str, seat_token: str, *, timeout: float | None = None
    ) -> Call[pb.GetViewResponse]:
        """The seat's `view` now, and the `seating`."""
        return _call("GetView", timeout, table_id=table_id, seat_token=seat_token)

    def play_move(
        self, table_id: str, seat_token: str, move: str, turn: int, *, timeout: float | None = None
    ) -> Call[pb.TableEvent]:
        """Makes a move for the `turn` of a view, and gives its event. It is safe to repeat."""
        seat = {"table_id": table_id, "seat_token": seat_token}
        return _call("PlayMove", timeout, "event", **seat, move=move, turn=turn)

    def poll_events(
        self,
        table_id: str,
        seat_token: str,
        after: int = 0,
        *,
        wait_ms: int = 0,
        seating_after: int | None = None,
        last_view_only: bool = False,
        timeout: float | None = None,
    ) -> Call[pb.PollEventsResponse]:
        """The events after a sequence number, and a seating after a revision. It can wait."""
        seat = {"table_id": table_id, "seat_token": seat_token}
        wanted = {"after": after, "wait_ms": wait_ms, "seating_after": seating_after}
        return _call("PollEvents", timeout, "", **seat, **wanted, last_view_only=last_view_only)

    def get_hint(
        self,
        table_id: str,
        seat_token: str,
        bot: object = None,
        *,
        beliefs: bool = False,
        timeout: float | None = None,
    ) -> Call[pb.GetHintResponse]:
        """The value of each of the seat's moves."""
        seat = {"table_id": table_id, "seat_token": seat_token}
        return _call("GetHint", timeout, "", **seat, bot=bot, beliefs=beliefs)

    def get_record(
        self, table_id: str, seat_token: str, *, timeout: float | None = None
    ) -> Call[str]:
        """The record of a finished match, as JSON."""
        return _call("GetRecord", timeout, "record", table_id=table_id, seat_token=seat_token)

    def get_review(
        self, table_id: str, seat_token: str, bot: object = None, *, timeout: float | None = None
    ) -> Call[pb.Review]:
        """A review of the seat's moves in a finished match."""
        seat = {"table_id": table_id, "seat_token": seat_token}
        return _call("GetReview", timeout, "review", **seat, bot=bot)

    def hand_over_seat(
        self,
        table_id: str,
        owner_token: str,
        seat: int,
        bot: object = None,
        *,
        timeout: float | None = None,
    ) -> Call[pb.Seating]:
        """Lets a bot play a person's seat."""
        owner = {"table_id": table_id, "owner_token": owner_token}
        return _call("HandOverSeat", timeout, "seating", **owner, seat=seat, bot=bot)

    def reclaim_seat(
        self, table_id: str, seat_token: str, *, timeout: float | None = None
    ) -> Call[pb.Seating]:
        """Takes a seat back from the bot that stands in."""
        return _call("ReclaimSeat", timeout, "seating", table_id=table_id, seat_token=seat_token)

    def set_hints(
        self, table_id: str, owner_token: str, *, off: bool, timeout: float | None = None
    ) -> Call[pb.Seating]:
        """Turns hints off or on, for every seat."""
        owner = {"table_id": table_id, "owner_token": owner_token}
        return _call("SetHints", timeout, "seating", **owner, off=off)

    def create_rematch(
        self, table_id: str, owner_token: str, *, timeout: float | None = None
    ) -> Call[str]:
        """Deals a finished table's one rematch, and gives its id. Every token works there too."""
        owner = {"table_id": table_id, "owner_token": owner_token}
        return _call("CreateRematch", timeout, "table_id", **owner)

    def delete_table(
        self, table_id: str, owner_token: str, *, timeout: float | None = None
    ) -> Call[pb.DeleteTableResponse]:
        """Removes a table, finished or not."""
        return _call("DeleteTable", timeout, table_id=table_id, owner_token=owner_token)
