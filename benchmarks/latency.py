"""Measure a Hub engine process: launch to ready, stop to done, and memory beyond the hash table.

Run it on an idle machine: python benchmarks/latency.py
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

from dxp_engine.engine import EngineOptions
from dxp_engine.protocols.hub.codec import command_of


class EngineProcess:
    def __init__(self, *flags: str) -> None:
        command = [sys.executable, "-m", "dxp_engine", "hub", *flags]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.communicate("quit\n")

    def ask(self, lines: str, answer: str) -> float:
        """Send lines, and return the seconds until the answer."""
        assert self._process.stdin and self._process.stdout
        start = time.perf_counter()
        print(lines, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if command_of(line) == answer:
                return time.perf_counter() - start
        raise SystemExit(f"the engine exited before {answer}")

    def shake_hands(self) -> None:
        self.ask("hub", "wait")
        # A client that sets no parameter gets a pause before each `done`.
        self.ask("set-param name=ponder value=true\ninit", "ready")

    def peak_bytes(self) -> int | None:
        """Return the peak resident memory, which only Linux tells us here."""
        status = Path(f"/proc/{self._process.pid}/status")
        if not status.exists():
            return None
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024


def launch_seconds() -> float:
    start = time.perf_counter()
    with EngineProcess() as engine:
        engine.shake_hands()
        return time.perf_counter() - start


def stop_seconds(engine: EngineProcess, search_seconds: float) -> float:
    engine.ask("pos\nlevel infinite\ngo analyze\nping", "pong")
    time.sleep(search_seconds)
    return engine.ask("stop", "done")


def report(name: str, seconds: list[float], target: str) -> None:
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"{name}: median {median:.1f} ms, worst {worst:.1f} ms of {len(seconds)} ({target})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=10)
    parser.add_argument("--stops", type=int, default=50)
    args = parser.parse_args()

    launches = [launch_seconds() for _ in range(args.launches)]
    report("launch to ready", launches, "target: under 500 ms")

    # The search fills so small a hash table, which makes all of it resident and fair to subtract.
    options = EngineOptions(tt_size=16)
    with EngineProcess("--tt-size", str(options.tt_size)) as engine:
        engine.shake_hands()
        stops = [stop_seconds(engine, 0.02 + 0.01 * (n % 10)) for n in range(args.stops)]
        peak = engine.peak_bytes()
    report("stop to done", stops, "target: under 10 ms")
    memory = "not measured" if peak is None else f"{(peak - options.table_bytes) / 2**20:.1f} MiB"
    print(f"memory beyond the hash table: {memory} (target: under 60 MiB)")


if __name__ == "__main__":
    main()
