"""The parts of a Windows installation, made on Linux: Python, wheels, the core and the package."""

import shutil
import sys
from pathlib import Path

import steps

# Before 3.13, time.monotonic() on Windows moves in steps of 16 ms, which is coarse for a clock.
PYTHON = "3.13"
PYTHON_LIBRARY = f"python{PYTHON.replace('.', '')}"
COMPILER = "x86_64-w64-mingw32-gcc"


def windows_python(build: Path) -> Path:
    """Return the folder of conda-forge's Python for Windows."""
    return steps.conda_prefix(build / "python", "win-64", f"python={PYTHON}")


def windows_wheels(folder: Path, requirements: list[str]) -> Path:
    """Return a folder with these packages installed for Windows."""
    return _wheels(folder, ["--platform=win_amd64", f"--python-version={PYTHON}", *requirements])


def install_package(build: Path, target: Path) -> None:
    """Put the work tree's ``dxp_engine`` into a folder, with a core for Windows."""
    core = _core(build)
    steps.copy_source("dxp_engine", target)
    shutil.copy(core, target / "dxp_engine")


def _core(build: Path) -> Path:
    """Run setup.py on a copy, so that the flags are those of every other build."""
    python = windows_python(build)
    tools = _wheels(build / "build-tools", steps.project()["build-system"]["requires"])

    def make(folder: Path) -> None:
        steps.copy_source("cext", folder)
        shutil.copy(steps.ROOT / "setup.py", folder)
        environment = steps.release_environment() | {
            "PYTHONPATH": str(tools),
            "CC": COMPILER,
            "CFLAGS": "-DNDEBUG",
            "LDSHARED": f"{COMPILER} -shared -static-libgcc -s",
            "ARCHFLAGS": "x86_64",
            "SETUPTOOLS_EXT_SUFFIX": ".pyd",
        }
        flags = [f"-I{python / 'include'}", f"-L{python / 'libs'}", f"-l{PYTHON_LIBRARY}", "-b."]
        command = sys.executable, "setup.py", "--quiet", "build_ext"
        steps.run(*command, *flags, cwd=folder, env=environment)

    sources = [steps.ROOT / "setup.py", *sorted((steps.ROOT / "cext").rglob("*.*"))]
    inputs = [PYTHON.encode(), *(path.read_bytes() for path in sources)]
    return steps.cached(build / "core", inputs, make) / "dxp_engine" / "_core.pyd"


def _wheels(folder: Path, arguments: list[str]) -> Path:
    def make(folder: Path) -> None:
        flags = ["--quiet", "--no-compile", "--only-binary=:all:", "--no-warn-conflicts"]
        steps.run(sys.executable, "-m", "pip", "install", *flags, "--target", folder, *arguments)

    return steps.cached(folder, map(str.encode, arguments), make)
