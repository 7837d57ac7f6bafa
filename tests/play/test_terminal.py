import subprocess
import sys

import pytest

from dxp_engine.engine import Engine, EngineOptions, Limit
from dxp_engine.game import VARIANTS, Color, Game, Position
from dxp_engine.game.clock import TimeControl
from dxp_engine.game.pdn import read_pdn
from dxp_engine.jobs.output import Output
from dxp_engine.play.terminal.board import draw_board
from dxp_engine.play.terminal.score_sheet import ScoreSheet, against_engine
from dxp_engine.play.terminal.session import TerminalSession
from tests.arena.events import command

PLAY = [sys.executable, "-m", "dxp_engine", "play", "--tt-size", "16", "--move-time", "0.01"]


class Sitting:
    """A session in which time passes only when the test says so."""

    def __init__(self, engine, output, fen=None, tc=None, operator_time=0, variant="international"):
        self.said, self.time = [], 0.0
        game = Game(fen, variant=variant)
        live = against_engine(
            game, game.start.turn.opponent, tc and TimeControl.parse(tc), operator_time
        )
        self.session = TerminalSession(
            live,
            engine,
            Limit(depth=3),
            ponder=bool(tc),
            sheet=ScoreSheet(output),
            say=self.said.append,
            now=lambda: self.time,
        )
        self.session.begin()

    def type(self, line, seconds=0):
        """Type a line, let the engine answer after so many seconds, and return what was said."""
        self.said.clear()
        self.session.handle(line)
        if self.session.thinker.thinking:
            self.time += seconds
            self.session.thinker.hurry()
            self.session.reply()
        return "\n".join(self.said)

    @property
    def moves(self):
        return [str(move) for move in self.session.live.game.moves]


@pytest.fixture
def sit(tmp_path):
    with (
        Engine(EngineOptions(tt_size=16, book=False)) as engine,
        Output(tmp_path / "game.pdn") as output,
    ):
        yield lambda **settings: Sitting(engine, output, **settings)


@pytest.mark.parametrize(
    "text", ["32-28", "32 28", "1. 32-28", " 32 - 28\r\n", "32\u201328", "3228"]
)
def test_a_move_is_answered(sit, text):
    sitting = sit()
    said = sitting.type(text)
    assert sitting.moves[0] == "32-28"
    assert f"Engine plays 1... {sitting.moves[1]}" in said


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("32-23", "legal moves: 31-26"),
        ("99-1", "not a square"),
        ("castle", "Unknown command"),
        ("undo", "no move to take back"),
        ("fix 32-28", "no move to take back"),
        ("clock 5:00", "no clock"),
        ("result 3-3", "2-0"),
        ("save", "Name a file"),
        ("save no/such/folder.pdn", "Cannot write"),
        ("save ~no-such-user/game.pdn", "Cannot write"),
        ("draw", "declines"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(sit, line, answer):
    sitting = sit()
    assert answer in sitting.type(line)
    assert sitting.moves == []


def test_a_hint_and_a_capture_are_spelt_out(sit):
    assert "Hint: 28x19 (+#1 for you)" in sit(fen="W:W28:B23").type("hint")
    sitting = sit(fen="W:W28,32,50:B17,5")
    assert "17x37 <<<  by way of 28; takes 22, 32" in sitting.type("28-22")


def test_undo_fix_and_played(sit):
    sitting = sit(tc="75/1200")
    sitting.type("32-28")
    assert "Illegal move" in sitting.type("fix 32-23")
    assert len(sitting.moves) == 2
    sitting.type("fix 33-28")
    sitting.type("played 20-25")
    assert sitting.moves == ["33-28", "20-25"]
    assert "for 74 moves" in sitting.type("clock")
    assert "for 75 moves" in sitting.type("undo")
    assert sitting.moves == []


def test_a_mistyped_move_can_be_undone_while_the_engine_thinks(sit):
    sitting = sit(tc="75/120000")
    sitting.session.handle("32-28")
    sitting.session.handle("19-23")
    assert "engine is thinking" in sitting.said[-1]
    sitting.session.handle("undo")
    assert sitting.moves == []
    assert not sitting.session.thinker.thinking


def test_the_clock_counts_the_engine_and_the_operator_but_not_the_opponent(sit):
    sitting = sit(tc="75/1200", operator_time=3)
    sitting.time += 500
    assert "19:47 for 74 moves" in sitting.type("32-28", seconds=10)
    assert "12:30 for 40 moves" in sitting.type("clock 12:30 40")
    assert sitting.session.live.engine_limit(sitting.time) == Limit(
        clock=750 - 3 * 40, moves_to_go=40
    )
    assert "from 1 to 75" in sitting.type("clock 1:00 99")
    assert "12:30" in sitting.type("clock")


def test_the_operators_time_comes_out_of_the_increment():
    live = against_engine(Game(), Color.WHITE, TimeControl(60, 5), operator_time=2)
    assert live.engine_limit(0) == Limit(clock=58, increment=3)


def test_pondering_is_used_on_a_hit_and_dropped_on_a_miss(monkeypatch, sit):
    started, start = [], Engine.start

    def record(engine, position, limit, **flags):
        started.append((position, flags))
        return start(engine, position, Limit(depth=4), **flags)

    monkeypatch.setattr(Engine, "start", record)
    sitting = sit(tc="75/1200")
    session = sitting.session
    session.handle("31-26")
    for hit in (True, False):
        while True:
            session.reply()
            position, (foreseen, flags) = session.live.game.position, started[-1]
            assert flags == {"ponder": True}
            moves = [m for m in position.legal_moves() if (position.play(m) == foreseen) == hit]
            count = len(started)
            session.handle(str((moves or position.legal_moves())[0]))
            if moves:
                break
        assert len(started) == count + (not hit)


def test_a_draw_by_rule_ends_a_game_but_must_be_claimed_on_a_clock(sit):
    assert "one piece each (1/2-1/2)" in "".join(sit(fen="W:WKa1:BKh8", variant="turkish").said)
    sitting = sit(fen="W:WKa1:BKh8", variant="turkish", tc="60")
    assert "can be claimed" in sitting.type("a1-b1")
    assert "Draw by agreement" in sitting.type("result 1-1")


def test_the_end_of_a_game_and_the_next_one_share_a_file(sit, tmp_path):
    sitting = sit(fen="W:W28:B23")
    assert "White wins" in sitting.type("28x19")
    assert "game is over" in sitting.type("19-14")
    sitting.type("new")
    sitting.type("resign")
    assert [game.tags["Result"] for game in read_pdn(tmp_path / "game.pdn")] == ["2-0", "0-2"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_is_played_and_resumed(sit, tmp_path, variant):
    sitting = sit(variant=variant, tc="30/60+1.5", operator_time=2)
    sitting.type(sitting.type("moves").split()[0], seconds=5)
    resumed, live = ScoreSheet(Output(tmp_path / "game.pdn")).resume(), sitting.session.live
    assert len(resumed.game.moves) == 2
    assert (resumed.game.moves, resumed.engine_side) == (live.game.moves, live.engine_side)
    assert resumed.engine_limit(0) == live.engine_limit(0)


def test_the_board_can_be_turned():
    position = Position("B:W46:BK5")
    rows = draw_board(position, None, flipped=True, colored=False).splitlines()
    assert rows[0].split() == [*"....w", "50", "49", "48", "47", "46"]
    assert rows[-1].split()[0] == "B"


def play(folder, *flags, typed=""):
    return subprocess.run([*PLAY, *flags], input=typed, cwd=folder, capture_output=True, text=True)


def test_a_killed_game_resumes(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PLAY, "--tc", "75/5"], cwd=tmp_path, **pipes) as process:
        process.stdin.write("32-28\n")
        process.stdin.flush()
        announced = next(line for line in process.stdout if "Engine plays" in line)
        process.kill()
    refused = play(tmp_path, "--tc", "75/5", "--variant", "english")
    assert refused.returncode == 1
    assert "--new" in refused.stderr
    resumed = play(tmp_path, "--tc", "75/5", typed="pdn\n").stdout
    assert "for 74 moves" in resumed
    assert f"1. 32-28 {announced.split()[4]}" in resumed
    assert play(tmp_path, "--tc", "60", "--new").returncode == 0
    assert [game.plies for game in read_pdn(tmp_path / "dxp-engine-play.pdn")] == [2, 0]


def test_a_killed_game_with_no_file_named_can_be_resumed(tmp_path, monkeypatch):
    for name in "XDG_DATA_HOME", "LOCALAPPDATA", "HOME":
        monkeypatch.setenv(name, str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PLAY, "--bb-size", "0"], cwd=tmp_path, **pipes) as process:
        process.stdin.write("32-28\n")
        process.stdin.flush()
        announced = next(line for line in process.stdout if "Engine plays" in line)
        process.kill()
    path = play(tmp_path, "--bb-size", "0").stdout.split('--save "')[1].split('"')[0]
    resumed = play(tmp_path, "--bb-size", "0", "--save", path, typed="pdn\n").stdout
    assert f"1. 32-28 {announced.split()[4]}" in resumed
    assert list(map(str, tmp_path.rglob("*.pdn"))) == [path]


def test_no_part_of_an_overlong_line_is_obeyed(tmp_path):
    said = play(tmp_path, typed="32-28".ljust(9000) + "resign\nfen\n").stdout
    assert "more than 4,096 bytes" in said and said.endswith(f"{Position().fen()}\n")


@pytest.mark.parametrize(
    ("variant", "corner", "bottom_key"),
    [
        ("spanish", 94, "4 3 2 1"),  # The men stand on the light squares.
        ("portuguese", 180, "4 3 2 1"),
        ("pool", 94, "29 30 31 32"),
        ("thai", 94, "4 3 2 1"),
        ("czech", 94, "a b c d e f g h"),
        ("poddavki", 94, "a b c d e f g h"),
    ],
)
def test_the_national_boards(variant, corner, bottom_key):
    start = Position(variant=variant)
    plain = draw_board(start, None, flipped=False, colored=False).splitlines()
    assert " ".join(plain[-1].split()).endswith(bottom_key)
    assert (plain[7].removeprefix(" 1")[2] == "w") == (variant not in ("spanish", "portuguese"))
    bottom = draw_board(start, None, flipped=False, colored=True).splitlines()[7]
    assert bottom.split("48;5;")[1].startswith(str(corner))


def test_a_file_of_other_games_is_never_rewritten(tmp_path):
    (tmp_path / "mine.pdn").write_text("1. 32-28 *")
    result = play(tmp_path, "--save", "mine.pdn")
    assert (result.returncode, (tmp_path / "mine.pdn").read_text()) == (1, "1. 32-28 *")
    assert "from elsewhere" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_a_second_game_on_the_file_is_refused_and_sigterm_keeps_the_first(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PLAY, "--save", "game.pdn"], cwd=tmp_path, **pipes) as process:
        process.stdin.write("32-28\n")
        process.stdin.flush()
        next(line for line in process.stdout if "Engine plays" in line)
        second = play(tmp_path, "--save", "game.pdn", "--new")
        process.terminate()
        assert process.wait() == 143
    assert second.returncode == 1 and "game.pdn" in second.stderr
    assert [game.plies for game in read_pdn(tmp_path / "game.pdn")] == [2]


def test_another_engine_plays_under_its_name_and_its_failure_costs_no_game(tmp_path):
    """Each process of the mock dies at its first search, so the one restart fails too."""
    failing = ["--engine", f"hub:{command('mock_hub.py', 'fault=exit', 'at=1')}", "name=Mock"]
    first = play(tmp_path, "--save", "game.pdn", *failing, typed="32-28\ngo\n")
    assert (first.returncode, first.stdout.count("The game waits")) == (0, 2)
    sound = ["--engine", f"hub:{command('mock_hub.py')}", "name=Mock"]
    assert "Hint: " in play(tmp_path, "--save", "game.pdn", *sound, typed="hint\n").stdout
    (game,) = read_pdn(tmp_path / "game.pdn")
    assert (game.plies, game.tags["Black"]) == (2, "Mock")


def test_a_forced_move_is_announced_without_a_score(sit):
    assert "takes 28; forced" in sit(fen="W:W32,46,47:B1,2,23", tc="60").type("32-28")


def test_the_game_is_refereed_by_the_draw_rules_of_the_flag(tmp_path):
    result = play(tmp_path, "--variant", "russian", "--draw-rules", "lidraughts", typed="pdn\n")
    assert '[DrawRules "lidraughts"]' in result.stdout


def test_moves_are_numbered_from_the_fens_move_number(sit):
    sitting = sit(fen="B:W31,32:B1,2:H0:F20")
    assert sitting.session.prompt == "20... Black> "
    assert "Engine plays 21. " in sitting.type("1-6")
