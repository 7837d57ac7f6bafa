"""Reading and writing FEN, the PDN notation for a position."""

import re
from collections.abc import Iterator

from dxp_engine._core import Board
from dxp_engine.errors import InvalidPositionError
from dxp_engine.game.piece import Color
from dxp_engine.game.variant import Variant

_RANGE = re.compile(r"([0-9]+)\s*-\s*([0-9]+)")
_TAG = re.compile(r'\[FEN\s+"(.*)"\]')  # Programs copy a position to the clipboard like this.
_COUNTER = re.compile(r"[HF][0-9]+")  # lidraughts appends its half-move and move counters.


def read_fen(fen: str, variant: Variant) -> Board:
    """Return the board. A side to move of ``?`` stands for the variant's first mover."""
    if not isinstance(fen, str):
        raise InvalidPositionError(f"a FEN is a string, not {type(fen).__name__}")
    try:
        return _read(fen, variant)
    except InvalidPositionError as error:
        shown = fen if len(fen) <= 250 else fen[:250] + "..."
        raise InvalidPositionError(f"invalid FEN {shown!r}: {error}") from None


def write_fen(board: Board, variant: Variant) -> str:
    kings = set(board.kings)

    def listed(squares: tuple[int, ...]) -> str:
        ordered = sorted(squares)
        if variant.algebraic:
            ordered.sort(key=lambda square: -variant.coordinates(square)[0])
        return ",".join("K" * (s in kings) + variant.square_name(s) for s in ordered)

    return f"{'W' if board.white_to_move else 'B'}:W{listed(board.white)}:B{listed(board.black)}"


def _read(fen: str, variant: Variant) -> Board:
    if tag := _TAG.fullmatch(fen.strip()):
        fen = tag[1]
    turn, *fields = (field.strip() for field in fen.strip().removesuffix(".").split(":"))
    turn = turn.upper()
    if turn not in ("W", "B", "?"):
        raise InvalidPositionError("it must start with the side to move, as in W:W31-50:B1-20")
    sides: dict[str, list[int]] = {}
    kings: list[int] = []
    taken: set[int] = set()
    fields = [field for field in fields if not _COUNTER.fullmatch(field)]
    for field in filter(None, fields):  # An empty list may lose its letter too, as in W::.
        side = field[:1].upper()
        if side not in ("W", "B"):
            raise InvalidPositionError(f"the list {field[:20]!r} must start with W or B")
        if side in sides:
            raise InvalidPositionError(f"it has two {side} lists")
        sides[side] = []
        for square, king in _pieces(field[1:], variant):
            if square in taken:
                raise InvalidPositionError(f"square {variant.square_name(square)} is listed twice")
            taken.add(square)
            sides[side].append(square)
            if king:
                kings.append(square)
    if len(fields) < 2:
        raise InvalidPositionError("it needs a W list and a B list, as in W:W31-50:B1-20")
    white_to_move = variant.first_mover is Color.WHITE if turn == "?" else turn == "W"
    return Board(variant.name, white_to_move, sides.get("W", []), sides.get("B", []), kings)


def _pieces(listed: str, variant: Variant) -> Iterator[tuple[int, bool]]:
    if not listed.strip():
        return
    for item in listed.removesuffix(",").split(","):
        item = item.strip()
        king = item[:1] in ("K", "k")
        name = item[king:].strip()
        if ends := _RANGE.fullmatch(name):
            first, last = map(variant.parse_square, ends.groups())
            if first > last:
                raise InvalidPositionError(f"the range {first}-{last} runs backward")
        else:
            first = last = variant.parse_square(name)
        for square in range(first, last + 1):
            yield square, king
