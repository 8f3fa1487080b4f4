"""Which weights the bots play with: the shipped ones, or a folder from `facedown train`."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from facedown.base.text import quote
from facedown.engine.registry import BUILT_IN, GAMES
from facedown.engine.spec import GameSpec
from facedown.errors import InvalidArgumentError
from facedown.search.network import Network, load_network
from facedown.search.skills import SkilledGame, courses_of

AUTHORED_NAME = "bot"
_LARGEST_FILE = 64 << 20


@dataclass(frozen=True, eq=False)
class Weights:
    """Networks that take the place of shipped ones, by a label such as `hasp/four`."""

    networks: Mapping[str, Network] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Of authored games, by name. A game checks its own, once it is loaded."""
    digest: str = ""
    """Of their files, so that a result can say which weights it came from."""

    def load(self, game: str, name: str) -> Network:
        if own := self.networks.get(f"{game}/{name}"):
            return own
        return load_network(f"facedown.games.{game}", name, courses_of(GAMES[game])[name].features)


SHIPPED = Weights()
UNTRAINED = Weights()
"""The same, but a game does without even the weights that it carries."""
NONE = "none"


def read_weights(folder: str | os.PathLike[str] | None, game: str = "") -> Weights:
    """Reads and checks each `GAME/NAME.weights`. The path may also be of one game, or one file.

    If they are for one authored `game` to play with, those of others alone are refused.
    """
    if folder is None:
        return SHIPPED
    if Path(folder).name == NONE and not Path(folder).exists():
        return UNTRAINED
    with _as_refusal(folder):
        weights = _read_files(tuple((f, f.stat().st_mtime_ns) for f in weights_files(folder)))
        if game and game not in (*BUILT_IN, *weights.files) and not weights.networks:
            others = ", ".join(weights.files)
            raise ValueError(f"it has none for {game}, only for {others}, by the folders' names")
        return weights


def with_carried(weights: Weights, games: Iterable[GameSpec]) -> Weights:
    """Adds those that the games carry, as they are now. Training may replace the files later."""
    for game in games if weights is not UNTRAINED else ():
        if isinstance(game, SkilledGame) and game.carried and game.id not in weights.files:
            carried = read_weights(game.carried)
            files = {**weights.files, game.id: carried.files[game.id]}
            digest = "+".join(filter(None, [weights.digest, carried.digest]))
            weights = replace(weights, files=files, digest=digest)
    return weights


def weights_files(folder: str | os.PathLike[str]) -> list[Path]:
    """Those that `read_weights` reads. Each is in a folder with the name of its game."""
    with _as_refusal(folder):
        root = Path(folder).expanduser().resolve()
        for files in ([root] if root.is_file() else root.iterdir(), root.glob("*/*")):
            # An archive made on a Mac has a hidden twin of every file.
            if found := [f for f in files if f.suffix == ".weights" and f.name[0] != "."]:
                return sorted(found)
        raise ValueError("no GAME/NAME.weights is there: give a folder from facedown train")


@contextmanager
def _as_refusal(folder: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"cannot read {quote(str(error.filename))}: {error.strerror}"
        raise InvalidArgumentError(reason, "weights") from None
    except InvalidArgumentError:
        raise
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"{quote(str(folder))}: {error}", "weights") from None


@lru_cache(maxsize=8)
def _read_files(files: tuple[tuple[Path, int], ...]) -> Weights:
    networks, authored, digest = {}, {}, hashlib.sha256()
    for file, _changed in files:
        game, label = file.parent.name, f"{file.parent.name}/{file.stem}"
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE)
        digest.update(data)
        if game not in BUILT_IN and file.stem == AUTHORED_NAME:
            authored[game] = data
            continue
        course = courses_of(GAMES[game]).get(file.stem) if game in BUILT_IN else None
        if course is None:
            raise ValueError(f"no game has a network {quote(label)}: keep the names from training")
        network = Network.from_bytes(data, label, course.features)
        if network.rows == course.earlier_rows:
            network = _lengthened(network, course.rows)
        if network.rows != course.rows:
            raise ValueError(f"the weights for {label} are of another size")
        networks[label] = network
    return Weights(networks, authored, digest.hexdigest()[:16])


def _lengthened(network: Network, rows: int) -> Network:
    longer = Network(rows, network.width)
    longer.array()[: network.rows] = network.array()
    longer.round()
    return longer
