"""Speed of the Python library: listing and playing moves, and reading PDN.

    python benchmarks/library.py [--py-draughts PYTHON]

py-draughts imports under the same name as pydraughts, so it needs an environment of its own.
Times are CPU time on one core, the best of several rounds.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from dxp_engine import Game, Position, read_pdn, write_pdn

ROUNDS = 5
PLIES = 100  # About the length of a tournament game.

# The same games, for py-draughts. It finds each move's place in its list before the clock starts.
PEER = """
import importlib.metadata, json, sys, time
from draughts import StandardBoard

games, rounds = json.load(sys.stdin)
scripts = []
for game in games:
    board, script = StandardBoard(), []
    for origin, target, captured in game:
        moves = board.legal_moves
        seen = [
            (m.square_list[0] + 1, m.square_list[-1] + 1, sorted(s + 1 for s in m.captured_list))
            for m in moves
        ]
        script.append(seen.index((origin, target, captured)))
        board.push(moves[script[-1]])
    scripts.append(script)
times = []
for _ in range(rounds):
    began = time.process_time()
    for script in scripts:
        board = StandardBoard()
        for index in script:
            board.push(board.legal_moves[index])
    times.append(time.process_time() - began)
print(importlib.metadata.version("py-draughts"), min(times))
"""


def random_games(count: int) -> list[Game]:
    """Return seeded games of exactly PLIES plies."""
    rng = random.Random(1)
    games: list[Game] = []
    while len(games) < count:
        game = Game()
        while len(game.moves) < PLIES and not game.outcome():
            game.play(rng.choice(game.position.legal_moves()))
        if len(game.moves) == PLIES:
            game.tags = {"Event": "Benchmark", "Round": str(len(games)), "White": "A", "Black": "B"}
            games.append(game)
    return games


def best_time(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def compare_moves(games: list[Game], peer: Path | None) -> None:
    scripts = [
        [p.legal_moves().index(move) for p, move in zip(game.positions, game.moves, strict=False)]
        for game in games
    ]

    def with_positions() -> None:
        for script in scripts:
            position = Position()
            for index in script:
                position = position.play(position.legal_moves()[index])

    def with_games() -> None:
        for script in scripts:
            game = Game()
            for index in script:
                game.play(game.position.legal_moves()[index])

    seconds = {"Position": best_time(with_positions, ROUNDS), "Game": best_time(with_games, ROUNDS)}
    peer_seconds = None
    if peer:
        moves = [[(m.origin, m.target, sorted(m.captured)) for m in game.moves] for game in games]
        reply = subprocess.check_output(
            [peer, "-c", PEER], input=json.dumps([moves, ROUNDS]), text=True
        )
        version, best = reply.split()[-2:]
        peer_seconds = seconds[f"py-draughts {version}"] = float(best)
    print("List the legal moves and play one, international:")
    for name, taken in seconds.items():
        ratio = f"  {peer_seconds / taken:5.1f} x py-draughts" if peer_seconds else ""
        print(f"  {name:18} {len(games) * PLIES / taken:10,.0f} plies/s{ratio}")


def time_pdn(games: list[Game], sizes: list[int]) -> None:
    print(f"Read and replay PDN, international games of {PLIES} plies:")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pdn")
        for size in sizes:
            write_pdn(path, (games[index % len(games)] for index in range(size)))

            def read(expected: int = size * PLIES) -> None:
                if sum(game.plies for game in read_pdn(path)) != expected:
                    raise SystemExit("the file did not replay")

            seconds = best_time(read, rounds=3)
            megabytes = path.stat().st_size / 1e6
            print(
                f"  {size:7,} games {megabytes:6.1f} MB {seconds:6.2f} s "
                f"{size / seconds:7,.0f} games/s"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the Python library.")
    parser.add_argument(
        "--py-draughts", type=Path, metavar="PYTHON", help="a Python that has py-draughts"
    )
    parser.add_argument(
        "--games", type=int, nargs="+", default=[1000, 4000, 16000], help="sizes of the PDN files"
    )
    args = parser.parse_args()
    games = random_games(300)
    compare_moves(games, args.py_draughts)
    time_pdn(games, args.games)


if __name__ == "__main__":
    main()
