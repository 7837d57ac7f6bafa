"""The proved result of a position, and the moves that keep it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from dxp_engine.engine.info import Info
from dxp_engine.engine.limit import Limit
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.proof.inquiry import USUAL_MEMORY, ProofInquiry, WinQuestion
from dxp_engine.engine.proof.lines import holding_line, proof_games, winning_line
from dxp_engine.errors import InvalidPositionError
from dxp_engine.game import Color, Move, Position
from dxp_engine.game.pdn import GameTree

_FIRST_LOOK = 0.002  # Shares of the limit. Most combinations are proved within this one.
_OPINION = 0.04
_PROMISING = 0.6  # In men
_USUAL_LIMIT = Limit()


class ProvedResult(StrEnum):
    """What a position is proved to be worth to the side to move."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Solution:
    """All but ``opinion`` is proved, under the draw rules.

    ``moves`` keep the result, and each starts one of ``lines``. The ``undecided`` moves may keep it
    too, and the rest do not. Of an unknown result, ``at_least_draw`` and ``at_most_draw`` tell
    what is proved, and ``opinion`` is the playing search's best line.
    """

    result: ProvedResult
    moves: tuple[Move, ...]
    undecided: tuple[Move, ...]
    lines: tuple[tuple[Move, ...], ...]
    at_least_draw: bool
    at_most_draw: bool
    opinion: Info | None
    proof: tuple[GameTree, ...]
    nodes: int
    seconds: float
    database: str | None = None  # Another program's, if the search took results from it


def solve(
    position: Position,
    limit: Limit = _USUAL_LIMIT,
    options: EngineOptions | None = None,
    *,
    memory: int = USUAL_MEMORY,
    proof: bool = False,
    on_progress: Callable[[float], object] = lambda used: None,
) -> Solution:
    """Prove a win, draw or loss for the side to move, and then which moves keep it.

    A limit with no time and no nodes is ten seconds. ``memory`` is in MiB. With ``proof``, a win or
    loss comes with every defence, as PDN games. ``on_progress`` gets the share of the limit used.
    """
    if not isinstance(position, Position):
        raise InvalidPositionError(f"expected a Position, not {type(position).__name__}")
    options = options or EngineOptions()
    with ProofInquiry(position.variant, limit, options, memory, on_progress) as inquiry:
        solving = Solving(inquiry, position)
        solving.find_result()
        if proof:
            solving.write_proof()
        solving.sort_moves()
        return solving.solution()


class Solving:
    """The steps of ``solve``. After an interruption, ``solution`` gives what was proved."""

    def __init__(self, inquiry: ProofInquiry, position: Position) -> None:
        self._inquiry = inquiry
        self.position = position = inquiry.under_rules(position)
        self._win = inquiry.ask(position, position.turn)
        self._loss = inquiry.ask(position, position.turn.opponent, 0.5)
        self._moves = [] if position.outcome() else position.legal_moves()
        self._after: dict[Move, WinQuestion] = {}
        self._lines: dict[Move, tuple[Move, ...]] = {}
        self._opinions: dict[Move, Info] = {}
        self.opinion: Info | None = None
        self.proof: tuple[GameTree, ...] = ()

    @property
    def result(self) -> ProvedResult:
        if self._win.wins or self._loss.wins:
            return ProvedResult.WIN if self._win.wins else ProvedResult.LOSS
        drawn = self._win.wins is False and self._loss.wins is False
        return ProvedResult.DRAW if drawn else ProvedResult.UNKNOWN

    @property
    def attacker(self) -> Color:
        """The side whose win a move must keep or, in a draw, avoid."""
        return self._win.attacker if self._win.wins else self._loss.attacker

    def is_decided(self) -> bool:
        return self.result is not ProvedResult.UNKNOWN

    def recall(self) -> None:
        """Take up what other questions have proved about this position meanwhile."""
        for question in (self._win, self._loss):
            if question.wins is None:
                question.wins = self._inquiry.glance(self.position, question.attacker)

    def wins_for(self, side: Color) -> bool | None:
        ours, theirs = (self._win, self._loss)[:: 1 if side is self.position.turn else -1]
        return False if theirs.wins else ours.wins

    def find_result(self, until: float = 1.0) -> None:
        questions = [self._win, self._loss]
        self._inquiry.settle(questions, _FIRST_LOOK, self.is_decided)
        if self.is_decided():
            return
        self.opinion = opinion = self._inquiry.opinion(self.position, _OPINION)
        self._win.score, self._loss.score = opinion.score, -opinion.score
        if opinion.score >= _PROMISING:
            # The proof search may be drawn to a move that looks good and is hard to prove.
            favourite = self._inquiry.ask(self.position.play(opinion.move), self.position.turn, 4)
            favourite.score, self._loss.weight = opinion.score, 0.1
            questions.append(favourite)
        elif opinion.score <= -_PROMISING:
            self._loss.weight = 1
        self._inquiry.settle(questions, until, self.is_decided)
        self.recall()

    def write_proof(self) -> None:
        if self.result in (ProvedResult.WIN, ProvedResult.LOSS):
            self.proof = proof_games(self._inquiry, self.position, self.attacker)

    def sort_moves(self) -> None:
        """Spend the rest of the limit on which other moves keep the result."""
        self._note_moves()
        self._inquiry.settle(self._after.values(), min(self._inquiry.used + _FIRST_LOOK, 1))
        self._note_moves()
        unsure = {move: asked for move, asked in self._after.items() if asked.wins is None}
        if self._moves and (self.result is ProvedResult.DRAW or (unsure and self._win.wins)):
            self._opinions = self._inquiry.opinions(self.position, _OPINION if unsure else 0.005)
            sign = 1 if self.result is ProvedResult.WIN else -1
            for move in unsure.keys() & self._opinions.keys():
                unsure[move].score = sign * self._opinions[move].score
            self._inquiry.settle(unsure.values())

    def solution(self) -> Solution:
        self._note_moves()
        lines = sorted(self._lines.values(), key=len, reverse=self.result is ProvedResult.LOSS)
        if self.result is ProvedResult.DRAW:
            expected = {move: info.pv[1:] for move, info in self._opinions.items()}
            lines = [self._drawing_line(move, expected.get(move, ())) for move in self._lines]
        unsure = [move for move in self._moves if move not in self._lines]
        return Solution(
            self.result,
            tuple(line[0] for line in lines),
            tuple(m for m in unsure if m not in self._after or self._after[m].wins is None),
            tuple(lines),
            self.wins_for(self._loss.attacker) is False,
            self.wins_for(self._win.attacker) is False,
            self.opinion if self.result is ProvedResult.UNKNOWN else None,
            self.proof,
            self._inquiry.nodes,
            self._inquiry.seconds,
            self._inquiry.database,
        )

    def _note_moves(self) -> None:
        """Take down the moves and lines that are proved, before other searches crowd them out."""
        if not self.is_decided():
            return
        inquiry, attacker = self._inquiry, self.attacker
        for move in self._moves:
            after = self.position.play(move)
            asked = self._after.setdefault(move, inquiry.ask(after, attacker))
            if asked.wins is None:
                asked.wins = self.result is ProvedResult.LOSS or inquiry.known(after, attacker).wins
            if move not in self._lines and asked.wins is (self.result is not ProvedResult.DRAW):
                line = winning_line(inquiry, after, attacker) if asked.wins else ()
                self._lines[move] = (move, *line)

    def _drawing_line(self, move: Move, expected: tuple[Move, ...]) -> tuple[Move, ...]:
        after = self.position.play(move)
        return (move, *holding_line(self._inquiry, after, tuple(Color), expected))
