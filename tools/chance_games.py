"""The games that tools/chances.py fits to: the engine against itself, from varied starts."""

import random
import time
from collections.abc import Iterator
from typing import NamedTuple

from dxp_engine import _core
from dxp_engine.engine import EngineOptions, build_small_tables
from dxp_engine.engine.tablebase.reader import search_tables
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import Color, Piece, Position, Variant
from dxp_engine.game.position import to_core

_HASH_BYTES = 1 << 19
_LONGEST_GAME = 400
# Outside these scores the result is seldom in doubt, so only a share of such starts is played.
_LEVEL, _LOPSIDED, _PLAIN_SHARE = 30, 160, 0.1
_DEAD_SCORE, _DEAD_PLIES = 3, 12
# A short search loses many drawn endings with flying kings. So when the score jumps in one, a few
# plies are taken back, and the side that has suffered plays them again with more nodes.
_JUMP, _TAKEN_BACK, _CAREFUL_NODES = 50, 4, 15


class Played(NamedTuple):
    """Both are for White: the points of 2, and each position's score and material."""

    points: int
    positions: list[tuple[int, int, int, int, int]]


def play_games(variant: Variant, nodes: int, seconds: float, first: int) -> Iterator[Played]:
    """Play for so much processor time. Games are numbered, and the number is the seed."""
    build_small_tables(variant, options := EngineOptions())
    tablebase = search_tables(variant.name, options)
    tablebase.await_checks()
    tables = tablebase.core_tables
    searcher = _core.Searcher(load_evaluator(variant.name, None), _HASH_BYTES, tables=tables)
    end, number = time.process_time() + seconds, first
    while time.process_time() < end:
        chance = random.Random(number)
        while not (game := _play(_start(variant, chance), searcher, tables, nodes, chance)):
            pass
        yield game
        number += 1


def _start(variant: Variant, chance: random.Random) -> Position:
    """Return a random opening, of the whole army or a thinned one, or an ending."""
    position, kind = Position(variant=variant), chance.random()
    turn = chance.choice(list(Color))
    if kind < 0.45:
        return Position.from_pieces(variant, turn, _ending(variant, chance))
    if kind < 0.8:
        pieces = position.pieces()
        lost = chance.randrange(1, len(pieces) // 3 + 1)
        for color in Color:
            army = [square for square, piece in pieces.items() if piece.color is color]
            for square in chance.sample(army, lost + (chance.random() < 0.15)):
                del pieces[square]
        position = Position.from_pieces(variant, turn, pieces)
    for _ in range(chance.randrange(2, 20)):
        if not position.outcome():
            position = position.play(chance.choice(position.legal_moves()))
    return position


def _ending(variant: Variant, chance: random.Random) -> dict[int, Piece]:
    pieces: dict[int, Piece] = {}
    fewer = chance.choice((1, 2, 2, 2, 3, 3, 4, 5))
    crowned = chance.choice((0, 0.3, 0.6, 1, 1))
    for color, count in (Color.WHITE, fewer + chance.randrange(5)), (Color.BLACK, fewer):
        far_row = 0 if color is Color.WHITE else variant.size - 1
        for square in chance.sample([s for s in variant.squares if s not in pieces], count):
            king = chance.random() < crowned or variant.coordinates(square)[0] == far_row
            pieces[square] = Piece(color, king)
    return pieces


def _play(
    start: Position,
    searcher: _core.Searcher,
    tables: _core.Tables | None,
    nodes: int,
    chance: random.Random,
) -> Played | None:
    """Play until the rules, a table or a search knows the result, or the position is dead."""
    board = to_core(start)
    boards: list[_core.Board] = []
    positions: list[tuple[int, int, int, int, int]] = []
    result = level = careful_side = careful_until = 0
    searcher.clear()
    while len(positions) < _LONGEST_GAME:
        sign = 1 if board.white_to_move else -1
        if outcome := board.outcome():
            result = outcome[0]
            break
        if tables and (standing := tables.standing(board)):
            result = 0 if standing.spoilt else sign * standing.verdict
            break
        if len(moves := board.moves()) == 1:
            board = board.play(moves[0])
            continue
        careful = sign == careful_side and len(positions) < careful_until
        searcher.prepare(board, nodes=nodes * (_CAREFUL_NODES if careful else 1))
        line = searcher.run()[0]
        score = sign * line.score
        if start.variant.flying_kings and len(positions) > careful_until:
            before, _, white_kings, _, black_kings = positions[-1]
            if white_kings and black_kings and abs(score) - abs(before) >= _JUMP:
                careful_side, careful_until = -1 if score > 0 else 1, len(positions)
                kept = max(len(positions) - _TAKEN_BACK, 0)
                board, boards, positions = boards[kept], boards[:kept], positions[:kept]
                continue
        if abs(score) >= _core.DECIDED:
            result = 1 if score > 0 else -1
            break
        plain = not _LEVEL <= abs(score) <= _LOPSIDED
        if plain and not positions and chance.random() >= _PLAIN_SHARE:
            return None
        material = _material(board)
        boards.append(board)
        positions.append((score, *material))
        level = level + 1 if abs(score) <= _DEAD_SCORE and all(material[1::2]) else 0
        if level >= _DEAD_PLIES:
            break
        board = board.play(line.moves[0])
    return Played(result + 1, positions) if positions else None


def _material(board: _core.Board) -> tuple[int, int, int, int]:
    """Return White's men and kings, then Black's."""
    white, black, kings = board.white, board.black, board.kings
    white_kings = sum(square in white for square in kings)
    black_kings = len(kings) - white_kings
    return len(white) - white_kings, white_kings, len(black) - black_kings, black_kings
