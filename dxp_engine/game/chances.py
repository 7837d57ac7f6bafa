"""The chances of a win, a draw and a loss, from a score and the material.

Each side's win has log odds against a draw, which rise along a curve with its score. The material
sets the curve's slope and offset, and so do the few armies that a variant's uneven games reach
most often. tools/chances.py fits the weights.
"""

import functools
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple, Self, TypedDict

from dxp_engine.game.piece import Color, Piece
from dxp_engine.game.position import Position
from dxp_engine.game.score import Score
from dxp_engine.game.variant import VARIANTS, Variant, filed_under

MODELS = Path(__file__).parent.parent / "data" / "chances.json"
_LEVEL = 0.1  # In men
_KNOTS = (0, 0.15, 0.35, 0.7, 1.2, 2, math.inf)


class _Model(TypedDict):
    armies: list[list[int]]
    slope: list[float]
    offset: list[float]
    curve: list[float]


class Chances(NamedTuple):
    """One side's chances, which add up to 1. ``-chances`` are the other side's."""

    win: float
    draw: float
    loss: float

    def __neg__(self) -> Self:
        return type(self)(self.loss, self.draw, self.win)

    @property
    def expected(self) -> float:
        """The share of the points, from 0 to 1."""
        return self.win + self.draw / 2

    def rounded(self, digits: int) -> Self:
        """Round them so that they still add up to 1."""
        whole = 10**digits
        win = round(self.win * whole)
        loss = min(round(self.loss * whole), whole - win)
        return type(self)(win / whole, (whole - win - loss) / whole, loss / whole)

    def __str__(self) -> str:
        return "/".join(f"{100 * chance:.0f}" for chance in self.rounded(2)) + "%"


def chances_of(score: Score, position: Position, side: Color | None = None) -> Chances:
    """Return the chances of the side that has this score, by default the side to move."""
    if score.drawn:
        return Chances(0.0, 1.0, 0.0)
    if score.decided:
        return Chances(float(score > 0), 0.0, float(score < 0))
    side = side or position.turn
    counts = Counter(position.pieces().values())
    own, other = (
        (counts[Piece(color, False)], counts[Piece(color, True)]) for color in (side, side.opponent)
    )
    win = math.exp(_log_odds(position.variant, score, (*own, *other)))
    loss = math.exp(_log_odds(position.variant, -score, (*other, *own)))
    total = win + 1 + loss
    return Chances(win / total, 1 / total, loss / total)


def score_terms(score: float, material: Sequence[int]) -> tuple[float, ...]:
    """Split a score into parts for the curve to weigh. None of them falls as the score rises.

    A deficit has parts of its own, since hope fades at another pace than it grows.
    """
    between_knots = (
        sign * min(max(sign * score - low, 0), high - low)
        for sign in (1, -1)
        for low, high in itertools.pairwise(_KNOTS)
    )
    # In an ending, a score of next to nothing means that the search sees a draw.
    alive, bare, defended = min(max(score, 0), _LEVEL), _bareness(material), material[3] > 0
    return (*between_knots, alive * defended, alive * bare, alive * min(bare, 0.5))


def material_terms(material: Sequence[int], armies: Iterable[Sequence[int]]) -> tuple[float, ...]:
    """Describe the men and kings of the side to win, and then those of the other."""
    men, kings, other_men, other_kings = material
    pieces, other_pieces = men + kings, other_men + other_kings
    defended = other_kings > 0
    return (
        1.0,
        math.log(max(pieces + other_pieces, 2) / 12),
        _bareness(material),
        kings > 0,
        defended,
        defended and kings > 0,
        other_kings > 1,
        defended * other_kings / max(other_pieces, 1),
        max(-2, min(pieces - other_pieces, 3)) / 2,
        # Kings that fly hold out against up to twice their number.
        defended and pieces <= 2 * other_kings,
        defended and pieces > 2 * other_pieces,
        defended and men == 0,
        pieces == other_pieces + 1,
        *(other_pieces == few for few in (1, 2, 3)),
        math.log1p(men),
        math.log1p(other_men),
        math.log1p(men + other_men) ** 2 / 4,
        min(kings, 3) / 2,
        min(other_kings, 3) / 2,
        pieces == other_pieces,
        *(tuple(army) == tuple(material) for army in armies),
    )


def _bareness(material: Sequence[int]) -> float:
    return max(10 - sum(material), 0) / 4


def _log_odds(variant: Variant, men: float, material: tuple[int, int, int, int]) -> float:
    model = _model(variant)
    terms = material_terms(material, model["armies"])
    slope, offset = _dot(model["slope"], terms), _dot(model["offset"], terms)
    lead = _dot(map(math.exp, model["curve"]), score_terms(men, material))
    return min(math.exp(slope) * lead + offset, 30)


def _dot(weights: Iterable[float], terms: Iterable[float]) -> float:
    return sum(weight * term for weight, term in zip(weights, terms, strict=True))


@functools.cache
def _model(variant: Variant) -> _Model:
    """Return the variant's weights, or those of the variant with the most traits in common."""
    models: dict[str, _Model] = json.loads(MODELS.read_bytes())["variants"]

    def likeness(name: str) -> tuple[bool, bool, int]:
        other = VARIANTS[name]
        shared = sum(a == b for a, b in zip(astuple(variant), astuple(other), strict=True))
        return name == filed_under(variant.name), other.flying_kings == variant.flying_kings, shared

    return models[max(models, key=likeness)]
