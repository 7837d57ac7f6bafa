"""A mangled file is refused by name. Under a repaired checksum it is refused, or does no harm."""

import json
import random
import struct
import zlib

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dxp_engine import DataFileError, EngineOptions, Limit, Position, Tablebase, _core
from dxp_engine.engine.book import book_advice
from dxp_engine.engine.book_file import BOOK_FORMAT, Book, BookMove, write_book
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.files import TABLE_FORMAT
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.engine.weights import WEIGHTS_FORMAT, Weights
from dxp_engine.game import VARIANTS
from dxp_engine.training.fit import FitSettings, fit
from dxp_engine.training.games import GAMES_FORMAT
from dxp_engine.training.layouts import LayoutBuilder, hand_set_weights
from tests.fuzz.mangling import examples, mangled
from tests.tablebase.positions import random_position

VARIANT = "english"
START = Position(variant=VARIANT)
EXTREMES = [b"\0" * 8, b"\xff" * 8, b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\xff\x7f", b"\0\x80"]
ODD_VALUES = [0, -1, 1, 33, 2**15, 2**24, 2**31 - 1, 2**32, 2**64, 1e999, 0.5, "1", None, [], {}]


def damaged(draw, original):
    scraps = st.binary(min_size=1, max_size=1) | st.sampled_from(EXTREMES)
    return draw(mangled(original, scraps))


def with_an_odd_value(draw, value):
    """Change one place of a JSON document."""
    odd = st.sampled_from(ODD_VALUES)
    if not (value and isinstance(value, list | dict)) or draw(st.integers(0, 19)) == 19:
        return draw(odd)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if isinstance(value, dict) and draw(st.integers(0, 9)) == 9:
        value[str(draw(odd))] = value.pop(key)
    else:
        value[key] = with_an_odd_value(draw, value[key])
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

    def mangle(self, draw, payload):
        body, choice = zlib.decompress(payload), draw(st.integers(0, 9))
        if choice < 1:
            return damaged(draw, payload)
        if choice < 4:
            return zlib.compress(damaged(draw, body), 1)
        end = 4 + struct.unpack_from("<I", body)[0]
        header = json.dumps(with_an_odd_value(draw, json.loads(body[4:end]))).encode()
        return zlib.compress(struct.pack("<I", len(header)) + header + body[end:], 1)

    def use(self, path):
        assert_searches(Weights.load(path, VARIANT).evaluator(), START)


class GamesFile:
    format, cases = GAMES_FORMAT, 20
    mangle = staticmethod(damaged)

    def __init__(self, folder):
        self.paths, self.weights = [folder / "some.games"], small_weights()
        games = _core.play_games(self.weights.evaluator(), 2, 50, seed=1)
        GAMES_FORMAT.write(self.paths[0], VARIANT, games)

    def use(self, path):
        fit(self.weights, [path], [path], FitSettings(epochs=1), seed=1)


class BookFile:
    format, cases = BOOK_FORMAT, 100
    mangle = staticmethod(damaged)

    def __init__(self, folder):
        self.paths, self.positions = [folder / "some.book"], [START, START.play("11-15")]
        records = [BookMove(m, 0, 0).record(p) for p in self.positions for m in p.legal_moves()]
        write_book(self.paths[0], VARIANT, records)

    def use(self, path):
        list(Book.read(path, VARIANT).records())
        for position in self.positions:
            advice = book_advice(position, Limit(move_time=1), EngineOptions(book_file=path))
            for move in advice.answer.pv if advice else ():
                position = position.play(move)


class TableFiles:
    format, cases = TABLE_FORMAT, 60
    mangle = staticmethod(damaged)

    def __init__(self, folder):
        TableBuild(VARIANT, 2, folder, threads=1).run()
        self.paths = sorted((folder / VARIANT).iterdir())

    def use(self, path):
        folder, rng = path.parents[1], random.Random(1)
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
    @examples(kind.cases / 200)
    @given(st.sampled_from([(path, path.read_bytes()) for path in kind.paths]), st.data())
    def check(file, data):
        path, original = file
        changed = damaged(data.draw, original)
        assume(changed != original)
        path.write_bytes(changed)
        try:
            with pytest.raises(DataFileError, match=path.name):
                kind.use(path)
        finally:
            path.write_bytes(original)

    check()


def test_damage_under_a_repaired_checksum_is_refused_or_harmless(kind, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    refused = set()

    @examples(kind.cases / 50)
    @given(st.sampled_from(kind.paths), st.data())
    def check(path, data):
        original = path.read_bytes()
        payload = bytes(kind.format.read(path, VARIANT))
        kind.format.write(path, VARIANT, kind.mangle(data.draw, payload))
        try:
            kind.use(path)
            refused.add(False)
        except DataFileError as error:
            assert path.name in str(error)
            refused.add(True)
        finally:
            path.write_bytes(original)

    check()
    assert refused == {False, True}
