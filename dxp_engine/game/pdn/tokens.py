"""Cutting PDN text into tokens, with a bounded look ahead."""

import re
from collections.abc import Iterable, Iterator

from dxp_engine.game.spelling import CAPTURE_SIGNS, DASHES, FILES

# (kind, text, line, source). The kinds are "warning", "error" and most group names of _TOKEN. The
# source is all that the file has since the last token, so that a remark can be kept as written.
Token = tuple[str, str, int, str]
# (kind, message, line). Beside "warning" and "error", a "habit" is a warning about a form that a
# file uses throughout, and a "result" is one about who won.
Note = tuple[str, str, int]

LONGEST_COMMENT = 1 << 20
_LOOK_AHEAD = 1 << 16
_LONGEST_GAP = 1000
_FILE = f"[{FILES}]"
_GAP = r"[^\S\n]"  # Text from a web page or a table has no-break spaces and tabs.
_SIGN = rf"(?:{_GAP}*[{CAPTURE_SIGNS}]{_GAP}*|[{DASHES}]{_GAP}*|--(?=\w))"
_FIRST_SIGN = rf"(?:{_SIGN}|-{{2,3}}+{_GAP}*)"  # Typewriters had no long dash.
_TO = rf"{_GAP}?(?:--|[{DASHES}:]){_GAP}?"
# Old books tie the letter of a note to its move, as in 23-19---A.
_TO_NOTE = rf"(?:-{{2,}}+|[{DASHES}](?=[A-Z]\b)|\u2014(?=[^\W\d_]))"
_HALF = r"(?:1/2|\u00bd|0[.,]5)"
# A word may touch a move, as in 8-11Flagfell, but 19-2e3 and 28x are broken moves.
_MOVE_END = rf"(?:(?![\w:-])|(?={_TO_NOTE})|(?![{CAPTURE_SIGNS}]\b)(?=[^\W\d_]++(?!\w)))"
_STRING = r'"(?:[^"\\]|\\.)*+"'
# A move or its number as programs write them, where the next word cannot be more of it. Most of
# a file is runs of these, which are cut at their spaces.
_PLAIN = (
    r"(?:[1-9][0-9]{0,2}\.|(?!1-1[ ])[1-9][0-9]?[-x][1-9][0-9]?|[a-h][1-8][-x:][a-h][1-8])"
    r"(?=[ ][1-9a-h])"
)
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
      (?P<run>{_PLAIN}(?:[ ]{_PLAIN}){{1,200}}+)
    | (?P<number>[0-9]{{1,6}}+{_GAP}?(?:\.++|\u2026)(?!(?<=0\.)5{_TO}0))
    | (?P<result>\*|(?:[012]{_TO}0|0{_TO}[12]|1{_TO}1|{_HALF}{_TO}{_HALF})(?!:?[0-9]))
    | (?P<move>(?:[0-9]{{1,2}}+(?:{_GAP}+(?=[{DASHES}]))?{_FIRST_SIGN}[0-9]{{1,2}}+
            (?:{_SIGN}[0-9]{{1,2}}+){{0,39}}+
        |{_FILE}(?:[1-8](?:{_GAP}+(?=[{DASHES}]))?|(?!{_GAP})){_FIRST_SIGN}?{_FILE}[1-8]
            (?:{_SIGN}?{_FILE}[1-8]){{0,39}}+
        ){_MOVE_END})
    | (?P<newline>\n)
    | (?P<comment>\{{[^{{}}]{{0,{LONGEST_COMMENT}}}+\}})
    | (?P<line_comment>%.*)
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
    | (?P<blank>(?<=[0-9!?]){_TO_NOTE}|[,;\ufeff\x1a\u200b]|\Z)
    | (?P<unknown>-{{1,3}}+(?![^\s)]))
    | (?P<brace>\{{)
    | (?P<junk>.[^\s(){{}}\[*]{{0,200}})
    )""",
    re.VERBOSE,
)
_BRACE = re.compile(r"[{}]")
_TAG_LINE = re.compile(r'\n[ \t]*+\[[A-Za-z]\w*+[ \t]++"')
_COMMENT_END = re.compile(rf"\}}|(?={_TAG_LINE.pattern})")
_TAG = re.compile(r"\[\s*([\w-]+)\s*(.*)", re.DOTALL)
_TOO_LONG = f"this comment is longer than {LONGEST_COMMENT:,} characters; the rest is left out"
_ESCAPE = re.compile(r'\\(["\\])')


def scan(chunks: Iterable[str]) -> Iterator[Token]:
    """Yield the tokens of the text. A comment's text keeps its braces."""
    source = iter(chunks)
    text, start, line, more, needed = "", 0, 1, True, _LOOK_AHEAD
    gap, skipping = "", False
    while True:
        if more and len(text) - start <= needed:
            text, more = _refilled(text[start:], source, 2 * needed)
            start = 0
        needed = _LOOK_AHEAD
        safe = len(text) - _LOOK_AHEAD if more else len(text)
        if skipping:  # The rest of a comment that is past the limit
            found = _COMMENT_END.search(text, start)
            end, skipping = found.end() if found else safe, more and not found
            line, start = line + text.count("\n", start, end), end
            continue
        for match in _TOKEN.finditer(text, start):
            kind = match.lastgroup or ""
            if match.start() > safe:
                start = match.start()
                break
            if kind == "move" or kind == "number":
                yield kind, match[kind], line, gap + match[0]
            elif kind == "run":
                first, *words = match[kind].split(" ")
                source_of_first = f"{gap}{text[match.start() : match.start(kind)]}{first}"
                yield "number" if first[-1] == "." else "move", first, line, source_of_first
                yield from [("number" if w[-1] == "." else "move", w, line, f" {w}") for w in words]
            elif kind == "newline" or kind == "blank":
                line += kind == "newline"
                gap = gap[:_LONGEST_GAP] + match[0]
                continue
            elif kind == "brace":
                start = match.start(kind)
                if more and len(text) - start <= LONGEST_COMMENT + 2:
                    needed = LONGEST_COMMENT + 2
                    break
                end, tokens = _odd_comment(text, start, line)
                yield from tokens
                skipping = tokens[0][1] == _TOO_LONG
                line, start, gap = line + text.count("\n", start, end), end, ""
                break
            elif kind == "line_comment":
                if remark := match[kind].strip("%").strip():
                    yield "comment", f"{{{remark}}}", line, gap + match[0]
            else:
                yield kind, match[kind], line, gap + match[0]
                line += match[kind].count("\n")
            gap = ""
        else:
            if not more:
                return
            start = len(text)


def as_written(tokens: Iterable[Token]) -> str:
    """Return the file's own text of a run of tokens, on one line."""
    return " ".join("".join(token[3] for token in tokens).split())


def read_tag(text: str) -> tuple[str, str]:
    """Return the name and value of a ``tag`` or ``loose_tag`` token."""
    match = _TAG.match(text)
    assert match is not None
    value = match[2].rstrip().removesuffix("]").rstrip()
    value = value[value.startswith(('"', "'", "\u201c", "\u201e")) :]
    value = value[: len(value) - value.endswith(('"', "'", "\u201d", "\u201c"))]
    value = value.replace("\n", " ")
    return match[1], _ESCAPE.sub(r"\1", value) if "\\" in value else value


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
    limit = min(len(text), start + LONGEST_COMMENT + 2)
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
            end = tag.start() if tag else min(limit, start + LONGEST_COMMENT + 1)
            fault = _TOO_LONG if not tag and end < len(text) else "this comment is never closed"
            comment = "comment", f"{text[start:end]}}}", line, f" {text[start:end]}"
            return end, [("error", fault, line, ""), comment]
        after = brace.end()
        depth += -1 if closes else 1
        closed = after if closes else 0
    tokens = [("comment", text[start:closed], line, f" {text[start:closed]}")]
    if "}" in text[start : closed - 1]:
        tokens.insert(0, ("warning", "nested braces: comments do not nest in PDN", line, ""))
    return closed, tokens
