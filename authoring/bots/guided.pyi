from facedown.authoring.bots.worker import Worker
from facedown.authoring.learning.model import Model
from facedown.engine.spec import View

class GuidedWorker(Worker):
    def __init__(
        self,
        view: View,
        seed: int,
        memory_bytes: int,
        model: Model,
        blur: int = 0,
        reads_moves: bool = True,
    ) -> None: ...
