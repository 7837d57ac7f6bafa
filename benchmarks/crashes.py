"""Kill each writer at random moments, or fill its disk, and check what it leaves. POSIX only.

    python benchmarks/crashes.py --disk /mnt/small

After every fault, all that was finished must be there, and all that reads as whole must equal
what an undisturbed run writes. The same command must then carry on to the same end.
"""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dxp_engine import DraughtsError, Game, append_game, read_pdn

_ENGINE = (sys.executable, "-m", "dxp_engine")
_APPENDED_GAMES = 60
_LARGEST_DISK_BYTES = 256 << 20  # Anything larger is surely not meant to be filled.
_POLL_SECONDS = 0.002
_PATIENCE_SECONDS = 600


class TrialError(Exception):
    """A writer has broken its promise."""


@dataclass(frozen=True, slots=True)
class Writer:
    name: str
    command: tuple[str, ...]  # The folder is added.
    finished: Callable[[Path], dict[str, object]]  # What in the folder passes for whole


def whole_games(folder: Path) -> dict[str, object]:
    games: dict[str, object] = {}
    if (path := folder / "games.pdn").exists():
        for game in read_pdn(path):
            if not (game.errors or game.warnings) and "Result" in game.tags:
                if (label := game.tags["Round"]) in games:
                    raise TrialError(f"round {label} is there twice")
                games[label] = (game.tags["Result"], list(map(str, game.moves())))
    return games


def named_files(folder: Path) -> dict[str, object]:
    """Return the files that are written once. A partial one must not yet have its name."""
    suffixes = (".wdl", ".dtw", ".dtc", ".games", ".weights")
    paths = (p for p in folder.rglob("*") if p.suffix in suffixes and p.stem != "best")
    return {path.name: path.read_bytes() for path in paths}


def append_games(folder: Path) -> None:
    """Be a program that saves games. They are long, so that a write takes many pages."""
    saved = whole_games(folder)
    for label in map(str, range(_APPENDED_GAMES)):
        if label not in saved:
            game, rng = Game(), random.Random(label)
            game.tags["Round"] = label
            while not game.outcome():
                game.play(rng.choice(game.position.legal_moves()), "a remark " * 20)
            append_game(folder / "games.pdn", game)


def _engine(arguments: str) -> tuple[str, ...]:
    return (*_ENGINE, *arguments.split())


WRITERS = (
    Writer(
        "match",
        _engine("match --engine self --engine self --variant english --depth 2 --games 12 --out"),
        whole_games,
    ),
    Writer(
        "training",
        _engine(
            "train --variant english --games 750 --nodes 50 --gate-games 4 --threads 1 "
            "--rounds 2 --out"
        ),
        named_files,
    ),
    Writer(
        "tables",
        _engine("tablebase build --variant english --pieces 3 --threads 1 --dir"),
        named_files,
    ),
    Writer("append", (sys.executable, __file__, "--append-to"), whole_games),
)


def _sizes(folder: Path | str) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for entry in list(os.scandir(folder)):
        with contextlib.suppress(FileNotFoundError):
            sizes |= _sizes(entry.path) if entry.is_dir() else {entry.path: entry.stat().st_size}
    return sizes


class Trial:
    def __init__(self, writer: Writer, scratch: Path, rng: random.Random) -> None:
        self._writer = writer
        self._rng = rng
        self.counts: Counter[str] = Counter()
        self.errors: set[str] = set()
        folder = scratch / "undisturbed"
        with self._running(folder) as process:
            started = time.monotonic()
            self._judge(process, folder, None)
        self._seconds = time.monotonic() - started
        self._expected = writer.finished(folder)
        shutil.rmtree(folder)

    def run(self, folder: Path, faults: int, ballast: Path | None) -> None:
        """Disturb runs so many times: by filling the disk with ``ballast``, or else by a kill."""
        kind = "full disks" if ballast else "kills"
        while self.counts[kind] < faults:
            while self._disturb(folder, ballast, self.counts[kind] < faults):
                self.counts[kind] += 1
            if self._writer.finished(folder) != self._expected:
                raise TrialError("the end differs from that of an undisturbed run")
            self.counts["runs completed"] += 1
            self.counts["temporary files left"] += len(list(folder.rglob("*.tmp")))
            shutil.rmtree(folder)

    def _disturb(self, folder: Path, ballast: Path | None, wanted: bool) -> bool:
        """Return whether the run was stopped before its end."""
        with self._running(folder) as process:
            if not wanted:
                return self._judge(process, folder, None)
            time.sleep(self._rng.uniform(0, self._seconds / 3))
            before = self._writer.finished(folder)
            if self._rng.random() < 0.7:
                self._await_write(process, folder)
            if ballast:
                with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
                    while True:
                        file.write(bytes(1 << 20))
            else:
                process.kill()
            try:
                stopped = self._judge(process, folder, "full" if ballast else "kill")
            finally:
                if ballast:
                    ballast.unlink(missing_ok=True)
        if not ballast and any(folder.rglob(f"*.{process.pid}.tmp")):
            self.counts["kills before a rename"] += 1
        after = self._writer.finished(folder)
        if lost := [name for name in before if name not in after]:
            raise TrialError(f"finished and then lost: {lost}")
        if partial := [name for name in after if after[name] != self._expected[name]]:
            raise TrialError(f"partial, but taken as whole: {partial}")
        return stopped

    @contextlib.contextmanager
    def _running(self, folder: Path) -> Iterator[subprocess.Popen[str]]:
        """Start the writer, and wait until it has begun to write."""
        folder.mkdir(exist_ok=True)
        command = [*self._writer.command, str(folder)]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                self._await_write(process, folder)
                yield process
            finally:
                process.kill()

    def _await_write(self, process: subprocess.Popen[str], folder: Path) -> None:
        sizes = _sizes(folder)
        while process.poll() is None and _sizes(folder) == sizes:
            time.sleep(_POLL_SECONDS)

    def _judge(self, process: subprocess.Popen[str], folder: Path, fault: str | None) -> bool:
        _, log = process.communicate(timeout=_PATIENCE_SECONDS)
        if process.returncode == 0:
            return False
        if fault == "kill" and process.returncode < 0:
            return True
        error = log.strip().rpartition("\n")[2]
        if fault != "full" or "Traceback" in log or str(folder) not in error:
            raise TrialError(f"exit status {process.returncode}, with no clear error: {log[-600:]}")
        self.errors.add(error.replace(str(folder), "DIR"))
        return True


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("--disk", type=Path, help="a file system of 16 to 256 MiB, to be filled")
    parser.add_argument("--faults", type=int, default=12, help="of each kind, for each writer")
    parser.add_argument("--only", choices=[writer.name for writer in WRITERS])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--append-to", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.append_to:
        try:
            return append_games(args.append_to)
        except (DraughtsError, OSError) as error:
            sys.exit(str(error))
    if args.disk and shutil.disk_usage(args.disk).total > _LARGEST_DISK_BYTES:
        parser.error(f"{args.disk} is on a disk of over 256 MiB; mount a small one there")

    failed = False
    for writer in (writer for writer in WRITERS if args.only in (None, writer.name)):
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
            try:
                trial = Trial(writer, scratch, random.Random(args.seed))
                trial.run(scratch / "run", args.faults, None)
                if args.disk:
                    small = stack.enter_context(tempfile.TemporaryDirectory(dir=args.disk))
                    trial.run(Path(small, "run").resolve(), args.faults, Path(small, "ballast"))
            except (TrialError, DraughtsError) as error:
                print(f"{writer.name}: FAILED: {error}", flush=True)
                failed = True
            else:
                counts = ", ".join(f"{count} {name}" for name, count in trial.counts.items())
                print(f"{writer.name}: {counts}", *sorted(trial.errors)[:1], sep="\n  ", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
