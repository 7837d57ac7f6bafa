import pytest

from dxp_engine.book.draft import Draft
from dxp_engine.book.research import Effort, Research
from dxp_engine.book.roots import opening_roots
from dxp_engine.cli.main import main
from dxp_engine.engine import Engine, EngineOptions, Limit
from dxp_engine.engine.book import playable
from dxp_engine.engine.book_file import Book
from dxp_engine.game import VARIANTS, Position
from tests.book.conftest import after

GAMES = """
1. 32-28 19-23 2. 28x19 14x23 *
1. 32-28 18-23 (1... 17-21) 2. 33-29 *
1. 33-28 18-22 2. 39-33 22-27 *
"""


def grow(path, positions, openings=(), variant="international", on_step=lambda standing: None):
    with Research(path, variant, EngineOptions(tt_size=16, threads=2)) as research:
        roots = opening_roots(VARIANTS[variant], openings)
        return research.grow(roots, Effort(positions, 1000), on_step).positions


def unforced(positions):
    return [position for position in positions if len(position.legal_moves()) > 1]


def listing(path, line=""):
    moves = Book.read(path, "international").moves(after(line))
    return {str(entry.move): entry.games for entry in moves}


def test_values_are_backed_up(tmp_path):
    assert grow(tmp_path / "b", 40) == 40
    book = Book.read(tmp_path / "b", "international")
    waiting, seen = [Position()], {Position()}
    while waiting:
        position = waiting.pop()
        for entry in book.moves(position):
            if replies := book.moves(child := position.play(entry.move)):
                assert entry.value == -replies[0].value
                waiting += {child} - seen
                seen.add(child)
    assert len(unforced(seen)) == 40


def test_a_move_is_played_only_on_the_word_of_a_full_search(tmp_path):
    grow(tmp_path / "b", 40, variant="english")
    book = Book.read(tmp_path / "b", "english")
    waiting, seen, suggestions = [Position(variant="english")], set(), 0
    with Engine(EngineOptions(tt_size=16)) as engine:
        while waiting:
            seen.add(position := waiting.pop())
            engine.new_game()
            best = engine.best_move(position, Limit(nodes=1000)).move
            moves = book.moves(position)
            inner = {entry.move for entry in moves if book.moves(position.play(entry.move))}
            chosen = playable(moves, EngineOptions(book_ply=255, book_margin=100))
            assert {entry.move for entry in moves if entry.searched} == {best, *inner}
            assert {entry.move for entry in chosen} <= {best, *inner}
            suggestions += sum(not entry.searched for entry in moves)
            waiting += {position.play(move) for move in inner} - seen
    assert len(unforced(seen)) == 40
    assert suggestions > 40


def test_a_forced_move_has_the_value_of_a_full_search_after_it(tmp_path):
    grow(tmp_path / "b", 3, [("32-28", "19-23")])
    with Engine(EngineOptions(tt_size=16)) as engine:
        reply = engine.best_move(after("32-28 19-23 28x19"), Limit(nodes=1000))
    (forced,) = Book.read(tmp_path / "b", "international").moves(after("32-28 19-23"))
    assert (forced.value, forced.searched) == (-reply.score.hundredths, True)


def test_poor_moves_drop_out(tmp_path):
    grow(tmp_path / "b", 1)
    draft = Draft(tmp_path / "b", VARIANTS["international"])
    branches = draft.node(Position(), 0).branches
    for move, branch in branches.items():
        branch.own_value = -140 * (str(move) != "32-28")
    draft.save()
    grow(tmp_path / "b", 2)
    assert [str(move) for move in branches if listing(tmp_path / "b", str(move))] == ["32-28"]


def test_openings_are_covered_first(tmp_path):
    grow(tmp_path / "b", 3, [("35-30", "16-21")])
    assert all(listing(tmp_path / "b", moves) for moves in ("", "35-30", "35-30 16-21"))


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gets_a_book(tmp_path, variant):
    assert grow(tmp_path / "b", 6, variant=variant) == 6
    assert Book.read(tmp_path / "b", variant).moves(Position(variant=variant))


def test_the_book_does_not_depend_on_the_threads(tmp_path):
    for threads in "13":
        flags = ["--positions", "30", "--nodes", "2000", "--tt-size", "16", "--threads", threads]
        assert main(["book", "build", "--out", str(tmp_path / threads), *flags]) == 0
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_a_file_that_is_no_book_is_left_alone(tmp_path, capsys):
    (tmp_path / "b").write_text(GAMES)
    assert main(["book", "build", "--out", str(tmp_path / "b")]) == 1
    assert "not a dxp-engine book" in capsys.readouterr().err
    assert (tmp_path / "b").read_text() == GAMES


def imported(tmp_path, *flags):
    (tmp_path / "games.pdn").write_text(GAMES)
    files = [str(tmp_path / "games.pdn"), "--out", str(tmp_path / "b")]
    assert main(["book", "import", *files, "--nodes", "20000", *flags]) == 0
    return tmp_path / "b"


def test_import_counts_moves_and_leaves_out_mistakes(tmp_path, capsys):
    path = imported(tmp_path)
    assert listing(path) == {"32-28": 2, "33-28": 1}
    assert listing(path, "32-28") == {"19-23": 1, "18-23": 1, "17-21": 1}
    assert listing(path, "33-28 18-22") == {}  # 39-33 runs into a shot.
    assert "mistakes: 1" in capsys.readouterr().out


def test_import_limits(tmp_path):
    path = imported(tmp_path, "--plies", "1", "--min-games", "2")
    assert (listing(path), listing(path, "32-28")) == ({"32-28": 2}, {})


def test_a_build_keeps_imported_games(tmp_path):
    path = imported(tmp_path)
    grow(path, 1)
    assert len(listing(path)) == 9
    assert listing(path)["32-28"] == 2
    assert listing(path, "32-28 19-23") == {"28x19": 1}


def test_show(book_path, capsys):
    assert main(["book", "show", "--book-file", str(book_path)]) == 0
    rows = [row.split()[:3] for row in capsys.readouterr().out.splitlines()[1:]]
    assert rows == [["32-28", "+0.05", "*"], ["33-28", "+0.03", "*"], ["35-30", "-0.10", "0"]]
    assert main(["book", "show", "W:W32:B5", "--book-file", str(book_path)]) == 0
    assert "not in the book" in capsys.readouterr().out


def test_show_takes_numbered_moves(capsys):
    shown = []
    for moves in ("32-28 19-23 28x19", "1. 32-28 1... 19-23 2.28x19"):
        assert main(["book", "show", "--moves", moves]) == 0
        shown.append(capsys.readouterr().out)
    assert shown[0] == shown[1]


def test_show_reads_the_built_in_book_of_the_variant(capsys):
    assert main(["book", "show", "--variant", "russian"]) == 0
    assert "\nc3-d4 " in capsys.readouterr().out


@pytest.mark.parametrize("action", ["show", "export"])
def test_a_book_file_brings_its_variant(action, tmp_path, capsys):
    grow(tmp_path / "my.book", 1, variant="russian")
    printed = []
    for flags in [], ["--variant", "russian"]:
        assert main(["book", action, "--book-file", str(tmp_path / "my.book"), *flags]) == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
    assert "3-" in printed[0]
