"""The ``pos`` command: a position and the moves played from it."""

from dxp_engine.errors import MoveError, ProtocolError
from dxp_engine.game import Position
from dxp_engine.protocols.hub.codec import Message
from dxp_engine.protocols.hub.notation import parse_move, parse_position
from dxp_engine.protocols.numbering import Numbering


class PosReader:
    """Replays only the moves that are new since the last ``pos``.

    Some clients send the whole game each time, and late in a fast game that would take longer
    than the search.
    """

    def __init__(self, start: Position) -> None:
        self._start = start
        self._source: tuple[str | None, Numbering] | None = None
        self._moves: list[str] = []
        self._positions: list[Position] = []  # One more than the moves

    def read(self, message: Message, numbering: Numbering) -> Position:
        """Return the position reached, or raise a DraughtsError that names the fault."""
        text = message.require("pos") if "pos" in message.fields else None
        if self._source != (text, numbering):
            self._positions = [self._start if text is None else parse_position(text, numbering)]
            self._source, self._moves = (text, numbering), []

        moves = (message.fields.get("moves") or "").split()
        known = min(len(moves), len(self._moves))
        known = next((ply for ply in range(known) if moves[ply] != self._moves[ply]), known)
        del self._moves[known:], self._positions[known + 1 :]
        for ply, move in enumerate(moves[known:], known + 1):
            position = self._positions[-1]
            try:
                self._positions.append(position.play(parse_move(move, position, numbering)))
            except MoveError as error:
                hint = f" (numbering is {numbering.scheme})" if position.variant.size == 8 else ""
                raise ProtocolError(f"move {ply} of pos, {move[:60]}{hint}: {error}") from None
            self._moves.append(move)
        return self._positions[-1]
