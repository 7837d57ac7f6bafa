"""The search of one position for a book, and entering what it found.

The full search finds only the best move, since more lines would make it shallower. A short one
suggests values for the others. Such a move counts as searched once the position after it is.
"""

from dataclasses import replace
from typing import NamedTuple

from dxp_engine import _core
from dxp_engine.book.draft import BookNode
from dxp_engine.engine import EngineOptions, Limit
from dxp_engine.engine.book_file import Basis
from dxp_engine.engine.pool import Analyst
from dxp_engine.engine.proof.inquiry import ProofInquiry
from dxp_engine.engine.proof.solving import ProvedResult, Solving
from dxp_engine.engine.tablebase.reader import chosen_tablebase
from dxp_engine.game import Color, DrawRules, Move, Outcome, Position
from dxp_engine.game.score import Score

_SUGGESTING_SHARE = 16  # The full search has so many times the nodes of the short one.
_PROOF_MIB = 32


class MoveValue(NamedTuple):
    """What a search says of a move, in a form that a journal can hold."""

    move: str
    value: int
    basis: int
    nodes: int


def examine(
    analyst: Analyst, position: Position, *, nodes: int, options: EngineOptions
) -> list[MoveValue]:
    """Return a value for each move, the best first. It depends on no earlier search."""
    analyst.forget()
    best = analyst.lines(position, Limit(nodes=nodes))[0]
    few = nodes // _SUGGESTING_SHARE + 1
    # A search that is cut short may have seen its best move lose, and not yet tried the others.
    ceiling = Score.win_in(1) if best.score.decided and best.score < 0 else best.score
    scores = {best.move: best.score}
    for line in analyst.survey(position, Limit(nodes=few)):
        scores.setdefault(line.move, min(line.score, ceiling))
    certain = _certain_results(position, options)
    if best.score.decided and not _is_settled(position, certain):
        certain = _proved_results(analyst, position, nodes, options) | certain
    findings: list[MoveValue] = []
    for move in dict.fromkeys([*scores, *certain]):
        value, basis = scores.get(move, Score(0)), Basis.SEARCH
        if move in certain:
            known, basis = certain[move]
            value = value if value.decided and value * known > 0 else known
        findings.append(MoveValue(str(move), value.hundredths, basis, few if findings else nodes))
    return findings


def enter(node: BookNode, findings: list[MoveValue]) -> None:
    """Make these the position's values. A longer search of one of the other moves still counts."""
    for branch in node.branches.values():
        branch.chosen = False
    moves = {str(move): move for move in node.position.legal_moves()}
    best_value = max(finding[1] for finding in findings)
    for rank, (move, value, basis, nodes) in enumerate(findings):
        branch = node.branch(moves[move])
        branch.chosen = rank == 0
        if branch.own_basis and not basis:
            branch.nodes = nodes
        elif branch.chosen or basis or nodes >= branch.nodes:
            branch.own_value, branch.own_basis, branch.nodes = value, Basis(basis), nodes
        else:
            branch.own_value = min(branch.own_value, best_value)


def _certain_results(position: Position, options: EngineOptions) -> dict[Move, tuple[Score, Basis]]:
    """Return the moves whose results the rules or the endgame tables give."""
    tables = chosen_tablebase(position.variant.name, options)
    results = {}
    for move in position.legal_moves():
        after = position.play(move)
        if outcome := after.outcome():
            results[move] = _score(outcome, position.turn, Score.win_in(1)), Basis.PROOF
        elif outcome := tables.outcome(after):
            results[move] = _score(outcome, position.turn, Score.table_win()), Basis.TABLE
    return results


def _is_settled(position: Position, certain: dict[Move, tuple[Score, Basis]]) -> bool:
    wins = any(score > 0 for score, _ in certain.values())
    return wins or len(certain) == len(position.legal_moves())


def _proved_results(
    analyst: Analyst, position: Position, nodes: int, options: EngineOptions
) -> dict[Move, tuple[Score, Basis]]:
    """Return the moves that the proof search shows to win, or all of them if all lose."""
    alone, limit = replace(options, threads=1, draw_rules=DrawRules.STANDARD), Limit(nodes=nodes)
    with ProofInquiry(
        position.variant, limit, alone, _PROOF_MIB, lambda _: analyst.heed_cancel()
    ) as inquiry:
        solving = Solving(inquiry, position)
        solving.find_result()
        if solving.result not in (ProvedResult.WIN, ProvedResult.LOSS):
            return {}
        size = _core.DECIDED if solving.result is ProvedResult.WIN else -_core.DECIDED
        return dict.fromkeys(solving.solution().moves, (Score(size / 100), Basis.PROOF))


def _score(outcome: Outcome, side: Color, win: Score) -> Score:
    return Score(0) if outcome.winner is None else win if outcome.winner is side else -win
