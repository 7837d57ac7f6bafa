"""Other programs' databases, through a stand-in for their driver that serves our own tables."""

import ctypes
import gc
import itertools
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from dxp_engine import Engine, EngineOptions, Limit, Position, Tablebase, solve
from dxp_engine.arena.playing.adjudication import Adjudication, Adjudicator
from dxp_engine.cli.main import main
from dxp_engine.engine import build_small_tables
from dxp_engine.engine.tablebase import EndgameDatabase
from dxp_engine.game import get_variant
from dxp_engine.protocols.checkerboard.calls import EngineCommand
from dxp_engine.server.checkerboard import CheckerBoardServer
from dxp_engine.server.checkerboard_database import database_problem, with_database
from dxp_engine.server.checkerboard_settings import CheckerBoardSettings
from tests.tablebase.positions import random_position
from tests.tablebase.stand_in import (
    CAKE,
    KINGSROW,
    KINGSROW_DISTANCES,
    KINGSROW_ITALIAN,
    compile_stand_in,
    make_set,
)

NAME = "Cake's english database of 4 pieces"
DRAWN, WON = "B:WK1,K2:BK30,K31", "B:WK1:BK30,K31"
ABOVE = "B:WK1,K2,21:BK30,K31,K14,5"


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    if sys.platform == "win32" or not shutil.which("cc"):
        pytest.skip("the stand-in needs a C compiler and POSIX")
    return compile_stand_in(tmp_path_factory.mktemp("driver") / "libegdb.so")


@pytest.fixture(autouse=True)
def counts(library):
    """The stand-in's counters. No test may ask it about a position that it does not hold."""
    loaded = ctypes.CDLL(str(library))
    names = ("forbidden", "cached_lookups", "disk_lookups", "open_handles")
    counters = {name: ctypes.c_long.in_dll(loaded, name) for name in names}
    for name in names[:3]:
        counters[name].value = 0
    yield lambda name: counters[name].value
    assert counters["forbidden"].value == 0


@pytest.fixture
def served(built, library, tmp_path):
    """Return a function that gives the options for a new set of four pieces."""

    def serve(variant="english", kind=CAKE, manner="n", name="my db"):
        folder = make_set(built(variant, 4) / variant, tmp_path / name, kind, manner)
        return EngineOptions(tt_size=16, book=False, egdb_library=library, egdb_dir=folder)

    return serve


def flags(options):
    return ["--egdb-library", str(options.egdb_library), "--egdb-dir", str(options.egdb_dir)]


def opened(options, variant="english"):
    database = EndgameDatabase(variant, options)
    database.wait()
    return database


@pytest.mark.parametrize(
    ("variant", "kind", "manner"),
    [
        ("english", CAKE, "n"),
        ("english", KINGSROW, "s"),
        ("english", CAKE, "c"),
        ("italian", KINGSROW_ITALIAN, "n"),
    ],
)
def test_every_position_has_its_true_value_even_with_a_capture(
    built, served, variant, kind, manner
):
    theirs = Tablebase(variant, database=EndgameDatabase(variant, served(variant, kind, manner)))
    ours, random = Tablebase(variant, built(variant, 4)), Random(1)
    assert (theirs.pieces, theirs.reach) == (0, 4)
    for _ in range(1500):
        position = random_position(random, variant, random.choice([2, 3, 4, 4]))
        wanted = ours.probe(position, counts=False)
        assert theirs.probe(position, counts=False) == wanted, position.fen()


def test_a_bound_is_not_taken_for_a_value(served):
    tablebase = Tablebase("english", database=EndgameDatabase("english", served(manner="b")))
    assert tablebase.probe(Position(DRAWN, "english")) is None


def test_our_own_tables_answer_first(built, served, counts):
    tablebase = Tablebase(
        "english", built("english"), database=EndgameDatabase("english", served())
    )
    won, drawn = Position(WON, "english"), Position(DRAWN, "english")
    assert tablebase.distance(won) and tablebase.database_of(won) is None
    assert counts("disk_lookups") == 0
    assert (tablebase.probe(drawn), tablebase.database_of(drawn)) == ("draw", NAME)


@pytest.mark.parametrize("threads", [1, 2])
def test_near_the_leaves_a_search_takes_only_what_is_cached(served, counts, threads):
    with Engine(replace(served(manner="c"), threads=threads)) as engine:
        engine.best_move(Position(ABOVE, "english"), Limit(nodes=100_000))
    assert counts("cached_lookups") > 5 * counts("disk_lookups") > 0


@pytest.mark.parametrize("manner", ["n", "c", "s"])
def test_a_won_position_is_won_against_the_best_defence(built, served, manner):
    ours, random = Tablebase("english", built("english", 4)), Random(2)
    starts = (random_position(random, "english", 4) for _ in range(1000))
    won = [p for p in starts if ours.probe(p) == "win" and 25 < ours.distance(p) < 50][:3]
    perfect = EngineOptions(tt_size=16, bb_dir=built("english", 4))
    with Engine(served(manner=manner)) as winner, Engine(perfect) as defender:
        for start in won:
            position = start
            while not position.outcome():
                engine = winner if position.turn is start.turn else defender
                position = position.play(engine.best_move(position, Limit(nodes=20_000)).move)
            assert position.outcome().winner is start.turn, start.fen()
    assert len(won) == 3


def test_no_verdict_ignores_a_running_count(served):
    options = served()
    tablebase = Tablebase("english", database=EndgameDatabase("english", options))
    far, late = (Position(f"{WON}:H{plies}", "english") for plies in (40, 76))
    assert (tablebase.probe(far), tablebase.outcome(far)) == ("unconfirmed win", None)
    assert tablebase.probe(late) == "draw"
    assert solve(late, Limit(nodes=50_000), options, memory=8).result == "draw"
    assert solve(far, Limit(nodes=100), options, memory=8).result == "unknown"
    with Engine(options) as engine:
        assert engine.best_move(far, Limit(depth=4)).score.unconfirmed


def test_the_commands_name_their_source(served, capsys):
    given = ["--variant", "english", *flags(served())]
    assert main(["tablebase", "probe", DRAWN, *given]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[-1]) == ("draw", f"source: {NAME}")
    assert main(["tablebase", "probe", ABOVE, *given]) == 1
    assert f"not in {NAME}" in capsys.readouterr().err
    assert main(["solve", "--fen", DRAWN, "--nodes", "1000", "--json", *given]) == 0
    solution = json.loads(capsys.readouterr().out)
    assert (solution["result"], solution["database"]) == ("draw", NAME)
    assert main(["tablebase", "verify", *given[2:]]) == 0
    assert capsys.readouterr().out.startswith(NAME)
    assert main(["doctor", *given]) == 0
    assert f"Database   {NAME}" in capsys.readouterr().out


async def test_it_adjudicates(served):
    options = served()
    rules = Adjudication(
        table_pieces=4, egdb_library=options.egdb_library, egdb_dir=options.egdb_dir
    )
    decision = await Adjudicator(rules).at_move_limit(Position(DRAWN, "english"))
    assert (decision.outcome.winner, decision.details) == (None, f"move limit; {NAME}")


def test_the_browser_names_it_and_shows_its_faults_to_the_host_alone(served, tmp_path):
    insight = pytest.importorskip("dxp_engine.web.study.insight")
    options, drawn = served(), Position(DRAWN, "english")
    build_small_tables("english", options)
    view = insight._endgames(drawn, options, for_host=False)
    assert (view["source"], view["tables"][0]["text"]) == (NAME, "draw")
    build_small_tables("english", spoil(options, "zeroed", tmp_path))
    assert insight._endgames(drawn, options, for_host=False) == {"tables": []}
    assert "is damaged" in insight._endgames(drawn, options, for_host=True)["problem"]


def test_hub_takes_it_as_parameters(served):
    options = served()
    words = [sys.executable, "-m", "dxp_engine", "hub", "--variant", "english"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as hub:
        print("hub", file=hub.stdin)
        for name, value in ("egdb-library", options.egdb_library), ("egdb-dir", options.egdb_dir):
            print(f'set-param name={name} value="{value}"', file=hub.stdin)
        print("init", f"pos pos=BW{'e' * 28}BBe", "level depth=4", sep="\n", file=hub.stdin)
        for _ in range(1000):  # A server plays on while the database opens.
            print("go think", file=hub.stdin, flush=True)
            lines = itertools.takewhile(lambda line: not line.startswith("done"), hub.stdout)
            if won := re.search(r"score=[78]\d\.", "".join(lines)):
                break
    assert won


def spoil(options, fault, tmp_path):
    data = options.egdb_dir / "db0202.cpr"
    match fault:
        case "no library":
            return replace(options, egdb_library=tmp_path / "missing.so")
        case "unnamed library":
            return replace(options, egdb_library=None)
        case "text":
            return replace(options, egdb_library=options.egdb_dir / "db.idx")
        case "other library":
            other = compile_stand_in(tmp_path / "other.so", "-O0", "-Degdb_open=other_open")
            return replace(options, egdb_library=other)
        case "no folder":
            return replace(options, egdb_dir=tmp_path / "missing")
        case "long name":
            return replace(options, egdb_dir=options.egdb_dir.rename(tmp_path / ("x" * 200)))
        case "no index":
            (options.egdb_dir / "db.idx").unlink()
        case "zeroed":
            data.write_bytes(data.read_bytes()[:2000].ljust(data.stat().st_size, b"\0"))
        case "cut":
            data.write_bytes(data.read_bytes()[:2000])
    return options


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        ("no library", CAKE, "there is no database driver"),
        ("unnamed library", CAKE, "set egdb-library"),
        ("text", CAKE, "is not a 64-bit library"),
        ("other library", CAKE, "is not the database driver"),
        ("no folder", CAKE, "cannot read the database folder"),
        ("long name", CAKE, "no folder name as long"),
        ("no index", CAKE, "finds no database"),
        ("zeroed", CAKE, "is damaged (the sum of the files failed)"),
        ("cut", CAKE, "is damaged (the driver crashed on it)"),
        (None, KINGSROW_ITALIAN, "for italian, not one for english"),
        (None, KINGSROW_DISTANCES, "a database of type 11"),
    ],
)
def test_a_fault_is_named_and_play_goes_on_with_our_own_tables(
    built, served, tmp_path, caplog, capsys, counts, fault, kind, message
):
    options = replace(spoil(served(kind=kind), fault, tmp_path), bb_dir=built("english"))
    with Engine(options) as engine:
        assert engine.best_move(Position(WON, "english"), Limit(depth=4)).score.plies
        assert not engine.best_move(Position(DRAWN, "english"), Limit(depth=4)).score.drawn
    assert caplog.text.count(message) == 1
    assert counts("cached_lookups") == counts("disk_lookups") == 0
    if options.egdb_library:
        assert main(["tablebase", "verify", "--variant", "english", *flags(options)]) == 1
        assert message in capsys.readouterr().err


def test_another_variant_has_no_use_for_it(served):
    assert "is not for russian" in opened(served(), "russian").problem


def test_a_set_is_verified_once_and_again_when_it_changes(served, tmp_path):
    options, log = served(), tmp_path / "verified.log"
    assert [opened(options).pieces, opened(replace(options, bb_size=3)).pieces] == [4, 3]
    assert log.read_text().count("verified") == 1
    spoil(options, "cut", tmp_path)
    assert all("is damaged" in opened(options).problem for _ in range(2))
    assert log.read_text().count("verified") == 2


def test_a_set_stays_open_as_long_as_its_tables_and_no_longer(served, counts):
    gc.collect()
    before = counts("open_handles")
    tables = Tablebase("english", database=opened(served())).core_tables
    gc.collect()
    assert counts("open_handles") == before + 1
    del tables
    gc.collect()
    assert counts("open_handles") == before


async def test_inside_checkerboard_it_needs_no_set_up(built, served, library, tmp_path):
    home = tmp_path / "CheckerBoard"
    folder, engines = served(name="CheckerBoard/db").egdb_dir, home / "engines"
    engines.mkdir()

    def options(variant="english", **settings):
        return with_database(CheckerBoardSettings(**settings).engine_options(), variant, engines)

    async def check(path):
        server = CheckerBoardServer(get_variant("english"), tmp_path, engines)
        return (await server.answer(EngineCommand(f"set check_wld_dir {path}"))).text

    assert options().egdb_dir is None
    assert f"there is no database driver {home / 'egdb64.dll'}" in await check(folder)
    driver = shutil.copy(library, home / "egdb64.dll")
    found = options(dbmbytes=128, max_dbpieces=3)
    assert (found.egdb_library, found.egdb_dir, found.bb_dir) == (driver, folder, None)
    assert (found.egdb_cache, opened(found).pieces) == (128, 3)
    assert options(dbpath=folder) == options()
    assert options("italian").egdb_dir is None
    opened(options())
    assert await check(folder) == f"There is {NAME}."
    foreign = options("russian", dbpath=folder)
    assert foreign.bb_dir is None  # The usual tables play on.
    assert "russian" in database_problem(foreign, "russian")
    ours = options(dbpath=built("english"))
    assert (ours.bb_dir, ours.egdb_dir) == (built("english"), None)
    shutil.copytree(built("english") / "english", folder / "english")
    assert (options(dbpath=folder).bb_dir, options(dbpath=folder).egdb_dir) == (folder, folder)
