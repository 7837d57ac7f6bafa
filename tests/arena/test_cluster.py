"""A real Dask scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.arena.events import (
    PATIENCE,
    SELF,
    games,
    hub,
    launch,
    match,
    match_arguments,
    results,
    saved,
    wait_for,
)

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_a_killed_worker_loses_no_game(tmp_path):
    def start(process):
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", card]
        return start(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    def playing(worker):
        return psutil.Process(worker.pid).children()

    card, out, mock = tmp_path / "scheduler.json", tmp_path / "cluster", hub("delay=0.002")
    with ExitStack() as stack:
        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        flags = f"--games 6 --concurrency 2 --scheduler {address}"
        runner = start(launch(match_arguments(out, mock, SELF, flags)))
        wait_for(lambda: saved(out))
        wait_for(lambda: next(filter(playing, workers), None)).kill()
        assert runner.wait(PATIENCE) == 0

    assert match(tmp_path / "local", mock, SELF, "--games 6") == 0
    played = sorted(games(out), key=lambda game: game.tags["Round"])
    assert [g.moves() for g in played] == [g.moves() for g in games(tmp_path / "local")]
    assert results(out)["pairings"] == results(tmp_path / "local")["pairings"]


def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert match(tmp_path, SELF, SELF, "--scheduler 127.0.0.1:0") == 1
    assert "'cluster' extra" in capsys.readouterr().err
