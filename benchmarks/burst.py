"""What a burst of DXP peers that ask for a game and hang up costs the server, and the next player.

python benchmarks/burst.py [--peers 200] [--program DXP_ENGINE]
"""

import argparse
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

import psutil  # type: ignore[import-untyped, unused-ignore]

_REQUEST = b"R01" + b"burst".ljust(32) + b"Z005000A\0"
_PATIENCE_SECONDS = 60
_SETTLE_SECONDS = 2


def next_game(port: int) -> tuple[float, int]:
    """Ask until a game is accepted. Return the seconds, and how often we were turned away."""
    started, refusals = time.monotonic(), 0
    while time.monotonic() < started + _PATIENCE_SECONDS:
        with (
            suppress(ConnectionError),
            socket.create_connection(("127.0.0.1", port), _PATIENCE_SECONDS) as peer,
        ):
            peer.sendall(_REQUEST)
            if peer.recv(35, socket.MSG_WAITALL)[33:34] == b"0":
                return time.monotonic() - started, refusals
        refusals += 1
        time.sleep(0.05)
    raise SystemExit(f"no game was accepted in {_PATIENCE_SECONDS} s")


def measure(program: list[str], peers: int, folder: str) -> None:
    command = [*program, "dxp", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(
        command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdout
        try:
            found = next(filter(None, map(re.compile(r"on \S+:(\d+)").search, server.stdout)))
            threading.Thread(target=server.stdout.read, daemon=True).start()
            port, process = int(found[1]), psutil.Process(server.pid)
            readings, done = [process.memory_info().rss], threading.Event()

            def watch() -> None:
                while not done.wait(0.01):
                    readings.append(process.memory_info().rss)

            watcher = threading.Thread(target=watch)
            watcher.start()
            used = sum(process.cpu_times()[:2])
            try:
                for _ in range(peers):
                    with (
                        suppress(ConnectionError),
                        socket.create_connection(("127.0.0.1", port)) as peer,
                    ):
                        peer.sendall(_REQUEST)
                seconds, refusals = next_game(port)
                time.sleep(_SETTLE_SECONDS)
                used = sum(process.cpu_times()[:2]) - used
            finally:
                done.set()
                watcher.join()
        finally:
            server.terminate()
    print(
        f"{peers} peers: the next game began in {seconds:.2f} s, after {refusals} refusals; "
        f"memory {readings[0] >> 20} MiB before, {max(readings) >> 20} MiB at most; "
        f"{used:.2f} processor seconds"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=int, default=200)
    parser.add_argument("--program", help="another build of dxp-engine, to compare")
    args = parser.parse_args()
    program = [args.program] if args.program else [sys.executable, "-m", "dxp_engine"]
    with tempfile.TemporaryDirectory() as folder:
        measure(program, args.peers, folder)


if __name__ == "__main__":
    main()
