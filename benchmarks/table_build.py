"""Build large endgame tables, and give their cost and the wins, draws and losses of each material.

    python benchmarks/table_build.py --variant english --pieces 7 --bb-dir runs/tables

It counts only what this run builds, and not frisian. The time leaves the counting out. Peak memory
includes the pages of the files that were already there.
"""

import argparse
import resource
import time
from collections import Counter
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.catalog import Entry, Measure
from dxp_engine.engine.tablebase.schedule import SolverPool

_VERDICTS = "wins", "draws", "losses"


class CountingBuild(TableBuild):
    def __init__(self, variant: str, pieces: int, directory: Path, threads: int | None) -> None:
        super().__init__(variant, pieces, directory, threads)
        self.totals = {size: Counter[str]() for size in range(pieces + 1)}
        self.counting_seconds = 0.0

    def _make(self, pool: SolverPool, entry: Entry, solver: _core.Solver) -> None:
        super()._make(pool, entry, solver)
        if entry.measure is not Measure.WDL:
            return
        started = time.process_time()
        for turn, material in enumerate(entry.material.sides()):
            counts = solver.count(turn)
            self.totals[material.pieces].update(dict(zip(_VERDICTS, counts, strict=True)))
            print(material, *(f"{count:15,}" for count in counts), flush=True)
        self.counting_seconds += time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--variant", default="international")
    parser.add_argument("--pieces", type=int, required=True)
    parser.add_argument("--bb-dir", type=Path, required=True)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    build = CountingBuild(args.variant, args.pieces, args.bb_dir, args.threads)
    print(build.forecast, flush=True)
    build.run()
    for pieces, total in build.totals.items():
        if total:
            counts = ", ".join(f"{total[verdict]:,} {verdict}" for verdict in _VERDICTS)
            print(f"{pieces} pieces: {total.total():,} positions; {counts}")
    disk = sum((build.folder / entry.name).stat().st_size for entry in build.entries)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(
        f"{time.process_time() - build.counting_seconds:.0f} s of processor time, "
        f"{memory / 1e6:,.0f} MB of memory, {disk / 1e6:,.0f} MB of disk in all"
    )


if __name__ == "__main__":
    main()
