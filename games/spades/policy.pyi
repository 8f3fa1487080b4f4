from facedown.search.tricks.policy import Policy

class SpadesPolicy(Policy):
    @staticmethod
    def earlier_rows(exchanges: bool) -> int: ...
