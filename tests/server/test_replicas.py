"""A call that one replica refuses is answered by another."""

import re

import pytest

import facedown
from tests.server.helpers import HASP, fetch, occupied, wait_until

CALLS = {
    "GetMove": lambda client: client.best_move(HASP, "ismcts", iterations=5000),
    "Analyze": lambda client: list(client.analyze(HASP, "ismcts", iterations=5000))[-1],
}


def refusals(server, code):
    metrics = fetch(server.http_url, "/metrics").body.decode()
    counts = re.findall(rf'^facedown_\w+_total{{.*code="{code}".*}} (\S+)', metrics, re.MULTILINE)
    return sum(map(float, counts))


@pytest.mark.parametrize("method", CALLS)
def test_a_closing_replica_passes_its_calls_on(server, start_server, method):
    closing = start_server()
    closing.scheduler.close()
    with facedown.Client([closing.address, server.address]) as client:
        wait_until(lambda: CALLS[method](client).move and refusals(closing, "UNAVAILABLE") >= 3)


@pytest.mark.parametrize("method", CALLS)
def test_a_busy_replica_passes_its_calls_on(server, start_server, method):
    busy = start_server(cores=1, max_queue=0)
    with occupied(busy, 1), facedown.Client([busy.address, server.address]) as client:
        wait_until(lambda: CALLS[method](client).move and refusals(busy, "RESOURCE_EXHAUSTED"))


@pytest.mark.parametrize("method", CALLS)
def test_a_lone_closing_server_is_tried_five_times_and_gives_its_reason(start_server, method):
    closing = start_server()
    closing.scheduler.close()
    with (
        facedown.Client(closing.address) as client,
        pytest.raises(facedown.UnavailableError, match=r"^the server is shutting down$"),
    ):
        CALLS[method](client)
    assert refusals(closing, "UNAVAILABLE") == 5
