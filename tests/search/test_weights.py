"""The weights' file."""

import struct
import zlib

import numpy as np
import pytest

import facedown
from facedown.search.network import Network, load_network
from facedown.search.weights import SHIPPED, read_weights
from tests.support import REPOSITORY

NAME = "hasp/two"
HEADER = 80


@pytest.mark.parametrize("width", [1, 32, 64, 96, 256])
def test_weights_survive_their_file_to_within_one_step(width):
    network = Network(50, width)
    weights = np.asarray(network.array())
    weights[:] = np.random.default_rng(1).normal(0, 5, weights.shape)
    copy = Network.from_bytes(network.to_bytes(NAME, 3), NAME, 3)
    assert copy.width == width
    assert np.abs(np.asarray(copy.array()) - weights).max() <= 1 / 256
    assert copy.to_bytes(NAME) == network.to_bytes(NAME)


@pytest.mark.parametrize("width", [1, 32, 64, 96, 256])
def test_a_file_of_any_width_scores_as_its_weights_say(width):
    network = Network(50, width)
    weights = np.asarray(network.array())
    weights[:] = np.random.default_rng(2).integers(-99, 99, weights.shape) / 128
    shared, options = [3, 49, 3, 7], [[1, 2, 5], [8, 9, 48]]
    plain = [np.maximum(weights[shared + rows].sum(0), 0) @ weights[4] for rows in options]
    assert Network.from_bytes(network.to_bytes(NAME), NAME).rate(shared, 4, options) == plain


def test_version_1_still_reads_for_the_first_features():
    planes = bytes(range(64)) + bytes(64)
    old = struct.pack("<4sIII", b"FDNN", 1, 64, 1) + zlib.compress(planes)
    network = Network.from_bytes(old, NAME)
    assert list(np.asarray(network.array())[0, :5] * 128) == [0, -1, 1, -2, 2]
    with pytest.raises(
        ValueError, match="features of version 1, not for 'hasp/two' with version 2"
    ):
        Network.from_bytes(old, NAME, 2)


@pytest.mark.parametrize("other", ["oh_hell/policy", "hasp/three"])
def test_the_file_of_another_network_is_refused(other, tmp_path, monkeypatch):
    (tmp_path / "two.weights").write_bytes((REPOSITORY / f"games/{other}.weights").read_bytes())
    monkeypatch.setattr("importlib.resources.files", lambda _: tmp_path)
    with pytest.raises(ValueError, match=f"are for '{other}'.* not for 'hasp/two'"):
        load_network.__wrapped__("facedown.games.hasp", "two")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: b[:3], "no format"),
        (lambda b: b[:4] + b"\3" + b[5:], "no format"),
        (lambda b: b[:9] + b"\7" + b[10:], "50 rows of 1856"),
        (lambda b: b[:15] + b"\xff" + b[16:], "cannot have 4278190130 rows"),
        (lambda b: b[:12] + b"\7" + b[13:], "damaged"),
        (lambda b: b[:16] + b"\2" + b[17:], "features of version 2"),
        (lambda b: b[:HEADER], "damaged"),
        (lambda b: b[:-1], "damaged"),
        (lambda b: b[:-1] + bytes([b[-1] ^ 1]), "damaged"),
        (lambda b: b + b"\0", "damaged"),
        (lambda b: b[:HEADER] + zlib.compress(bytes(1 << 22)), "damaged"),
    ],
)
def test_a_damaged_or_oversized_file_is_refused(damage, message):
    with pytest.raises(ValueError, match=message):
        Network.from_bytes(damage(Network(50).to_bytes(NAME)), NAME)


def test_basketballs_weights_from_before_the_tempo_features_play_without_them(tmp_path):
    shipped = np.asarray(SHIPPED.load("basketball", "value").array())
    earlier = Network(4600)
    np.asarray(earlier.array())[:] = shipped[:4600]
    (tmp_path / "basketball").mkdir()
    (tmp_path / "basketball/value.weights").write_bytes(earlier.to_bytes("basketball/value"))
    read = np.asarray(read_weights(tmp_path).load("basketball", "value").array())
    assert (read[:4600] == shipped[:4600]).all()
    assert shipped[4600:].any()
    assert not read[4600:].any()
    match = facedown.new_match("basketball", seed=1)
    assert facedown.best_move(match.observation(0), iterations=9, weights=tmp_path).iterations == 9
