"""Finding the first line of a file whose letters may not be those that were written."""

from collections.abc import Iterator
from typing import IO, Any

from dxp_engine.files.text import CODE_PAGES, open_text
from dxp_engine.game.pdn.tokens import Note


class WatchedText:
    """Yields a file's text. ``warning`` is set once the doubtful line has been yielded."""

    def __init__(self, file: IO[Any], given: str | None) -> None:
        self._pieces, self._encoding = open_text(file, given)
        self._given = given
        self.warning: Note | None = None

    def __iter__(self) -> Iterator[str]:
        line = 1
        for text in self._pieces:
            if self._encoding and self.warning is None and not text.isascii():
                self.warning = self._warning_of(text, line, self._encoding)
            line += text.count("\n")
            yield text

    def _warning_of(self, text: str, line: int, encoding: str) -> Note | None:
        if self._given is None and encoding in CODE_PAGES:
            place = next(place for place, letter in enumerate(text) if not letter.isascii())
            fault = (
                f"the text is not UTF-8 and was read as Windows-{encoding[2:]}; "
                "if names look wrong, give its encoding"
            )
        elif encoding == self._given and (place := text.find("\ufffd")) >= 0:
            fault = f"the text is not valid {encoding}; some characters were replaced"
        else:
            return None
        return "warning", fault, line + text.count("\n", 0, place)
