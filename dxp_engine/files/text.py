"""Turning a user's file into text. charset-normalizer chooses the encoding."""

import codecs
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from dxp_engine.errors import ConfigError, DataFileError

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_CODE_PAGES = ["cp1252", "cp1251"]
_BLOCK = 1 << 16
# Collections are joined from several sources, and we add games in UTF-8 to whatever is there. So
# a code page applies only to the lines that are not UTF-8.
_LEGACY_LINE = re.compile("^[^\n\udc80-\udcff]*+[\udc80-\udcff].*", re.MULTILINE)
# The library judges prose, and would overlook one name among many moves.
_NOTATION = re.compile(rb"(?<=[ -~]{4})[ -~]{4,}(?=[ -~]{4})|\n")
_PROSE = b" and the rest of this line is in plain letters that tell no one "


class TextStream:
    """Yields an open file's text a piece at a time, with every line end as a newline.

    ``encoding`` is that of a file which is not Unicode.
    """

    def __init__(self, file: IO[Any], encoding: str | None = None) -> None:
        if encoding is not None:
            try:
                b"\xe9a".decode(encoding, "replace")
            except (LookupError, ValueError):
                raise ConfigError(f"unknown encoding {encoding!r}") from None
        self._file, self._encoding = file, encoding
        self._line = 1
        self.doubt: tuple[int, str] | None = None  # The first line that may be garbled, and why

    def __iter__(self) -> Iterator[str]:
        newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
        for piece in self._pieces():
            text = rest + newlines.decode(piece)
            cut = text.rfind("\n") + 1 or len(text)
            rest = text[cut:]
            yield self._with_code_page(text[:cut])
        yield self._with_code_page(rest + newlines.decode("", final=True))

    def _pieces(self) -> Iterator[str]:
        head = self._file.read(_BLOCK)
        blocks = itertools.chain([head], iter(lambda: self._file.read(_BLOCK), head[:0]))
        if isinstance(head, str):
            return blocks
        encoding = _choose(head[:4096], _UNICODE, "utf_8") if 0 in head else "utf_8"
        errors = "surrogateescape" if encoding == "utf_8" else "replace"
        return codecs.iterdecode(blocks, encoding, errors)

    def _with_code_page(self, text: str) -> str:
        first, self._line = self._line, self._line + text.count("\n")
        if text.isascii() or not (lines := list(_LEGACY_LINE.finditer(text))):
            return text
        if self._encoding is None:
            sample = _NOTATION.sub(_PROSE, b"".join(_bytes_of(line) + b"\n" for line in lines))
            self._encoding = _choose(sample, _CODE_PAGES, "cp1252")
            self.doubt = (
                first + text.count("\n", 0, lines[0].start()),
                f"the text is not UTF-8 and was read as Windows-{self._encoding[2:]}; "
                "if names look wrong, give its encoding",
            )
        encoding = self._encoding
        text = _LEGACY_LINE.sub(lambda line: _bytes_of(line).decode(encoding, "replace"), text)
        if self.doubt is None and (lost := text.find("\ufffd")) >= 0:
            fault = f"the text is not valid {encoding}; some characters were replaced"
            self.doubt = (first + text.count("\n", 0, lost), fault)
        return text


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text, or raise DataFileError with its name and its fault."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise DataFileError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise DataFileError(f"{path} is too large: the limit is {max_bytes:,} bytes")
    return "".join(TextStream(io.BytesIO(data))).removeprefix("\ufeff")


def _bytes_of(line: re.Match[str]) -> bytes:
    return line[0].encode("utf-8", "surrogateescape")


def _choose(sample: bytes, encodings: list[str], usual: str) -> str:
    from charset_normalizer import from_bytes  # Most launches never need it, and must be quick.

    # Notation looks like noise, which is no reason to refuse it, and may mention an encoding.
    found = from_bytes(sample, cp_isolation=encodings, threshold=99, preemptive_behaviour=False)
    return found[0].encoding if found else usual
