from facedown.search.tricks.policy import Policy

class Playouts:
    def __init__(self, policy: Policy) -> None: ...
