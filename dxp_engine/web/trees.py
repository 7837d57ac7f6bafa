"""PDN to and from the analysis page, whose tree is a flat list with parents first."""

import io
from collections.abc import Iterator
from itertools import islice

from dxp_engine.game import Position
from dxp_engine.game.pdn import GameTree, Node, read_pdn
from dxp_engine.web.fields import Json, checked, field, items
from dxp_engine.web.limits import MAX_LISTED_GAMES, MAX_TREE_MOVES, RefusedError
from dxp_engine.web.views import move_view, position_view

_MAX_PROBLEMS = 5


def import_pdn(data: bytes, variant: str | None, index: int | None) -> Json:
    """Return one game of a file. With no index: the first that is playable, and a list of all."""
    trees = _read(data, _default_variant(data, variant))
    if index is not None:
        tree = next(islice(trees, index, None), None) if index < MAX_LISTED_GAMES else None
        if tree is None:
            raise RefusedError(f"there is no game {index + 1} in the list")
        return _tree_view(tree)
    titles: list[str] = []
    shown: tuple[int, GameTree] | None = None
    for place, tree in enumerate(islice(trees, MAX_LISTED_GAMES + 1)):
        titles.append(f"{tree.tags.get('White', '?')[:60]} - {tree.tags.get('Black', '?')[:60]}")
        if shown is None or (tree.playable and not shown[1].playable):
            shown = place, tree
    if shown is None:
        raise RefusedError("the PDN holds no game")
    view = _tree_view(shown[1])
    if len(titles) > MAX_LISTED_GAMES:
        view["problems"].append(f"Only the first {MAX_LISTED_GAMES} games are listed.")
    return view | {"titles": titles[:MAX_LISTED_GAMES], "index": shown[0]}


def export_pdn(document: Json) -> str:
    variant = field(document, "variant", str)[:40]
    tags = {
        name: checked(value, str, "a tag")
        for name, value in field(document, "tags", dict, {}).items()
    }
    entries = items(document, "nodes", dict)
    if not entries:
        raise RefusedError("nodes must begin with the start position")
    tree = GameTree(Position(field(entries[0], "fen", str), variant), tags)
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
            setup = Position(field(entry, "fen", str), variant)
            parent.children.append(Node(parent, None, setup._board))
        nodes.append(parent.children[-1])
    for node, entry in zip(nodes, entries, strict=True):
        node.comments = tuple(items(entry, "comments", str))
        node.comments_before = tuple(items(entry, "before", str))
        node.nags = tuple(abs(nag) for nag in items(entry, "nags", int))
    return tree.pdn()


def _read(data: bytes, variant: str | None) -> Iterator[GameTree]:
    source = io.BytesIO(data)
    source.name = "the PDN"
    return read_pdn(source, variant=variant)


def _default_variant(data: bytes, on_show: str | None) -> str | None:
    """Take untagged games for the variant on the board if the moves fit, or leave it to a guess."""
    first = next(_read(data, on_show), None) if on_show else None
    return on_show if first and "GameType" not in first.tags and not first.errors else None


def _tree_view(tree: GameTree) -> Json:
    nodes = list(islice(tree.root.walk(), MAX_TREE_MOVES + 2))
    if len(nodes) > MAX_TREE_MOVES + 1:
        raise RefusedError(f"the game has more than the limit of {MAX_TREE_MOVES} moves", 413)
    places: dict[Node | None, int] = {node: place for place, node in enumerate(nodes)}
    return {
        "variant": tree.variant.name,
        "tags": tree.tags,
        "firstNumber": tree.first_move_number,
        "problems": [f"Line {p.line}: {p.message}" for p in tree.errors[:_MAX_PROBLEMS]],
        "nodes": [
            {
                "parent": places.get(node.parent),
                "move": node.move and move_view(node.move),
                "position": position_view(node.position),
                "comments": node.comments,
                "before": node.comments_before,
                "nags": node.nags,
            }
            for node in nodes
        ],
    }
