from collections.abc import Sequence

from facedown.games.basketball.planner import Planner
from facedown.games.basketball.position import CourtInfoSet
from facedown.search.knowledge import Knowledge

class CourtKnowledge(Knowledge):
    def __init__(
        self, info_set: CourtInfoSet, planner: Planner, horizon: int, forgotten: Sequence[int] = ()
    ) -> None: ...
