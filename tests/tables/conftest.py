"""A test here that uses `call`, `json_call`, `start_server` or `storage` runs on both stores."""

from contextlib import ExitStack, closing
from functools import partial

import pytest

from facedown.server.app import running
from facedown.server.settings import Settings
from tests.tables.seats import in_turn, over_grpc, over_json
from tests.tables.storage import Folder, running_postgres

STORES = ["sqlite", "postgres"]


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as postgres:
        yield postgres


@pytest.fixture(scope="session")
def two_replicas(postgres):
    database = postgres.new_database().settings
    settings = Settings(port=0, http_port=0, cores=2, grace_seconds=0, **database)
    with ExitStack() as stack:
        yield [stack.enter_context(running(settings)) for _ in range(2)]


@pytest.fixture(params=STORES)
def servers(request, server):
    """With PostgreSQL, each call goes to another replica than the last."""
    return [server] if request.param == "sqlite" else request.getfixturevalue("two_replicas")


@pytest.fixture
def call(servers):
    return in_turn([over_grpc(server.address) for server in servers])


@pytest.fixture
def json_call(servers):
    return in_turn([over_json(server.http_url) for server in servers])


@pytest.fixture(params=STORES)
def storage(request, tmp_path):
    if request.param == "postgres":
        with closing(request.getfixturevalue("postgres").new_database()) as database:
            yield database
    else:
        (tmp_path / "data").mkdir()
        yield Folder(tmp_path / "data")


@pytest.fixture
def start_server(storage, start_server):
    return partial(start_server, **storage.settings)
