"""``python -m tests.promises.make_samples`` writes the samples that are missing.

A sample stands for files that users have, so it is never written again. A new version of a format
gets a new name here, and the old sample keeps its test.
"""

import gzip
import io
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from dxp_engine import _core
from dxp_engine.analysis.puzzles import puzzle_file, shipped_puzzles
from dxp_engine.collection import Collection
from dxp_engine.engine.tablebase import files as table_files
from dxp_engine.engine.tablebase.catalog import Entry, Material, Measure
from dxp_engine.game import get_variant
from dxp_engine.game.pdn import parse_pdn
from dxp_engine.training.games import GAMES_FORMAT
from dxp_engine.training.layouts import hand_set_weights

SAMPLES = Path(__file__).with_name("samples")
MATCH = (
    "match --engine self name=First tt-size=16 --engine self name=Second tt-size=16 --depth 1 "
    "--variant english --games 2 --openings start --out"
)
NORMALISED = MATCH.replace("--out", "--sprt 0 5 --sprt-model normalised --max-moves 3 --out")
TUNE = "tune --param futility_margin=30:0:1000:7.5 --variant english --nodes 300 --pairs 2 --out"


def run(command, *paths, given=None):
    words = [sys.executable, "-m", "dxp_engine", *command.split(), *map(str, paths)]
    subprocess.run(words, input=given, text=True, check=True)


def weights(path):
    hand_set_weights(get_variant("italian")).save(path)


def tables(path):
    run("tablebase build --variant english --pieces 2 --bb-dir", path)
    entry = Entry(Measure.WDL, Material(0, 1, 0, 1))
    with mock.patch.object(table_files, "_LARGEST_SMALL", 1):  # Only large tables have sums.
        table_files.attach_tables(_core.Tables("english"), path / "english", [entry])


def games(path):
    evaluator = hand_set_weights(get_variant("italian")).evaluator()
    GAMES_FORMAT.write(path, "italian", _core.play_games(evaluator, 2, 100, 1))


def training(path):
    run("train --variant italian --games 20 --nodes 50 --gate-games 2 --rounds 1 --out", path)
    for file in sorted(path.rglob("*"), reverse=True):  # The other files have their own samples.
        if file.is_dir():
            file.rmdir()
        elif file.name != "training.json":
            file.unlink()


def event(path):
    run(MATCH, path)
    for name in ".lock", "standings.html":
        (path / name).unlink()


def collection(path):
    game = '[GameType "20"] [White "Anna"] 1. 32-28 {} 19-23 *\n'
    misprint = '[GameType "20"] [White "Bo"] 1. 31-27 19-33 *\n'
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder, "games.db")) as games:
        for name, text in (
            ("club.pdn", game.format("") + misprint),
            ("notes.pdn", game.format("{Mine}")),
        ):
            games.import_file(io.BytesIO(text.encode()), name=name, keep_damaged=True)
        games.replace(2, parse_pdn(misprint.replace("19-33", "19-23"))[0])
        games.close()
        path.write_bytes(gzip.compress(games.database.path.read_bytes(), mtime=0))


def without_locks(command, path):
    run(command, path)
    for lock in path.glob(".*lock"):
        lock.unlink()


MAKERS = {
    "collection-2.db.gz": collection,
    "version-1.weights": weights,
    "version-1.games": games,
    "version-2.book": lambda path: run(
        "book build --fen W:W31-50:B1-20 --positions 3 --nodes 2000 --out", path
    ),
    "version-1.book": lambda path: run("book build --positions 3 --nodes 2000 --out", path),
    "tables-3": tables,
    "training-1": training,
    "event-1": event,
    "event-3": lambda path: without_locks(NORMALISED, path),
    "tune-2": lambda path: without_locks(TUNE, path),
    "puzzles-1.json": lambda path: path.write_bytes(
        puzzle_file(get_variant("english"), shipped_puzzles("english")[:1])
    ),
    "trace-1.jsonl": lambda path: run("hub --trace", path, given="ping\n"),
}

if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    for name, make in MAKERS.items():
        if not (SAMPLES / name).exists():
            make(SAMPLES / name)
