"""What a game's tags say, in the forms that are searched."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from dxp_engine.game import Color, Outcome, Reason, Variant

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./ ]+(\d\d?)(?:[-./ ]+(\d\d?))?)?(?!\d)", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-./ ]+)?(\d\d?)[-./ ]+(\d{4})", re.ASCII)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Result(IntEnum):
    """The numbers are stored."""

    UNKNOWN = 0
    WHITE = 1
    DRAW = 2
    BLACK = 3
    BOTH_LOSE = 4

    @classmethod
    def of(cls, outcome: Outcome | None) -> "Result":
        return next(r for r, known in _OUTCOMES.items() if known == outcome)

    def text(self, variant: Variant) -> str:
        outcome = _OUTCOMES[self]
        return outcome.result(variant) if outcome else "*"


_OUTCOMES = {
    Result.UNKNOWN: None,
    Result.WHITE: Outcome(Color.WHITE, Reason.UNKNOWN),
    Result.DRAW: Outcome(None, Reason.UNKNOWN),
    Result.BLACK: Outcome(Color.BLACK, Reason.UNKNOWN),
    Result.BOTH_LOSE: Outcome(None, Reason.FORFEIT),
}


def stated(value: str) -> str:
    """Return a tag's value, or nothing for the ``?`` and ``????.??.??`` that mean unknown."""
    return value.encode(errors="replace").decode().strip() if value.strip(" ?.*-") else ""


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Return the words of a name without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare))


def day_number(text: str) -> int | None:
    """Return a date as YYYYMMDD, with 0 for a month or day that is unknown or could be either."""
    text = text.strip()
    if found := _COMPACT.fullmatch(text) or _YEAR_FIRST.match(text):
        year, month, day = (int(part or 0) for part in found.groups())
    elif found := _YEAR_LAST.fullmatch(text):
        day, month, year = (int(part or 0) for part in found.groups())
        if month > 12:
            day, month = month, day
        elif 0 < day <= 12 and day != month:
            day = month = 0
    elif found := _YEAR.search(text):
        words = folded(text).split()
        year = int(found[0])
        month = next((_MONTHS.index(w[:3]) + 1 for w in words if w[:3] in _MONTHS), 0)
        day = next((int(w) for w in words if w.isdecimal() and len(w) < 3), 0)
    else:
        return None
    if not 1 <= month <= 12:
        month = day = 0
    return year * 10_000 + month * 100 + (day if day <= 31 else 0) or None
