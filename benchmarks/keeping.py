"""Measure what keeping pieces on the board gains against a weaker engine, and costs otherwise.

    python benchmarks/keeping.py --variant english --costs 0 1 --nodes 16000 4000

The first side has each exchange cost in turn, and the second has none. The games start from level
openings, and are limited by nodes, so every machine gives the same results.
"""

import argparse

from dxp_engine.arena.pairing.openings import Openings
from dxp_engine.arena.playing.adjudication import Adjudication
from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.training.duel import Side, Tally, play_pair

ENDS = Adjudication(
    draw_score=0.1, draw_moves=4, win_score=2, win_moves=3, max_moves=75, settle_nodes=0
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--variant", default="international")
    parser.add_argument("--costs", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--nodes", type=int, nargs=2, default=[16_000, 4000], help="of each side")
    parser.add_argument("--pairs", type=int, default=1000)
    args = parser.parse_args()
    evaluator = load_evaluator(args.variant, None)
    openings = list(map(Openings("random", args.variant, 1).get, range(args.pairs)))
    own, other = (EngineLimit(nodes=nodes) for nodes in args.nodes)
    for cost in args.costs:
        sides = Side(evaluator, own, exchange_cost=cost), Side(evaluator, other)
        tally = Tally()
        for opening in openings:
            tally.add(play_pair(*sides, opening, ENDS))
        print(f"cost {cost}: {tally}", flush=True)


if __name__ == "__main__":
    main()
