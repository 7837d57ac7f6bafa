"""The positions of a game's main line as numbers, and the search for a pattern in them.

A position's *state* is one integer: the sum of a weight for each piece, and one for the turn. From
the bottom it holds a lane with the material and a bit a square for White and for Black, a lane
with a bit a square for kings, and a hash. A move therefore adds a number that is worked out once.
None of this depends on the core's layout, so what is stored outlives that.
"""

import hashlib
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache

from dxp_engine._core import Move
from dxp_engine.game import VARIANTS, Position
from dxp_engine.game.pdn import GameTree
from dxp_engine.game.position import to_core

_COUNT_BITS = 7
_MATERIAL_BITS = 4 * _COUNT_BITS
_ANY_MATERIAL = (1 << _MATERIAL_BITS) - 1
_HASH_BYTES = 7  # So that the sum over a full board stays under 2**63.
_REMEMBERED_MOVES = 10_000


def material_code(white_men: int, white_kings: int, black_men: int, black_kings: int) -> int:
    counts = (white_men, white_kings, black_men, black_kings)
    return sum(count << _COUNT_BITS * place for place, count in enumerate(counts))


class _Layout:
    """Where a variant's states keep what."""

    def __init__(self, variant: str) -> None:
        squares = VARIANTS[variant].squares
        self.lane_bytes = (_MATERIAL_BITS + 2 * len(squares) + 7) // 8
        # Add the number of a square to these, for its bit.
        self.white = _MATERIAL_BITS - 1
        self.black = self.white + len(squares)
        self.kings = 8 * self.lane_bytes - 1
        self.key = 16 * self.lane_bytes
        self._variant = variant
        self._turns = [self._hash(turn) for turn in "bw"]
        self._weights = {letter: {s: self._weight(letter, s) for s in squares} for letter in "wWbB"}
        # For a move: the bits that say who takes part in it, and what it adds for each such cast.
        self.steps: dict[Move, tuple[int, dict[int, int]]] = {}

    def state(self, position: Position) -> int:
        board = to_core(position)
        kings, state = board.kings, self._turns[board.white_to_move]
        for letter, squares in (("w", board.white), ("b", board.black)):
            man, king = self._weights[letter], self._weights[letter.upper()]
            state += sum([(king if square in kings else man)[square] for square in squares])
        return state

    def learn(self, move: Move) -> tuple[int, dict[int, int]]:
        if len(self.steps) >= _REMEMBERED_MOVES:
            self.steps.clear()
        kings = sum(1 << self.kings + square for square in (move.origin, *move.captured))
        step = self.steps[move] = (kings | 1 << self.white + move.origin, {})
        return step

    def _weight(self, letter: str, square: int) -> int:
        side = self.white if letter in "wW" else self.black
        bits = 1 << side + square | letter.isupper() << self.kings + square
        return material_code(*map(letter.count, "wWbB")) + bits + self._hash(f"{letter}{square}")

    def _hash(self, name: str) -> int:
        digest = hashlib.blake2b(f"{self._variant} {name}".encode(), digest_size=_HASH_BYTES)
        return int.from_bytes(digest.digest()) << self.key


_layout = cache(_Layout)


def position_key(position: Position) -> int:
    """A hash of the variant, the pieces and the side to move."""
    layout = _layout(position.variant.name)
    return layout.state(position) >> layout.key


@dataclass(frozen=True, slots=True)
class Trail:
    keys: tuple[int, ...]
    plies: int
    lanes: bytes  # The first lane of each state
    kings: bytes  # The second lanes, compressed. Empty in a game with no king.


def trail_of(tree: GameTree) -> Trail:
    node, layout = tree.root, _layout(tree.variant.name)
    state, steps = layout.state(node.position), layout.steps
    states, set_ups = [state], 0
    while node.children:
        node = node.children[0]
        if (move := node.move) is None:
            state, set_ups = layout.state(node.position), set_ups + 1
        else:
            parts, changes = steps.get(move) or layout.learn(move)
            cast = state & parts | move.crowns
            if cast not in changes:
                changes[cast] = layout.state(node.position) - state
            state += changes[cast]
        states.append(state)
    size, bits, key = layout.lane_bytes, 8 * layout.lane_bytes, layout.key
    lane = (1 << bits) - 1
    lanes = b"".join([(state & lane).to_bytes(size, "little") for state in states])
    crowned = b""
    if any(kings := [state >> bits & lane for state in states]):
        crowned = zlib.compress(b"".join([mask.to_bytes(size, "little") for mask in kings]), 1)
    keys = tuple([state >> key for state in states])  # The garbage collector passes over a tuple.
    return Trail(keys, len(states) - 1 - set_ups, lanes, crowned)


class Shape:
    """What one position must have. Squares that are not listed may hold anything."""

    def __init__(self, variant: str, squares: dict[int, str], material: int | None) -> None:
        """Each square has w or b for a man, a capital for a king, or a dot."""
        layout = _layout(variant)
        sides = {"w": layout.white, "b": layout.black}
        pieces = {square: letter for square, letter in squares.items() if letter != "."}
        self._size, self._material = layout.lane_bytes, material
        self._set = [sides[letter.lower()] + square for square, letter in pieces.items()]
        self._clear = [
            side + square for square in squares - pieces.keys() for side in sides.values()
        ]
        self._crowned = [(square - 1, letter.isupper()) for square, letter in pieces.items()]

    def first_ply(self, lanes: bytes, kings: bytes) -> int | None:
        """Return where a trail first has the shape. All its plies are tested at once."""
        states = int.from_bytes(lanes, "little")
        hits = _in_every_lane(1, self._size, len(lanes))
        for bit in self._set:
            if not (hits := hits & states >> bit):
                return None
        for bit in self._clear:
            hits ^= hits & states >> bit
        if self._material is not None:
            counts = _in_every_lane(_ANY_MATERIAL, self._size, len(lanes))
            wrong = states & counts ^ _in_every_lane(self._material, self._size, len(lanes))
            hits ^= hits & wrong + counts >> _MATERIAL_BITS  # Any wrong bit makes the sum carry.
        if hits and self._crowned:
            crowns = int.from_bytes(kings and zlib.decompress(kings), "little")
            for bit, king in self._crowned:
                hits = hits & crowns >> bit if king else hits ^ hits & crowns >> bit
        return (hits & -hits).bit_length() // (8 * self._size) if hits else None


@lru_cache(maxsize=1024)
def _in_every_lane(value: int, size: int, total: int) -> int:
    return int.from_bytes(value.to_bytes(size, "little") * (total // size), "little")
