"""A mangled file is refused by name. Under a repaired checksum it is refused, or does no harm."""

import json
import random
import struct
import zlib

import pytest

from dxp_engine import DataFileError, EngineOptions, Limit, Position, Tablebase, _core
from dxp_engine.engine.book import book_answer
from dxp_engine.engine.book_file import BOOK_FORMAT, Book, BookMove, write_book
from dxp_engine.engine.tablebase.build import Build
from dxp_engine.engine.tablebase.files import TABLE_FORMAT
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.engine.weights import WEIGHTS_FORMAT, Weights
from dxp_engine.game import VARIANTS
from dxp_engine.training.fit import FitSettings, fit
from dxp_engine.training.games import GAMES_FORMAT
from dxp_engine.training.layouts import LayoutBuilder, hand_set_weights
from tests.effort import EFFORT
from tests.tablebase.positions import random_position

VARIANT = "english"
START = Position(variant=VARIANT)
EXTREMES = [b"\0" * 8, b"\xff" * 8, b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\xff\x7f", b"\0\x80"]
ODD_VALUES = [0, -1, 1, 33, 2**15, 2**24, 2**31 - 1, 2**32, 2**64, 1e999, 0.5, "1", None, [], {}]


def mangled(rng, original):
    data = bytearray(original)
    for _ in range(rng.choice([1, 1, 1, 2, 8])):
        at = rng.randrange(min(rng.choice([64, len(data)]), len(data)) + 1)
        other = rng.randrange(len(original))
        scrap = rng.choice([rng.randbytes(1), rng.choice(EXTREMES), original[other : other + 18]])
        if rng.random() < 0.85:
            data[at : at + len(scrap)] = scrap
        else:
            data[at : rng.choice([at, at + 20, None])] = rng.choice([b"", scrap])
    return bytes(data)


def with_an_odd_value(rng, value):
    """Change one place of a JSON document."""
    if not (value and isinstance(value, list | dict)) or rng.random() < 0.05:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value, dict) and rng.random() < 0.1:
        value[str(rng.choice(ODD_VALUES))] = value.pop(key)
    else:
        value[key] = with_an_odd_value(rng, value[key])
    return value


def small_weights():
    layout = LayoutBuilder(VARIANTS[VARIANT])
    layout.add_pattern([1, 2, 5, 6], [(0, 2, True), (0, 4, False)])
    layout.add_balance()
    layout.add_tempo()
    return hand_set_weights(layout.variant, tuple(layout.regions))


def assert_searches(evaluator, position):
    searcher = _core.Searcher(evaluator, 1 << 16)
    searcher.prepare(position._board, depth=4)
    assert searcher.run()[0].moves[0] in position.legal_moves()


class WeightsFile:
    format, cases = WEIGHTS_FORMAT, 150

    def __init__(self, folder):
        self.paths = [folder / "some.weights"]
        small_weights().save(self.paths[0])

    def mangle(self, rng, payload):
        body, choice = zlib.decompress(payload), rng.random()
        if choice < 0.1:
            return mangled(rng, payload)
        if choice < 0.4:
            return zlib.compress(mangled(rng, body), 1)
        end = 4 + struct.unpack_from("<I", body)[0]
        header = json.dumps(with_an_odd_value(rng, json.loads(body[4:end]))).encode()
        return zlib.compress(struct.pack("<I", len(header)) + header + body[end:], 1)

    def use(self, rng, path):
        assert_searches(Weights.load(path, VARIANT).evaluator(), START)


class GamesFile:
    format, cases = GAMES_FORMAT, 20
    mangle = staticmethod(mangled)

    def __init__(self, folder):
        self.paths, self.weights = [folder / "some.games"], small_weights()
        games = _core.play_games(self.weights.evaluator(), 2, 50, seed=1)
        GAMES_FORMAT.write(self.paths[0], VARIANT, games)

    def use(self, rng, path):
        fit(self.weights, [path], [path], FitSettings(epochs=1), seed=1)


class BookFile:
    format, cases = BOOK_FORMAT, 100
    mangle = staticmethod(mangled)

    def __init__(self, folder):
        self.paths, self.positions = [folder / "some.book"], [START, START.play("11-15")]
        records = [BookMove(m, 0, 0).record(p) for p in self.positions for m in p.legal_moves()]
        write_book(self.paths[0], VARIANT, records)

    def use(self, rng, path):
        list(Book.read(path, VARIANT).records())
        for position in self.positions:
            answer = book_answer(position, Limit(move_time=1), EngineOptions(book_file=path))
            for move in answer.pv if answer else ():
                position = position.play(move)


class TableFiles:
    format, cases = TABLE_FORMAT, 60
    mangle = staticmethod(mangled)

    def __init__(self, folder):
        Build(VARIANT, 2, folder, threads=1).run()
        self.paths = sorted((folder / VARIANT).iterdir())

    def use(self, rng, path):
        folder = path.parents[1]
        tablebase = Tablebase(VARIANT, folder, max_pieces=2)
        for _ in range(20):
            position = random_position(rng, VARIANT, 2)
            tablebase.outcome(position)
            for move in tablebase.best_line(position):
                position = position.play(move)
        verify_tables(VARIANT, folder, 2, threads=1)
        if tablebase.problems:
            raise DataFileError(tablebase.problems[0])


@pytest.fixture(params=[WeightsFile, GamesFile, BookFile, TableFiles])
def kind(request, tmp_path):
    return request.param(tmp_path)


def test_any_damage_is_refused_by_name(kind):
    rng = random.Random(1)
    for _ in range(kind.cases * EFFORT // 4):
        path = rng.choice(kind.paths)
        original = path.read_bytes()
        if (data := mangled(rng, original)) != original:
            path.write_bytes(data)
            with pytest.raises(DataFileError, match=path.name):
                kind.use(rng, path)
            path.write_bytes(original)


def test_damage_under_a_repaired_checksum_is_refused_or_harmless(kind, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    rng = random.Random(2)
    refused = 0
    for _ in range(kind.cases * EFFORT):
        path = rng.choice(kind.paths)
        original = path.read_bytes()
        payload = bytes(kind.format.read(path, VARIANT))
        kind.format.write(path, VARIANT, kind.mangle(rng, payload))
        try:
            kind.use(rng, path)
        except DataFileError as error:
            assert path.name in str(error)
            refused += 1
        path.write_bytes(original)
    assert 0 < refused < kind.cases * EFFORT
