"""Damaged files, builds that are cut short, and machines that are too small."""

import errno
import itertools
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from dxp_engine import (
    ConfigError,
    DataFileError,
    Engine,
    EngineOptions,
    Limit,
    Position,
    Tablebase,
    _core,
)
from dxp_engine.cli.main import main
from dxp_engine.engine.tablebase import files, forecast
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.catalog import Entry, Material, Measure, default_directory
from dxp_engine.engine.tablebase.files import TABLE_FORMAT
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.files.atomic import write_atomically
from tests.tablebase.positions import random_position

TWO_KINGS = Position("B:WK1:BK30,K31", "english")


def contents(directory):
    return {path.name: path.read_bytes() for path in (directory / "english").iterdir()}


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[-9] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("smallest_mapped", [1, 1 << 18])
@pytest.mark.parametrize(
    "damage",
    [
        flip_a_bit,
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        lambda path: path.write_bytes(b""),
        lambda path: shutil.copy(path.with_name("1101.wdl"), path),
    ],
)
def test_a_damaged_file_is_named_left_out_and_rebuilt(
    built, english, caplog, monkeypatch, damage, smallest_mapped
):
    monkeypatch.setattr(files, "_SMALLEST_MAPPED", smallest_mapped)
    damage(english / "english" / "0201.wdl")
    assert any("0201.wdl" in problem for problem in verify_tables("english", english).problems)
    build = TableBuild("english", 3, english)
    assert [entry.name for entry in build.missing] == ["0201.wdl"]

    tablebase = Tablebase("english", english)
    assert (tablebase.pieces, tablebase.probe(TWO_KINGS)) == (2, None)
    assert "0201.wdl" in tablebase.problems[0]
    with Engine(EngineOptions(tt_size=16, bb_dir=english)) as engine:
        assert engine.best_move(TWO_KINGS, Limit(depth=2)).score < 60
    assert "0201.wdl" in caplog.text

    build.run()
    assert contents(english) == contents(built("english"))


@pytest.mark.parametrize("sample", [None, 200])
def test_a_wrong_value_under_a_right_checksum_is_found(english, sample):
    path = english / "english" / "2001.wdl"
    payload = bytearray(TABLE_FORMAT.read(path, "english"))
    for code in range(16, 16 + 1024, 4):
        struct.pack_into("<h", payload, code, -struct.unpack_from("<h", payload, code)[0])
    TABLE_FORMAT.write(path, "english", bytes(payload))
    findings = verify_tables("english", english, sample=sample)
    assert "2001.wdl" in findings.problems[0]
    assert findings.wrong_values


@pytest.fixture
def large(english, monkeypatch):
    """A table that counts as large, and whose blocks' checksums a build has stored."""
    monkeypatch.setattr(files, "_SMALLEST_MAPPED", 1)
    monkeypatch.setattr(files, "small_pieces", lambda variant: 2)
    TableBuild("english", 3, english).run()
    return english / "english" / "2001.wdl"


def every_tenth_position():
    squares = itertools.permutations(range(5, 33), 3)
    fens = (f"{turn}:W{a},{b}:BK{c}" for a, b, c in squares if a < b for turn in "WB")
    return [Position(fen, "english") for fen in itertools.islice(fens, 0, None, 9)]


def zero_some(path):
    """Damage a file in place, and keep its size and time."""
    status = path.stat()
    with path.open("r+b") as file:
        file.seek(-20, os.SEEK_END)
        file.write(bytes(16))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("when", ["before", "while open", "in the sums"])
def test_no_value_comes_from_damaged_bytes(large, english, tmp_path, capfd, when):
    sound = Tablebase("english", shutil.copytree(english, tmp_path / "sound"))
    if when != "while open":
        zero_some(large if when == "before" else large.with_name("2001.wdl.checked"))
    tablebase = Tablebase("english", english)
    assert not tablebase.problems
    if when == "while open":
        zero_some(large)
    verdicts = [(tablebase.probe(p), sound.probe(p)) for p in every_tenth_position()]
    assert {found for found, right in verdicts if found != right} == {None}
    assert any(found for found, _ in verdicts)
    assert "2001.wdl" in tablebase.problems[0]
    assert capfd.readouterr().err.count("2001.wdl") == 1
    del tablebase
    TableBuild("english", 3, english).run()
    assert all(map(Tablebase("english", english).probe, every_tenth_position()))


@pytest.mark.parametrize("damaged", [False, True])
def test_a_large_table_with_only_an_old_stamp_is_read_whole_once(large, english, damaged):
    sums, status = large.with_name("2001.wdl.checked"), large.stat()
    stored = sums.read_bytes()
    sums.write_bytes(b"%d %d\n" % (status.st_size, status.st_mtime_ns))
    if damaged:
        zero_some(large)
    tablebase = Tablebase("english", english)
    assert tablebase.probe(Position("W:W21,22:BK1", "english")) == (None if damaged else "win")
    assert (bool(tablebase.problems), sums.read_bytes() != stored) == (damaged, damaged)


def test_the_samples_of_each_format_version_open():
    samples = Path(__file__).parents[1] / "promises/samples"
    for version in 1, 2, 3:
        tablebase = Tablebase("english", samples / f"tables-{version}")
        assert tablebase.distance(Position("B:W19:B15", "english")) == 1
    sums = files.SUMS_FORMAT.read(samples / "tables-2/english/0101.wdl.checked", "english")
    tables, entry = _core.Tables("english"), Entry(Measure.WDL, Material(0, 1, 0, 1))
    files.attach_tables(tables, samples / "tables-2/english", [entry])
    assert sums[40:] == tables.block_sums(*entry)


def test_files_of_format_version_1_still_read_the_same(built):
    sample = Tablebase("english", Path(__file__).parents[1] / "promises/samples/tables-1")
    fresh = Tablebase("english", built("english"))
    assert sample.problems == ()
    for man, king, turn in itertools.product(range(5, 33), range(1, 33), "WB"):
        if man != king:
            position = Position(f"{turn}:W{man}:BK{king}", "english")
            assert sample.distance(position) == fresh.distance(position)
            assert sample.outcome(position) == fresh.outcome(position)


def test_a_missing_file_is_named(english):
    (english / "english" / "1101.dtc").unlink()
    (problem,) = verify_tables("english", english).problems
    assert "lacks 1101.dtc" in problem


def test_scrambled_files_with_right_checksums_are_refused_or_harmless(english):
    random = Random(1)
    paths = sorted((english / "english").iterdir())
    positions = [random_position(random, "english", 3) for _ in range(40)]
    refused = 0
    for _ in range(150):
        path = random.choice(paths)
        original = bytes(TABLE_FORMAT.read(path, "english"))
        payload = bytearray(original[: random.choice([None, None, random.randrange(1200)])])
        for _ in range(random.randrange(1, 20) if payload else 0):
            payload[random.randrange(len(payload))] = random.randrange(256)
        TABLE_FORMAT.write(path, "english", bytes(payload))
        tablebase = Tablebase("english", english)
        refused += bool(tablebase.problems)
        for position in positions:
            assert tablebase.probe(position) in ("win", "draw", "loss", None)
            assert len(tablebase.best_line(position)) < 255
        del tablebase
        TABLE_FORMAT.write(path, "english", original)
    assert 0 < refused < 150


def test_the_files_do_not_depend_on_threads_or_on_steps(built, tmp_path):
    for pieces, threads in (2, 1), (3, 5):
        TableBuild("english", pieces, tmp_path, threads).run()
    assert contents(tmp_path) == contents(built("english"))


def test_a_killed_build_carries_on(built, tmp_path):
    # The child dies with no clean-up, between writing a file and giving it its name.
    code = """if True:
        import os, pathlib, sys
        from dxp_engine.cli.main import main
        replace = pathlib.Path.replace
        pathlib.Path.replace = lambda old, new: (
            os._exit(9) if new.name == "1110.wdl" else replace(old, new))
        main(["tablebase", "build", "--variant=english", "--pieces=3", "--bb-dir", sys.argv[1]])
    """
    assert (
        subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True).returncode == 9
    )
    assert list(tmp_path.glob("english/*.tmp"))
    build = TableBuild("english", 3, tmp_path)
    assert sorted(entry.name for entry in build.missing) == ["1110.wdl", "2001.wdl", "2010.wdl"]
    assert (
        main(
            [
                *["tablebase", "build", "--variant", "english", "--pieces", "3", "--bb-dir"],
                str(tmp_path),
            ]
        )
        == 0
    )
    assert contents(tmp_path) == contents(built("english"))


def test_a_build_leaves_alone_the_file_that_another_is_writing(tmp_path):
    (tmp_path / "english").mkdir()
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as other,  # Wine 8 aborts in os.getppid.
        (tmp_path / "english" / f"0101.dtw.{other.pid}.tmp").open("wb") as theirs,
    ):
        TableBuild("english", 2, tmp_path).run()
        assert Path(theirs.name).exists()


def test_a_file_is_written_again_if_a_build_elsewhere_clears_it_away(tmp_path, monkeypatch):
    replace = Path.replace

    def cleared_first(old, new):
        monkeypatch.undo()
        old.unlink()
        return replace(old, new)

    monkeypatch.setattr(Path, "replace", cleared_first)
    TableBuild("english", 2, tmp_path).run()
    assert Tablebase("english", tmp_path).pieces == 2


def test_an_interrupt_leaves_only_whole_files(built, tmp_path):
    def interrupt(_share, name):
        if name == "1101.dtc":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        TableBuild("english", 3, tmp_path).run(interrupt)
    assert "1101.dtc" not in contents(tmp_path)
    assert contents(tmp_path).items() < contents(built("english")).items()


def test_a_full_disk_names_the_file_and_leaves_no_part_of_it(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(DataFileError, match=r"0101\.dtw: No space left"):
        TableBuild("english", 2, tmp_path).run()
    assert contents(tmp_path) == {}


def test_any_stored_file_that_does_not_fit_is_named(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"No space left.*best\.weights'"):
        write_atomically(tmp_path / "best.weights", b"weights")


def test_what_will_not_fit_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(forecast, "installed_memory", lambda: 1 << 30)
    with pytest.raises(ConfigError, match="GB of memory"):
        TableBuild("international", 6, tmp_path / "new").run()
    usage = shutil.disk_usage(tmp_path)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(ConfigError, match="MB of disk"):
        TableBuild("international", 4, tmp_path / "new").run()
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("platform", "data"),
    [("linux", "xdg"), ("win32", "local"), ("darwin", "home/Library/Application Support")],
)
def test_the_default_folder_follows_the_platform(monkeypatch, platform, data):
    monkeypatch.delenv("DXP_ENGINE_TABLES")
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, "home")
    monkeypatch.setenv("XDG_DATA_HOME", "xdg")
    monkeypatch.setenv("LOCALAPPDATA", "local")
    monkeypatch.setattr(sys, "platform", platform)
    assert default_directory() == Path(data, "dxp-engine", "tables")


@pytest.mark.parametrize("variant", ["russian", "frisian", "turkish"])
def test_threads_that_share_an_ending_of_kings_write_the_same_files(built, tmp_path, variant):
    TableBuild(variant, 3, tmp_path, threads=1).run()
    for path in (tmp_path / variant).iterdir():
        assert path.read_bytes() == (built(variant) / variant / path.name).read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="Windows refuses to write over a mapped file")
def test_a_mapped_table_that_is_emptied_gives_no_values_and_no_crash(english):
    code = """if True:
        import os, sys
        from dxp_engine import Position, Tablebase
        from dxp_engine.engine.tablebase import files
        files._LARGEST_SMALL = 1
        tablebase = Tablebase("english", sys.argv[1])
        print(tablebase.probe(Position("B:WK1:BK30,K31", "english")))
        os.truncate(sys.argv[2], 0)
        print(tablebase.probe(Position("B:WK1:BK30,K31", "english")))
    """
    path = english / "english" / "0201.wdl"
    child = subprocess.run([sys.executable, "-c", code, english, path], capture_output=True)
    assert (child.returncode, child.stdout.split()) == (0, [b"win", b"None"])
    assert f"{path} is damaged, or was written over" in child.stderr.decode()


def test_a_closed_slice_refuses_more_work():
    solver = _core.Solver(_core.Tables("english"), Measure.WDL, (0, 1, 0, 1))
    solver.open_slice()
    solver.close_slice()
    with pytest.raises(ValueError, match="no slice is open"):
        solver.survey(0, 0, 1)
