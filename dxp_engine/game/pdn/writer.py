"""Writing strict PDN 3.0. Whatever a tag or comment holds, it cannot break out of its quotes."""

import re
from collections.abc import Iterable, Iterator, Mapping

from dxp_engine.game.fen import has_counts
from dxp_engine.game.outcome import DrawRules, Outcome
from dxp_engine.game.pdn.node import Node
from dxp_engine.game.pdn.termination import with_standard_termination
from dxp_engine.game.piece import Color
from dxp_engine.game.position import Position
from dxp_engine.game.variant import UNCODED, VARIANTS

STRENGTHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
_WIDTH = 80
_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
# PDN defines only the escaped quote, so a backslash is doubled only where it would be misread.
_NEEDS_ESCAPE = re.compile(r'"|\\(?=["\\]|$)')
# A line of a comment that looked like a tag would start a new game in many readers.
_BREAK_BEFORE_TAG = re.compile(r"\n(?=[ \t]*+\[(?!%))")
_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9_]")
BRACES = str.maketrans("{}", "()")
_STARTS: dict[str, Position] = {}


class NumberedNag(int):
    """A glyph that a file gave as ``$1``, and that is written back so rather than as ``!``."""

    __slots__ = ()


def clean_tags(
    tags: Mapping[str, str], root: Node, *, variant_known: bool = True
) -> dict[str, str]:
    """Return the tags in their order, with GameType, FEN and Result true to the game."""
    start, board = root.position, root._board
    variant = start.variant
    cleaned = with_standard_termination(tags)
    if variant_known:
        outcome = Outcome.from_result(str(cleaned.get("Result", "*")), variant)
        # Under another ResultFormat the numbers mean something else.
        if outcome and "ResultFormat" not in cleaned:
            cleaned["Result"] = outcome.result(variant)
        cleaned["GameType"] = variant.game_type
    if variant.name in UNCODED:
        cleaned["Variant"] = variant.name
    if start.draw_rules is not DrawRules.STANDARD:
        cleaned["DrawRules"] = start.draw_rules.value
    elif variant.differs_on_lidraughts and cleaned.get("DrawRules") == DrawRules.LIDRAUGHTS:
        del cleaned["DrawRules"]
    if variant.name not in _STARTS:
        _STARTS[variant.name] = Position(variant=variant)
    if "FEN" in cleaned or start != _STARTS[variant.name]:
        given = str(cleaned.get("FEN", ""))
        # PDN 3.0 has no counts in a FEN, so they are written only where the user gave them.
        resumed = board.is_set_up and (board.counted or board.king_runs or start.move_number > 1)
        fen = start.fen(counts=bool(resumed) or has_counts(given))
        cleaned["FEN"] = "?" + fen[1:] if given.startswith("?") and not root.children else fen
    return cleaned


def write_tags(tags: Mapping[str, str]) -> str:
    lines = []
    for name, value in tags.items():
        name = _NOT_IN_NAME.sub(_in_ascii, name)
        name = name[0].upper() + name[1:] if name[:1].isalpha() else "X" + name
        value = _CONTROL.sub(" ", str(value))
        value = _NEEDS_ESCAPE.sub(lambda found: f"\\{found[0]}", value)
        lines.append(f'[{name} "{value}"]\n')
    return "".join(lines)


def _in_ascii(found: re.Match[str]) -> str:
    """Spell a letter out by its number, so that names in another alphabet stay apart."""
    return f"U{ord(found[0]):04X}" if found[0].isalpha() else "_"


def write_moves(root: Node, first_move_number: int) -> str:
    return wrap(_words(root, first_move_number))


def wrap(words: Iterable[str]) -> str:
    lines, line = [], ""
    for word in words:
        opened = not line or (line[-1] == "(" and line[-2:] in ("(", " ("))
        if opened or (word == ")" and len(line) < _WIDTH):
            line += word
        elif len(line) + len(word) < _WIDTH:
            line = f"{line} {word}"
        else:
            lines.append(line)
            line = word
    return "\n".join([*lines, line])


def _words(root: Node, first_move_number: int) -> Iterator[str]:
    white_opens = VARIANTS[root._board.variant].first_mover is Color.WHITE
    yield from _annotations(root.nags, root.comments_before + root.comments)
    # Work to do, last first: a bracket, or a node with its move number and whether to show it.
    stack: list[str | tuple[Node, int, bool]] = ["*"]
    if root.children:
        stack.append((root.children[0], first_move_number, True))
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
            continue
        node, number, numbered = item
        assert node.parent is not None
        opens = node.parent._board.white_to_move == white_opens
        while not numbered and node.parent and node.move and node.children:
            if node.comments or node.comments_before or node.nags or node.parent.children[1:]:
                break
            # A bare move within a line, as most are
            yield f"{number}. {node.move}" if opens else str(node.move)
            node, number, opens = node.children[0], number + (not opens), not opens
        assert node.parent is not None
        if node.comments_before:
            yield from _annotations((), node.comments_before)
        nags = node.nags
        if node.move is None:
            yield f'/FEN "{node.position.fen()}"/'
        else:
            symbolic = nags and not isinstance(nags[0], NumberedNag)
            strength = STRENGTHS.get(nags[0], "") if symbolic else ""
            nags = nags[bool(strength) :]
            prefix = f"{number}. " if opens else f"{number}... " if numbered else ""
            yield f"{prefix}{node.move}{strength}"
        if nags or node.comments:
            yield from _annotations(nags, node.comments)
        if node.children:
            following = number + (not opens and node.move is not None)
            # PDN allows 1... after a comment too, but pydraughts misreads it there.
            stack.append((node.children[0], following, node.move is None))
        siblings = node.parent.children
        if len(siblings) > 1 and siblings[0] is node:
            for alternative in reversed(siblings[1:]):
                stack += [")", (alternative, number, True), "("]


def _annotations(nags: Iterable[int], comments: Iterable[str]) -> Iterator[str]:
    for nag in nags:
        yield f"${nag:d}"
    for comment in comments:
        yield comment_text(comment)


def comment_text(comment: str) -> str:
    """Return the comment in braces. Braces inside it become round brackets."""
    text = "\n".join(_CONTROL.sub(" ", line) for line in comment.split("\n"))
    return "{" + _BREAK_BEFORE_TAG.sub(" ", text).translate(BRACES) + "}"
