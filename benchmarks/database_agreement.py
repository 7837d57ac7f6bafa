"""Compare every position of an endgame database with our own tables.

    python benchmarks/database_agreement.py --egdb-library egdb64.dll --egdb-dir db --bb-dir DIR

The database's values are read as a search reads them. Those of positions in which either side
could capture, which it does not hold, are worked out from the positions that follow.
"""

import argparse
import itertools
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dxp_engine import EngineOptions, Tablebase, _core
from dxp_engine.engine.tablebase import EndgameDatabase

_SQUARES = range(1, 33)


def boards(variant: str, pieces: int) -> Iterator[_core.Board]:
    for squares in itertools.combinations(_SQUARES, pieces):
        subsets = [s for size in range(pieces + 1) for s in itertools.combinations(squares, size)]
        for white in subsets[1:-1]:
            black = tuple(square for square in squares if square not in white)
            crowned = {s for s in white if s <= 4} | {s for s in black if s >= 29}
            for kings in filter(crowned.issubset, subsets):
                yield _core.Board(variant, True, white, black, kings)
                yield _core.Board(variant, False, white, black, kings)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--variant", default="english", choices=("english", "italian"))
    parser.add_argument("--egdb-library", type=Path, required=True)
    parser.add_argument("--egdb-dir", type=Path, required=True)
    parser.add_argument("--bb-dir", type=Path, required=True)
    parser.add_argument("--pieces", type=int, default=4)
    args = parser.parse_args()

    options = EngineOptions(egdb_library=args.egdb_library, egdb_dir=args.egdb_dir)
    served = Tablebase(args.variant, max_pieces=0, database=EndgameDatabase(args.variant, options))
    built = Tablebase(args.variant, args.bb_dir, max_pieces=args.pieces)
    built.await_checks()
    theirs, ours = served.core_tables, built.core_tables
    if not (theirs and ours and served.reach >= args.pieces):
        sys.exit(f"the database or the tables lack {args.pieces} pieces")
    for pieces in range(2, args.pieces + 1):
        tally: Counter[str] = Counter()
        for board in boards(args.variant, pieces):
            found, wanted = theirs.standing(board), ours.standing(board)
            if found and wanted:
                tally["agree" if found.verdict == wanted.verdict else "differ"] += 1
            else:
                tally["unknown"] += 1
        counts = ", ".join(f"{tally[word]:,} {word}" for word in ("agree", "differ", "unknown"))
        print(f"{pieces} pieces: {counts}", flush=True)


if __name__ == "__main__":
    main()
