"""Play changed search settings, or other weights, against this build's own.

    python benchmarks/tune.py --set futility_margin=40 --move-time 0.01 --sprt 0 10
    python benchmarks/tune.py --variant russian --against hand-set --nodes 10000 --pairs 200

The settings are in cext/tuning.pxi. Each pair of games has a new random opening.
"""

import argparse
from pathlib import Path

from dxp_engine.arena.statistics import Sprt, estimate
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import get_variant
from dxp_engine.training.duel import Side, play_pairs
from dxp_engine.training.layouts import hand_set_weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", default="international")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE")
    parser.add_argument("--weights", type=Path, help="of the first side")
    parser.add_argument("--against", metavar="FILE|hand-set", help="weights of the second side")
    parser.add_argument("--nodes", type=int, default=0)
    parser.add_argument("--move-time", type=float, default=0.01, help="unless --nodes is given")
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--sprt", nargs=2, type=float, metavar=("ELO0", "ELO1"))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    variant = get_variant(args.variant)
    if args.against == "hand-set":
        other = hand_set_weights(variant).evaluator()
    else:
        other = load_evaluator(variant.name, args.against and Path(args.against))
    seconds = -1.0 if args.nodes else args.move_time
    changes = {name: int(value) for name, value in (text.split("=") for text in args.set)}
    first = Side(load_evaluator(variant.name, args.weights), args.nodes, seconds, changes)
    second = Side(other, args.nodes, seconds)

    games, pairs = [0] * 3, [0] * 5
    verdict = None
    for pair in play_pairs(first, second, args.pairs, args.seed, args.threads):
        pairs[sum(pair)] += 1
        for points in pair:
            games[points] += 1
        if args.sprt and (verdict := Sprt(*args.sprt).verdict(pairs)):
            break
    found = estimate(pairs)
    elo = f"{found.elo:+.0f} +/- {found.margin:.0f}" if found.margin else "not available"
    print(f"{variant.name}: +{games[2]} ={games[1]} -{games[0]}, Elo {elo}", verdict or "")


if __name__ == "__main__":
    main()
