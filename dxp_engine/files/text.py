"""Turning a user's file into text. charset-normalizer chooses the encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from dxp_engine.errors import ConfigError, DataFileError

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_CODE_PAGES = {"cp1252": "Windows-1252", "cp1251": "Windows-1251"}
_BLOCK = 1 << 16

# The library judges prose, and would overlook one name among thousands of moves. So in its sample
# a sentence stands for each run of ASCII, in fours of bytes to keep UTF-16 and UTF-32 in step.
_ASCII_RUN = re.compile(rb"(?<=[\t-~]{4})(?:[\t-~]{4})+(?=[\t-~]{4})")
_PROSE = b" and the rest of this line is in plain letters that tell no one "
# UTF-8's signature stands for an ASCII start. The library then takes UTF-8 wherever it is valid,
# however unlikely a name looks to it.
_ASCII_START = re.compile(rb"\A[\t-~]{4}")
_NOT_ASCII = bytes(range(0x80, 0x100))


class TextStream:
    """Yields an open file's text a piece at a time, with every line end as a newline.

    ``encoding`` is that of a file which is not Unicode. Raise DataFileError if it is not text.
    """

    def __init__(self, file: IO[Any], name: str, encoding: str | None = None) -> None:
        if encoding is not None:
            try:
                b"\xe9a".decode(encoding, "replace")
            except (LookupError, ValueError):
                raise ConfigError(f"unknown encoding {encoding!r}") from None
        self._file, self._name, self._encoding = file, name, encoding
        self._line = 1
        self.doubt: tuple[int, str] | None = None  # The first line that may be garbled, and why

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for piece in self._pieces():
            text = newlines.decode(piece)
            self._line += text.count("\n")
            yield text
        yield newlines.decode("", final=True)

    def _pieces(self) -> Iterator[str]:
        # Plain ASCII reads alike in every encoding, so the sample is taken where it ends.
        while data := self._file.read(_BLOCK):
            if isinstance(data, str):
                yield data
            elif data.isascii() and 0 not in data:
                yield data.decode()
            else:
                yield from self._decoded(data + self._file.read(4 * _BLOCK))

    def _decoded(self, data: bytes) -> Iterator[str]:
        encoding = _detect(data)
        if encoding not in _UNICODE and self._encoding:
            encoding = self._encoding
        elif encoding is None:
            raise DataFileError(f"{self._name} is not text in Unicode, Windows-1252 or -1251")
        elif encoding in _CODE_PAGES:
            self._note(
                re.split("[\x80-\xff]", data.decode("latin-1"), maxsplit=1)[0],
                f"the text is not UTF-8 and was read as {_CODE_PAGES[encoding]}; "
                "if names look wrong, give its encoding",
            )
        decoder = codecs.getincrementaldecoder(encoding)()
        while True:
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError:
                decoder.errors = "replace"
                text = decoder.decode(data, final=not data)
                fault = f"the text is not valid {encoding}; some characters were replaced"
                self._note(text.partition("\ufffd")[0], fault)
            yield text
            if not data:
                return
            data = self._file.read(_BLOCK)

    def _note(self, before: str, fault: str) -> None:
        self.doubt = self.doubt or (self._line + len(re.findall("\r\n?|\n", before)), fault)


def decode(data: bytes, name: str) -> str:
    """Return the text of the file of this name, with plain line ends."""
    return "".join(TextStream(io.BytesIO(data), name)).removeprefix("\ufeff")


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text, or raise DataFileError with its name and its fault."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise DataFileError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise DataFileError(f"{path} is too large: the limit is {max_bytes:,} bytes")
    return decode(data, str(path))


def _detect(data: bytes) -> str | None:
    from charset_normalizer import from_bytes  # Most launches never need it, and must be quick.

    sample = _ASCII_RUN.sub(_PROSE, data.rstrip(_NOT_ASCII))  # It may end in half a character.
    sample = _ASCII_START.sub(codecs.BOM_UTF8 + b" ", sample)
    match = from_bytes(
        sample + b" " * (-len(sample) % 4),
        cp_isolation=[*_UNICODE, *_CODE_PAGES],
        threshold=99,  # Notation looks like noise, which is no reason to refuse it.
        preemptive_behaviour=False,  # A comment may mention an encoding.
    ).best()
    return match.encoding if match else None
