"""Finding shots: a sacrifice that wins by force, where nothing else wins."""

import functools
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from dxp_engine.analysis.composition import Flaw, check_composition
from dxp_engine.analysis.faults import Faults
from dxp_engine.analysis.file_annotation import game_digest
from dxp_engine.analysis.judgement import scaled
from dxp_engine.analysis.puzzles import DOES_NOT_WIN, WINS, Puzzle, puzzle_entry, puzzle_from_entry
from dxp_engine.engine import EngineOptions, Info, Limit
from dxp_engine.engine.pool import Analyst, AnalystPool
from dxp_engine.engine.proof.inquiry import ProofInquiry
from dxp_engine.errors import ProtocolError
from dxp_engine.game import Color, Move, Position, Variant, get_variant
from dxp_engine.game.pdn import GameTree, Node
from dxp_engine.game.score import Score
from dxp_engine.jobs.journal import Journal

_SELF_PLAY_LIMIT = Limit(depth=4)
_FINDING_SHARE = 20  # A shot is found with this fraction of the nodes that confirm it.
_SUSPECT = 0.1  # A second move that scores more may be a slower win, and is searched alone,
_SUSPECTS_SHARE = 2  # for so many times as long.
_PROOF_NODES, _PROOF_MEMORY = 100_000, 4
_LONGEST_SOLUTION = 21
_PLAYABLE = 0.15  # Self-play picks by chance among moves this close to the best.
_SELF_PLAY_PLIES = 90
_ENDING = 0.4  # With a smaller share of the pieces left, a man more often fails to win.
_FEWEST_TO_GIVE = 5  # Where a side wins by losing its pieces, the shots come at the end.
_PUZZLES_A_GAME = 2
_PLIES_APART = 12  # Nearer than this, a game tends to offer the same shot again.
_GAMES_WITHOUT_A_SHOT = 200

_Game = TypeVar("_Game")


@dataclass(frozen=True, slots=True)
class Miner:
    """``nodes`` confirm each move of a solution, in which the solver has ``min_moves`` or more.

    A ``move_time`` takes the place of the nodes.
    """

    nodes: int
    min_moves: int
    move_time: float | None = None
    options: EngineOptions = field(default_factory=EngineOptions, compare=False)
    faults: Faults = field(default_factory=Faults, compare=False)

    @property
    def limit(self) -> Limit:
        return Limit(self.move_time) if self.move_time else Limit(nodes=self.nodes)

    def from_games(
        self, games: Iterable[GameTree], pool: AnalystPool, journal: Journal | None = None
    ) -> Iterator[list[Puzzle]]:
        """Yield, for each game, the new shots that its main line offered, played or missed."""
        return _without_repeats(_mined(self._mine_game, games, game_digest, pool, journal))

    def from_self_play(
        self, variant: Variant, seed: int, pool: AnalystPool, journal: Journal | None = None
    ) -> Iterator[list[Puzzle]]:
        """Yield the new shots of one game after another, until a long run of games gives none."""
        games = ((variant, f"{seed} {number}") for number in itertools.count())
        mined = _mined(self._mine_self_play, games, lambda game: game[1], pool, journal)
        without_a_shot = 0
        for puzzles in _without_repeats(mined):
            yield puzzles
            without_a_shot = 0 if puzzles else without_a_shot + 1
            if without_a_shot == _GAMES_WITHOUT_A_SHOT:
                return

    def puzzle(self, analyst: Analyst, position: Position) -> Puzzle | None:
        """Return the position as a puzzle if a search finds a shot and a deeper one agrees."""
        position = Position(position.fen(), position.variant)  # A solver has no history.
        moves = position.legal_moves()
        if len(moves) < 2 or moves[0].is_capture or position.outcome():
            return None
        try:
            puzzle = self._confirmed(analyst, position)
        except ProtocolError as error:
            self.faults.failed(position.fen(), error)
            return None
        self.faults.passed()
        return puzzle

    def confirm(self, analyst: Analyst, puzzle: Puzzle) -> Puzzle | None:
        """Return the puzzle with a new score, if at each turn its move wins and no other does."""
        analyst.forget()
        again = _solve(analyst, puzzle.position, self.limit, puzzle.solution)
        if again is None or again.solution != puzzle.solution or self._is_proved_unsound(again):
            return None
        return again.rated(analyst)

    def _confirmed(self, analyst: Analyst, position: Position) -> Puzzle | None:
        analyst.forget()
        found = _solve(analyst, position, scaled(self.limit, 1 / _FINDING_SHARE))
        if found is None or len(found.solution) < 2 * self.min_moves - 1:
            return None
        return self.confirm(analyst, found)

    def _is_proved_unsound(self, puzzle: Puzzle) -> bool:
        """The proof search sees the wins that the playing search prunes."""
        game = GameTree(puzzle.position)
        functools.reduce(Node.add, puzzle.solution, game.root)
        limit = Limit(nodes=min(self.nodes, _PROOF_NODES))
        options = replace(self.options, threads=1, bb_auto=False, tt_size=16)
        with ProofInquiry(game.variant, limit, options, _PROOF_MEMORY) as inquiry:
            remarks = check_composition(inquiry, game).remarks
        return any(r.proved and r.flaw is not Flaw.OMITTED_DEFENCE for r in remarks)

    def _mine_game(self, analyst: Analyst, game: GameTree) -> list[Puzzle]:
        puzzles: list[Puzzle] = []
        inside: set[Position] = set()  # The rest of a shot is not another one.
        for node in (game.root, *game.mainline()):
            position = node.position
            if position not in inside and (puzzle := self.puzzle(analyst, position)):
                puzzles.append(puzzle)
                inside.update(
                    itertools.accumulate(puzzle.solution, Position.play, initial=position)
                )
        return puzzles

    def _mine_self_play(self, analyst: Analyst, game: tuple[Variant, str]) -> list[Puzzle]:
        puzzles: dict[int, Puzzle] = {}
        analyst.forget()
        traps = sorted(_traps(analyst, *game), key=lambda trap: -trap[0])
        for length, ply, position in traps:
            if length < self.min_moves or len(puzzles) == _PUZZLES_A_GAME:
                break
            apart = all(abs(ply - other) >= _PLIES_APART for other in puzzles)
            if apart and (puzzle := self.puzzle(analyst, position)):
                puzzles[ply] = puzzle
        return list(puzzles.values())


def _mined(
    mine: Callable[[Analyst, _Game], list[Puzzle]],
    games: Iterable[_Game],
    key: Callable[[_Game], str],
    pool: AnalystPool,
    journal: Journal | None,
) -> Iterator[list[Puzzle]]:
    def search(rest: Iterator[_Game]) -> Iterator[list[Any]]:
        for puzzles in pool.map(mine, rest):
            yield [(puzzle.position.variant.name, puzzle_entry(puzzle)) for puzzle in puzzles]

    if journal is None:
        return pool.map(mine, games)
    return (
        [puzzle_from_entry(get_variant(variant), **entry) for variant, entry in entries]
        for entries in journal.carry_on(games, key, search)
    )


def _traps(analyst: Analyst, variant: Variant, seed: str) -> Iterator[tuple[int, int, Position]]:
    """Play a loose game, and yield what follows each move that would have run into a shot.

    One shallow search of every move both steers the game and shows the traps. Each comes with the
    number of moves in its shot, and its ply.
    """
    chance = random.Random(seed)
    position = Position(variant=variant)
    fewest = _FEWEST_TO_GIVE if variant.no_move_wins else _ENDING * len(position.pieces())
    wins = _winning_score(variant)
    for ply in range(_SELF_PLAY_PLIES):
        if position.outcome() or len(position.pieces()) <= fewest:
            return
        lines = analyst.survey(position, _SELF_PLAY_LIMIT)
        best = lines[0].score
        if abs(best) >= wins:
            return
        for line in lines:
            if line.score <= -wins and len(line.pv) > 3 and not line.pv[1].is_capture:
                forced = itertools.takewhile(lambda reply: reply.is_capture, line.pv[2::2])
                if replies := len(list(forced)):
                    yield replies + 1, ply, position.play(line.move)
        playable = [line.move for line in lines if line.score >= best - _PLAYABLE]
        position = position.play(chance.choice(playable))


def _solve(
    analyst: Analyst, start: Position, limit: Limit, expected: tuple[Move, ...] = ()
) -> Puzzle | None:
    """Follow the only winning moves for as long as each forces a capture.

    The solution ends at the last move that leaves the solver ahead in material, or wins outright.
    Where pieces are given away, it ends at the last gift that is the only one to win.
    With ``expected``, the defence is taken from that line, and the search ends with it.
    """
    position, solver = start, start.turn
    material = _material(start, solver)
    line: list[Move] = []
    puzzle, score = None, 0.0
    while len(line) < (len(expected) or _LONGEST_SOLUTION):
        best = _only_win(analyst, position, limit, thorough=bool(expected))
        if best is None:
            break
        score = score if line else best.score
        line.append(best.move)
        position = position.play(best.move)
        if outcome := position.outcome():
            return Puzzle(start, tuple(line), score) if outcome.winner is solver else None
        reply = expected[len(line)] if len(line) < len(expected) else best.ponder
        if reply is None:  # Some engines give no line, only a move.
            reply = analyst.lines(position, scaled(limit, 0.25))[0].move
        gained = best.move.is_capture and _material(position, solver) > material
        position = position.play(reply)
        if start.variant.no_move_wins:
            puzzle = Puzzle(start, tuple(line), score) if reply.is_capture else puzzle
        elif gained and any(move.is_capture for move in position.legal_moves()):
            puzzle = Puzzle(start, tuple(line), score)  # Unless the next capture is unique too
        elif gained and _material(position, solver) > material:
            return Puzzle(start, tuple(line), score)
        if not reply.is_capture or position.outcome():
            break
        line.append(reply)
    return puzzle


def _only_win(analyst: Analyst, position: Position, limit: Limit, *, thorough: bool) -> Info | None:
    if len(position.legal_moves()) == 1:  # Only the reply to it is in doubt.
        limit = scaled(limit, 0.25)
    best, *others = analyst.lines(position, limit, 2)
    if best.score < _winning_score(position.variant):
        return None
    # Where pieces are given away, a short search's scores swing too much to rule a shot out.
    rival = Score.table_win() if position.variant.no_move_wins and not thorough else DOES_NOT_WIN
    if any(other.score > rival for other in others):
        return None
    suspects = [other.move for other in others if thorough and other.score > _SUSPECT]
    deeper = (analyst.line_after(position, m, scaled(limit, _SUSPECTS_SHARE)) for m in suspects)
    return None if any(line.score > DOES_NOT_WIN for line in deeper) else best


def _winning_score(variant: Variant) -> float:
    """Where pieces are given away, no count of them shows a win. It must be seen to the end."""
    return Score.table_win() if variant.no_move_wins else WINS


def _material(position: Position, side: Color) -> float:
    king = 2.5 if position.variant.flying_kings else 1.5
    return sum(
        (king if piece.king else 1) * (1 if piece.color is side else -1)
        for piece in position.pieces().values()
    )


def _without_repeats(batches: Iterable[list[Puzzle]]) -> Iterator[list[Puzzle]]:
    """Drop a puzzle whose solution is that of an earlier one, move for move."""
    seen: set[tuple[Move, ...]] = set()
    for batch in batches:
        fresh = {puzzle.solution: puzzle for puzzle in batch if puzzle.solution not in seen}
        seen.update(fresh)
        yield list(fresh.values())
