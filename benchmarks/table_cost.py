"""What a move at a table costs the server, in a usual match and in one ten times as long.

It starts its own server on loopback, with SQLite. Times are processor times, its workers' included.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import grpc
from google.protobuf.json_format import ParseDict
from serving import Target, serving

from facedown.v1 import table_service_pb2 as pb
from facedown.v1.table_service_pb2_grpc import TableServiceStub

WHIST = Path(__file__).parent.parent / "examples" / "games" / "whist.py"
LONGEST_MATCH_SECONDS = 600
MATCHES: dict[str, list[dict[str, Any]]] = {
    "hearts": [{"hearts": {"targetScore": score}} for score in (100, 1000)],
    "whist": [{"own": {"options": {"target": target}}} for target in (1, 10)],
}


class Cost(NamedTuple):
    moves: int
    seconds: float
    written: int
    poll_seconds: float
    polled: int
    polled_briefly: int


def processor_seconds(target: Target) -> float:
    processes = [target.process, *target.process.children()]
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def bytes_polled(stub: Any, poll: pb.PollEventsRequest) -> int:
    poll.after, answer, polled = 0, pb.PollEventsResponse(), 0
    while not answer.over:
        answer = stub.PollEvents(poll, timeout=LONGEST_MATCH_SECONDS)
        poll.after, polled = answer.events[-1].sequence, polled + answer.ByteSize()
    return polled


def measure(target: Target, stub: Any, game: str, rules: dict[str, Any], seed: int) -> Cost:
    """Bots play a match while one seat watches. Then another seat polls it from its start."""
    table = {"game": game, "rules": rules, "players": [{"bot": {"name": "greedy"}}] * 4}
    began, written = processor_seconds(target), target.process.io_counters().write_bytes
    keys = stub.CreateTable(ParseDict(table | {"seed": seed}, pb.CreateTableRequest()))
    watch = pb.WatchEventsRequest(table_id=keys.table_id, seat_token=keys.seat_tokens[0])
    stream = stub.WatchEvents(watch, timeout=LONGEST_MATCH_SECONDS)
    moves = sum(message.event.kind == pb.EVENT_KIND_MOVE for message in stream)
    played, written = processor_seconds(target), target.process.io_counters().write_bytes - written
    poll = pb.PollEventsRequest(table_id=keys.table_id, seat_token=keys.seat_tokens[1])
    polled, poll_seconds = bytes_polled(stub, poll), processor_seconds(target) - played
    poll.last_view_only = True
    return Cost(moves, played - began, written, poll_seconds, polled, bytes_polled(stub, poll))


def compare(target: Target, stub: Any, game: str, repeats: int) -> None:
    usual, long = MATCHES[game]
    measure(target, stub, game, usual, seed=0)
    # The short matches come before and after, so that a machine's drift favours neither.
    shorts = [measure(target, stub, game, usual, seed) for seed in range(1, repeats + 1)]
    longer = measure(target, stub, game, long, seed=1)
    shorts += [measure(target, stub, game, usual, repeats + n) for n in range(1, repeats + 1)]
    total = Cost(*map(sum, zip(*shorts, strict=True)))
    print(f"{game}: {total.moves / len(shorts):.0f} moves, and {longer.moves}")
    for field, label, unit in (
        ("seconds", "ms a move", 1e3),
        ("written", "KB written a move", 1e-3),
        ("poll_seconds", "ms to poll a move", 1e3),
        ("polled", "KB polled a move", 1e-3),
        ("polled_briefly", "with lastViewOnly", 1e-3),
    ):
        first, second = (unit * getattr(cost, field) / cost.moves for cost in (total, longer))
        print(f"  {label:<20}{first:9.2f}{second:9.2f}{second / first:7.2f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=MATCHES, action="append", help="default: both")
    parser.add_argument("--whist", type=Path, default=WHIST, help="another file of Whist")
    parser.add_argument("--repeats", type=int, default=2, help="half the number of usual matches")
    arguments = parser.parse_args()
    with (
        serving(1, 1.0, f"--load={arguments.whist}") as target,
        grpc.insecure_channel(target.address) as channel,
    ):
        stub = TableServiceStub(channel)  # type: ignore[no-untyped-call]
        for game in arguments.game or MATCHES:
            compare(target, stub, game, arguments.repeats)


if __name__ == "__main__":
    main()
