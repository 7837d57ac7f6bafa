"""Cutting PDN text into tokens, with a bounded look ahead."""

import re
from collections.abc import Iterable, Iterator

from dxp_engine.game.spelling import CAPTURE_SIGNS, DASHES, FILES

# (kind, text, line). The kinds are the group names of _TOKEN, "warning" and "error". A "habit"
# is a warning about a form that a file uses throughout.
Token = tuple[str, str, int]

_LOOK_AHEAD = 1 << 16
_LONGEST_COMMENT = 1 << 20
_FILE = f"[{FILES}]"
_GAP = r"[^\S\n]"  # Text from a web page or a table has no-break spaces and tabs.
_SIGN = rf"(?:{_GAP}*[{CAPTURE_SIGNS}]{_GAP}*|[{DASHES}]{_GAP}*)"
_TO = rf"{_GAP}?[{DASHES}:]{_GAP}?"
_HALF = r"(?:1/2|\u00bd|0[.,]5)"
# A word may touch a move, as in 8-11Flagfell, but 19-2e3 and 28x are broken moves.
_MOVE_END = rf"(?:(?![\w:-])|(?![{CAPTURE_SIGNS}]\b)(?=[^\W\d_]++(?!\w)))"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<number>[0-9]{{1,6}}+{_GAP}?(?:\.++|\u2026)(?!(?<=0\.)5{_TO}0))
    | (?P<result>\*|(?:[012]{_TO}0|0{_TO}[12]|1{_TO}1|{_HALF}{_TO}{_HALF})(?!:?[0-9]))
    | (?P<move>(?:[0-9]{{1,2}}+(?:{_GAP}+(?=[{DASHES}]))?(?:{_SIGN}[0-9]{{1,2}}+){{1,40}}+
        |{_FILE}(?:[1-8](?:{_GAP}+(?=[{DASHES}]))?|(?!{_GAP}))(?:{_SIGN}?{_FILE}[1-8]){{1,40}}+
        ){_MOVE_END})
    | (?P<newline>\n)
    | (?P<comment>\{{[^{{}}]*+\}})
    | (?P<tag>\[\s*+\w++\s*+{_STRING}\s*+\])
    | (?P<loose_tag>\[[ ]*+[^\W\d][\w-]*+
        (?:[ \t]*+["'\u201c\u201e](?:.*?["'\u201c\u201d]\]|.*)|[ \t][^\]\n]{{0,200}}+\]))
    | (?P<aside>\[[^\[\]{{}}"\n]{{0,200}}+\])
    | (?P<digits>[0-9]{{1,4}}+(?![^\s!?(){{\[*$,;]))
    | (?P<strength>[!?]++|\([!?]++\))
    | (?P<nag>\$[0-9]{{1,6}}+)
    | (?P<open>\() | (?P<close>\))
    | (?P<setup>/\s*+FEN\s*+{_STRING}\s*+/)
    | (?P<ellipsis>\.{{2,}}+|\u2026)
    | (?P<unknown>-{{1,3}}+(?![^\s)]))
    | (?P<brace>\{{)
    | (?P<blank>%.*|[,;\ufeff\x1a\u200b]|\Z)
    | (?P<junk>.[^\s(){{}}\[*%]{{0,200}})
    )""",
    re.VERBOSE,
)
_BRACE = re.compile(r"[{}]")
_TAG_LINE = re.compile(r'\n[ \t]*+\[[A-Za-z]\w*+[ \t]++"')
_TAG = re.compile(r"\[\s*([\w-]+)\s*(.*)", re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\])')


def scan(chunks: Iterable[str]) -> Iterator[Token]:
    """Yield the tokens of the text. A comment's text keeps its braces."""
    source = iter(chunks)
    text, start, line, more, needed = "", 0, 1, True, _LOOK_AHEAD
    while True:
        if more and len(text) - start <= needed:
            text, more = _refilled(text[start:], source, 2 * needed)
            start = 0
        needed = _LOOK_AHEAD
        safe = len(text) - _LOOK_AHEAD if more else len(text)
        for match in _TOKEN.finditer(text, start):
            kind = match.lastgroup or ""
            if match.start() > safe:
                start = match.start()
                break
            if kind == "move" or kind == "number":
                yield kind, match[kind], line
            elif kind == "newline":
                line += 1
            elif kind == "brace":
                start = match.start(kind)
                if more and len(text) - start <= _LONGEST_COMMENT:
                    needed = _LONGEST_COMMENT
                    break
                end, tokens = _odd_comment(text, start, line)
                yield from tokens
                line += text.count("\n", start, end)
                start = end
                break
            elif kind != "blank":
                yield kind, match[kind], line
                line += match[kind].count("\n")
        else:
            if not more:
                return
            start = len(text)


def read_tag(text: str) -> tuple[str, str]:
    """Return the name and value of a ``tag`` or ``loose_tag`` token."""
    match = _TAG.match(text)
    assert match is not None
    value = match[2].rstrip().removesuffix("]").rstrip()
    value = value[value.startswith(('"', "'", "\u201c", "\u201e")) :]
    value = value[: len(value) - value.endswith(('"', "'", "\u201d", "\u201c"))]
    return match[1], _ESCAPE.sub(r"\1", value.replace("\n", " "))


def _refilled(text: str, source: Iterator[str], size: int) -> tuple[str, bool]:
    parts, length = [text], len(text)
    for chunk in source:
        parts.append(chunk)
        length += len(chunk)
        if length > size:
            return "".join(parts), True
    return "".join(parts), False


def _odd_comment(text: str, start: int, line: int) -> tuple[int, list[Token]]:
    """Find the end of a comment that is long, holds braces, or is never closed."""
    limit = min(len(text), start + _LONGEST_COMMENT)
    depth, closed, after = 1, 0, start + 1
    while depth:
        brace = _BRACE.search(text, after, limit)
        reach = brace.start() if brace else limit
        closes = brace is not None and brace[0] == "}"
        # A missing brace must not swallow the next game.
        tag = None if closes and not closed else _TAG_LINE.search(text, after, reach)
        if closed and (tag or not closes):
            break
        if tag or not brace:
            end = tag.start() if tag else limit
            comment = ("comment", text[start:end] + "}", line)
            return end, [("error", "this comment is never closed", line), comment]
        after = brace.end()
        depth += -1 if closes else 1
        closed = after if closes else 0
    tokens = [("comment", text[start:closed], line)]
    if "}" in text[start : closed - 1]:
        tokens.insert(0, ("warning", "nested braces: comments do not nest in PDN", line))
    return closed, tokens
