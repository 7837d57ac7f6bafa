"""Digests of the files that make an engine what it is."""

import itertools
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.book_file import shipped_book
from dxp_engine.engine.identity import PACKAGE, files_digest, package_digest, sources
from dxp_engine.engine.weights import shipped_weights
from dxp_engine.players.spec import EngineSpec
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Route

# A file that an engine writes is no part of it, and only names tell what it does with a file.
_INPUT = re.compile(
    r"eval|weight|net|nnue|model|book|conf|param|\.(ini|toml|cfg|bin|py|pyz|jar|js|sh|dll|so|exe)$",
    re.IGNORECASE,
)
_OUTPUT = re.compile(r"(?<![a-z])(log|trace|out|jsonl|pdn|txt)(file)?(?![a-z])", re.IGNORECASE)


def digest_of(spec: EngineSpec, variant: str) -> str:
    """Return that of an engine's files as they are now. A program that we do not launch has none.

    It does not depend on where the files are.
    """
    engine = spec.engine
    if isinstance(engine, EngineOptions):
        book = engine.book_file or shipped_book(variant)
        files = [engine.weights or shipped_weights(variant), *[book] * engine.book]
        return files_digest(files, package_digest())
    command = engine.command if isinstance(engine, Route) else engine
    if command is None or not command.words:
        return ""
    if spec.protocol == "checkerboard":  # The words before its library are our own.
        command = Command(command.words[-1:], command.folder)
    return files_digest(_named_files(command, spec.parameters))


def _runs_this_package(program: Path, arguments: tuple[str, ...]) -> bool:
    module = arguments[:2] == ("-m", "dxp_engine")
    installed = program.parent in (Path(sys.executable).parent, Path(sysconfig.get_path("scripts")))
    return installed and (module or program.stem == "dxp-engine")


def _named_files(command: Command, parameters: Mapping[str, str]) -> Iterator[Path]:
    """Yield the program, its ini file, and the inputs that its arguments and parameters name."""
    program = command.folder / (shutil.which(command.words[0]) or command.words[0])
    yield from (program, command.folder / f"{program.stem}.ini")
    if _runs_this_package(program, command.words[1:]):
        yield from (Path(_core.__file__), *sources(PACKAGE))
        yield from sorted(PACKAGE.glob("data/*/*"), key=Path.as_posix)
    named = list(parameters.items())
    for before, word in itertools.pairwise(command.words):
        key, equals, value = word.partition("=")
        named.append((key, value) if equals else (before * before.startswith("-"), word))
        if before == "-m":  # A Python module
            module = command.folder / word.replace(".", "/")
            yield from (Path(f"{module}.py"), *sources(module))
    for key, value in named:
        use = f"{key} {Path(value).suffix}"
        if _INPUT.search(use) or not (key or _OUTPUT.search(Path(value).name)):
            yield command.folder / value
