"""Men that a set-up has put on their crowning row, where no game leaves one."""

from collections.abc import Iterator

from dxp_engine.game.piece import Color
from dxp_engine.game.position import Position


def describe_uncrowned(position: Position) -> Iterator[str]:
    """Yield a clause for each such man, to start a message with."""
    variant = position.variant
    for square, piece in position.pieces().items():
        crowning_row = 0 if piece.color is Color.WHITE else variant.size - 1
        if not piece.king and variant.coordinates(square)[0] == crowning_row:
            yield f"the {piece} on {variant.square_name(square)} stands on its crowning row"
