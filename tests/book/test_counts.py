"""A book's certain results are given as such only where no running count can spoil them."""

import pytest

from dxp_engine import EngineOptions, Position, Research, Tablebase, parse_pdn
from dxp_engine.book.counts import keeps_wins
from dxp_engine.book.draft import Draft
from dxp_engine.book.findings import enter
from dxp_engine.book.values import back_up
from dxp_engine.cli.main import main
from dxp_engine.engine.book_file import Basis
from dxp_engine.game.score import Score

FRESH, LATE = "W:WK1,K2:BK32", "W:WK1,K2:BK32:H70"


@pytest.fixture
def kept(built, tmp_path):
    options = EngineOptions(tt_size=16, bb_dir=built("english"))
    assert Tablebase("english", options.bb_dir).outcome(Position(LATE, "english")).winner is None
    with Research(tmp_path / "b", "english", options) as research:
        yield research


@pytest.mark.parametrize(("fen", "certain"), [(FRESH, True), (LATE, False)])
def test_a_win_that_a_count_spoils_is_nowhere_called_certain(kept, capsys, fen, certain):
    position = Position(fen, "english")
    games = parse_pdn(f'[GameType "21"] [FEN "{fen}"] *')
    for found in (
        kept.run(position, nodes=1000),
        kept.run(games, nodes=1000),
        kept.entries(position)[0],
    ):
        assert (found.basis == "table", found.score.proven) == (certain, certain)
        assert found.score.decided
    book = ["--variant", "english", "--book-file", str(kept.path)]
    assert main(["book", "show", fen, *book]) == 0
    shown = capsys.readouterr().out
    assert ("table" in shown, "+win?" in shown) == (certain, not certain)
    assert main(["book", "export", "--fen", fen, *book]) == 0
    assert ("[%source" in capsys.readouterr().out) == certain


@pytest.mark.parametrize(
    ("fen", "move"), [("W:WK1:BK32:H70", "1-5"), ("W:WK14,K1:BK18:H70", "14x23")]
)
def test_a_draw_and_a_win_on_the_spot_stay_certain(kept, fen, move):
    position = Position(fen, "english")
    kept.run(position, nodes=1000)
    assert {str(entry.move): entry.basis for entry in kept.entries(position)}[move] != "search"


@pytest.mark.parametrize(
    ("variant", "fen", "move", "value", "basis"),
    [
        ("international", "W:WK1,K2,35:BK46,16", "35-30", 9000, Basis.PROOF),
        ("international", "W:WK1,K2,35:BK46,16", "1-6", 9000, Basis.SEARCH),
        ("international", "W:WK1,K2,35:BK46,16", "1-6", 0, Basis.PROOF),
        ("international", "W:WK1,K2,35:BK46", "35-30", 9000, Basis.SEARCH),
        ("russian", "W:WKc1,Ke1,h2:BKh8,a7", "h2-g3", 9000, Basis.SEARCH),
        ("frisian", "W:WK50,45:BK1,6", "50-44", 0, Basis.SEARCH),
    ],
)
def test_a_mark_is_passed_back_only_over_a_move_that_cannot_spoil_it(
    tmp_path, variant, fen, move, value, basis
):
    position = Position(fen, variant)
    draft = Draft(tmp_path / "b", position.variant)
    root, child = draft.node(position), draft.node(position.play(move))
    enter(root, [(move, 50, Basis.SEARCH, 100)])
    enter(child, [(str(m), -value, Basis.PROOF, 100) for m in child.position.legal_moves()])
    back_up(draft, [root])
    (branch,) = root.branches.values()
    assert (branch.value, branch.basis) == (Score(-value / 100).before().hundredths, basis)


def test_counts_that_no_fen_shows_are_heeded():
    held = Position("W:WKc1,Ke1,h2:BKh8", "russian")
    assert keeps_wins(held)
    assert not keeps_wins(held.with_draw_rules("lidraughts"))
    assert not keeps_wins(Position("W:WKc1,Ke1,c7:BKh8", "russian").play("c7-d8"))


def test_a_move_that_completes_the_count_is_a_draw(kept):
    kept.run(Position(FRESH, "english"), nodes=1000)
    entries = kept.entries(Position(f"{FRESH}:H79", "english"))
    assert {(entry.score, entry.basis) for entry in entries} == {(0, "proof")}
