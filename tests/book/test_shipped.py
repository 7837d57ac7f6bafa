import pytest

from dxp_engine.book.opening_book import OpeningBook
from dxp_engine.book.roots import ballot_lines
from dxp_engine.engine import Engine, EngineOptions, Limit
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.identity import PACKAGE
from dxp_engine.game import VARIANTS, Position
from tests.book.conftest import after


@pytest.mark.parametrize(("variant", "count"), [("international", 79), ("english", 43 + 156)])
def test_the_book_has_a_move_all_along_every_ballot(variant, count):
    book, lines = load_book(variant), ballot_lines(VARIANTS[variant])
    assert len(lines) == count
    for line in lines:
        for plies in range(len(line) + 1):
            assert book.moves(after(" ".join(line[:plies]), variant)), line[:plies]


@pytest.mark.parametrize("variant", [*VARIANTS, "frysk"])
def test_successive_games_vary(variant):
    start = Position(variant=variant)
    assert load_book(start.variant.name).moves(start)
    openings = set()
    with Engine(EngineOptions(tt_size=16)) as engine:
        for _ in range(60):
            position = start
            for _ in range(4):
                position = position.play(engine.best_move(position, Limit(move_time=0.001)).move)
            openings.add(position)
    assert len(openings) >= 3


@pytest.mark.parametrize("variant", sorted(p.stem for p in PACKAGE.glob("data/books/*.book")))
def test_a_shipped_book_says_how_deeply_it_was_searched(variant):
    best = OpeningBook(variant).entries(Position(variant=variant))
    assert max(entry.nodes for entry in best) >= 1_000_000


def test_a_position_outside_the_book_is_searched():
    position = Position("W:W28,33,38:B12,13,19", "killer")
    with Engine(EngineOptions(tt_size=16)) as engine:
        assert engine.best_move(position, Limit(move_time=0.01)).nodes > 0
