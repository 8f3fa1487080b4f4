"""One game's folder of weights: what a run starts from, and what it leaves there."""

from collections.abc import Callable
from pathlib import Path

from facedown.authoring.declaring import AuthoredGame
from facedown.authoring.learning.model import Model
from facedown.base.files import write_atomically
from facedown.errors import InvalidArgumentError
from facedown.search.weights import AUTHORED_NAME, read_weights
from facedown.training.authored.progress import Progress
from facedown.training.authored.pupil import Pupil
from facedown.training.train import set_aside


class Folder:
    def __init__(self, out: Path, game: AuthoredGame, note: Callable[[str], None]) -> None:
        name = f"{AUTHORED_NAME}.weights"
        # `--weights` takes the game's own folder too, and would not look below it.
        is_own = out.resolve().name == game.id and (out / name).exists()
        self.weights = out / name if is_own else out / game.id / name
        self.report = self.weights.with_name("report.html")
        self._checkpoint, self._note = self.weights.with_suffix(".checkpoint"), note
        self._holds_others = self.weights.exists()
        self.weights.parent.mkdir(parents=True, exist_ok=True)

    def resume(self, is_same: Callable[[Pupil, Progress], bool]) -> tuple[Pupil, Progress] | None:
        """The run that is here, if it is the same."""
        try:
            pupil, saved = Pupil.resume(self._checkpoint.read_bytes())
            progress = Progress.from_json(saved)
        except FileNotFoundError:
            return None
        except (KeyError, TypeError, ValueError):
            self._note(f"{self._checkpoint} is damaged or of another release, so a new run begins")
            return None
        if not is_same(pupil, progress):
            self._note("The last run here had another game file, other options or another start")
            return None
        # Weights that were put here by hand are kept.
        self._holds_others &= not self._is_ours(pupil)
        return pupil, progress

    def start(self, game: str, given: Path | None) -> bytes | None:
        """What a new run starts from: the weights that were given, or else those that are here."""
        if given is None and not self.weights.exists():
            return None
        try:
            files = read_weights(given or self.weights.parent).files
            if game not in files and len(files) != 1:
                raise ValueError(f"are not those of {game}, or of one other game in plain Python")
            file = files.get(game) or next(iter(files.values()))
            Model.from_bytes(file)
        except InvalidArgumentError as error:
            raise InvalidArgumentError(error.reason, "--from" if given else "--out") from None
        except ValueError as error:
            if given:
                raise InvalidArgumentError(f"the weights in {given} {error}", "--from") from None
            self._note(f"The weights in {self.weights} {error}, so this run starts from nothing")
            return None
        self._note(f"A new run starts from the weights in {given or self.weights}")
        return file

    def save(self, pupil: Pupil, progress: Progress) -> bytes:
        """The bot can play from the first checkpoint on."""
        if self._holds_others and self.weights.exists():
            self._note(set_aside(self.weights))
        self._holds_others, file = False, pupil.model().to_bytes()
        write_atomically(self.weights, file)
        write_atomically(self._checkpoint, pupil.checkpoint(progress.to_json()))
        return file

    def _is_ours(self, pupil: Pupil) -> bool:
        return self.weights.exists() and self.weights.read_bytes() == pupil.model().to_bytes()
