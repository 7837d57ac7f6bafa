"""What a search asks for, as people type it, and the SQL that it becomes."""

import datetime
import json
import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict

from dxp_engine.collection.dates import day_number, is_read_whole, last_day, may_be_within
from dxp_engine.collection.header import ALIKE, Result, folded, has_word
from dxp_engine.collection.sources import SourceName, source_meant
from dxp_engine.collection.trail import Shape, material_code, position_key
from dxp_engine.errors import ConfigError, InvalidPositionError
from dxp_engine.game import VARIANTS, Outcome, Position, Variant, get_variant
from dxp_engine.game.diagram import piece_letter

_MAX_TEXT = 1000
_MAX_WORDS = 20
_RESULT_WORDS = {
    "white": Result.WHITE,
    "black": Result.BLACK,
    "draw": Result.DRAW,
    "unknown": Result.UNKNOWN,
    "*": Result.UNKNOWN,
}
_ALIKE = {ord(letter): f"[{letters}]" for letters in ALIKE for letter in letters}
_NO = ("0", "false", "no", "off")
_ARMY = r"(?:(\d\d?)(?![\dk]))?\+?(?:(\d\d?)?(k))?"
_MATERIAL = re.compile(rf"(?=[\dk]){_ARMY}(?:vs?|[-:])(?=[\dk]){_ARMY}", re.ASCII)


class Filters(TypedDict, total=False):
    """A game must pass all that are given. None or empty text is the same as none."""

    fen: str | Position | None
    player: str | None
    white: str | None
    black: str | None
    event: str | None
    round: str | int | None
    text: str | None  # Each word is in a player's name, the event, the round or the date.
    since: str | datetime.date | None
    until: str | datetime.date | None
    result: str | None
    variant: str | Variant | None
    material: str | None
    pattern: str | None
    source: SourceName | None
    damaged: bool | None


@dataclass(frozen=True, slots=True)
class Query:
    where: str  # On the table of games
    values: tuple[object, ...]
    keys: tuple[int, ...]  # Of the position, in each variant that it could be from
    shapes: dict[str, Shape]  # By variant


def add_functions(sql: sqlite3.Connection) -> None:
    """Give a connection what the queries call."""
    sql.create_function("has_word", 2, has_word)
    sql.create_function("may_be_within", 3, may_be_within)


def query_of(sql: sqlite3.Connection, filters: Filters) -> Query:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        known = ", ".join(Filters.__annotations__)
        raise ConfigError(f"unknown filter {min(unknown)}; choose from {known}")
    given = {name: text for name, v in filters.items() if (text := _text(v))}
    for name, text in given.items():
        if len(text) > _MAX_TEXT:
            raise ConfigError(f"{name} is longer than the limit of {_MAX_TEXT} characters")
    variants = [get_variant(given["variant"])] if "variant" in given else list(VARIANTS.values())
    keys: tuple[int, ...] = ()
    if isinstance(position := filters.get("fen"), Position):
        variants, keys = [v for v in variants if v == position.variant], (position_key(position),)
    elif "fen" in given:
        keys = tuple(map(position_key, positions_meant(given["fen"], variants)))
    shapes = _shapes(given.get("pattern"), given.get("material"), variants)
    clauses: list[tuple[str, list[object]]] = []
    names = list(shapes) or [v.name for v in variants]
    implied = keys and variants and not shapes  # A position's key holds its variant.
    if len(names) < len(VARIANTS) and not implied:
        clauses.append((f"variant IN ({', '.join('?' * len(names))})", list(names)))
    for name, columns in (
        ("player", ("white", "black")),
        ("white", ("white",)),
        ("black", ("black",)),
        ("event", ("event",)),
    ):
        if name in given:
            clauses.append(_named(sql, columns, _words(name, given[name])))
    for word in given.get("text", "").split()[:_MAX_WORDS]:
        if folded(word):
            named, values = _named(sql, ("white", "black", "event"), _words("text", word))
            facts = "round = ? OR instr(date, ?) = 1 OR CAST(day / 10000 AS TEXT) = ?"
            clauses.append((f"{named} OR {facts}", [*values, word, word, word]))
    if "round" in given:  # Round 3 holds its boards, 3.1 and 3.2.
        starts = "instr(lower(ltrim(round, '0')) || '.', lower(ltrim(?, '0')) || '.') = 1"
        clauses.append((f"round != '' AND {starts}", [given["round"]]))
    if "since" in given or "until" in given:
        clauses.append(_dated(given.get("since"), given.get("until")))
    if "result" in given:
        clauses.append(_ended(given["result"]))
    if "source" in given:
        source = source_meant(sql, filters["source"] or "")
        clauses.append(("id IN (SELECT game FROM copies WHERE source = ?)", [source]))
    if given.get("damaged", "no").lower() not in _NO:
        clauses.append(("id IN (SELECT game FROM damage)", []))
    where = " AND ".join(f"({clause})" for clause, _ in clauses) or "1"
    return Query(where, tuple(v for _, values in clauses for v in values), keys, shapes)


def positions_meant(fen: str | None, variants: list[Variant]) -> list[Position]:
    """Return the position in each of the variants that has its squares."""
    positions, errors = [], []
    for variant in variants:
        try:
            positions.append(Position(fen, variant))
        except InvalidPositionError as error:
            errors.append(error)
    if not positions:
        raise errors[0]
    return positions


def _text(value: object) -> str:
    return str(value or "").strip().encode(errors="replace").decode()


def _words(name: str, text: str) -> list[str]:
    words = folded(text).split()
    if not 0 < len(words) <= _MAX_WORDS:
        raise ConfigError(f"{name} must have from 1 to {_MAX_WORDS} words, not {text[:60]!r}")
    return words


def _named(
    sql: sqlite3.Connection, columns: tuple[str, ...], words: list[str]
) -> tuple[str, list[object]]:
    """One name must hold all the words, in any order."""
    # The patterns are sieves, the quickest first. A word has only letters and digits.
    test = "folded LIKE ? AND replace(folded, ' ', '') GLOB ? AND has_word(name, ?)"
    names = "SELECT id FROM names WHERE " + " AND ".join([test] * len(words))
    values = []
    for word in words:
        letters = "%".join(letter for letter in word if ord(letter) not in _ALIKE)
        values += [f"%{letters}%", f"*{word.translate(_ALIKE)}*", word]
    found = json.dumps([name for (name,) in sql.execute(names, values)])
    tests = [f"{column} IN (SELECT value FROM json_each(?))" for column in columns]
    return " OR ".join(tests), [found] * len(columns)


def _dated(since: str | None, until: str | None) -> tuple[str, list[object]]:
    """A game whose day is not clear passes if some day that its date could mean would."""
    first = _day("since", since) if since else 0
    last = last_day(_day("until", until)) if until else 99_999_999
    unclear = "date != '' AND may_be_within(date, ?, ?)"
    return f"CASE WHEN day % 100 THEN day BETWEEN ? AND ? ELSE {unclear} END", [first, last] * 2


def _day(name: str, text: str) -> int:
    day = day_number(text) or 0
    with suppress(ValueError):
        datetime.date(day // 10_000, day // 100 % 100 or 1, day % 100 or 1)
        if is_read_whole(text):
            return day
    raise ConfigError(
        f"{name} {text[:40]!r} is not a clear date; write YYYY-MM-DD, YYYY-MM or YYYY"
    )


def _ended(text: str) -> tuple[str, list[object]]:
    if text.lower() in _RESULT_WORDS:
        return "result = ?", [int(_RESULT_WORDS[text.lower()])]
    values: list[object] = []
    for name in VARIANTS:  # The first number is Black's where Black opens.
        if (outcome := Outcome.from_result(text, name)) is None:
            raise ConfigError(
                f"result {text[:40]!r} is none of white, black, draw and unknown, "
                "nor a PDN result such as 2-0"
            )
        values += [name, int(Result.of(outcome))]
    return " OR ".join(["variant = ? AND result = ?"] * len(VARIANTS)), values


def _shapes(pattern: str | None, material: str | None, variants: list[Variant]) -> dict[str, Shape]:
    if not (pattern or material):
        return {}
    code = _material(material) if material else None
    shapes, errors = {}, []
    for variant in variants:
        try:
            squares = _squares(pattern, variant) if pattern else {}
            shapes[variant.name] = Shape(variant.name, squares, code)
        except InvalidPositionError as error:
            errors.append(error)
    if errors and not shapes:
        reason = str(errors[0]).rpartition("': ")[2]
        raise ConfigError(
            f"invalid pattern {str(pattern)[:80]!r}: {reason}; list White's pieces, Black's "
            "and the empty squares, as in W27,28,K32:B19,23:E22"
        )
    return shapes


def _squares(pattern: str, variant: Variant) -> dict[int, str]:
    """Each list is read as a FEN's is."""
    squares: dict[int, str] = {}
    lists = [part.strip() for part in pattern.split(":")]
    for part in lists:
        side, listed = part[:1].upper(), part[1:]
        if side not in ("W", "B", "E", ""):
            raise InvalidPositionError(f"the list {part[:20]!r} must start with W, B or E")
        fen = f"W:W:B{listed}" if side == "B" else f"W:W{listed}:B"
        for square, piece in Position(fen, variant).pieces().items():
            if square in squares:
                raise InvalidPositionError(f"square {variant.square_name(square)} is listed twice")
            squares[square] = "." if side == "E" else piece_letter(piece)
    if not squares:
        raise InvalidPositionError("it names no square")
    return squares


def _material(text: str) -> int:
    found = _MATERIAL.fullmatch("".join(text.lower().split()))
    if not found:
        raise ConfigError(
            f"invalid material {text[:40]!r}: write White's men and kings, then Black's, "
            "as in 5v4, 2+1Kv1K or 3Kv1K"
        )
    counts: list[int] = []
    for men, kings, crowned in (found.groups()[:3], found.groups()[3:]):
        counts += [int(men or 0), int(kings or bool(crowned))]
    return material_code(*counts)
