"""The referee of a trick game's whole match, round after round."""

from typing import Any, ClassVar, Self

from facedown.engine.chance import Chance
from facedown.engine.spec import Referee
from facedown.engine.tricks.round import Round, RoundKeeper
from facedown.engine.tricks.series import Series, Standing


class TrickReferee(RoundKeeper, Referee):
    series_type: ClassVar[type[Series]]

    def __init__(self, rules: Any, chance: Chance) -> None:
        self._series = series = self.series_type.of(rules)
        self._chance = chance
        self.sides = series.sides
        self._standing = series.opening()
        """Before the round on the table. The last round stays there."""
        self._final: Standing | None = None
        self._round = self._deal(chance.pick("dealer", len(self.sides)) if series.has_dealer else 0)
        self._previous: tuple[Round, Standing] | None = None

    def copy(self, chance: Chance) -> Self:
        twin = RoundKeeper.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._chance, twin._round = chance, self._round.copy()
        return twin

    def observe(self, seat: int, message: Any) -> None:
        self._observe(self._round, self._standing, seat, message)

    def observe_previous_round(self, seat: int, message: Any) -> None:
        assert self._previous
        self._observe(*self._previous, seat, message)

    def scores(self) -> list[int]:
        if self._final:
            return list(self._final.scores)
        return list(self._series.during(self._standing, self._round.position))

    def winners(self) -> list[int]:
        return self._series.winners(self._final) if self._final else []

    def _finish_round(self) -> None:
        position = self._round.position
        after = self._series.after(self._standing, position)
        if self._series.winners(after):
            self._final = after
            return
        self._previous = (self._round, self._standing)
        self._standing, self.round = after, after.round
        self._round = self._deal((position.dealer + 1) % len(self.sides))

    def _deal(self, dealer: int) -> Round:
        series = self._series
        order = self._chance.shuffle(self._deal_event(), series.deck)
        return Round(series.game_at(self._standing), series.notation, dealer, order)

    def _deal_event(self) -> str:
        return f"deal/{self.round}"

    def _observe(self, dealt: Round, standing: Standing, seat: int, message: Any) -> None:
        self._series.write(standing, message)
        dealt.observe(seat, message)
        if self._series.has_dealer:
            message.dealer = dealt.position.dealer
