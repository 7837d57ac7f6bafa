"""The ten variants: boards, notation, and the traits that explain a refused move."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from types import MappingProxyType

from dxp_engine._core import square_names
from dxp_engine.errors import InvalidPositionError, UnknownVariantError
from dxp_engine.game.piece import Color


class Precedence(Enum):
    """How a player must choose among captures."""

    FREE = "free choice"
    MOST_PIECES = "most pieces"
    HIGHEST_VALUE = "highest value, then with a king"
    LADDER = "most pieces, with a king, most kings, kings first"


@dataclass(frozen=True, repr=False)
class Variant:
    """A rule set. Squares are numbered from 1, by rows from the top left."""

    name: str
    size: int
    start_fen: str
    game_type: str  # The value of the PDN tag.
    first_mover: Color = Color.WHITE
    algebraic: bool = False
    mirrored: bool = False  # The bottom left corner is not played on.
    orthogonal: bool = False  # Play is along ranks and files, on every square.
    two_point_results: bool = False  # A win is written 2-0.
    precedence: Precedence = Precedence.MOST_PIECES
    flying_kings: bool = True
    men_capture_backward: bool = True
    men_capture_kings: bool = True
    king_halts_behind_king: bool = False

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    @property
    def square_count(self) -> int:
        return self.size * self.size // (1 if self.orthogonal else 2)

    @property
    def squares(self) -> range:
        return range(1, self.square_count + 1)

    def square_name(self, square: int) -> str:
        """Return the square as PDN writes it in this variant: ``28`` or ``c3``."""
        return self._names[self._index(square)]

    def parse_square(self, text: str) -> int:
        """Read a square's number or, on 8x8, its algebraic name."""
        square = self._squares_by_name.get(text.strip().lower().lstrip("0"))
        if square is None:
            raise InvalidPositionError(f"{text[:20]!r} is not a square in {self.name}")
        return square

    def coordinates(self, square: int) -> tuple[int, int]:
        """Return the row and column, from 0 at the top left."""
        if self.orthogonal:
            return divmod(self._index(square), self.size)
        row, place = divmod(self._index(square), self.size // 2)
        return row, 2 * place + (row + 1 + self.mirrored) % 2

    def square_at(self, row: int, column: int) -> int | None:
        """Return the square at these coordinates, or None if it is not played on."""
        return self._squares_by_coordinates.get((row, column))

    def _index(self, square: int) -> int:
        if not isinstance(square, int) or not 1 <= square <= self.square_count:
            raise InvalidPositionError(f"{square!r} is not a square in {self.name}")
        return square - 1

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return square_names(self.name)

    @cached_property
    def _squares_by_coordinates(self) -> dict[tuple[int, int], int]:
        return {self.coordinates(square): square for square in self.squares}

    @cached_property
    def _squares_by_name(self) -> dict[str, int]:
        squares = {str(square): square for square in self.squares}
        if self.size == 8:
            for (row, column), square in self._squares_by_coordinates.items():
                squares[f"{'abcdefgh'[column]}{8 - row}"] = square
        return squares


_INTERNATIONAL = Variant(
    "international", 10, "W:W31-50:B1-20", "20,W,10,10,N2,0", two_point_results=True
)
_ENGLISH = Variant(
    "english",
    8,
    "B:W21-32:B1-12",
    "21,B,8,8,N1,0",
    first_mover=Color.BLACK,
    precedence=Precedence.FREE,
    flying_kings=False,
    men_capture_backward=False,
)
_BRAZILIAN = Variant(
    "brazilian",
    8,
    "W:Wa1,c1,e1,g1,b2,d2,f2,h2,a3,c3,e3,g3:Bb6,d6,f6,h6,a7,c7,e7,g7,b8,d8,f8,h8",
    "26,W,8,8,A0,0",
    algebraic=True,
)
_ALL = (
    _INTERNATIONAL,
    _ENGLISH,
    replace(_BRAZILIAN, name="russian", game_type="25,W,8,8,A0,0", precedence=Precedence.FREE),
    _BRAZILIAN,
    Variant(
        "italian",
        8,
        "W:W21-32:B1-12",
        "22,W,8,8,N2,1",
        mirrored=True,
        precedence=Precedence.LADDER,
        flying_kings=False,
        men_capture_backward=False,
        men_capture_kings=False,
    ),
    Variant(
        "turkish",
        8,
        "W:Wa2,b2,c2,d2,e2,f2,g2,h2,a3,b3,c3,d3,e3,f3,g3,h3"
        ":Ba6,b6,c6,d6,e6,f6,g6,h6,a7,b7,c7,d7,e7,f7,g7,h7",
        "30,W,8,8,A0,0",
        algebraic=True,
        orthogonal=True,
        men_capture_backward=False,
    ),
    replace(
        _INTERNATIONAL,
        name="frisian",
        game_type="40,W,10,10,N2,0",
        two_point_results=False,
        precedence=Precedence.HIGHEST_VALUE,
    ),
    # PDN 3.0 has no codes for these three. 96 and 98 are lidraughts'.
    replace(_INTERNATIONAL, name="killer", king_halts_behind_king=True),
    replace(_INTERNATIONAL, name="bt", game_type="96,W,10,10,N2,0"),
    replace(_INTERNATIONAL, name="losing", game_type="98,W,10,10,N2,0"),
)
VARIANTS: Mapping[str, Variant] = MappingProxyType({variant.name: variant for variant in _ALL})

_ALIASES = {
    "normal": "international",
    "standard": "international",
    "fromposition": "international",
    "american": "english",
    "checkers": "english",
    "breakthrough": "bt",
    "antidraughts": "losing",
    "frysk": "frisian",
}
_FRYSK_START = "W:W46-50:B1-5"


def get_variant(variant: "str | Variant") -> Variant:
    """Return the variant of this name, or of the name that another program gives it."""
    if isinstance(variant, Variant):
        return variant
    name = _plain(variant)
    try:
        return VARIANTS[_ALIASES.get(name, name)]
    except KeyError:
        raise UnknownVariantError(
            f"unknown variant {variant!r}; choose from {', '.join(VARIANTS)}"
        ) from None


def start_fen(variant: "str | Variant") -> str:
    """Return the start position for a name. Frysk has frisian rules but a start of its own."""
    return _FRYSK_START if _plain(variant) == "frysk" else get_variant(variant).start_fen


def _plain(name: object) -> str:
    return str(name).lower().replace(" ", "").removesuffix("!")
