from facedown.engine.game import InfoSet
from facedown.search.knowledge import Knowledge
from facedown.search.worker import Worker

class Race(Worker):
    def __init__(self, info_set: InfoSet, seed: int, knowledge: Knowledge) -> None: ...
