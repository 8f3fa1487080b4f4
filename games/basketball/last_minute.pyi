from facedown.games.basketball.position import CourtInfoSet
from facedown.search.knowledge import Knowledge

class LastMinute(Knowledge):
    def __init__(self, info_set: CourtInfoSet) -> None: ...
