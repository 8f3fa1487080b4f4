from facedown.engine.game import InfoSet
from facedown.search.tree import Tree
from facedown.search.worker import Worker

class Ismcts(Worker):
    def __init__(self, info_set: InfoSet, seed: int, memory_bytes: int) -> None: ...
    @property
    def tree(self) -> Tree: ...
