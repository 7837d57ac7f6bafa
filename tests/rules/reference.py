"""A slow, plain move generator, written from the rules. It imports nothing from the package.

A square is (row, column) from the top left. A board maps squares to w, b (men) or W, B (kings).
"""

from functools import cache
from typing import NamedTuple

DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
STRAIGHTS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
LARGE = ("international", "frisian", "killer", "bt", "losing")
SHORT_KINGS = ("english", "italian")
IBERIAN = ("spanish", "portuguese")
FORWARD_CAPTURES = ("english", "italian", "turkish", "czech", "thai", *IBERIAN)


class Move(NamedTuple):
    origin: tuple
    target: tuple
    victims: frozenset
    crowns: bool


def size(variant):
    return 10 if variant in LARGE else 8


@cache
def squares(variant):
    """Return the playing squares in the order of their numbers."""
    every = [(row, column) for row in range(size(variant)) for column in range(size(variant))]
    if variant == "turkish":
        return every
    used = [square for square in every if sum(square) % 2 == (variant not in ("italian", *IBERIAN))]
    return used[::-1] if variant in ("thai", *IBERIAN) else used


def far_row(variant, side):
    return 0 if side == "w" else size(variant) - 1


@cache
def ray(variant, square, direction):
    row, column = square[0] + direction[0], square[1] + direction[1]
    if not (0 <= row < size(variant) and 0 <= column < size(variant)):
        return ()
    return ((row, column), *ray(variant, (row, column), direction))


@cache
def directions(variant, piece, capturing):
    ways = STRAIGHTS if variant == "turkish" else DIAGONALS
    if variant == "frisian" and capturing:
        ways = ways + [(2 * row, 2 * column) for row, column in STRAIGHTS]
    if piece.isupper() or (capturing and variant not in FORWARD_CAPTURES):
        return ways
    backward = 1 if piece == "w" else -1
    return [way for way in ways if way[0] != backward]


def flies(variant, piece):
    return piece.isupper() and variant not in SHORT_KINGS


def steps(variant, board, origin):
    piece = board[origin]
    for direction in directions(variant, piece, capturing=False):
        for target in ray(variant, origin, direction):
            if target in board:
                break
            crowns = piece.islower() and target[0] == far_row(variant, piece)
            yield Move(origin, target, frozenset(), crowns)
            if not flies(variant, piece):
                break


def jumps(variant, board, square, piece, victims, heading):
    """Yield (direction, victim, landings) for each piece that can be jumped from here."""
    for direction in directions(variant, piece, capturing=True):
        if variant == "turkish" and heading == (-direction[0], -direction[1]):
            continue
        line = list(ray(variant, square, direction))
        while flies(variant, piece) and line and line[0] not in board:
            line.pop(0)
        if not line or line[0] not in board or line[0] in victims:
            continue
        victim = line.pop(0)
        if board[victim].lower() == piece.lower():
            continue
        if variant == "italian" and piece.islower() and board[victim].isupper():
            continue
        landings = []
        for landing in line if flies(variant, piece) and variant != "thai" else line[:1]:
            if landing in board:
                break
            landings.append(landing)
        if landings:
            yield direction, victim, landings


def routes(variant, board, square, piece, victims=(), heading=None):
    """Return (target, victims in order, piece at the end) for each finished capture."""
    found = []
    for direction, victim, landings in jumps(variant, board, square, piece, victims, heading):
        taken = (*victims, victim)
        after = board
        if variant in ("turkish", "thai"):
            after = {s: p for s, p in board.items() if s != victim}
        onward, stops = [], []
        for landing in landings:
            now = piece
            if variant in ("russian", "poddavki") and landing[0] == far_row(variant, piece.lower()):
                now = piece.upper()
            onward += routes(variant, after, landing, now, taken, direction)
            stops.append((landing, taken, now))
        if variant == "killer" and board[victim].isupper():
            stops = stops[:1]
        found += onward or stops
    return found


def merit(variant, board, origin, victims):
    kings = [board[victim].isupper() for victim in victims]
    if variant in ("english", "russian", "pool", "thai", "poddavki"):
        return 0
    if variant == "czech":
        return board[origin].isupper()
    if variant in IBERIAN:
        return len(victims), sum(kings)
    if variant == "frisian":
        return sum(199 if king else 100 for king in kings), board[origin].isupper()
    if variant == "italian":
        return len(victims), board[origin].isupper(), sum(kings), kings
    return len(victims)


def legal_moves(variant, board, side, barred=None):
    if variant == "bt" and any(piece.isupper() for piece in board.values()):
        return set()
    own = [square for square, piece in board.items() if piece.lower() == side]
    captures = []
    for origin in own:
        lifted = {square: piece for square, piece in board.items() if square != origin}
        for target, victims, piece in routes(variant, lifted, origin, board[origin]):
            ends_a_king = piece.isupper() or target[0] == far_row(variant, side)
            move = Move(origin, target, frozenset(victims), board[origin].islower() and ends_a_king)
            captures.append((merit(variant, board, origin, victims), move))
    if captures:
        best = max(value for value, _ in captures)
        return {move for value, move in captures if value == best}
    return {move for origin in own if origin != barred for move in steps(variant, board, origin)}


def play(board, move):
    after = {s: p for s, p in board.items() if s != move.origin and s not in move.victims}
    after[move.target] = board[move.origin].upper() if move.crowns else board[move.origin]
    return after
