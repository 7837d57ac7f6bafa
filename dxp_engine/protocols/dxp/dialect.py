"""Positions and moves of a variant to and from DXP messages.

DXP defines only the 10x10 board. On 8x8 we follow pydraughts, which sends 32 or 64 squares. In
english it turns the board and swaps the letters of the pieces, but not those of the players.
"""

from dxp_engine.errors import ConfigError, InvalidPositionError
from dxp_engine.game import Color, Move, Piece, Position, Variant
from dxp_engine.game.crowning import describe_uncrowned
from dxp_engine.protocols.dxp.codec import encode
from dxp_engine.protocols.dxp.messages import GameRequest, MoveMessage, Setup
from dxp_engine.protocols.numbering import Numbering, Scheme

_EMPTY = "e"
_PIECES = {
    "w": Piece(Color.WHITE),
    "W": Piece(Color.WHITE, king=True),
    "z": Piece(Color.BLACK),
    "Z": Piece(Color.BLACK, king=True),
}


class Dialect:
    """``start`` is what a request for the normal start means, and every game has its draw rules."""

    def __init__(
        self, variant: Variant, scheme: Scheme = Scheme.NATIVE, start: Position | None = None
    ) -> None:
        self.variant = variant
        self._start = start or Position(variant=variant)
        self._numbering = numbering = Numbering(variant, scheme)
        self._pieces = {
            letter: Piece(numbering.color(piece.color), piece.king)
            for letter, piece in _PIECES.items()
        }

    def request(
        self, name: str, start: Position, follower_color: Color, minutes: float, moves: int
    ) -> GameRequest:
        """Return a GAMEREQ, or raise a DraughtsError if it would be unsafe to send."""
        if not minutes:
            raise ConfigError("a DXP game needs some minutes: Moby Dam never answers a clock of 0")
        _check_sendable(start)
        # An 8x8 start is always spelled out, so that a 10x10 peer cannot take it for its own.
        normal = self.variant.size == 10 and start == self._start == Position(variant=self.variant)
        setup = None if normal else self._setup(start)
        request = GameRequest(name, follower_color, minutes, moves, setup)
        encode(request)  # Raises if a number does not fit its field.
        return request

    def position(self, setup: Setup | None) -> Position:
        """Return the start of a game, or raise InvalidPositionError if none can be played."""
        if setup is None:
            return self._start
        if len(setup.squares) != self.variant.square_count:
            raise InvalidPositionError(
                f"the position has {len(setup.squares)} squares, and {self.variant} has "
                f"{self.variant.square_count}; set the same variant on both sides"
            )
        squares = zip(self._numbering.position_squares(), setup.squares, strict=True)
        pieces = {square: self._pieces[letter] for square, letter in squares if letter != _EMPTY}
        position = Position.from_pieces(self.variant, setup.turn, pieces)
        _check_playable(position)
        return position.with_draw_rules(self._start.draw_rules)

    def move_message(self, move: Move, seconds: int) -> MoveMessage:
        number = self._numbering.number
        captured = frozenset(map(number, move.captured))
        return MoveMessage(seconds, number(move.origin), number(move.target), captured)

    def find_move(self, position: Position, message: MoveMessage) -> Move:
        """Return the legal move with these ends and captures, or raise a MoveError."""
        square = self._numbering.square
        captured = map(square, message.captured)
        return position.find_move(square(message.origin), square(message.target), captured)

    def _setup(self, position: Position) -> Setup:
        letters = {piece: letter for letter, piece in self._pieces.items()}
        on = {square: letters[piece] for square, piece in position.pieces().items()}
        squares = (on.get(square, _EMPTY) for square in self._numbering.position_squares())
        return Setup(position.turn, "".join(squares))


def _check_playable(position: Position) -> None:
    if not position.legal_moves():
        raise InvalidPositionError(f"{position.turn} has no legal move in {position.fen()}")


def _check_sendable(position: Position) -> None:
    """Scan 3.1 aborts on these positions, though the rules can play them."""
    _check_playable(position)
    if all(piece.color is position.turn for piece in position.pieces().values()):
        raise InvalidPositionError(f"{position.turn.opponent} has no pieces in {position.fen()}")
    if clause := next(describe_uncrowned(position), None):
        raise InvalidPositionError(f"{clause}; make it a king")
