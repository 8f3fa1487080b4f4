from collections.abc import Sequence

from facedown.engine.basketball.board import CourtInfoSet
from facedown.search.basketball.planner import Planner
from facedown.search.knowledge import Knowledge

class CourtKnowledge(Knowledge):
    def __init__(
        self, info_set: CourtInfoSet, planner: Planner, horizon: int, forgotten: Sequence[int] = ()
    ) -> None: ...
