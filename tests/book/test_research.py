import shutil
import threading
from concurrent.futures import CancelledError
from pathlib import Path

import pytest

from dxp_engine import (
    ConfigError,
    EngineOptions,
    InvalidPositionError,
    Position,
    Research,
    read_pdn,
)
from dxp_engine.book import build, export
from dxp_engine.book.draft import Draft
from dxp_engine.book.findings import enter
from dxp_engine.book.opening_book import OpeningBook
from dxp_engine.book.values import back_up
from dxp_engine.cli.main import main
from dxp_engine.engine.book_file import Basis
from dxp_engine.game import VARIANTS
from dxp_engine.game.score import Score
from tests.book.conftest import after
from tests.promises.make_samples import SAMPLES

OPTIONS = EngineOptions(tt_size=16, bb_size=0)
QUICK = ["--nodes", "1000", "--tt-size", "16", "--threads", "1", "--bb-size", "0"]
ROOT = after("32-28 18-23")
KINGS = Position("W:WK46,31:BK1,20")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def research(start=ROOT, path="b", options=OPTIONS, **effort):
    with Research(path, start.variant, options) as kept:
        return kept.run(start, **{"positions": 20, "nodes": 1000} | effort)


def entries(position, path="b"):
    return OpeningBook(position.variant, path).entries(position)


def cli(*words):
    return main(["book", "build", "--out", "b", *QUICK, *words])


def test_a_position_is_researched_and_each_change_of_its_best_line_is_shown(capsys):
    assert cli("--fen", ROOT.fen(), "--positions", "20") == 0
    *rows, summary = capsys.readouterr().out.splitlines()
    lines = [row.split()[1:] for row in rows]
    assert len(lines) > 2
    assert all(map(list.__ne__, lines, lines[1:]))
    assert lines[-1][:2] == [entries(ROOT)[0].score.short, str(entries(ROOT)[0].move)]
    assert "20 searched positions" in summary
    assert (len(entries(ROOT)), entries(Position())) == (len(ROOT.legal_moves()), [])


def test_a_position_with_a_large_lead_is_researched_too():
    assert research(Position("W:W31-45:B11-20")).positions == 20


@pytest.mark.parametrize("saved", [True, False])
def test_a_stop_costs_no_search_and_does_not_change_the_book(monkeypatch, saved):
    research(path="whole", positions=14)
    searches, examine = [], build.examine
    monkeypatch.setattr(build, "enter", lambda *a: searches.append(a) or enter(*a))

    def stop(standing):
        if standing.positions == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        research(positions=14, on_step=stop)
    assert len(searches) == 7
    if not saved:  # As after a kill
        Path("b").unlink()
    searches = []
    monkeypatch.setattr(build, "enter", enter)
    monkeypatch.setattr(build, "examine", lambda *a, **k: searches.append(a) or examine(*a, **k))
    research(positions=14)
    assert len(searches) == 7
    assert Path("b").read_bytes() == Path("whole").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["b", "whole"]


def test_more_nodes_deepen_old_positions_and_fewer_change_none():
    research(nodes=500, positions=12)
    assert research(nodes=4000, positions=10).positions == 10
    deep = entries(ROOT)
    assert max(entry.nodes for entry in deep) == 4000
    research(nodes=100, positions=30)
    assert entries(ROOT) == deep


def test_an_old_book_is_searched_again_only_when_asked(capsys):
    shutil.copy(SAMPLES / "version-1.book", "b")
    before = entries(Position())
    assert cli("--positions", "3") == 0
    assert (entries(Position()), "--renew" in capsys.readouterr().err) == (before, True)
    assert cli("--positions", "3", "--renew") == 0
    assert max(entry.nodes for entry in entries(Position())) == 1000


def drafted(values):
    draft = Draft(Path("b"), VARIANTS["international"])
    for position, moves in values.items():
        enter(draft.node(position), [(move, value, 0, 100) for move, value in moves.items()])
    return draft


def test_both_roads_to_a_position_get_its_value():
    draft = drafted(
        {
            Position(): {"31-26": 0, "35-30": 0},
            after("31-26"): {"16-21": 0},
            after("35-30"): {"17-22": 0},
            after("31-26 16-21"): {"32-28": 9},
            after("35-30 17-22"): {"31-26": 0},
            after("31-26 17-22 35-30"): {"11-17": 40},
        }
    )
    root = draft.node(Position())
    back_up(draft, [root])
    assert [branch.value for branch in root.branches.values()] == [9, -40]


@pytest.mark.parametrize(("way_out", "value"), [(-30, 0), (20, 20)])
def test_going_round_in_a_circle_is_a_draw(way_out, value):
    values, position = {}, KINGS
    for move, guess in ("46-41", 70), ("1-6", -70), ("41-46", 70), ("6-1", -70):
        values[position], position = {move: guess}, position.play(move)
    values[KINGS.play("46-41").play("1-6")]["31-27"] = way_out
    draft = drafted(values)
    back_up(draft, [draft.node(KINGS)])
    assert draft.node(KINGS).value == value


def test_a_loss_is_certain_only_if_it_is_for_every_move():
    node = drafted({}).node(Position("W:W46,50:B1"))
    lost = -Score.win_in(4).hundredths
    moves = [str(move) for move in node.position.legal_moves()]
    for count, basis in (2, Basis.SEARCH), (3, Basis.PROOF):
        enter(node, [(move, lost, Basis.PROOF, 100) for move in moves[:count]])
        back_up(drafted({}), [node])
        assert node.basis is basis


def test_table_results_are_recorded_as_such():
    assert main(["tablebase", "build", "--variant=english", "--pieces=2", "--bb-dir=t"]) == 0
    options = EngineOptions(tt_size=16, bb_dir=Path("t"), bb_size=2)
    position = Position("W:WK1:BK32", "english")
    standing = research(position, options=options)
    assert (standing.positions, standing.score, standing.basis) == (1, 0, "table")
    assert {entry.basis for entry in entries(position)} == {"table"}


@pytest.mark.parametrize("fen", ["W:W32:B28", "W:W33,38:B23", "B:W15:B5"])
def test_a_proof_is_recorded_as_such_and_ends_the_research(fen, capsys):
    position = Position(fen)
    standing = research(position, nodes=100_000)
    assert (standing.positions, standing.basis, standing.score.decided) == (1, "proof", True)
    assert entries(position)[0].basis == "proof"
    assert main(["book", "export", "--book-file", "b"]) == 0
    assert "[%source proof]" in " ".join(capsys.readouterr().out.split())


def test_every_position_of_a_repertoire_is_searched_whatever_the_book_holds():
    research(Position(), positions=10)
    Path("r.pdn").write_text("1. 35-30 16-21 (1... 20-25 2. 40-35) 2. 30-25 *\n1. 32-28 19-23 *")
    assert cli("--from", "r.pdn", "--positions", "5") == 0
    for line in "35-30 16-21 30-25", "35-30 20-25 40-35", "32-28 19-23 28x19":
        assert max(entry.nodes for entry in entries(after(line))) == 1000


def test_research_from_a_later_position_reaches_an_earlier_topic():
    research(positions=1)
    move = entries(ROOT)[-1].move
    score = research(ROOT.play(move), positions=5).score
    assert next(entry.score for entry in entries(ROOT) if entry.move == move) == -score


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--fen", "W:W32:B99"], "not a square"),
        (["--fen", "W:W:B5"], "nothing to research"),
        (["--moves", "32-22"], "illegal move"),
        (["--from", "bad.pdn"], "bad.pdn:2: game 2"),
        (["--from", "none.pdn"], "none.pdn"),
        (["--from", "empty.pdn"], "no move"),
        (["--from", "mixed.pdn"], "game 2 is english"),
        (["--from", "bad.pdn", "--moves", "32-28"], "either --from"),
    ],
)
def test_bad_input_is_refused_before_any_search(words, cause, capsys):
    Path("bad.pdn").write_text('1. 32-28 *\n[GameType "20"] 1. 32-28 18-23 2. 28-10 *')
    Path("mixed.pdn").write_text('1. 32-28 *\n[GameType "21"] 1. 11-15 *')
    Path("empty.pdn").write_text('[Event "None"] *')
    assert cli(*words) == 1
    assert cause in capsys.readouterr().err
    assert {path.suffix for path in Path().iterdir()} == {".pdn"}


@pytest.mark.parametrize("moves_a_game", [10**6, 9])
def test_an_export_holds_every_searched_position_with_whites_scores(monkeypatch, moves_a_game):
    monkeypatch.setattr(export, "_MOVES_A_GAME", moves_a_game)
    standing = research(positions=40)
    assert main(["book", "export", "--book-file", "b", "--out", "b.pdn"]) == 0
    games, book = list(read_pdn("b.pdn")), OpeningBook(path="b")
    assert (len(games) > 1) is (moves_a_game == 9)
    assert not any(game.errors or game.warnings for game in games)
    assert tuple(games[0].moves()) == standing.line
    nodes = [node for game in games for node in game.root.walk() if node.move]
    assert len({node.parent.position for node in nodes}) == len(book)
    for node in nodes:
        before = node.parent.position
        score = next(entry.score for entry in book.entries(before) if entry.move == node.move)
        white = score if before.turn is ROOT.turn else -score
        assert Score.from_comment(node.comments[0]) == white


def test_an_export_can_be_cut_and_can_start_anywhere(capsys):
    assert main(["book", "export", "--moves", "32-28", "--plies", "2", "--out", "b.pdn"]) == 0
    (game,) = read_pdn("b.pdn")
    assert (game.root.position, game.plies) == (after("32-28"), 2)
    assert main(["book", "export", "--fen", "W:W32:B5"]) == 1
    assert "not in the book" in capsys.readouterr().err


def test_research_in_the_background_is_taken_up_again_after_a_close(monkeypatch):
    began, examine = threading.Event(), build.examine
    with Research("b", options=OPTIONS) as kept, monkeypatch.context() as patch:
        assert kept.entries(ROOT) == []
        assert kept.submit(ROOT, positions=2, nodes=1000).result(60).positions == 2
        assert kept.entries(ROOT) == entries(ROOT) != []
        patch.setattr(build, "examine", lambda *a, **k: began.set() or examine(*a, **k))
        running = kept.submit(Position(), positions=2, nodes=10**12)
        kept.submit(KINGS, positions=3, nodes=1000)
        assert began.wait(60)
    assert isinstance(running.exception(), CancelledError)
    with Research("b", options=OPTIONS) as kept:
        assert [topic.finished for topic in kept.topics()] == [True, False, False]
        kept.submit(Position(), positions=1, nodes=1000).result(60)
        assert [job.result(60).position for job in kept.resume()] == [KINGS]
        assert all(topic.finished for topic in kept.topics())


def test_a_bad_request_is_refused_at_once():
    with Research("b") as kept:
        with pytest.raises(InvalidPositionError, match="international"):
            kept.submit(Position(variant="english"))
        with pytest.raises(ConfigError, match="nodes"):
            kept.submit(ROOT, nodes=0)
    assert not Path("b").exists()
