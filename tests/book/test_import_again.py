import shutil
import sys
from pathlib import Path

import pytest

from dxp_engine.book.draft import Draft
from dxp_engine.book.opening_book import OpeningBook
from dxp_engine.cli.main import main
from dxp_engine.engine.pool import Analyst
from dxp_engine.errors import DataFileError, InvalidPositionError
from dxp_engine.game import Position
from tests.book.conftest import after
from tests.flags import with_defaults
from tests.promises.make_samples import SAMPLES

ANN = '[White "Ann"] 1. 32-28 19-23 *\n'
BOB = '[White "Bob"] 1. 32-28 19-23 *\n'


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(text, *flags, out="b"):
    Path("in.pdn").write_text(text)
    flags = with_defaults(["--out", out, "--nodes", "2000", "--threads", "1"], flags)
    return main(["book", "import", "in.pdn", *flags])


def counts(line=""):
    return {str(e.move): e.games for e in OpeningBook(path="b").entries(after(line)) if e.games}


def test_a_game_counts_once_also_after_a_build(capsys):
    assert add(ANN + ANN) == 0
    assert main(["book", "build", "--out", "b", "--positions", "1", "--nodes", "40000"]) == 0
    before = Path("b").read_bytes()
    assert add(ANN.replace("19-23", "{a note} 19-23")) == 0
    assert (Path("b").read_bytes(), counts()) == (before, {"32-28": 1})
    assert "games imported: 0; already counted: 1" in capsys.readouterr().out
    add(ANN + BOB)
    assert counts() == {"32-28": 2}


def values(line=""):
    return {str(e.move): (e.score, e.nodes) for e in OpeningBook(path="b").entries(after(line))}


def test_more_nodes_renew_the_values_and_fewer_do_not():
    add(ANN, "--nodes", "30000")
    deep = values(), values("32-28")
    Path("b").unlink()
    add(ANN, "--nodes", "20")
    assert values("32-28")["19-23"][0] != deep[1]["19-23"][0]
    for nodes in "30000", "20":
        add(ANN, "--nodes", nodes)
        assert ((values(), values("32-28")), counts()) == (deep, {"32-28": 1})


def test_a_move_that_a_longer_search_refutes_is_taken_out(capsys):
    game = "1. 33-28 18-22 2. 39-33 *"  # It runs into a shot.
    add(game, "--nodes", "20")
    assert counts("33-28 18-22") == {"39-33": 1}
    add(game, "--nodes", "20000")
    assert counts("33-28 18-22") == {}
    assert "mistakes: 1" in capsys.readouterr().out


def test_an_import_renews_a_built_book_and_spares_one_of_unknown_depth():
    main(["book", "build", "--out", "b", "--positions", "1", "--nodes", "1000"])
    add("1. 35-30 *", "--nodes", "5000")
    assert values()["35-30"][1] == 5000
    shutil.copy(SAMPLES / "version-1.book", "b")
    before = values()
    add("1. 32-28 *")
    assert (values(), counts()) == (before, {"32-28": 1})


def test_a_book_that_counts_games_without_naming_them_is_refused(capsys):
    shutil.copy(SAMPLES / "version-1-imported.book", "b")
    before = Path("b").read_bytes()
    assert (add(ANN), Path("b").read_bytes(), counts()) == (1, before, {"32-28": 1})
    assert "could count twice" in capsys.readouterr().err


def test_so_is_a_book_that_names_only_some_of_its_games(capsys):
    shutil.copy(SAMPLES / "version-1-imported.book", "b")
    draft = Draft(Path("b"), Position().variant)
    draft.games[1] = 20  # As the next release added a game to it
    draft.node(Position()).branch(Position().parse_move("32-28")).games += 1
    draft.save()
    assert (add(ANN), counts()) == (1, {"32-28": 2})
    assert "could count twice" in capsys.readouterr().err


def test_a_known_game_still_brings_more_plies_and_new_variations():
    add(ANN, "--plies", "1")
    add(BOB)
    add(ANN.replace("19-23", "19-23 (1... 18-23)"))
    assert (counts(), counts("32-28")) == ({"32-28": 2}, {"19-23": 2, "18-23": 1})


def test_a_move_that_was_too_rare_comes_in_later():
    games = ANN + "1. 32-28 18-23 *"
    add(games, "--min-games", "2")
    add(games)
    assert (counts(), counts("32-28")) == ({"32-28": 2}, {"19-23": 1, "18-23": 1})


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_stays_and_its_target_is_written():
    Path("link").symlink_to("b")
    assert (add(ANN, out="link"), add(BOB, out="link")) == (0, 0)
    assert (Path("link").is_symlink(), counts()) == (True, {"32-28": 2})


def test_a_stopped_import_resumes(monkeypatch):
    searches = []

    def forget(analyst):
        searches.append(None)
        if len(searches) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Analyst, "forget", forget)
    assert (add(ANN), Path("b").exists()) == (130, False)
    assert (add(ANN), len(searches), counts("32-28")) == (0, 3, {"19-23": 1})
    assert sorted(path.name for path in Path().iterdir()) == ["b", "in.pdn"]


def test_a_build_that_fails_at_once_makes_no_book():
    assert main(["book", "build", "--out", "b", "--weights", "none.weights"]) == 1
    assert not list(Path().iterdir())


def test_a_program_reads_a_book(book_path):
    book = OpeningBook(path=book_path)
    assert [(str(e.move), e.score) for e in book.entries(Position())] == [
        ("32-28", 0.05),
        ("33-28", 0.03),
        ("35-30", -0.1),
    ]
    assert list(map(str, book.line(after("32-28 19-23")))) == ["28x19"]
    assert (len(book), after("32-28") in book, after("31-26") in book) == (3, True, False)
    assert Position(variant="english") in OpeningBook("english")
    with pytest.raises(InvalidPositionError, match="international"):
        book.entries(Position(variant="english"))
    with pytest.raises(DataFileError, match="not 'english'"):
        OpeningBook("english", book_path)
