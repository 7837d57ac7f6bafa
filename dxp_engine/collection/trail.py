"""The positions of a game's main line as bit masks, and the search for a pattern in them.

Square n is bit n - 1. The masks are this module's own, so stored ones outlive the core's layout.
"""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from dxp_engine.game import Move, Position
from dxp_engine.game.pdn import GameTree

Masks = tuple[int, int, int]  # White, black, kings
NO_MOVE = 0
_KEY_PRIME = 0x6A09E667F3BCC91D  # Under 2**63, and with no pattern that positions could share.
_LANE = 64


def mask_of(squares: Iterable[int]) -> int:
    return sum(1 << square - 1 for square in set(squares))


def masks_of(position: Position) -> Masks:
    board = position._board
    return mask_of(board.white), mask_of(board.black), mask_of(board.kings)


def position_key(position: Position) -> int:
    salt = _salt(position.variant.name)
    return _key(*masks_of(position), salt + position._board.white_to_move)


def move_code(move: Move) -> int:
    """A number that tells a move from the others of its position."""
    code = move.origin + (move.target << 7)
    return code + (mask_of(move.captured) % 1_000_003 << 14) if move.is_capture else code


def material_code(white_men: int, white_kings: int, black_men: int, black_kings: int) -> int:
    return white_men | white_kings << 8 | black_men << 16 | black_kings << 24


def _salt(variant: str) -> int:
    return zlib.crc32(variant.encode()) << 1


def _key(white: int, black: int, kings: int, rest: int) -> int:
    return (white | black << 64 | kings << 128 | rest << 192) % _KEY_PRIME


def _material(white: int, black: int, kings: int) -> int:
    parts = (white & ~kings, white & kings, black & ~kings, black & kings)
    return material_code(*map(int.bit_count, parts))


@dataclass(frozen=True, slots=True)
class Trail:
    """``keys`` and ``moves`` hold each position and the move played from it."""

    keys: list[int]
    moves: list[int]
    packed: bytes  # Four planes of a 64-bit lane a position: white, black, kings and material.


def trail_of(tree: GameTree) -> Trail:
    """Follow the moves on the masks, which is several times quicker than asking each board."""
    node, salt = tree.root, _salt(tree.variant.name)
    white, black, kings = masks_of(node.position)
    material = _material(white, black, kings)
    keys, moves, lanes = [], [], []
    while True:
        white_moves = node._board.white_to_move
        keys.append(_key(white, black, kings, salt + white_moves))
        lanes.append((white, black, kings, material))
        if not node.children:
            break
        node = node.children[0]
        if (move := node.move) is None:
            moves.append(NO_MOVE)
            white, black, kings = masks_of(node.position)
            material = _material(white, black, kings)
            continue
        moves.append(move_code(move))
        origin, target = 1 << move.origin - 1, 1 << move.target - 1
        king = kings & origin or move.crowns
        if move.is_capture:
            left = ~mask_of(move.captured)
            white, black, kings = white & left, black & left, kings & left
        if white_moves:
            white = white ^ origin | target
        else:
            black = black ^ origin | target
        if king:
            kings = kings & ~origin | target
        if king or move.is_capture:
            material = _material(white, black, kings)
    plane = struct.Struct(f"<{len(lanes)}Q")
    planes = b"".join(plane.pack(*values) for values in zip(*lanes, strict=True))
    return Trail(keys, [*moves, NO_MOVE], zlib.compress(planes, 1))


@dataclass(frozen=True, slots=True)
class Shape:
    """What one position must have. Squares that are not listed may hold anything."""

    squares: tuple[tuple[int, str], ...] = ()  # With w or b for a man, a capital or a dot
    material: int | None = None

    def first_ply(self, packed: bytes) -> int | None:
        """Return where a packed trail first has the shape. All its plies are tested at once."""
        data = zlib.decompress(packed)
        size = len(data) // 4
        hits = _every_lane(size)
        if self.material is not None:
            materials = struct.unpack_from(f"<{size // 8}Q", data, 3 * size)
            if self.material not in materials:
                return None
            hits = sum(1 << _LANE * ply for ply, m in enumerate(materials) if m == self.material)
        white = int.from_bytes(data[:size], "little")
        black = int.from_bytes(data[size : 2 * size], "little")
        kings = int.from_bytes(data[2 * size : 3 * size], "little")
        for square, letter in self.squares:
            if letter == ".":
                plane = ~(white | black)
            else:
                side = white if letter in "wW" else black
                plane = side & kings if letter in "WB" else side ^ side & kings
            hits &= plane >> square - 1
            if not hits:
                return None
        return (hits & -hits).bit_length() // _LANE


@lru_cache(maxsize=512)
def _every_lane(size: int) -> int:
    return int.from_bytes((1).to_bytes(8, "little") * (size // 8), "little")
