from facedown.authoring.rules.stack import Stack

class Pile(Stack):
    @property
    def name(self) -> str: ...
