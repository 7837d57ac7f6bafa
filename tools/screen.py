"""Measure many changes to the search in the same games.

    python tools/screen.py --nodes 6000 --pairs 3000 history_reward=80 futility_margin=20

A change is one or more NAME=VALUE, joined by commas. In each pair of games every change is given to
one side or the other at random, so each pair counts for all of them. The Elo of a change is thus
its mean over all mixes of the others, with its 95% interval.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from random import Random

from tune import setting

from dxp_engine.arena.pairing.openings import Opening, uneven_openings
from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.arena.scoring.statistics import estimate
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import get_variant
from dxp_engine.game.variant import own_start
from dxp_engine.training.duel import Side, play_pair

_REPORT_PAIRS = 500


def change(text: str) -> dict[str, int]:
    return dict(map(setting, text.split(",")))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("changes", nargs="+", type=change, metavar="CHANGE")
    parser.add_argument("--base", type=change, default={}, help="a change that both sides have")
    parser.add_argument("--variant", default="international")
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--nodes", type=int, default=6000, help="a move, or with --tc a second")
    parser.add_argument("--tc", metavar="SECONDS+INCREMENT", help="play on a clock")
    parser.add_argument("--pairs", type=int, default=3000)
    parser.add_argument("--threads", type=int, default=1, help="games at once")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    evaluator = load_evaluator(get_variant(args.variant).name, args.weights)
    limit = EngineLimit(tc=args.tc) if args.tc else EngineLimit(nodes=args.nodes)
    node_rate = args.nodes if args.tc else 0

    def play(number: int, opening: Opening) -> list[int]:
        """Return the points, out of 4, of the side that had each change."""
        random = Random(f"{args.seed}/{number}")
        holders = [random.randrange(2) for _ in args.changes]
        values = dict(args.base), dict(args.base)
        for holder, changed in zip(holders, args.changes, strict=True):
            values[holder].update(changed)
        first, second = (Side.of(evaluator, limit, chosen, node_rate) for chosen in values)
        points = sum(play_pair(first, second, opening))
        return [4 - points if holder else points for holder in holders]

    openings = uneven_openings(evaluator, args.seed, own_start(args.variant))
    tallies = [[0] * 5 for _ in args.changes]
    with ThreadPoolExecutor(args.threads) as pool:
        for done in range(0, args.pairs, _REPORT_PAIRS):
            numbers = range(done, min(done + _REPORT_PAIRS, args.pairs))
            for result in pool.map(play, numbers, islice(openings, len(numbers))):
                for tally, points in zip(tallies, result, strict=True):
                    tally[points] += 1
            print(f"{args.variant}, {2 * numbers.stop} games")
            for changed, tally in zip(args.changes, tallies, strict=True):
                found = estimate(tally)
                elo, low, high = (f"{n or 0:+.0f}" for n in (found.elo, found.low, found.high))
                name = ",".join(f"{key}={value}" for key, value in changed.items())
                print(f"  {elo:>4} ({low} to {high})  {name}", flush=True)


if __name__ == "__main__":
    main()
