"""What the builds for Windows and Linux share.

Each part is kept in the build folder, and made again only when what it comes from has changed.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

_SOURCES = {
    "bwrap": "Debian's package bubblewrap",
    "gcc": "Debian's packages gcc and libc6-dev",
    "micromamba": "conda-forge's package micromamba",
    "wine": "Debian's packages wine and wine64",
    "x86_64-w64-mingw32-gcc": "Debian's package gcc-mingw-w64-x86-64-win32",
}
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")


def add_build_argument(parser: argparse.ArgumentParser, system: str) -> None:
    parser.add_argument(
        "--build",
        type=lambda text: Path(text).resolve(),
        default=ROOT / "build" / system,
        metavar="DIR",
        help=f"where to keep what is downloaded and compiled (default: build/{system})",
    )


def add_out_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist"
    )


def require(*programs: str) -> None:
    if missing := [f"{name} ({_SOURCES[name]})" for name in programs if not shutil.which(name)]:
        sys.exit(f"This needs {', '.join(missing)}.")


def run(*words: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> None:
    if status := subprocess.call(words, cwd=cwd, env=env):
        sys.exit(f"{' '.join(map(str, words))} failed with status {status}.")


def expect(what: str, holds: bool, evidence: str) -> None:
    if not holds:
        sys.exit(f"{evidence}\nFAIL: {what}")
    print(f"ok: {what}", flush=True)


def expect_signature(bench: str) -> None:
    """Exit unless this output of ``bench`` has the node count of every other build."""
    signature = (ROOT / "tests" / "data" / "bench.txt").read_text().strip()
    expect(f"it counts the recorded nodes ({signature})", signature in bench.splitlines(), bench)


def expect_fair_match(what: str, folder: Path, count: int) -> None:
    """Exit unless the match in this folder has so many games, and none ended by a fault."""
    games = (folder / "games.pdn").read_text(encoding="utf-8")
    played = json.loads((folder / "results.json").read_bytes())["played"]
    expect(what, played == count and not re.search(r"(?i)\[Fault|forfeit", games), games)


def release_environment() -> dict[str, str]:
    """Return this environment without the switches that make a developer's core."""
    return {k: v for k, v in os.environ.items() if not k.startswith("DXP_ENGINE_")}


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def requirements(*extras: str) -> list[str]:
    """Return the packages that the engine needs at run time, with those of these extras."""
    metadata = project()["project"]
    optional = metadata["optional-dependencies"]
    return [*metadata["dependencies"], *(name for extra in extras for name in optional[extra])]


def copy_source(name: str, target: Path) -> None:
    shutil.copytree(ROOT / name, target / name, ignore=_NOT_SOURCE)


def empty_folder(path: Path) -> Path:
    if path.exists():
        shutil.rmtree(path)
    path.mkdir(parents=True)
    return path


def conda_prefix(folder: Path, platform: str, *packages: str) -> Path:
    """Return a folder with these packages of conda-forge installed."""

    def make(folder: Path) -> None:
        folder.rmdir()  # micromamba insists on making it.
        flags = "--yes", "--quiet", f"--platform={platform}", "--always-copy", "--override-channels"
        run("micromamba", "create", *flags, "-c", "conda-forge", "-p", folder, *packages)

    return cached(folder, map(str.encode, packages), make)


def cached(folder: Path, inputs: Iterable[bytes], make: Callable[[Path], None]) -> Path:
    stamp = folder.with_name(f"{folder.name}.stamp")
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text() == digest):
        print(f"Making {folder}", flush=True)
        stamp.unlink(missing_ok=True)
        make(empty_folder(folder))
        stamp.write_text(digest)
    return folder
