"""An immutable position, over the core's board."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Self

from dxp_engine._core import Board, Move
from dxp_engine.errors import (
    AmbiguousMoveError,
    ConfigError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
)
from dxp_engine.game.diagram import svg_diagram, text_diagram
from dxp_engine.game.fen import read_fen, write_fen
from dxp_engine.game.notation import matching_moves, read_squares
from dxp_engine.game.outcome import Outcome, Reason
from dxp_engine.game.piece import Color, Piece
from dxp_engine.game.refusal import broken_rule
from dxp_engine.game.variant import VARIANTS, Variant, get_variant, start_fen

_WINNERS = {1: Color.WHITE, -1: Color.BLACK, 0: None}
_MAX_PERFT_DEPTH = 64


class Position:
    """Pieces and the side to move, with the draw counts of the play that led here.

    Positions are equal if they have the same variant, pieces, side to move and, in frisian,
    counts of king moves. With no FEN, this is the variant's start position.
    """

    __slots__ = ("_board",)
    _board: Board

    def __init__(self, fen: str | None = None, variant: str | Variant = "international") -> None:
        self._board = read_fen(start_fen(variant) if fen is None else fen, get_variant(variant))

    @classmethod
    def from_pieces(cls, variant: str | Variant, turn: Color, pieces: Mapping[int, Piece]) -> Self:
        """Set up a position from the piece on each occupied square."""
        rules = get_variant(variant)
        if not isinstance(turn, Color):
            raise InvalidPositionError(f"the side to move must be a Color, not {turn!r}")
        for square, piece in pieces.items():
            name = rules.square_name(square)
            if not isinstance(piece, Piece) or not isinstance(piece.color, Color):
                raise InvalidPositionError(f"{piece!r} on {name} is not a Piece of a Color")
        white = [square for square, piece in pieces.items() if piece.color is Color.WHITE]
        black = [square for square, piece in pieces.items() if piece.color is Color.BLACK]
        kings = [square for square, piece in pieces.items() if piece.king]
        return cls._of(Board(rules.name, turn is Color.WHITE, white, black, kings))

    @classmethod
    def _of(cls, board: Board) -> Self:
        position = object.__new__(cls)
        position._board = board
        return position

    @property
    def variant(self) -> Variant:
        return VARIANTS[self._board.variant]

    @property
    def turn(self) -> Color:
        return Color.WHITE if self._board.white_to_move else Color.BLACK

    def fen(self) -> str:
        return write_fen(self._board, self.variant)

    def piece_at(self, square: int | str) -> Piece | None:
        """Return the piece on a square, given by number or by name."""
        return self.pieces().get(self.variant.parse_square(str(square)))

    def pieces(self) -> dict[int, Piece]:
        """Return the piece on each occupied square, in the order of the squares."""
        board = self._board
        white, kings = set(board.white), set(board.kings)
        return {
            square: Piece(Color.WHITE if square in white else Color.BLACK, square in kings)
            for square in sorted(board.white + board.black)
        }

    def legal_moves(self) -> list[Move]:
        """Return the legal moves, whether or not a draw rule has ended the game."""
        try:
            return self._board.moves()
        except ValueError as error:
            raise self._unplayable(error) from None

    def parse_move(self, text: str) -> Move:
        """Return the legal move that PDN text such as ``32-28`` or ``48x34x23x46`` stands for."""
        squares = read_squares(text, self.variant)
        try:
            moves = matching_moves(self._board, squares)
        except ValueError as error:
            raise self._unplayable(error) from None
        return moves[0] if len(moves) == 1 else self._refuse(text.strip(), moves, squares, None)

    def find_move(self, origin: int, target: int, captured: Iterable[int] | None = None) -> Move:
        """Return the legal move between two squares, taking exactly ``captured`` if given."""
        squares = (origin, target, *(captured or ()))
        try:
            names = [self.variant.square_name(square) for square in squares]
        except InvalidPositionError as error:
            raise InvalidMoveError(f"invalid move: {error}") from None
        victims = None if captured is None else frozenset(squares[2:])
        moves = [
            move
            for move in self.legal_moves()
            if move.origin == origin and move.target == target and victims in (None, move.captured)
        ]
        if len(moves) == 1:
            return moves[0]
        text = f"{names[0]}-{names[1]}"
        if victims:
            text = f"{names[0]}x{names[1]} (taking {', '.join(sorted(names[2:]))})"
        return self._refuse(text, moves, (origin, target), victims)

    def play(self, move: Move | str) -> "Position":
        """Return the position after a legal move."""
        if not isinstance(move, Move):
            move = self.parse_move(move)
        try:
            board = self._board.play(move)
        except ValueError:
            with suppress(InvalidMoveError):  # Its squares may not be on this board.
                self.find_move(move.origin, move.target, move.captured)  # Raises with the rule.
            raise self._illegal(str(move), "the move belongs to another variant") from None
        position = object.__new__(Position)
        position._board = board
        return position

    def outcome(self) -> Outcome | None:
        """Return the result that the rules give here, or None while play goes on."""
        try:
            ended = self._board.outcome()
        except ValueError as error:
            raise self._unplayable(error) from None
        return None if ended is None else Outcome(_WINNERS[ended[0]], Reason(ended[1]))

    def perft(self, depth: int) -> int:
        """Count the lines of play of exactly ``depth`` plies, ignoring the draw rules."""
        if not isinstance(depth, int) or not 0 <= depth <= _MAX_PERFT_DEPTH:
            raise ConfigError(f"perft depth must be from 0 to {_MAX_PERFT_DEPTH}, not {depth!r}")
        try:
            return self._board.perft(depth)
        except ValueError as error:
            raise self._unplayable(error) from None

    def svg(self, *, size: int = 400, flipped: bool = False, move: Move | None = None) -> str:
        """Return an SVG diagram. ``flipped`` puts Black at the bottom; ``move`` is drawn on it."""
        if move is not None and not isinstance(move, Move):
            raise ConfigError(f"expected a Move to draw, as parse_move gives, not {move!r}")
        return svg_diagram(
            self.variant, self.pieces(), self.fen(), size=size, flipped=flipped, move=move
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return text_diagram(self.variant, self.pieces())

    def __repr__(self) -> str:
        return f"Position({self.fen()!r}, {self.variant.name!r})"

    def __eq__(self, other: object) -> bool:
        return self._board == other._board if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._board)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _refuse(
        self, text: str, fits: list[Move], squares: Sequence[int], captured: frozenset[int] | None
    ) -> Move:
        if fits:
            raise AmbiguousMoveError(
                f"ambiguous move {text} in {self._described()}: "
                f"write {' or '.join(sorted(map(str, fits)))}"
            )
        try:
            rule = broken_rule(self._board, self.variant, squares, captured)
        except ValueError as error:
            raise self._unplayable(error) from None
        raise self._illegal(text, rule)

    def _illegal(self, text: str, rule: str) -> IllegalMoveError:
        moves = sorted(self.legal_moves(), key=lambda move: (move.origin, move.target))
        return IllegalMoveError(
            f"illegal move {text[:120]} in {self._described()}: {rule}; "
            f"legal moves: {', '.join(map(str, moves)) or 'none'}"
        )

    def _unplayable(self, error: ValueError) -> InvalidPositionError:
        return InvalidPositionError(f"cannot play from {self._described()}: {error}")

    def _described(self) -> str:
        return f"{self.variant.name} position {self.fen()}"
