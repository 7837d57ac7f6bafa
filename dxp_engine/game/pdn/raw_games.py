"""Grouping tokens into games, and telling games from titles and leftovers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from dxp_engine.errors import InvalidMoveError
from dxp_engine.game.notation import read_move
from dxp_engine.game.pdn.habits import with_digits_read, with_jumps_joined
from dxp_engine.game.pdn.tokens import LONGEST_COMMENT, Note, Token, as_written, read_tag
from dxp_engine.game.position import Position
from dxp_engine.game.spelling import QUOTES, plain_result
from dxp_engine.game.variant import VARIANTS

_MAX_TOKENS = 1_000_000  # Of one game.
_MAX_NOTES = 100
OUTSIDE = "text outside any game"
# After a result, these show that a variation was left open and the next game has begun.
_GAME_OPENERS = ("tag", "loose_tag", "number", "move", "digits")
_ROSTER = ("Event", "Site", "Date", "Round", "White", "Black", "Result")
_USUAL_TAGS = {name.lower(): name for name in (*_ROSTER, "FEN", "GameType", "Variant")}


@dataclass(slots=True)
class RawGame:
    """The text of one game, before any rules are applied."""

    line: int = 0
    tags: dict[str, str] = field(default_factory=dict)
    tag_lines: dict[str, int] = field(default_factory=dict)
    body: list[Token] = field(default_factory=list)
    terminator: Token | None = None
    open_ended: bool = False  # The file ends inside it.
    notes: list[Note] = field(default_factory=list)  # Warnings and errors.
    number: int = 0
    last_line: int = 0
    depth: int = 0  # Variations that are open at the end of the body.
    plies: int = 0  # Moves outside variations.
    has_digits: bool = False

    def add(self, token: Token) -> None:
        self.body.append(token)
        kind = token[0]
        if kind == "move":
            self.plies += not self.depth
        elif kind == "digits":
            self.has_digits = True
            self.plies += not self.depth and len(token[1]) > 2
        elif kind != "number":
            self.depth = max(0, self.depth + (kind == "open") - (kind == "close"))

    def rewrite(self, body: list[Token]) -> None:
        self.body, self.depth, self.plies = [], 0, 0
        for token in body:
            self.add(token)

    def note(self, kind: str, message: str, line: int) -> None:
        if len(self.notes) < _MAX_NOTES:
            self.notes.append((kind, message, line))

    def first_move(self) -> str | None:
        return next((text for kind, text, _, _ in self.body if kind == "move"), None)


class NoGamesError(Exception):
    """The text holds something, but no game."""


def read_records(tokens: Iterable[Token]) -> Iterator[RawGame]:
    """Yield the games. What stands between them becomes a comment of a neighbour."""
    held: RawGame | None = None
    ahead = RawGame()  # Gathers what belongs to the next game.
    for record in _segments(tokens):
        if record.tags or _is_game(record):
            if held:
                yield held
            record.number = held.number + 1 if held else 1
            record.body[:0] = ahead.body
            record.notes[:0] = ahead.notes
            held, ahead = record, RawGame()
        elif record.terminator is None and all(token[0] == "comment" for token in record.body):
            for token in record.body:
                (held if held and token[2] == held.last_line else ahead).body.append(token)
            for _, message, line in record.notes:
                (held or ahead).note("warning", message, line)
        else:
            text = as_written([*record.body, *filter(None, [record.terminator])])
            fault = f"{OUTSIDE}: {text[:60]!r}"
            if len(text) > LONGEST_COMMENT or len(ahead.body) > _MAX_NOTES:
                (held or ahead).note("error", f"left out too much {fault}", record.line)
                continue
            (held or ahead).note("warning", fault, record.line)
            if text.strip(".*") and not text.startswith("["):  # That is a tag cut short.
                near = held if held and record.line == held.last_line else ahead
                near.body.append(_comment(text, record.line))
    if held:
        held.body += ahead.body
        yield held
    elif ahead.notes:
        raise NoGamesError(ahead.notes[0][1])


def _comment(text: str, line: int, source: str = "") -> Token:
    return "comment", f"{{{text}}}", line, source or f" {text}"


def _segments(tokens: Iterable[Token]) -> Iterator[RawGame]:
    """Cut at terminators, and at a tag that cannot belong to the game in hand."""
    record = RawGame()
    result: Token | None = None  # The next token shows whether it ends the game.
    for token in tokens:
        kind, text, line, source = token
        # Nearly every token is a move or its number within a game, and needs none of the rest.
        plain = kind == "move" or (kind == "number" and text != "1." and text[0] != "0")
        if plain and record.plies and not result and len(record.body) < _MAX_TOKENS:
            record.body.append(token)
            record.plies += kind == "move" and not record.depth
            record.last_line = line
            continue
        if result:
            if record.depth and record.body[-1][0] == "junk" and line == result[2]:
                # A score in a sentence. The brackets keep it from passing for a broken move.
                record.body.append(("junk", f"({result[1]})", *result[2:]))
            elif kind == "close" or (record.depth and kind not in _GAME_OPENERS):
                record.body.append(_comment(*result[1:]))
            elif result[1] == "*" and _goes_on(record, token):
                record.note("warning", "read * as the mark of a forced move, $7", result[2])
                record.body.append(("nag", "$7", *result[2:]))
            else:
                yield _finished(record, result)
                record = RawGame()
            result = None
        if kind == "number" and not record.tags and _is_title(record, text):
            yield record
            record = RawGame()
        elif text == "1." and _starts_again(record, line):
            yield _finished(record, None, cut_short=True)
            record = RawGame()
        if kind == "aside" or (kind == "loose_tag" and _is_aside(record, text, line)):
            record.note("warning", f"read {text[:60]} as a comment; PDN has them in braces", line)
            kind = "comment"
            token = _comment(text if text.startswith("[%") else text[1:-1], line, source)
        if kind in ("tag", "loose_tag"):
            name, value = read_tag(text)
            name = _USUAL_TAGS.get(name.lower(), name)
            if _starts_game(record, name, line):
                yield _finished(record, None, cut_short=True)
                record = RawGame()
            _add_tag(record, name, value, token)
        elif kind == "result":
            result = token
        elif kind in ("warning", "error"):
            record.note(kind, text, line)
        elif len(record.body) < _MAX_TOKENS:
            record.add(token)
        elif len(record.body) == _MAX_TOKENS:
            record.body.append(_comment("Cut short", line))
            record.notes.append(("error", f"the game has over {_MAX_TOKENS} tokens", line))
        record.line = record.line or line
        record.last_line = line
    if record.line:
        yield _finished(record, result)


def _is_aside(record: RawGame, text: str, line: int) -> bool:
    """Tell ``[see diagram]`` from a tag that has lost its quotes, such as ``[Round 17]``."""
    name = read_tag(text)[0]
    if text.lstrip("[ ")[len(name) :].lstrip().startswith(tuple(QUOTES)):
        return False
    if record.plies or (record.body and record.body[-1][0] == "number"):
        return line == record.last_line or name.lower() not in _USUAL_TAGS
    return not name[0].isupper() and name.lower() not in _USUAL_TAGS


def _add_tag(record: RawGame, name: str, value: str, token: Token) -> None:
    kind, _, line, _ = token
    if kind == "loose_tag":
        record.note("warning", f'malformed {name[:40]} tag: write [Name "value"]', line)
    if record.tags.get(name, value) != value:
        lost = record.tags[name]
        record.note("warning", f"a second {name[:40]} tag replaces {lost[:60]!r}", line)
        record.body.append(_comment(f"{name}: {lost}", line))
    record.tags[name] = value
    record.tag_lines[name] = line


def _starts_game(record: RawGame, name: str, line: int) -> bool:
    if not record.tags:
        return bool(record.line)
    if name in record.tags and (line > record.last_line + 1 or name == next(iter(record.tags))):
        return True
    recent = record.body[-100:]
    return len(record.tags) > 1000 or any(token[0] not in ("comment", "junk") for token in recent)


def _starts_again(record: RawGame, line: int) -> bool:
    """Tell whether a move number 1 on this line opens a new game, as it does after a blank line."""
    if record.depth or record.plies < 2 or line <= record.last_line + 1:
        return False
    return all(token[0] != "setup" for token in record.body[-8:])


def _goes_on(record: RawGame, following: Token) -> bool:
    """Tell whether a * stands between two moves of one game, as old books mark an only move."""
    kind, text, line, _ = following
    if not record.body or record.body[-1][0] not in ("move", "strength"):
        return False
    if kind == "number":
        return text.rstrip(".").rstrip().lstrip("0") != "1"
    return kind == "move" and line == record.body[-1][2] and not _opens_a_game(text)


def _is_title(record: RawGame, number: str) -> bool:
    first = record.body[0][0] if record.body else ""
    return number.lstrip("0") == "1." and (
        first == "junk" or (first == "digits" and len(record.body) < 20)
    )


def _is_game(record: RawGame) -> bool:
    """Judge text that has no tags."""
    kinds = [kind for kind, _, _, _ in record.body if kind != "comment"]
    if not kinds:
        return bool(record.body and record.terminator)
    if "setup" in kinds:
        return True
    move = record.first_move()
    if move is None or (kinds[0] == "junk" and not record.terminator):
        return False
    numbers = (text for kind, text, _, _ in record.body if kind == "number")
    return (kinds[0] == "number" and next(numbers).lstrip("0") == "1.") or _opens_a_game(move)


def _opens_a_game(move: str) -> bool:
    for start in _starts():
        with suppress(InvalidMoveError):
            if read_move(move, start.variant).moves(start._board):
                return True
    return False


@cache
def _starts() -> list[Position]:
    return [Position(variant=variant) for variant in VARIANTS]


def _finished(record: RawGame, result: Token | None, *, cut_short: bool = False) -> RawGame:
    record.terminator = result or _odd_result(record)
    if record.has_digits:
        record.rewrite(with_digits_read(record.body))
    joined, notes = with_jumps_joined(record.body)
    if notes:
        record.rewrite(joined)
        record.notes += notes
    record.open_ended = not (record.terminator or cut_short)
    if record.body and record.body[-1][0] == "number":
        _, text, line, _ = record.body[-1]
        record.note("warning", f"no move follows the move number {text}", line)
    if cut_short and not record.terminator and (record.tags or record.first_move()):
        record.note("warning", "the game has no terminator before the next one", record.last_line)
    return record


def _odd_result(record: RawGame) -> Token | None:
    """Take a result such as 4-6, which scans as something else, off the end of the body."""
    wanted, tail = plain_result(record.tags.get("Result", "")), ""
    if "-" not in wanted:
        return None
    for count, (_, text, line, _) in enumerate(reversed(record.body[-8:]), 1):
        tail = plain_result(text) + tail
        if tail == wanted:
            record.plies -= sum(token[0] == "move" for token in record.body[-count:])
            del record.body[-count:]
            record.note("warning", f"read {wanted} as the result; PDN ends a game with *", line)
            return "result", wanted, line, f" {wanted}"
    return None
