"""Hub lines: a command word, then ``name=value`` pairs and bare flags."""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from dxp_engine.errors import ProtocolError

ENCODING = "utf-8"
# pydraughts repeats the whole game in every `pos`; this holds some 20,000 moves.
MAX_LINE_BYTES = 1 << 17

_FIELD = re.compile(r'([^\s="]++)(?:\s*+=\s*+(?:"([^"]*+)"|([^\s"]++|$)))?\s*+')
_BARE_VALUE = re.compile(r"[^ =]+")
# Clients cut the quotes off these without looking, or split them on spaces afterwards.
_ALWAYS_QUOTED = frozenset({"pv", "values", "message"})


@dataclass(frozen=True, slots=True)
class Message:
    """One line. Fields keep their order, and a bare flag has the value None."""

    command: str
    fields: Mapping[str, str | None] = field(default_factory=dict)

    def require(self, name: str) -> str:
        if (value := self.fields.get(name)) is None:
            raise ProtocolError(f"{self.command} needs a {name} field")
        return value


class LineDecoder:
    """Splits a byte stream into lines, in bounded memory.

    An overlong line is cut just past the limit, so that ``parse_line`` refuses it.
    """

    def __init__(self) -> None:
        self._partial = bytearray()

    def feed(self, data: bytes) -> list[str]:
        """Return the lines that these bytes complete, without the blank ones."""
        # Only the new bytes are searched, or a line that came in small pieces would be slow.
        *lines, rest = re.split(rb"[\r\n]", data)
        if lines:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
        self._partial += rest[: MAX_LINE_BYTES + 1 - len(self._partial)]
        return [text for line in lines if (text := _decode(line[: MAX_LINE_BYTES + 1]))]

    def finish(self) -> list[str]:
        """Return the last line, if the input ended without a line end."""
        return self.feed(b"\n")


def _decode(line: bytes) -> str:
    text = line.decode(ENCODING, "replace").removeprefix("\N{BYTE ORDER MARK}")
    # An overlong line must stay so, however few characters its bytes make.
    return text.ljust(len(line)) if len(line) > MAX_LINE_BYTES else text.strip()


def encode_lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(ENCODING, "replace")


def command_of(line: str) -> str:
    """Return the first word, which says whether the rest of a line is worth parsing."""
    return next(iter(line.split(maxsplit=1)), "")


def check_length(line: str) -> None:
    if len(line) > MAX_LINE_BYTES:
        raise ProtocolError(f"line longer than {MAX_LINE_BYTES} bytes: {reprlib.repr(line)}")


def parse_line(line: str) -> Message:
    """Read one line, or raise ProtocolError."""
    check_length(line)
    command = command_of(line)
    rest = line.strip()[len(command) :].lstrip()
    fields: dict[str, str | None] = {}
    offset = 0
    while offset < len(rest):
        if (match := _FIELD.match(rest, offset)) is None:
            raise ProtocolError(
                f"unclosed quote or stray sign in {command}, at {reprlib.repr(rest[offset:])}"
            )
        name, quoted, bare = match.groups()
        fields[name] = bare if quoted is None else quoted
        offset = match.end()
    return Message(command, fields)


def format_line(message: Message) -> str:
    """Write one line, without its line end. No value can break out of its field."""
    words = [message.command]
    for name, value in message.fields.items():
        if value is None:
            words.append(name)
            continue
        # The protocol has no escape for a quote.
        text = "".join(c if c.isprintable() else " " for c in value).replace('"', "'")
        bare = name not in _ALWAYS_QUOTED and _BARE_VALUE.fullmatch(text)
        words.append(f"{name}={text}" if bare else f'{name}="{text}"')
    return " ".join(words)
