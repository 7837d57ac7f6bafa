"""From the bytes of a PDN file to text, a piece at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO, Any

from dxp_engine.errors import ConfigError

_CHUNK = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")
_UNDECODED_LINE = re.compile("^[^\n\udc80-\udcff]*+[\udc80-\udcff].*", re.MULTILINE)
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Decoder:
    """Yields a file's text with every line end as a newline.

    UTF-16 and UTF-32 are known by their first bytes. In any other file, each line that is not
    UTF-8 is read in ``encoding``, since collections are often joined from several sources.
    """

    def __init__(self, file: IO[Any], encoding: str | None) -> None:
        if encoding is not None:
            try:
                b"\xe9a".decode(encoding, "replace")
            except (LookupError, ValueError):
                raise ConfigError(f"unknown encoding {encoding!r}") from None
        self._file = file
        self._encoding = encoding
        self._line = 1
        self.doubt: tuple[int, str] | None = None  # The first line that may be garbled, and why.

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        rest = ""
        for piece in self._pieces():
            text = rest + newlines.decode(piece)
            cut = text.rfind("\n") + 1 or len(text)
            rest = text[cut:]
            yield self._repaired(text[:cut])
        yield self._repaired(rest + newlines.decode("", final=True))

    def _pieces(self) -> Iterator[str]:
        data = self._file.read(_CHUNK)
        if isinstance(data, str):
            while data:
                yield data
                data = self._file.read(_CHUNK)
            return
        wide = self._wide_encoding(data)
        decoder = codecs.getincrementaldecoder(wide or "utf-8")(
            "replace" if wide else "surrogateescape"
        )
        while data:
            yield decoder.decode(data)
            data = self._file.read(_CHUNK)
        yield decoder.decode(b"", final=True)

    def _wide_encoding(self, head: bytes) -> str | None:
        for mark, name in _WIDE_MARKS:
            if head.startswith(mark):
                return name
        # With no mark, the zero bytes of the ASCII characters give the width and the order.
        sample = head[:400]
        zeros = [sample[place::4].count(0) * 8 > len(sample) for place in range(4)]
        match zeros:
            case [False, True, False, True]:
                return "utf-16-le"
            case [True, False, True, False]:
                return "utf-16-be"
            case [False, True, True, True]:
                return "utf-32-le"
            case [True, True, True, False]:
                return "utf-32-be"
        return None

    def _repaired(self, text: str) -> str:
        first_line = self._line
        self._line += text.count("\n")
        bad = None if text.isascii() else _UNDECODED.search(text)
        if bad is None:
            return text
        encoding = self._encoding or "cp1252"

        def decoded(line: re.Match[str]) -> str:
            try:
                return line[0].encode("utf-8", "surrogateescape").decode(encoding, "replace")
            except UnicodeError:
                return _UNDECODED.sub("\ufffd", line[0])

        repaired = _UNDECODED_LINE.sub(decoded, text)
        if self.doubt is None and self._encoding is None:
            self.doubt = (
                first_line + text.count("\n", 0, bad.start()),
                "the text is not UTF-8 and was read as Windows-1252; "
                "if names look wrong, give its encoding, such as cp1251",
            )
        elif self.doubt is None and (lost := repaired.find("\ufffd")) >= 0:
            line = first_line + repaired.count("\n", 0, lost)
            self.doubt = (line, f"the text is not valid {encoding}; some characters were replaced")
        return repaired
