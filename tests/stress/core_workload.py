"""A short use of each part of the core, in every variant. sanitize.py runs it."""

import argparse
import random
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.reader import shared_tablebase
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import VARIANTS, Position, Variant
from dxp_engine.training.fit import FitSettings, fit
from dxp_engine.training.games import GAMES_FORMAT, Shard, on_threads
from dxp_engine.training.layouts import hand_set_weights

_THREADS = 3
_TABLE_BYTES = 1 << 16  # Small, so that threads meet in it.
_TABLE_PIECES = 2


def random_game(variant: Variant, rng: random.Random) -> list[_core.Board]:
    boards = [Position(variant=variant)._board]
    while boards[-1].outcome() is None and len(boards) < 300:
        boards.append(boards[-1].play(rng.choice(boards[-1].moves())))
    return boards


def scattered(variant: Variant, pieces: int, rng: random.Random) -> _core.Board:
    """Return a set-up that play need not reach, as a user's FEN may be."""
    squares = rng.sample(range(1, variant.square_count + 1), pieces)
    kings = [square for square in squares if rng.random() < 0.4]
    white = rng.randint(1, pieces - 1)
    return _core.Board(variant.name, rng.random() < 0.5, squares[:white], squares[white:], kings)


def rules_and_search(variant: Variant, rng: random.Random, effort: int) -> Counter[str]:
    boards = [board for _ in range(2 * effort) for board in random_game(variant, rng)]
    for _ in range(100 * effort):
        with suppress(ValueError):  # The core's refusal of a contrived position.
            board = scattered(variant, rng.randint(2, variant.square_count // 2), rng)
            board.perft(2)
            boards.append(board)
    evaluator = load_evaluator(variant.name)
    for board in boards:
        evaluator.evaluate(board)
        for move in *board.moves(), *board.all_captures():
            move.routes()
            move.jumps()
            str(move)
    searcher = _core.Searcher(evaluator, _TABLE_BYTES, _THREADS)
    playable = [board for board in boards if board.outcome() is None]
    chosen = rng.choices(playable, k=12 * effort)
    for board in chosen:
        lines, skill = rng.choice((1, 3)), rng.choice((5, 20, 20))
        searcher.prepare(board, nodes=5000, lines=lines, skill=skill, hurry=False)
        searcher.run(str)
    for interrupt in searcher.stop, searcher.ponder_hit:
        searcher.touch_table()
        searcher.clear()
        searcher.prepare(boards[0], target=0.01, deadline=0.02, pondering=True)
        timer = threading.Timer(0.02, interrupt)
        timer.start()
        searcher.run()
        timer.join()
    return Counter(positions=len(boards), searches=len(chosen) + 2)


def tables(variant: Variant, folder: Path, rng: random.Random, effort: int) -> Counter[str]:
    pieces = _TABLE_PIECES + (effort > 1)
    TableBuild(variant, pieces, folder, _THREADS).run()
    problems = verify_tables(variant, folder, pieces, _THREADS).problems
    known = shared_tablebase(variant.name, folder, pieces).core_tables
    if problems or known is None:
        sys.exit(f"{variant.name}: the new tables cannot be used: {problems}")
    searcher = _core.Searcher(load_evaluator(variant.name), _TABLE_BYTES, _THREADS, tables=known)
    searches = 0
    for _ in range(10 * effort):
        board = scattered(variant, rng.randint(2, pieces + 1), rng)
        if known.standing(board):
            known.line(board)
        if board.outcome() is None:
            searcher.prepare(board, nodes=1000)
            searcher.run()
            searches += 1
    return Counter(searches=searches)


def training(variant: Variant, folder: Path, effort: int) -> Counter[str]:
    weights = hand_set_weights(variant)
    shards = [Shard(folder / f"{seed}.games", 4 * effort, 100, seed) for seed in range(_THREADS)]
    for shard, record in on_threads(_THREADS)(weights, shards):
        GAMES_FORMAT.write(shard.path, variant.name, record)
    held_out, *files = (shard.path for shard in shards)
    fitted = fit(weights, files, [held_out], FitSettings(epochs=1), seed=1)
    return Counter(games=sum(shard.games for shard in shards), samples=fitted.positions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=int, default=1, help="multiplies the workload")
    parser.add_argument("--core-in", type=Path, metavar="DIR", help="fail if the core is elsewhere")
    args = parser.parse_args()
    if args.core_in and not Path(_core.__file__).is_relative_to(args.core_in):
        sys.exit(f"the core was loaded from {_core.__file__}, not from {args.core_in}")
    for variant in VARIANTS.values():
        rng = random.Random(variant.name)
        with tempfile.TemporaryDirectory() as scratch:
            done = rules_and_search(variant, rng, args.effort)
            done += tables(variant, Path(scratch), rng, args.effort)
            done += training(variant, Path(scratch), args.effort)
        counts = ", ".join(f"{count} {what}" for what, count in done.items())
        print(f"{variant.name}: {counts}", flush=True)


if __name__ == "__main__":
    main()
