"""From the text of a move to the legal moves that it may mean."""

import re
from collections.abc import Sequence

from dxp_engine._core import Board, Move
from dxp_engine.errors import InvalidMoveError, InvalidPositionError
from dxp_engine.game.variant import Variant

_SQUARE = re.compile(r"[a-h][0-9]|[0-9]+")
_MOVE = re.compile(
    r"(?:[0-9]{1,3}(?:\s*[-x:\u00d7]\s*[0-9]{1,3})+|[a-h][0-9](?:\s*(?:[-x:\u00d7]\s*)?[a-h][0-9])+)"
    r"(?=[!?]*\Z)"
)


def read_squares(text: str, variant: Variant) -> tuple[int, ...]:
    """Return the squares that a PDN move names, at least two."""
    if not isinstance(text, str):
        raise InvalidMoveError(f"a move is a Move or a string, not {type(text).__name__}")
    move = _MOVE.match(text.strip().lower())
    if not move:
        example = "c3-d4 or c3xe5" if variant.algebraic else "22-18 or 22x13"
        raise InvalidMoveError(f"invalid move {text[:60]!r}: write a move like {example}")
    try:
        return tuple(map(variant.parse_square, _SQUARE.findall(move[0])))
    except InvalidPositionError as error:
        raise InvalidMoveError(f"invalid move {text[:60]!r}: {error}") from None


def matching_moves(board: Board, squares: Sequence[int]) -> list[Move]:
    """Return the legal moves that fit the squares best."""
    moves = board.moves_between(squares[0], squares[-1])
    if len(squares) == 2 and len(moves) < 2:
        return moves
    return along_route(moves, squares)


def along_route(moves: list[Move], squares: Sequence[int]) -> list[Move]:
    """Return those of the moves, all with the right ends, that land on the squares in order."""
    # A whole route outranks a part of a longer one, or some moves could not be written at all.
    route = tuple(squares)
    if exact := [move for move in moves if route in move.routes()]:
        return exact
    if len(route) == 2:
        return moves
    return [
        move
        for move in moves
        if any(_in_order(route[1:-1], [land for _, land in way[:-1]]) for way in move.jumps())
    ]


def _in_order(wanted: Sequence[int], landings: Sequence[int]) -> bool:
    remaining = iter(landings)
    return all(square in remaining for square in wanted)
