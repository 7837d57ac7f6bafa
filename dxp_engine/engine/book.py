"""When the engine plays from its opening book, and which move."""

import math
import random
from typing import NamedTuple

from dxp_engine.engine.book_file import Basis, Book, BookMove, load_book, nodes_behind
from dxp_engine.engine.budget import UNLIMITED, default_allocation, plan_budget
from dxp_engine.engine.info import Info
from dxp_engine.engine.limit import Limit
from dxp_engine.engine.options import FULL_SKILL, EngineOptions
from dxp_engine.game import Move, Position
from dxp_engine.game.score import Score

# More than a thread searches on any machine. To guess too high costs a search; too low, strength.
NODES_A_SECOND = 25_000_000

_LONGEST_LINE = 12
_HARMLESS_PLIES = 2  # After more that can be taken back, a move may repeat a position.
# Not the module's generator: a caller who seeds that should not get the same game every time.
_CHANCE = random.Random()


class Advice(NamedTuple):
    """The book's move, and how far to trust it."""

    answer: Info
    # By how many seconds the book's search was longer than the engine's would be. If it is not
    # above 0, the engine must search, and may then prefer the move by ``margin`` hundredths.
    spare_seconds: float
    margin: int


def book_advice(
    position: Position, limit: Limit, options: EngineOptions, seen_lag: float = math.inf
) -> Advice | None:
    """Return the book's move in a timed game, with its line, or None if the book has no say."""
    if not options.book:
        return None
    book = load_book(position.variant.name, options.book_file)
    moves = book.moves(position)
    choices = playable(moves, options)
    if not choices or position.reversible_plies > _HARMLESS_PLIES:
        return None
    choice = _CHANCE.choice(choices)
    score = Score(choice.value / 100)
    if choice.basis is Basis.TABLE or score.decided:  # The search counts the moves to a draw.
        return None
    answer = Info(book_line(book, position, choice.move), score, 0, 0, 0.0)
    if options.skill < FULL_SKILL:  # Its search stays shallow, however long the clock.
        return Advice(answer, math.inf, 0)
    allocation = default_allocation(position.variant)
    budget = plan_budget(limit, options.lag_margin, 0.0, allocation, seen_lag)
    seconds = budget.deadline if budget.target == UNLIMITED else budget.target
    book_seconds = nodes_behind(choice, moves) / (NODES_A_SECOND * options.thread_count)
    return Advice(answer, book_seconds - seconds, _margin(moves, options))


def playable(moves: list[BookMove], options: EngineOptions) -> list[BookMove]:
    """Return those of a position's moves, given best first, among which chance decides."""
    if not moves:
        return []
    near = [entry for entry in moves if entry.value >= moves[0].value - _margin(moves, options)]
    if any(entry.searched for entry in moves):  # The others are only suggestions for a build.
        return [entry for entry in near if entry.searched or entry.games]
    return near


def book_line(book: Book, position: Position, move: Move) -> tuple[Move, ...]:
    """Return the move, and the book's best play after it."""
    line = [move]
    while len(line) < _LONGEST_LINE and (moves := book.moves(position := position.play(line[-1]))):
        line.append(moves[0].move)
    return tuple(line)


def _margin(moves: list[BookMove], options: EngineOptions) -> int:
    return options.book_margin if moves[0].ply < options.book_ply else 0
