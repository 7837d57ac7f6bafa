"""The command line of another program, and the folder to run it in. No shell is involved."""

import os
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from dxp_engine.errors import ConfigError

_INTERPRETED = (".py", ".pyz", ".jar", ".js", ".sh", ".dll", ".exe")


@dataclass(frozen=True, slots=True)
class Command:
    words: tuple[str, ...]
    folder: Path

    @classmethod
    def parse(cls, text: str, base: Path, folder: Path | None = None) -> Self:
        """Split a command. Its relative paths start from ``folder``, or else from ``base``.

        With no folder a program runs in its own, where engines look for their data, unless an
        argument names a file in ``base``, as an interpreter's script does.
        """
        start = (folder or base).absolute()
        if not os.path.isdir(start):  # noqa: PTH112 (Path raises on a name that is too long)
            raise ConfigError(f"the folder {start} of {text!r} does not exist")
        words = _split(text)
        # A path with spaces needs no quotes.
        for count in range(1, len(words) + 1):
            if program := _find(" ".join(words[:count]), start):
                arguments = words[count:]
                local = any(os.path.isfile(start / word) for word in arguments)  # noqa: PTH113
                home = start if folder or local else Path(program).parent
                return cls((os.path.normpath(program), *arguments), home.resolve())
        return cls(tuple(words), start.resolve())

    @property
    def name(self) -> str:
        """The program's, or that of the script that it is given to run."""
        scripts = (word for word in self.words[1:] if word.lower().endswith(_INTERPRETED))
        return Path(next(scripts, self.words[0])).stem

    def on_port(self, port: int) -> Self:
        return replace(self, words=tuple(word.replace("{port}", str(port)) for word in self.words))

    def __str__(self) -> str:
        return " ".join(f'"{word}"' if " " in word else word for word in self.words)


def _find(name: str, folder: Path) -> str | None:
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path raises on an unknown user)
    return shutil.which(str(path)) or (shutil.which(f"{path}.exe") if os.name == "nt" else None)


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = lexer.escape = ""  # A backslash belongs to a Windows path.
    try:
        words = list(lexer)
    except ValueError:
        raise ConfigError(f"a quote is not closed in the command {text!r}") from None
    if not words or "\0" in text:
        raise ConfigError(f"{text!r} is not a command")
    return words
