"""Game trees to and from the analysis page, where a tree is a flat list with parents first.

On the page, moves that are tried after a game's end simply follow the node that ``ends`` it. In
PDN they would then pass for played moves, so there they are a variation that repeats the last one.
"""

import re
from itertools import islice

from aiohttp import web

from dxp_engine.analysis.notes import parted_comments
from dxp_engine.errors import PdnError
from dxp_engine.game import DrawRules, Outcome, Position
from dxp_engine.game.pdn import GameTree, Node, parse_pdn
from dxp_engine.game.score import Score
from dxp_engine.play.terminal.words import refusal
from dxp_engine.web.http.fields import Json, checked, field, items, parse, under_tag
from dxp_engine.web.http.limits import MAX_TREE_MOVES, RefusedError
from dxp_engine.web.views import move_view, position_view, score_view

_MAX_PROBLEMS = 5
_MAX_TREE_BYTES = 8 << 20
_MAX_UNREAD = 100_000
_AFTER_THE_END = "Analysis after the game"
# While another line is the main one, a comment on the game's last move holds its result.
_ENDED_HERE = re.compile(r"The game ended here: (?P<Result>[-/0-9]+)(?: \((?P<Termination>.*)\))?")


async def tree_document(request: web.Request) -> Json:
    """Read a request that holds a tree, which may be larger than any other."""
    try:
        return parse(await request.clone(client_max_size=_MAX_TREE_BYTES).read())
    except web.HTTPRequestEntityTooLarge:
        limit = _MAX_TREE_BYTES >> 20
        raise RefusedError(f"the analysis is larger than the limit of {limit} MiB", 413) from None


def tree_of(document: Json) -> GameTree:
    variant = field(document, "variant", str)[:40]
    tags = {
        name: checked(value, str, "a tag")
        for name, value in field(document, "tags", dict, {}).items()
    }
    entries = items(document, "nodes", dict)
    if not entries:
        raise RefusedError("nodes must begin with the start position")

    def set_up(entry: Json) -> Position:
        return under_tag(Position(field(entry, "fen", str), variant), tags.get("DrawRules", ""))

    tree = GameTree(set_up(entries[0]), tags)
    tree.first_move_number = max(1, field(document, "firstNumber", int, 1))
    nodes = [tree.root]
    for entry in entries[1:]:
        place = field(entry, "parent", int)
        if not 0 <= place < len(nodes):
            raise RefusedError("a node must come after its parent")
        parent = nodes[place]
        if move := field(entry, "move", str, ""):
            parent.add(move[:200])
        else:
            parent.add_setup(set_up(entry))
        nodes.append(parent.children[-1])
    end = None
    for node, entry in zip(nodes, entries, strict=True):
        node.comments = tuple(items(entry, "comments", str))
        node.comments_before = tuple(items(entry, "before", str))
        node.nags = tuple(abs(nag) for nag in items(entry, "nags", int))
        end = node if entry.get("ends") else end
    if _has_result(tree):
        _set_apart(tree, end)
    return tree


def tree_view(tree: GameTree, draw_rules: str) -> Json:
    """This takes the tree apart: it is of no use afterwards. ``draw_rules`` are the server's."""
    end = _rejoin(tree) if _has_result(tree) else _recall_end(tree)
    nodes = list(islice(tree.root.walk(), MAX_TREE_MOVES + 2))
    if len(nodes) > MAX_TREE_MOVES + 1:
        raise RefusedError(f"the game has more than the limit of {MAX_TREE_MOVES} moves", 413)
    places: dict[Node | None, int] = {node: place for place, node in enumerate(nodes)}
    return {
        "variant": tree.variant.name,
        "tags": tree.tags,
        "firstNumber": tree.first_move_number,
        "problems": [f"Line {p.line}: {brief(p.message)}" for p in tree.errors[:_MAX_PROBLEMS]],
        "nodes": [
            _node_view(node, position) | {"parent": places.get(node.parent), "ends": node is end}
            for node, position in _positions(nodes, draw_rules).items()
        ],
    }


def continuation(position: Position, text: str) -> GameTree:
    """Read moves, with their comments and variations, that go on from a position."""
    if len(text) > _MAX_UNREAD:
        raise RefusedError(f"the text is longer than the limit of {_MAX_UNREAD} characters", 413)
    start = Position(position.fen(counts=True), position.variant, draw_rules=position.draw_rules)
    tags = GameTree(start).pdn().removesuffix("*\n")
    tree, *others = parse_pdn(f"{tags}{text}\n")
    if others or not tree.playable or tree.root.position.fen() != position.fen():
        raise RefusedError("the text holds tags, or moves after a result; leave only the moves")
    return tree


def brief(problem: str) -> str:
    """Leave out the FEN in a reader's message, which would push the cause out of a small box."""
    return refusal(PdnError(problem))


def start_view(position: Position) -> Json:
    """``given`` is the FEN to replay from: it has the draw counts, if the set-up gave any."""
    counted = position.fen(counts=True)
    fresh = Position(position.fen(), position.variant, draw_rules=position.draw_rules)
    plain = counted == fresh.fen(counts=True)
    return position_view(position) | {"given": position.fen() if plain else counted}


def _positions(nodes: list[Node], draw_rules: str) -> dict[Node, Position]:
    """As in ``position_of``, rules other than the standard ones overrule the game's own."""
    positions: dict[Node, Position] = {}
    for node in nodes:
        if draw_rules == DrawRules.STANDARD:
            positions[node] = node.position
        elif node.parent and node.move:
            positions[node] = positions[node.parent].play(node.move)
        else:
            positions[node] = node.position.with_draw_rules(draw_rules)
    return positions


def _node_view(node: Node, position: Position) -> Json:
    score = Score.from_comment(" ".join(node.comments))
    return {
        "move": node.move and move_view(node.move),
        "position": (position_view if node.move else start_view)(position),
        "comments": parted_comments(node),
        "before": node.comments_before,
        "nags": node.nags,
        "score": None if score is None else score_view(score, position),
    }


def _has_result(tree: GameTree) -> bool:
    return Outcome.from_result(tree.tags.get("Result", "*"), tree.variant) is not None


def _set_apart(tree: GameTree, end: Node | None) -> None:
    """Leave only played moves on the main line of a game with a result."""
    if end is None or end not in (tree.root, *tree.mainline()):
        # Its last move was deleted, or another line promoted.
        how = f" ({why})" if (why := tree.tags.pop("Termination", None)) else ""
        if end:
            end.comments += (f"The game ended here: {tree.tags['Result']}{how}",)
        tree.tags["Result"] = "*"
    elif end.children and end.parent and end.move:
        again = end.parent.add(end.move, _AFTER_THE_END)
        again.children, end.children = end.children, []
        for child in again.children:
            child.parent = again
    elif end.children:  # There is no move to repeat.
        end.children[0].comments_before += (_AFTER_THE_END,)


def _recall_end(tree: GameTree) -> Node | None:
    """Give a game back the result that ``_set_apart`` took from it, and return its last node."""
    for node in tree.root.walk():
        for comment in node.comments:
            if (ended := _ENDED_HERE.fullmatch(comment)) and Outcome.from_result(
                ended["Result"], tree.variant
            ):
                node.comments = tuple(other for other in node.comments if other != comment)
                tree.tags |= {tag: value for tag, value in ended.groupdict().items() if value}
                return node
    return None


def _rejoin(tree: GameTree) -> Node:
    """Undo ``_set_apart``, and return the game's last node."""
    for node in tree.mainline():
        if not node.parent or node.parent.move:
            continue
        if _AFTER_THE_END in (*node.comments_before, *node.parent.comments):
            node.comments_before = tuple(c for c in node.comments_before if c != _AFTER_THE_END)
            node.parent.comments = tuple(c for c in node.parent.comments if c != _AFTER_THE_END)
            return node.parent
    end = tree.end()
    siblings = end.parent.children if end.parent else []
    for again in [node for node in siblings[1:] if node.comments == (_AFTER_THE_END,)]:
        if again.move == end.move:
            siblings.remove(again)
            end.children += again.children
    for child in end.children:
        child.parent = end
    return end
