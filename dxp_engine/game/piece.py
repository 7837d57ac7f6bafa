"""The two sides and their pieces."""

from enum import Enum
from typing import NamedTuple


class Color(Enum):
    """A side. White plays up from the bottom of the board."""

    WHITE = "white"
    BLACK = "black"

    @property
    def opponent(self) -> "Color":
        return Color.BLACK if self is Color.WHITE else Color.WHITE

    def __str__(self) -> str:
        return self.value.capitalize()


class Piece(NamedTuple):
    """A man, or a king."""

    color: Color
    king: bool = False

    def __str__(self) -> str:
        return f"{self.color.value} {'king' if self.king else 'man'}"
