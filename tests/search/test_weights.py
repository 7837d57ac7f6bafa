import random
import statistics
import zlib
from dataclasses import replace

import pytest

from dxp_engine import _core
from dxp_engine.engine.weights import (
    SHIPPED,
    WEIGHTS_FORMAT,
    Factor,
    Region,
    Weights,
    load_evaluator,
    shipped_weights,
)
from dxp_engine.errors import DataFileError
from dxp_engine.game import VARIANTS, Position
from dxp_engine.training.layouts import LayoutBuilder, hand_set_weights


@pytest.fixture
def small():
    layout = LayoutBuilder(VARIANTS["english"])
    layout.add_pattern([1, 2, 5, 6], [(0, 2, True), (0, 4, False)])
    layout.add_balance()
    layout.add_tempo()
    return hand_set_weights(layout.variant, tuple(layout.regions))


@pytest.mark.parametrize("white", ["K1,K2,K3", "K1,K2,36", "K1,35,36"])
def test_three_pieces_against_a_king_score_as_the_draw_that_they_are(white):
    evaluator = load_evaluator("international")
    assert 0 <= evaluator.evaluate(Position(f"W:W{white}:BK46")._board) <= 15
    assert evaluator.evaluate(Position(f"W:WK4,{white}:BK46")._board) > 100


@pytest.mark.parametrize("variant", VARIANTS)
def test_turning_the_board_and_the_colours_keeps_the_score(variant):
    evaluator = load_evaluator(variant)
    last = VARIANTS[variant].square_count + 1
    rng = random.Random(1)
    board = Position(variant=variant)._board
    scores = set()
    while board.outcome() is None and len(board.kings) < 4:
        sets = [[last - n for n in squares] for squares in (board.black, board.white, board.kings)]
        turned = _core.Board(variant, not board.white_to_move, *sets)
        assert evaluator.evaluate(turned) == evaluator.evaluate(board)
        scores.add(evaluator.evaluate(board))
        board = board.play(rng.choice(board.moves()))
    assert len(scores) > 10


@pytest.mark.parametrize("variant", [n for n, rules in VARIANTS.items() if not rules.no_move_wins])
def test_a_man_is_worth_about_100(variant):
    evaluator = load_evaluator(variant)
    searcher = _core.Searcher(evaluator, 1 << 16)
    board = Position(variant=variant)._board
    plies = 0
    while plies < 20 or not board.white_to_move or len(board.white) != len(board.black):
        searcher.prepare(board, depth=6)
        board, plies = board.play(searcher.run()[0].moves[0]), plies + 1
    poorer = [
        _core.Board(variant, True, set(board.white) - {man}, board.black, board.kings)
        for man in set(board.white) - set(board.kings)
    ]
    cost = evaluator.evaluate(board) - statistics.median(map(evaluator.evaluate, poorer))
    assert 70 <= cost <= 140


def test_each_shipped_file_is_named_after_a_variant():
    assert {path.stem for path in SHIPPED.iterdir()} == set(VARIANTS) - {"portuguese"}


def test_the_shipped_weights_fit_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 30_000_000


def test_weights_survive_a_round_trip(small, tmp_path):
    small.save(tmp_path / "w")
    assert Weights.load(tmp_path / "w", "english") == small


def test_weights_of_another_variant_are_refused_by_name():
    with pytest.raises(DataFileError, match=r"english\.weights is for 'english', not 'italian'"):
        load_evaluator("italian", shipped_weights("english"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-9], "holds .* bytes"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data[:8] + b"\x09" + data[9:], "format version 9"),
        (lambda data: b"", "not a dxp-engine weights file"),
    ],
)
def test_a_damaged_file_is_refused_by_name(small, tmp_path, damage, cause):
    path = tmp_path / "mine.weights"
    small.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DataFileError, match=rf"mine\.weights.*{cause}"):
        load_evaluator("english", path)


def test_garbled_content_under_a_good_checksum_raises_only_our_error(small, tmp_path):
    path = tmp_path / "w"
    small.save(path)
    payload = zlib.decompress(WEIGHTS_FORMAT.read(path, "english"))
    rng = random.Random(1)
    refused = 0
    for _ in range(200):
        garbled = bytearray(payload)
        garbled[rng.randrange(1000)] = rng.choice(b'0123456789-[]{},"e.\0\xff')
        WEIGHTS_FORMAT.write(path, "english", zlib.compress(garbled, 1))
        try:
            Weights.load(path, "english").evaluator().evaluate(Position(variant="english")._board)
        except DataFileError:
            refused += 1
    assert refused > 100


def test_a_factor_that_overruns_its_region_is_refused(small):
    region = Region({1: (1, 0, 2, 0)}, (Factor(1, 9, False),))
    with pytest.raises(ValueError, match="does not fit"):
        replace(small, regions=(region,)).evaluator()
