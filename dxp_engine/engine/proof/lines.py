"""What is proved, as moves: a main line, or a whole proof as PDN."""

from collections.abc import Container, Iterator, Sequence

from dxp_engine import _core
from dxp_engine.engine.proof.inquiry import ProofInquiry
from dxp_engine.game import Color, Move, Outcome, Position, Reason
from dxp_engine.game.pdn import GameTree, Node

_LONGEST_LINE = 400
_HOLDING_PLIES = 12
_PLIES_A_GAME = 50_000  # Well within what a reader of PDN takes as one game


def winning_line(inquiry: ProofInquiry, position: Position, attacker: Color) -> tuple[Move, ...]:
    """Follow a proved win: the quickest that was found, against the longest defence.

    A table without distances cannot show the way. There a short search does, for as long as the
    table confirms its moves.
    """
    line: list[Move] = []
    expected: Iterator[Move] | None = None
    while not position.outcome() and len(line) < _LONGEST_LINE:
        found = {m: inquiry.known(position.play(m), attacker) for m in position.legal_moves()}
        distances = {move: each.distance for move, each in found.items() if each.wins}
        if not distances:
            break  # The rest was crowded out.
        if inquiry.known(position, attacker).distance == _core.UNTOLD:
            expected = expected or iter(inquiry.expected_line(position))
            move = next(expected, None)
        else:
            choose = min if position.turn is attacker else max
            move, expected = choose(distances, key=distances.__getitem__), None
        if move is None or move not in distances:
            break
        line.append(move)
        position = position.play(move)
    return tuple(line)


def holding_line(
    inquiry: ProofInquiry, position: Position, holders: Container[Color], expected: Sequence[Move]
) -> tuple[Move, ...]:
    """Follow the expected line, and any captures after it. The holders' moves provably hold."""
    line: list[Move] = []
    while not position.outcome() and len(line) < _HOLDING_PLIES:
        moves = position.legal_moves()
        on_course = len(line) < len(expected) and line == list(expected[: len(line)])
        if on_course:
            moves.insert(0, expected[len(line)])
        if position.turn in holders:
            attacker = position.turn.opponent
            moves = [m for m in moves if inquiry.known(position.play(m), attacker).wins is False]
        if not moves or (line and not on_course and not moves[0].is_capture):
            break
        line.append(moves[0])
        position = position.play(moves[0])
    return tuple(line)


def proof_games(inquiry: ProofInquiry, position: Position, attacker: Color) -> tuple[GameTree, ...]:
    """Return a proved win with every defence. A large one takes several games, with one start."""
    start = _set_up(position)
    result = Outcome(attacker, Reason.UNKNOWN).result(position.variant)
    tags = {"Event": f"Proof that {attacker} wins", "Result": result}
    first = inquiry.proof(position, attacker)
    if first.ending == "table" and position.turn is attacker:  # At least show the first move.
        for move in winning_line(inquiry, position, attacker)[:1]:
            first = _core.ProofStep(None, None, [_core.ProofStep(move, "table", [])])
    games = [GameTree(start, tags)]
    path, plies = [games[0].root], 0
    pending = [(0, first)]
    while pending:
        depth, step = pending.pop()
        if step.move is not None:
            if plies >= _PLIES_A_GAME and depth < len(path):
                games.append(GameTree(start, tags))
                path, plies = _copy_line(path[:depth], games[-1].root), 0
            path[depth:] = [path[depth - 1].add(step.move)]
            plies += 1
        if step.ending in ("table", "transposition"):
            path[-1].comments = (step.ending,)
        pending += [(depth + 1, later) for later in reversed(step.steps)]
    return tuple(games)


def _set_up(position: Position) -> Position:
    """Return the position without its history, so that the FEN which is written has its counts."""
    again = Position(position.fen(counts=True), position.variant)
    return again.with_draw_rules(position.draw_rules)


def _copy_line(nodes: Sequence[Node], root: Node) -> list[Node]:
    path = [root]
    for node in nodes[1:]:
        assert node.move is not None
        path.append(path[-1].add(node.move))
    return path
