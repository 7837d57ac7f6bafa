"""CheckerBoard's numbers for game types, pieces, boards and moves."""

from collections.abc import Sequence
from enum import IntEnum

from dxp_engine.errors import ConfigError, IllegalMoveError, InvalidPositionError
from dxp_engine.game import Color, Move, Piece, Position, Variant
from dxp_engine.protocols.numbering import Numbering

GAME_TYPES = {
    "english": 21, "italian": 22, "spanish": 24, "russian": 25, "brazilian": 26, "czech": 29,
}  # fmt: skip
BOARD_INTS = 64  # int[8][8], by x and then y
RECORD_INTS = 67
COLOR_CODES = {Color.WHITE: 1, Color.BLACK: 2}

_MAN, _KING = 4, 8
_PIECE_CODES = {
    Piece(color, king): code + (_KING if king else _MAN)
    for color, code in COLOR_CODES.items()
    for king in (False, True)
}
_PIECES = {code: piece for piece, code in _PIECE_CODES.items()}
_COLORS = {code: color for color, code in COLOR_CODES.items()}
_MAX_JUMPS = 12
# CheckerBoard reads the list into an array of this length, and does not check that it fits.
_MAX_LISTED_MOVES = 28
_MAX_LIST_LENGTH = 1000  # Of a reply's 1,023 bytes


class ResultCode(IntEnum):
    """What ``getmove`` returns, for the side that has just moved."""

    DRAW = 0
    WIN = 1
    LOSS = 2
    UNKNOWN = 3


def game_type(variant: Variant) -> int:
    if variant.name not in GAME_TYPES:
        raise ConfigError(f"CheckerBoard engines play {', '.join(GAME_TYPES)}, not {variant}")
    return GAME_TYPES[variant.name]


def square_number(variant: Variant, square: int) -> int:
    """Return CheckerBoard's number for our square, or ours for its. Only czech counts from a1."""
    return Numbering(variant).square(square) if variant.name == "czech" else square


def encode_board(position: Position) -> tuple[int, ...]:
    board = [0] * BOARD_INTS
    for square, piece in position.pieces().items():
        x, y = _point(position.variant, square)
        board[8 * x + y] = _PIECE_CODES[piece]
    return tuple(board)


def decode_board(board: Sequence[int], color: int, variant: Variant) -> Position:
    if color not in _COLORS:
        raise InvalidPositionError(f"the colour to move must be 1 or 2, not {color}")
    squares = {_point(variant, square): square for square in variant.squares}
    pieces = {}
    for index, code in enumerate(board):
        if code:
            point = divmod(index, 8)
            if code not in _PIECES or point not in squares:
                raise InvalidPositionError(f"a board of {variant} cannot hold {code} at {point}")
            pieces[squares[point]] = _PIECES[code]
    return Position.from_pieces(variant, _COLORS[color], pieces)


def move_to(position: Position, board: Sequence[int]) -> Move:
    """Return the move that gives this board. No single square shows it: a king may end at home."""
    for move in position.legal_moves():
        if encode_board(position.play(move)) == tuple(board):
            return move
    unchanged = encode_board(position) == tuple(board)
    cause = "it left the board unchanged" if unchanged else "no legal move gives its board"
    raise IllegalMoveError(f"{cause} in {position.variant} position {position.fen()}")


def encode_record(position: Position, move: Move) -> tuple[int, ...]:
    """Return the fields of the structure by which the GUI plays and animates a move."""
    before, after, jumps = _describe(position, move)
    landings = [landing for landing, _, _ in jumps] or [move.target]

    def points(squares: Sequence[int], room: int) -> list[int]:
        found = [number for square in squares for number in _point(position.variant, square)]
        return (found + [0] * 2 * room)[: 2 * room]

    return (
        len(jumps),
        after,
        before,
        *points([move.origin, move.target], 2),
        *points([move.origin, *landings], _MAX_JUMPS),
        *points([victim for _, victim, _ in jumps], _MAX_JUMPS),
        *([code for _, _, code in jumps] + [0] * _MAX_JUMPS)[:_MAX_JUMPS],
    )


def has_move_lists(variant: Variant) -> bool:
    """Three flying kings have more moves than the GUI has room for.

    It asks only once whether there are lists, and after a yes cannot do without one.
    """
    return not variant.flying_kings


def listed_moves(position: Position) -> list[Move]:
    """Return the moves that the GUI has room for, which is all but in contrived positions."""
    moves = list(position.legal_moves())[:_MAX_LISTED_MOVES]
    while sum(len(_list_entry(position, move)) for move in moves) > _MAX_LIST_LENGTH:
        moves.pop()
    return moves


def move_list(position: Position) -> str:
    """Return the reply to ``get movelist``."""
    entries = [_list_entry(position, move) for move in listed_moves(position)]
    return f"movelist {len(entries)}{',' if entries else ''}{''.join(entries)}"


def _list_entry(position: Position, move: Move) -> str:
    before, after, jumps = _describe(position, move)
    steps = (number for jump in jumps for number in jump)
    return ",".join(map(str, (len(jumps), before, after, move.origin, move.target, *steps))) + ";"


def _describe(position: Position, move: Move) -> tuple[int, int, list[tuple[int, int, int]]]:
    """Return the piece before and after, and each jump's landing, victim and victim's code."""
    pieces = position.pieces()
    piece = pieces[move.origin]
    route = min(move.jumps(), default=())
    jumps = [(landing, victim, _PIECE_CODES[pieces[victim]]) for victim, landing in route]
    return _PIECE_CODES[piece], _PIECE_CODES[Piece(piece.color, piece.king or move.crowns)], jumps


def _point(variant: Variant, square: int) -> tuple[int, int]:
    """The point (0, 0) is played on in every variant."""
    row, column = variant.coordinates(square)
    return column if variant.mirrored else 7 - column, row
