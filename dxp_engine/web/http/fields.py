"""Reading the JSON that a page sends. Nothing in it is trusted."""

import json
from contextlib import suppress
from typing import Any, TypeVar

from aiohttp import web

from dxp_engine.errors import ConfigError, IllegalMoveError
from dxp_engine.game import DrawRules, Move, Position
from dxp_engine.settings.common import VARIANT
from dxp_engine.web.http.limits import MAX_TREE_MOVES, RefusedError

Json = dict[str, Any]
DRAW_RULES = web.AppKey("draw_rules", str)  # The server's
_T = TypeVar("_T")
_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def route_number(request: web.Request) -> int:
    return int(request.match_info["number"])


def parse(data: str | bytes) -> Json:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise RefusedError("the request is not JSON") from None
    return checked(document, dict, "the request")


def checked(value: object, kind: type[_T], name: str) -> _T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise RefusedError(f"{name} must be {_KINDS[kind]}")
    return value


def field(document: Json, name: str, kind: type[_T], default: _T | None = None) -> _T:
    """Return a field of this type. It is required unless there is a default."""
    value = document.get(name)
    return checked(default if value is None else value, kind, name)


def items(document: Json, name: str, kind: type[_T]) -> list[_T]:
    values = field(document, name, list, [])
    if len(values) > MAX_TREE_MOVES + 1:
        raise RefusedError(f"{name} has more than the limit of {MAX_TREE_MOVES} entries", 413)
    return [checked(value, kind, f"each of {name}") for value in values]


def choice(document: Json, name: str, choices: tuple[str, ...]) -> str:
    """Return one of the choices; the first is the default."""
    value = field(document, name, str, choices[0])
    if value not in choices:
        raise RefusedError(f"{name} must be one of {', '.join(choices)}")
    return value


def position_of(document: Json, draw_rules: str = DrawRules.STANDARD) -> Position:
    """Replay ``moves`` from ``fen``: a FEN alone would lose the draw and king counts.

    As in the engine, ``draw_rules`` other than the standard ones overrule the game's own.
    """
    fen = field(document, "fen", str, "").strip() or None
    position = Position(fen, field(document, "variant", str, VARIANT.default)[:40])
    if draw_rules == DrawRules.STANDARD:
        draw_rules = field(document, "drawRules", str, draw_rules)
    position = under_tag(position, draw_rules)
    for text in items(document, "moves", str):
        position = position.play(text[:200])
    return position


def under_tag(position: Position, draw_rules: str) -> Position:
    """Apply a DrawRules tag. The PDN reader has warned of one that names no rules."""
    with suppress(ConfigError):
        return position.with_draw_rules(draw_rules.strip().lower())
    return position


def moves_meant(position: Position, text: str) -> list[Move]:
    """Return the legal moves that the text may mean, or refuse it with the rule alone."""
    position.legal_moves()  # Raises for a position with too many captures to list.
    try:
        return position.moves_meant(text[:200])
    except IllegalMoveError as error:
        raise RefusedError(str(error), 422) from None
