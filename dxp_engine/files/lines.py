"""Files with one entry on a line, such as openings and problems, and comments after ``#``."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from dxp_engine.errors import DataFileError
from dxp_engine.files.inputs import note_input
from dxp_engine.files.text import open_text

LONGEST_LINE = 1 << 16

_COMMENT = re.compile(r'("[^"]*")|#.*')  # A # between quotes starts none.


class LongLineError(DataFileError):
    """A line is past the limit. ``start`` is how it begins."""

    start = ""


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold more than a comment."""
    note_input(path)
    numbers, rest = itertools.count(1), ""
    with path.open("rb") as file:
        for piece in itertools.chain(open_text(file, encoding)[0], "\n"):
            *lines, rest = (rest + piece).split("\n")
            lines += [rest] * (len(rest) > LONGEST_LINE)
            for line, number in zip(lines, numbers, strict=False):
                if len(line) > LONGEST_LINE:
                    fault = f"the line is longer than {LONGEST_LINE:,} characters"
                    error = LongLineError(f"{path}, line {number}: {fault}")
                    error.start = line[:LONGEST_LINE]
                    raise error
                if text := _COMMENT.sub(r"\1", line).strip(" \t\ufeff\x1a\xa0"):
                    yield number, text


def first_lines(path: Path, count: int, encoding: str | None = None) -> list[str]:
    """Return enough to tell what a file holds. It may be PDN, whose lines have no limit."""
    lines: list[str] = []
    try:
        for _, text in itertools.islice(numbered_lines(path, encoding), count):
            lines.append(text)
    except LongLineError as error:
        lines.append(error.start)
    return lines
