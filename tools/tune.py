"""Play changed search settings, or other weights, against this build's own.

    python tools/tune.py --set futility_margin=40 --move-time 0.01 --sprt 0 10
    python tools/tune.py --base futility_depth=0 --sprt 0 10
    python tools/tune.py --set horizon_moves=18 --clock 0.6 0 --sprt 0 10
    python tools/tune.py --variant russian --against hand-set --nodes 10000 --pairs 200

The settings are those of cext/search/tuning.pxi, and of Allocation in dxp_engine/engine/budget.py.
Each pair of games has a random opening of its own, which follows from --seed. The result is the
first side's, with its 95% interval. `dxp-engine tune` finds values to try here.
"""

import argparse
from pathlib import Path

from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.arena.scoring.statistics import Sprt
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game import get_variant
from dxp_engine.game.variant import own_start
from dxp_engine.training.duel import Side, Tally, play_pairs
from dxp_engine.training.layouts import hand_set_weights
from dxp_engine.training.spsa_parameters import SEARCH_NAMES


def setting(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    known = list(SEARCH_NAMES)
    if name not in known or not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not NAME=NUMBER; names: {', '.join(known)}")
    return name, int(value)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--variant", default="international")
    for flag, whose in (("--set", "of the first side"), ("--base", "of the second side")):
        parser.add_argument(
            flag, action="extend", nargs="+", type=setting, default=[], metavar="NAME=VALUE",
            help=whose,
        )  # fmt: skip
    parser.add_argument("--weights", type=Path, help="of the first side")
    parser.add_argument("--against", metavar="FILE|hand-set", help="weights of the second side")
    limits = parser.add_mutually_exclusive_group()
    limits.add_argument("--move-time", type=float, default=0.01)
    limits.add_argument("--nodes", type=int)
    limits.add_argument("--clock", nargs=2, type=float, metavar=("SECONDS", "INCREMENT"))
    parser.add_argument("--node-rate", type=int, default=0, help="count so many nodes as a second")
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--sprt", nargs=2, type=float, metavar=("ELO0", "ELO1"))
    parser.add_argument("--threads", type=int, default=1, help="games at once")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    variant = get_variant(args.variant)
    if args.against == "hand-set":
        other = hand_set_weights(variant).evaluator()
    else:
        other = load_evaluator(variant.name, args.against and Path(args.against))
    if args.clock:
        limit = EngineLimit(tc="{:f}+{:f}".format(*args.clock))
    else:
        limit = (
            EngineLimit(nodes=args.nodes) if args.nodes else EngineLimit(move_time=args.move_time)
        )
    first = Side.of(
        load_evaluator(variant.name, args.weights), limit, dict(args.set), args.node_rate
    )
    second = Side.of(other, limit, dict(args.base), args.node_rate)

    tally, verdict = Tally(), None
    fen = own_start(args.variant)
    for pair in play_pairs(first, second, args.pairs, args.seed, args.threads, fen):
        tally.add(pair)
        if args.sprt and (verdict := Sprt(*args.sprt).verdict(tally.pairs)):
            break
    report = f"{args.variant}: {tally}"
    if args.sprt:
        report += f", LLR {Sprt(*args.sprt).llr(tally.pairs):+.2f}, {verdict or 'undecided'}"
    print(report)


if __name__ == "__main__":
    main()
