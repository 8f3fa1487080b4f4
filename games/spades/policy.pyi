from facedown.search.tricks.policy import Policy

class SpadesPolicy(Policy):
    @staticmethod
    def exchange_rows() -> tuple[int, list[int]]: ...
