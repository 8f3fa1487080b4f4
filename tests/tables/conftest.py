import pytest

from tests.tables.seats import over_grpc, over_json


@pytest.fixture(scope="session")
def call(server):
    return over_grpc(server.address)


@pytest.fixture(scope="session")
def json_call(server):
    return over_json(server.http_url)
