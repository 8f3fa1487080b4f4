from facedown.search.tricks.policy import Policy

class SpadesPolicy(Policy):
    @staticmethod
    def head_rows(exchanges: bool) -> int: ...
