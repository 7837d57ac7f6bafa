"""The board regions that each variant's evaluation looks at, and its hand-set first weights."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import product

from dxp_engine import _core
from dxp_engine.engine.weights import Factor, Region, Weights
from dxp_engine.game import Variant

# A factor as (first digit, number of digits, whether it depends on the side to move).
Span = tuple[int, int, bool]

_MAN_LOGITS = 1.6
# By board size, the top left corners of regions 6 high and 4 wide, and 4 high and 6 wide.
_TALL = {10: ((0, 0), (0, 2), (0, 4), (0, 6), (2, 0), (2, 2)), 8: ((0, 0), (0, 2), (0, 4))}
_WIDE = {10: ((3, 0), (1, 0), (1, 4), (2, 2)), 8: ((0, 0), (0, 2), (2, 0))}
_MEN_ONLY = (1, 0, 2, 0)
_WITH_KINGS = (1, 3, 2, 4)


class LayoutBuilder:
    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.regions: list[Region] = []
        self._at = {variant.coordinates(n): n for n in range(1, variant.square_count + 1)}

    def block(self, top: int, left: int, height: int, width: int) -> list[int]:
        """List a rectangle's squares along its length, so that a run of them is one too."""
        cells = list(product(range(top, top + height), range(left, left + width)))
        if width > height:
            cells.sort(key=lambda cell: cell[::-1])
        return [self._at[cell] for cell in cells if cell in self._at]

    def add_pattern(
        self, squares: Sequence[int], spans: Iterable[Span], digits: Sequence[int] = _MEN_ONLY
    ) -> None:
        base = max(digits) + 1
        values = {n: tuple(digit * base**i for digit in digits) for i, n in enumerate(squares)}
        factors = tuple(Factor(base**a, base**n, by_turn) for a, n, by_turn in spans)
        self.regions.append(Region(values, factors))

    def add_sum(self, values: dict[int, tuple[int, ...]], *, by_turn: bool = False) -> None:
        size = 1 + sum(max(0, *added) - min(0, *added) for added in values.values())
        self.regions.append(Region(values, (Factor(1, size, by_turn),)))

    def add_balance(self) -> None:
        """How far the viewer's men lean to one wing."""
        size = self.variant.size
        self.add_sum({n: (2 * cell[1] + 1 - size, 0, 0, 0) for cell, n in self._at.items()})

    def add_tempo(self) -> None:
        """How much further the viewer's men have advanced, which also tells who has the move."""
        last = self.variant.size - 1
        values: dict[int, tuple[int, ...]] = {
            n: (last - row, 0, -row, 0) for (row, _), n in self._at.items()
        }
        self.add_sum(values, by_turn=True)


def _spans(length: int, count: int, step: int, by_turn: bool = False) -> list[Span]:
    return [(first, count, by_turn) for first in range(0, length - count + 1, step)]


def regions_for(variant: Variant) -> tuple[Region, ...]:
    """Each region is also read from Black's side, so these need cover only half of the board."""
    layout = LayoutBuilder(variant)
    twelve = _spans(12, 4, 4) + _spans(12, 8, 4) + _spans(12, 12, 1)
    if variant.square_count == 64:
        spans = _spans(12, 3, 3) + _spans(12, 6, 3) + _spans(12, 9, 3) + _spans(12, 12, 1)
        for top, left in ((0, 0), (0, 2), (0, 3), (0, 5), (2, 0), (2, 2), (1, 0), (1, 5)):
            layout.add_pattern(layout.block(top, left, 4, 3), spans)
        for top, left in ((2, 1), (2, 3)):
            layout.add_pattern(layout.block(top, left, 3, 4), spans)
    else:
        tall, wide = _TALL[variant.size], _WIDE[variant.size]
        for top, left in tall:
            layout.add_pattern(layout.block(top, left, 6, 4), twelve)
        for top, left in wide:
            layout.add_pattern(layout.block(top, left, 4, 6), twelve)
    if not variant.flying_kings:  # Such kings act on their surroundings, as men do.
        spans = _spans(8, 4, 2, by_turn=True) + _spans(8, 8, 1)
        for top, left in ((0, 0), (0, 4), (2, 0), (1, 2)):
            layout.add_pattern(layout.block(top, left, 4, 4), spans, _WITH_KINGS)
    layout.add_balance()
    layout.add_tempo()
    return tuple(layout.regions)


def hand_set_weights(variant: Variant, regions: tuple[Region, ...] | None = None) -> Weights:
    """Material, king mobility, balance and advancement: where learning starts."""
    regions = regions or regions_for(variant)
    terms = _core.TERM_LAYOUT
    parameters = array("h", [0]) * (2 * _core.Features(variant.name, regions).parameter_count)

    def put(index: int, opening: float, endgame: float) -> None:
        for half, men in enumerate((opening, endgame)):
            parameters[2 * index + half] = round(men * _MAN_LOGITS * _core.WEIGHT_UNITS)

    for lead in range(-terms["max_men"], terms["max_men"] + 1):
        put(terms["men_lead"] + lead, lead, lead)
    king = 2.2 if variant.flying_kings else 1.3
    for waiting, sign in enumerate((1, -1)):
        for mobility in range(terms["max_mobility"] + 1):
            value = sign * (king + 0.03 * mobility)
            put(terms["safe_mobility"] + waiting * (terms["max_mobility"] + 1) + mobility,
                value, value)  # fmt: skip
    (balance,), (tempo,) = regions[-2].factors, regions[-1].factors
    tempo_start = len(parameters) // 2 - tempo.parameter_count
    for index in range(balance.size):
        lean = -0.005 * min(abs(index - balance.size // 2), 40)
        put(tempo_start - balance.size + index, lean, lean)
    for index in range(2 * tempo.size):
        lead = max(-60, min(index % tempo.size - tempo.size // 2, 60))
        put(tempo_start + index, -0.004 * lead, 0.012 * lead)
    return Weights(variant.name, regions, parameters, round(100 / _MAN_LOGITS))
