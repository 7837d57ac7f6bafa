"""Making a book from games. The games choose the moves, and a search gives their values."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from dxp_engine.book.draft import Branch, Draft
from dxp_engine.engine import Limit
from dxp_engine.engine.pool import Analyst, AnalystPool
from dxp_engine.game import Move, Position
from dxp_engine.game.pdn import GameTree

# A move that gives away more hundredths of a man is left out: the engine would have to play it
# wherever it is the only one in the book.
_MISTAKE = 50


@dataclass(slots=True)
class Repertoire:
    """How often games played each move in their first ``plies`` plies, variations included."""

    plies: int
    games: int = 0
    counts: dict[Position, Counter[Move]] = field(default_factory=dict)
    earliest: dict[Position, int] = field(default_factory=dict)

    def add(self, game: GameTree) -> None:
        played: dict[tuple[Position, Move], None] = {}
        stack = [(game.root, 0)]
        while stack:
            node, ply = stack.pop()
            position = node.position
            for child in node.children if ply < self.plies else ():
                if child.move is not None:
                    played[position, child.move] = None
                    self.earliest[position] = min(self.earliest.get(position, ply), ply)
                    stack.append((child, ply + 1))
        for position, move in played:
            self.counts.setdefault(position, Counter())[move] += 1
        self.games += bool(played)

    def drop_rare(self, min_games: int) -> None:
        kept = {
            position: Counter({move: n for move, n in counts.items() if n >= min_games})
            for position, counts in self.counts.items()
        }
        self.counts = {position: counts for position, counts in kept.items() if counts}


def import_repertoire(
    draft: Draft,
    repertoire: Repertoire,
    pool: AnalystPool,
    *,
    nodes: int,
    progress: Callable[[int], object],
) -> int:
    """Add the moves to the draft, and return how many were left out as mistakes."""
    limit = Limit(nodes=nodes)

    def values(analyst: Analyst, position: Position) -> tuple[int, dict[Move, int]]:
        analyst.forget()
        best = analyst.lines(position, limit)[0]
        lines = [
            best if move == best.move else analyst.line_after(position, move, limit)
            for move in repertoire.counts[position]
        ]
        return best.score.hundredths, {line.move: line.score.hundredths for line in lines}

    mistakes = 0
    results = zip(repertoire.counts.items(), pool.map(values, repertoire.counts), strict=True)
    for done, ((position, counts), (best, played)) in enumerate(results, 1):
        branches = draft.node(position, repertoire.earliest[position]).branches
        for move, value in played.items():
            if move in branches or value >= best - _MISTAKE:
                branches.setdefault(move, Branch(position.play(move), value)).games += counts[move]
            else:
                mistakes += 1
        progress(done)
    return mistakes
