"""A Wine prefix of our own, with no Python installed in it and no screen."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Self

_PATIENCE_SECONDS = 600


class Wine:
    """Nothing that runs in the prefix outlives the ``with`` block."""

    def __init__(self, build: Path) -> None:
        self._prefix = build / "wine"
        unwanted = ("PYTHON", "DISPLAY", "WAYLAND_DISPLAY", "WINE", "DXP_ENGINE_")
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)} | {
            "WINEPREFIX": str(self._prefix),
            "WINEDEBUG": "-all",
            # No downloads, no menu entries, and no debugger to wait after a crash.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "LC_ALL": "C.UTF-8",
            "DXP_ENGINE_BB_AUTO": "0",  # Only the tables that the zip has brought
        }

    def __enter__(self) -> Self:
        self._prefix.mkdir(parents=True, exist_ok=True)
        # Wine's services start with the first program, and would keep that program's pipes open.
        subprocess.run(["wineserver", "--persistent"], env=self._environment, check=False)
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=self._environment, check=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End every program of this prefix."""
        for flag in "--kill", "--wait":
            subprocess.run(["wineserver", flag], env=self._environment, check=False)

    def start(self, *words: str | Path, cwd: Path) -> "subprocess.Popen[str]":
        """Always on pipes: Windows Python under Wine cannot use a Linux file as a stream."""
        return subprocess.Popen(
            ["wine", *words],
            cwd=cwd,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
        )

    def run(self, *words: str | Path, cwd: Path, given: str = "") -> str:
        """Return the output of a program, or exit if it fails."""
        process = self.start(*words, cwd=cwd)
        output, _ = process.communicate(given, _PATIENCE_SECONDS)
        if process.returncode:
            sys.exit(f"{output}\n{' '.join(map(str, words))} failed: status {process.returncode}")
        return output


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")
