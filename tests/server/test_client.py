"""The Python client, against servers that are not ours and with settings that are wrong."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import facedown
from facedown.base.status import DETAILS_KEY, from_status, to_status
from facedown.v1 import bot_service_pb2 as pb
from tests.server.helpers import HASP

ERRORS = [getattr(facedown, name) for name in facedown.__all__ if name.endswith("Error")]


@pytest.fixture
def third_party():
    """Serves one function as GetMove, with no other method and no error details."""
    server = grpc.server(ThreadPoolExecutor(2))
    with facedown.Client(f"grpc://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}") as client:

        def start(get_move):
            handler = grpc.unary_unary_rpc_method_handler(
                get_move, pb.GetMoveRequest.FromString, pb.GetMoveResponse.SerializeToString
            )
            service = grpc.method_handlers_generic_handler(
                "facedown.v1.BotService", {"GetMove": handler}
            )
            server.add_generic_rpc_handlers([service])
            server.start()
            return client

        yield start
    server.stop(0).wait()


@pytest.mark.parametrize("kind", ERRORS)
def test_every_error_survives_the_wire(kind):
    status = to_status(kind("is wrong: very", "hasp.hand[0]"))
    error = from_status(kind.code, status.message, status.SerializeToString())
    assert (type(error), error.field, error.reason) == (kind, "hasp.hand[0]", "is wrong: very")


def test_a_server_with_only_get_move_will_do(third_party):
    client = third_party(lambda r, _: pb.GetMoveResponse(move=f"play:{r.observation.hasp.hand[0]}"))
    assert client.best_move(HASP).move == "play:B2"
    with pytest.raises(facedown.UnimplementedError):
        client.list_games()


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("INVALID_ARGUMENT", facedown.InvalidArgumentError),
        ("FAILED_PRECONDITION", facedown.FailedPreconditionError),
        ("RESOURCE_EXHAUSTED", facedown.ResourceExhaustedError),
        ("DATA_LOSS", facedown.FacedownError),
    ],
)
@pytest.mark.parametrize("trailers", [(), ((DETAILS_KEY, b"\xff\xff"),)])
def test_a_bare_status_gives_the_general_error_at_once(third_party, code, kind, trailers):
    calls = []

    def refuse(request, context):
        calls.append(request)
        context.set_trailing_metadata(trailers)
        context.abort(grpc.StatusCode[code], "no")

    with pytest.raises(facedown.FacedownError) as failure:
        third_party(refuse).best_move(HASP)
    assert (type(failure.value), str(failure.value), len(calls)) == (kind, "no", 1)


def test_a_stalled_server_runs_into_the_timeout(third_party):
    released = threading.Event()
    client = third_party(lambda *_: released.wait(30) and pb.GetMoveResponse())
    with pytest.raises(facedown.DeadlineExceededError, match=r"within 0\.1 s"):
        client.best_move(HASP, timeout=0.1)
    released.set()


def test_a_server_that_is_down_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with (
            facedown.Client(address) as client,
            pytest.raises(facedown.UnavailableError, match=f"cannot reach {address}"),
        ):
            client.best_move(HASP)


def test_a_huge_timeout_is_no_timeout(server):
    with facedown.Client(server.address, timeout=1e30) as client:
        assert client.legal_moves(HASP)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"target": "localhost"}, "HOST:PORT"),
        ({"target": "http://localhost:80"}, "HOST:PORT"),
        ({"target": "localhost:99999"}, "HOST:PORT"),
        ({"target": []}, "HOST:PORT"),
        ({"target": 50051}, "HOST:PORT"),
        ({"target": ("localhost", 50051)}, "HOST:PORT"),
        ({"token": "two words"}, "token"),
        ({"timeout": 0}, "timeout"),
        ({"tls": "missing.pem"}, "cannot read"),
        ({"tls": b"not a certificate"}, "PEM"),
    ],
)
def test_a_bad_setting_is_refused_before_any_call(settings, words):
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        facedown.Client(**settings)


def test_the_client_loads_no_engine():
    code = "import sys, facedown; facedown.Client, facedown.AsyncClient; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "facedown.clients.client" in modules
    assert not {"facedown.engine", "facedown.search", "facedown.server"} & set(modules)


def test_every_public_name_exists():
    assert all(getattr(facedown, name) is not None for name in facedown.__all__)
