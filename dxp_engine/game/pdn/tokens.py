"""Cutting PDN text into tokens, with a bounded look ahead."""

import re
from collections.abc import Iterable, Iterator

# (kind, text, line). The kinds are the group names of _TOKEN, "warning" and "error".
Token = tuple[str, str, int]

_LOOK_AHEAD = 1 << 16
_LONGEST_COMMENT = 1 << 20
_DASH = r"\-\u2010-\u2014\u2212"
# Russian files are often typed with the Cyrillic letters that look like a, c, e and x.
_FILE = r"[a-hA-H\u0430\u0441\u0435\u0410\u0421\u0415]"
_SIGN = rf"(?:[ ]*[xX:\u00d7\u0445][ ]*|[{_DASH}][ ]*)"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<number>[0-9]{{1,6}}+[ ]?(?:\.++|\u2026))
    | (?P<result>\*|(?:[012][ ]?[{_DASH}][ ]?0|0[ ]?[{_DASH}][ ]?[12]|1[ ]?[{_DASH}][ ]?1
        |1/2[ ]?[{_DASH}][ ]?1/2|\u00bd[ ]?[{_DASH}][ ]?\u00bd)(?![0-9]))
    | (?P<move>(?:[0-9]{{1,2}}+(?:[ ]+(?=[{_DASH}]))?(?:{_SIGN}[0-9]{{1,2}}+){{1,40}}+
        |{_FILE}[1-8](?:[ ]+(?=[{_DASH}]))?(?:{_SIGN}?{_FILE}[1-8]){{1,40}}+)(?![\w:-]))
    | (?P<newline>\n)
    | (?P<comment>\{{[^{{}}]*+\}})
    | (?P<tag>\[\s*+\w++\s*+{_STRING}\s*+\])
    | (?P<loose_tag>\[[ ]*+[^\W\d][\w-]*+(?:[ \t]*+["'\u201c\u201e].*|[ \t][^\]\n]{{0,200}}+\]))
    | (?P<strength>[!?]++|\([!?]++\))
    | (?P<nag>\$[0-9]{{1,6}}+)
    | (?P<open>\() | (?P<close>\))
    | (?P<setup>/\s*+FEN\s*+{_STRING}\s*+/)
    | (?P<ellipsis>\.{{2,}}+|\u2026)
    | (?P<unknown>-{{1,3}}+(?![^\s)]))
    | (?P<brace>\{{)
    | (?P<blank>%.*|[\ufeff\x1a\u200b]|\Z)
    | (?P<junk>.[^\s(){{}}\[*%]{{0,200}})
    )""",
    re.VERBOSE,
)
_BRACE = re.compile(r"[{}]")
_TAG_LINE = re.compile(r'\n[ \t]*+\[[A-Za-z]\w*+[ \t]++"')
_TAG = re.compile(r"\[\s*([\w-]+)\s*(.*)", re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\])')
_PLAIN_SIGNS = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2014\u2212\u0430\u0441\u0435\u0410\u0421\u0415\u0445",
    "------aceACEx",
    " ",
)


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


def plain(text: str) -> str:
    """Return a move or result without blanks, typographic dashes and Cyrillic letters."""
    return text.translate(_PLAIN_SIGNS)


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
