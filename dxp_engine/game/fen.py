"""Reading and writing FEN, the PDN notation for a position."""

import re
from collections.abc import Iterator

from dxp_engine._core import Board
from dxp_engine.errors import InvalidPositionError
from dxp_engine.game.piece import Color
from dxp_engine.game.spelling import QUOTES, plain
from dxp_engine.game.variant import Variant

_RANGE = re.compile(r"([0-9]+)\s*-\s*([0-9]+)")
# Programs copy a position to the clipboard as a whole tag, and people label theirs.
_LABEL = re.compile(r"\A\[?\s*FEN\b\s*[:=]?", re.IGNORECASE)
_START = re.compile(r"[WBwb?]\s*:")
_BETWEEN_PIECES = re.compile(r"[,;]|(?<=[0-9])\s++(?=\w)")
_SQUARE_NAME = re.compile(r"[a-h][1-8]", re.IGNORECASE)
_ON_THE_B_FILE = re.compile(r"b[1-8]\b", re.IGNORECASE)
# lidraughts appends the plies of the running draw count, the move number, and the king runs.
_COUNTER = re.compile(r"([HF])([0-9]{1,9})", re.IGNORECASE)
_RUNS = re.compile(r"\+(0|[1-3][0-9]{2})\+(0|[1-3][0-9]{2})")
_LAST_MOVE_NUMBER = 99_999
_COUNT_FIELD = re.compile(r":[^:]*+:[^:]*+:\s*[HFhf+]")


def is_fen(text: str) -> bool:
    """Tell whether a line is meant as a bare FEN, valid or not."""
    return not text.lstrip().startswith("[") and bool(_START.match(_unwrapped(text)))


def has_counts(fen: str) -> bool:
    return bool(_COUNT_FIELD.search(fen))


def first_ply(variant: Variant, turn: Color, move_number: int = 1) -> int:
    """Return the plies that come before this turn of a game."""
    return 2 * (max(move_number, 1) - 1) + (turn is not variant.first_mover)


def read_fen(fen: str, variant: Variant) -> Board:
    """Return the board. A side to move of ``?`` stands for the variant's first mover."""
    if not isinstance(fen, str):
        raise InvalidPositionError(f"a FEN is a string, not {type(fen).__name__}")
    try:
        return _read(fen, variant)
    except InvalidPositionError as error:
        shown = fen if len(fen) <= 250 else fen[:250] + "..."
        raise InvalidPositionError(f"invalid FEN {shown!r}: {error}") from None


def write_fen(board: Board, variant: Variant) -> str:
    kings = set(board.kings)

    def listed(squares: tuple[int, ...]) -> str:
        ordered = sorted(squares)
        if variant.algebraic:
            ordered.sort(key=lambda square: -variant.coordinates(square)[0])
        return ",".join("K" * (s in kings) + variant.square_name(s) for s in ordered)

    return f"{'W' if board.white_to_move else 'B'}:W{listed(board.white)}:B{listed(board.black)}"


def write_counts(board: Board, variant: Variant) -> str:
    """Return the fields that lidraughts adds to a FEN."""
    text = f":H{board.counted}:F{board.ply // 2 + 1}"
    if not variant.limits_king_runs:
        return text
    runs = {square in board.white: f"{moves}{square:02}" for square, moves in board.king_runs}
    return f"{text}:+{runs.get(False, 0)}+{runs.get(True, 0)}"


def _unwrapped(fen: str) -> str:
    return _LABEL.sub("", plain(fen).strip()).strip(f"{QUOTES}]. \t\r\n\u00a0")


def _read(fen: str, variant: Variant) -> Board:
    side, *fields = (field.strip() for field in _unwrapped(fen).split(":"))
    turn = {"W": Color.WHITE, "B": Color.BLACK, "?": variant.first_mover}.get(side.upper())
    if turn is None:
        raise InvalidPositionError("it must start with the side to move, as in W:W31-50:B1-20")
    lists, counters, runs = [], {"H": 0, "F": 1}, ""
    for place, field in enumerate(fields):
        if (counter := _COUNTER.fullmatch(field)) and (place >= 2 or field.isupper()):
            counters[counter[1].upper()] = int(counter[2])
        elif field.startswith("+"):
            runs = field
        else:
            lists.append(field)
    _refuse_lost_colour(side, lists, variant)
    white, black, kings = _armies(lists, variant)
    king_runs = _king_runs(runs, variant, white & kings, black & kings) if runs else []
    ply = first_ply(variant, turn, min(counters["F"], _LAST_MOVE_NUMBER))
    return Board(
        variant.name, turn is Color.WHITE, white, black, kings, counters["H"], king_runs, ply
    )


def _refuse_lost_colour(turn: str, lists: list[str], variant: Variant) -> None:
    """Where squares have names, ``b6`` must not pass for colour B and the square numbered 6."""
    for field in lists:
        if variant.size == 8 and _ON_THE_B_FILE.match(field):
            named = any(_SQUARE_NAME.search(other, 1) for other in lists)
            if named or (variant.algebraic and turn.isupper() and field[0].islower()):
                raise InvalidPositionError(
                    f"the list {field[:20]!r} must start with W or B, since {field[:2]} is a "
                    f"square: write B{field[:2].lower()} for a black man there"
                )


def _armies(lists: list[str], variant: Variant) -> tuple[set[int], set[int], set[int]]:
    """Return the squares of White, of Black and of the kings."""
    sides: dict[str, list[int]] = {}
    taken: set[int] = set()
    kings: set[int] = set()
    for field in filter(None, lists):  # An empty list may lose its letter too, as in W::.
        side = field[:1].upper()
        if side not in ("W", "B"):
            raise InvalidPositionError(f"the list {field[:20]!r} must start with W or B")
        if side in sides:
            raise InvalidPositionError(f"it has two {side} lists")
        sides[side] = []
        for square, king in _pieces(field[1:], variant):
            if square in taken:
                raise InvalidPositionError(f"square {variant.square_name(square)} is listed twice")
            taken.add(square)
            sides[side].append(square)
            if king:
                kings.add(square)
    if len(lists) < 2:
        raise InvalidPositionError("it needs a W list and a B list, as in W:W31-50:B1-20")
    return set(sides.get("W", ())), set(sides.get("B", ())), kings


def _king_runs(
    field: str, variant: Variant, white_kings: set[int], black_kings: set[int]
) -> list[tuple[int, int]]:
    match = _RUNS.fullmatch(field)
    if not match:
        raise InvalidPositionError(
            f"{field[:20]!r} must give Black's run of king moves and then White's, each as 0 or "
            "as a count of 1 to 3 and a two-digit square, as in +104+0"
        )
    runs = []
    for run, color, kings in (match[1], "black", black_kings), (match[2], "white", white_kings):
        if run == "0":
            continue
        if not variant.limits_king_runs:
            raise InvalidPositionError(f"{field} counts king moves as in frisian, not {variant}")
        if int(run[1:]) not in kings:
            raise InvalidPositionError(f"+{run} needs a {color} king on {int(run[1:])}")
        runs.append((int(run[1:]), int(run[0])))
    return runs


def _pieces(listed: str, variant: Variant) -> Iterator[tuple[int, bool]]:
    if not listed.strip():
        return
    for item in _BETWEEN_PIECES.split(listed.removesuffix(",")):
        item = item.strip()
        king = item[:1] in ("K", "k")
        name = item[king:].strip()
        if ends := _RANGE.fullmatch(name):
            first, last = map(variant.parse_square, ends.groups())
            if first > last:
                raise InvalidPositionError(f"the range {first}-{last} runs backward")
        else:
            first = last = variant.parse_square(name)
        for square in range(first, last + 1):
            yield square, king
