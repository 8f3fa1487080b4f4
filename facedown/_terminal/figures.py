"""Values as people read them. A rough one has a ~, and a rough chance no decimal."""

from dataclasses import dataclass

from facedown.base.phrases import phrase
from facedown.v1.bot_service_pb2 import Candidate


@dataclass(frozen=True)
class Figures:
    """With a `top_score`, values are multiples of it and not chances."""

    value_name: str
    top_score: int | None

    @property
    def title(self) -> str:
        if not self.top_score:
            return phrase(self.value_name)
        return phrase("expected score" if self.top_score > 0 else "expected score (lowest is best)")

    def value(self, value: float, rough: bool = False) -> str:
        return "~" * rough + self._number(value * (self.top_score or 1), rough)

    def gap(self, difference: float, rough: bool = False) -> str:
        return self._number(difference * abs(self.top_score or 1), rough)

    def margin(self, candidate: Candidate) -> str:
        """Two standard errors. A few playouts that happen to agree give no margin at all."""
        margin = 2 * candidate.standard_error
        size = self.gap(margin if self.top_score else min(margin, 1), candidate.rough)
        return f"± {size}" if size.strip("0.%") else ""

    def _number(self, number: float, rough: bool) -> str:
        if not self.top_score:
            return f"{number:.{int(not rough)}%}"
        return f"{number:z.{2 if abs(self.top_score) == 1 else 1}f}"
