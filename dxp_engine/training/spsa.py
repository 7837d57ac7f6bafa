"""Simultaneous perturbation stochastic approximation, with a pair of games as its measurement.

In each pair, all values are moved a step at random for one side and the opposite way for the
other. They then drift towards whichever side won.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

Values = dict[str, float]

# Spall's exponents, by which the gain and the step shrink as the run goes on
_GAIN_DECAY, _STEP_DECAY = 0.602, 0.101
_CALM_SHARE = 0.1  # The gain is as if this share of the run were already over.


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    start: float
    low: float
    high: float
    step: float  # How far each side is from the current value at the end of the run
    whole: bool

    def clamp(self, value: float) -> float:
        return min(max(value, self.low), self.high)


class Spsa:
    """The pairs of a batch start from the same values, so they may end in any order.

    ``planned`` is the length of the run as it was planned when a pair was played. With it, a run
    that is lengthened keeps the course that it has had.
    """

    def __init__(self, parameters: Sequence[Parameter], batch: int, rate: float, seed: int) -> None:
        self.parameters = parameters
        self._batch, self._rate, self._seed = batch, rate, seed
        self._first = 0  # Of this batch
        self._base = [parameter.start for parameter in parameters]
        self._moves: dict[int, list[float]] = {}

    @property
    def done(self) -> int:
        return self._first + len(self._moves)

    @property
    def values(self) -> Values:
        moves = [self._moves[number] for number in sorted(self._moves)]
        return {
            parameter.name: parameter.clamp(base + sum(changes))
            for parameter, base, *changes in zip(self.parameters, self._base, *moves, strict=True)
        }

    def due(self, planned: int) -> list[int]:
        """Return the numbers of the pairs that can be played now."""
        numbers = range(self._first, min(self._first + self._batch, planned))
        return [number for number in numbers if number not in self._moves]

    def trial(self, number: int, planned: int) -> tuple[Values, Values]:
        """Return the values of the two sides in a pair."""
        first: Values = {}
        second: Values = {}
        rng = random.Random(f"{self._seed}/rounding/{number}")
        shifts = self._shifts(number, planned)
        for parameter, base, shift in zip(self.parameters, self._base, shifts, strict=True):
            chance = rng.random()  # Rounding at random keeps the mean, so a fraction is felt.
            for side, value in (first, base + shift), (second, base - shift):
                value = parameter.clamp(value)
                side[parameter.name] = math.floor(value + chance) if parameter.whole else value
        return first, second

    def learn(self, number: int, planned: int, points: int) -> None:
        """Take the first side's points in a pair, from 0 to 4."""
        calm = _CALM_SHARE * planned
        gain = self._rate * ((calm + planned) / (calm + number + 1)) ** _GAIN_DECAY
        self._moves[number] = [
            gain * (points - 2) * parameter.step**2 / shift
            for parameter, shift in zip(self.parameters, self._shifts(number, planned), strict=True)
        ]
        if len(self._moves) == self._batch:
            self._base = list(self.values.values())
            self._first, self._moves = self._first + self._batch, {}

    def _shifts(self, number: int, planned: int) -> list[float]:
        rng = random.Random(f"{self._seed}/signs/{number}")
        scale = (planned / (number + 1)) ** _STEP_DECAY
        return [rng.choice((-1, 1)) * scale * parameter.step for parameter in self.parameters]
