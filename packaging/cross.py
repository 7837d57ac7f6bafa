"""Making the parts of a Windows installation on Linux: Python, wheels, the core and the package.

Each part is kept in the build folder, and made again only when what it comes from has changed.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# Before 3.13, time.monotonic() on Windows moves in steps of 16 ms, which is coarse for a clock.
PYTHON = "3.13"
PYTHON_LIBRARY = f"python{PYTHON.replace('.', '')}"
COMPILER = "x86_64-w64-mingw32-gcc"

_SOURCES = {
    COMPILER: "Debian's package gcc-mingw-w64-x86-64-win32",
    "wine": "Debian's packages wine and wine64",
    "micromamba": "conda-forge's package micromamba",
}
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")


def add_build_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--build",
        type=lambda text: Path(text).resolve(),
        default=ROOT / "build" / "windows",
        metavar="DIR",
        help="where to keep what is downloaded and compiled (default: build/windows)",
    )


def require(*programs: str) -> None:
    if missing := [f"{name} ({_SOURCES[name]})" for name in programs if not shutil.which(name)]:
        sys.exit(f"This needs {', '.join(missing)}.")


def run(*words: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> None:
    if status := subprocess.call(words, cwd=cwd, env=env):
        sys.exit(f"{' '.join(map(str, words))} failed with status {status}.")


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def copy_source(name: str, target: Path) -> None:
    shutil.copytree(ROOT / name, target / name, ignore=_NOT_SOURCE)


def empty_folder(path: Path) -> Path:
    if path.exists():
        shutil.rmtree(path)
    path.mkdir(parents=True)
    return path


def windows_python(build: Path) -> Path:
    """Return the folder of conda-forge's Python for Windows."""

    def make(folder: Path) -> None:
        folder.rmdir()  # micromamba insists on making it.
        flags = ["--yes", "--quiet", "--platform=win-64", "--always-copy", "--override-channels"]
        run("micromamba", "create", *flags, "-c", "conda-forge", "-p", folder, f"python={PYTHON}")

    return _cached(build / "python", [PYTHON.encode()], make)


def windows_wheels(folder: Path, requirements: list[str]) -> Path:
    """Return a folder with these packages installed for Windows."""
    return _wheels(folder, ["--platform=win_amd64", f"--python-version={PYTHON}", *requirements])


def install_package(build: Path, target: Path) -> None:
    """Put the work tree's ``dxp_engine`` into a folder, with a core for Windows."""
    core = _core(build)
    copy_source("dxp_engine", target)
    shutil.copy(core, target / "dxp_engine")


def _core(build: Path) -> Path:
    """Run setup.py on a copy, so that the flags are those of every other build."""
    python = windows_python(build)
    tools = _wheels(build / "build-tools", project()["build-system"]["requires"])

    def make(folder: Path) -> None:
        copy_source("cext", folder)
        shutil.copy(ROOT / "setup.py", folder)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("DXP_ENGINE_")} | {
            "PYTHONPATH": str(tools),
            "CC": COMPILER,
            "CFLAGS": "-DNDEBUG",
            "LDSHARED": f"{COMPILER} -shared -static-libgcc -s",
            "ARCHFLAGS": "x86_64",
            "SETUPTOOLS_EXT_SUFFIX": ".pyd",
        }
        flags = [f"-I{python / 'include'}", f"-L{python / 'libs'}", f"-l{PYTHON_LIBRARY}", "-b."]
        run(sys.executable, "setup.py", "--quiet", "build_ext", *flags, cwd=folder, env=environment)

    sources = [ROOT / "setup.py", *sorted((ROOT / "cext").iterdir())]
    inputs = [PYTHON.encode(), *(path.read_bytes() for path in sources)]
    return _cached(build / "core", inputs, make) / "dxp_engine" / "_core.pyd"


def _wheels(folder: Path, arguments: list[str]) -> Path:
    def make(folder: Path) -> None:
        flags = ["--quiet", "--no-compile", "--only-binary=:all:", "--no-warn-conflicts"]
        run(sys.executable, "-m", "pip", "install", *flags, "--target", folder, *arguments)

    return _cached(folder, map(str.encode, arguments), make)


def _cached(folder: Path, inputs: Iterable[bytes], make: Callable[[Path], None]) -> Path:
    stamp = folder.with_name(f"{folder.name}.stamp")
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text() == digest):
        print(f"Making {folder}", flush=True)
        stamp.unlink(missing_ok=True)
        make(empty_folder(folder))
        stamp.write_text(digest)
    return folder
