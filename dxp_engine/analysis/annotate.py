"""Writing scores, marks and better lines into games, beside what their authors wrote."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from dxp_engine.analysis.verdict import Mark, Verdict, judge
from dxp_engine.engine import Info, Limit
from dxp_engine.engine.pool import Analyst, AnalystPool
from dxp_engine.game import Color, Move, Position
from dxp_engine.game.pdn import GameTree, Node
from dxp_engine.game.score import Score

_TAG = "AnalysisEngine"
_LINE_PLIES = 8
_MARKS = {mark.label: mark for mark in Mark}
_OUR_COMMENT = re.compile(
    rf"\[%eval [-+]\d+\.\d\d\](?: ({'|'.join(_MARKS)})\.)?(?: \S+ was best\.| Best line:( \S+)+)?"
)


@dataclass(frozen=True, slots=True)
class Review:
    """An annotated game, with a verdict for each move of its main line."""

    game: GameTree
    verdicts: dict[Node, Verdict]
    best_line: Info | None = None  # For a position with no moves after it


def white_score(position: Position, score: Score) -> Score:
    """Turn the score of the side to move into White's."""
    return (score if position.turn is Color.WHITE else -score) or Score(0)


def nodes_to_search(game: GameTree) -> list[Node]:
    """Return the main line's moves, or the root of a position that was set up and not played."""
    if not game.playable:
        return []
    nodes = [node for node in game.mainline() if node.move is not None]
    is_problem = not nodes and "FEN" in game.tags and game.root.position.legal_moves()
    return [game.root] if is_problem else nodes


def review_games(
    games: Sequence[GameTree],
    pool: AnalystPool,
    limit: Limit,
    progress: Callable[[int], object] = lambda done: None,
) -> Iterator[Review]:
    """Annotate the games in place, and yield each as soon as it is finished."""

    def search(analyst: Analyst, node: Node) -> Verdict | Info:
        if node.parent and node.move is not None:
            return judge(analyst, node.parent.position, node.move, limit)
        analyst.forget()
        return analyst.lines(node.position, limit)[0]

    work = [nodes_to_search(game) for game in games]
    results = enumerate(pool.map(search, (node for nodes in work for node in nodes)), 1)
    for game, nodes in zip(games, work, strict=True):
        verdicts, best_line = {}, None
        for node, (done, result) in zip(nodes, results, strict=False):
            if isinstance(result, Verdict):
                verdicts[node] = result
            else:
                best_line = result
            progress(done)
        review = Review(game, verdicts, best_line)
        if nodes:
            _annotate(review)
        yield review


def shown_line(position: Position, moves: Sequence[Move]) -> Sequence[Move]:
    """Return the start of a line, never cut in the middle of an exchange."""
    for count, move in enumerate(moves):
        if position.outcome() and count:
            return moves[:count]
        if count >= _LINE_PLIES and not move.is_capture:
            return moves[:count]
        position = position.play(move)
    return moves


def user_comments(node: Node) -> tuple[str, ...]:
    return tuple(text for text in node.comments if not _OUR_COMMENT.fullmatch(text))


def _annotate(review: Review) -> None:
    game = review.game
    if _TAG in game.tags:
        for node in (game.root, *game.mainline()):
            _remove_earlier_analysis(node)
    game.tags[_TAG] = "dxp-engine"
    if line := review.best_line:
        root = game.root
        moves = " ".join(map(str, shown_line(root.position, line.pv)))
        root.comments += (f"{_eval(root.position, line)} Best line: {moves}",)
    for node, verdict in review.verdicts.items():
        comment = _eval(verdict.position, verdict.played)
        if mark := verdict.mark:
            # The name tells a later run that the mark is ours to remove, and not the user's.
            if mark.nag not in node.nags:
                comment += f" {mark.label}."
                node.nags += (mark.nag,)
            if mark is not Mark.GOOD:
                comment += f" {verdict.best.move} was best."
                _add_variation(node, verdict)
        node.comments += (comment,)


def _add_variation(node: Node, verdict: Verdict) -> None:
    assert node.parent
    end = node.parent
    for move in shown_line(verdict.position, verdict.best.pv):
        end = end.add(move)
    end.comments = (_eval(verdict.position, verdict.best),)


def _remove_earlier_analysis(node: Node) -> None:
    """Take out what an earlier run wrote, except a variation that someone has since worked on."""
    for comment in node.comments:
        if (ours := _OUR_COMMENT.fullmatch(comment)) and ours[1]:
            node.nags = tuple(nag for nag in node.nags if nag != _MARKS[ours[1]].nag)
    node.comments = user_comments(node)
    node.children[1:] = [child for child in node.children[1:] if not _is_our_variation(child)]


def _is_our_variation(first: Node) -> bool:
    """Ours is a bare line that ends in a score."""
    steps = list(first.walk())
    return bool(steps[-1].comments) and not any(
        user_comments(step) or step.comments_before or step.nags or len(step.children) > 1
        for step in steps
    )


def _eval(position: Position, line: Info) -> str:
    return f"[%eval {white_score(position, line.score):+.2f}]"
