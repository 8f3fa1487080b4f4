from facedown.search.tricks.policy import Policy

class HeartsPolicy(Policy):
    @staticmethod
    def head_rows() -> int: ...
