from facedown.search.tricks.policy import Policy

class HeartsPolicy(Policy):
    @staticmethod
    def earlier_rows() -> int: ...
