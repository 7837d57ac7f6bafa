"""Build the manylinux wheel for x86-64, then install it and play where there is no compiler."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import steps

# The oldest that has every call the core makes. The tag claims it, and the trial runs on it.
_GLIBC = "2.17"
_PLATFORM = f"manylinux_{_GLIBC.replace('.', '_')}_x86_64"
_PATIENCE_SECONDS = 600


@dataclass(frozen=True, slots=True)
class BareSystem:
    """A root that holds only a Python, a shell, a C library and a home folder, with no network."""

    python: Path
    libraries: Path
    home: Path

    def run(self, *words: str) -> str:
        """Print and return the output of a program, or exit if it fails."""
        walls: list[str | Path] = [
            *("--unshare-all", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"),
            *("--ro-bind", self.python, "/python", "--ro-bind", self.libraries, "/lib64"),
            *("--symlink", "/python/bin/bash", "/bin/sh"),  # For dxp_engine.transport.watchdog
            *("--tmpfs", "/tmp", "--bind", self.home, "/home", "--chdir", "/home"),
            *("--clearenv", "--setenv", "HOME", "/home"),
            *("--setenv", "PATH", "/home/venv/bin:/python/bin"),
        ]
        process = subprocess.run(
            ["bwrap", *walls, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
        print(process.stdout, end="", flush=True)
        if process.returncode:
            sys.exit(f"{' '.join(words)} failed with status {process.returncode}.")
        if "Traceback" in process.stdout:  # asyncio logs an error in a callback, and carries on.
            sys.exit(f"{' '.join(words)} printed a traceback.")
        return process.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--python", default="3.12", metavar="VERSION", help="the Python it is for (default: 3.12)"
    )
    steps.add_build_argument(parser, "linux")
    steps.add_out_argument(parser)
    args = parser.parse_args()
    steps.require("bwrap", "gcc", "micromamba")
    python = steps.conda_prefix(args.build / "python", "linux-64", f"python={args.python}", "bash")
    glibc = steps.conda_prefix(args.build / "glibc", "linux-64", f"sysroot_linux-64={_GLIBC}")
    libraries = glibc / "x86_64-conda-linux-gnu" / "sysroot" / "lib64"
    wheel = _build(python, steps.empty_folder(args.build / "wheel"))
    with tempfile.TemporaryDirectory() as home:
        pip = args.build / "wheel" / "tools" / "bin" / "pip"
        platform = (
            f"--platform={_PLATFORM}",
            "--platform=manylinux2014_x86_64",
            "--only-binary=:all:",
        )
        steps.run(pip, "download", "--quiet", *platform, "--dest", home, *steps.requirements())
        _check(wheel, BareSystem(python, libraries, Path(home)))
    args.out.mkdir(parents=True, exist_ok=True)
    final = Path(shutil.copy(wheel, args.out))
    print(f"{final}: {final.stat().st_size / 2**20:.1f} MiB")


def _build(python: Path, stage: Path) -> Path:
    source, tools = stage / "source", stage / "tools" / "bin"
    for name in "cext", "dxp_engine":
        steps.copy_source(name, source)
    for name in "README.md", "pyproject.toml", "setup.py":
        shutil.copy(steps.ROOT / name, source)
    environment = steps.release_environment()
    environment["PATH"] = f"{tools}:{environment['PATH']}"  # auditwheel looks for patchelf there.
    environment["LDSHARED"] = "gcc -shared"  # Python's own would write its folder into the core.
    steps.run(python / "bin" / "python", "-m", "venv", tools.parent)
    steps.run(tools / "pip", "install", "--quiet", "auditwheel", "patchelf")
    steps.run(tools / "pip", "wheel", "--quiet", "--no-deps", "-w", stage, source, env=environment)
    (plain,) = stage.glob("*.whl")
    flags = (
        f"--plat={_PLATFORM}",
        f"--wheel-dir={stage / 'repaired'}",
    )
    steps.run(tools / "auditwheel", "repair", *flags, plain, env=environment)
    (repaired,) = (stage / "repaired").iterdir()
    return repaired


def _check(wheel: Path, system: BareSystem) -> None:
    """Exit with the cause unless everything works."""
    shutil.copy(wheel, system.home)
    system.run("python", "-m", "venv", "venv")
    system.run("pip", "install", "--no-index", "--find-links=.", wheel.name)
    system.run("dxp-engine", "doctor")
    system.run("dxp-engine", "doctor", "--engine", "self")
    steps.expect_signature(system.run("dxp-engine", "bench"))

    engine = "--engine", "hub:dxp-engine hub", "tt-size=16"
    terms = "--depth", "4", "--games", "2", "--out", "match"
    system.run("dxp-engine", "match", *engine, "name=A", *engine, "name=B", *terms)
    steps.expect_fair_match("it plays two games over Hub", system.home / "match", 2)

    system.run("dxp-engine", "demo", "--move-time", "0.01", "--pdn", "demo.pdn")
    game = (system.home / "demo.pdn").read_text(encoding="utf-8")
    finished = re.search(r'\[Result "[012]-[012]"\]', game) is not None
    steps.expect("it plays a game over DXP", finished, game)


if __name__ == "__main__":
    main()
