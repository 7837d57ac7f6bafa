"""Runs documented command lines in miniature, in this process.

The real parser reads each line as it is written. Its amounts of work are then cut down, every
search is one ply deep, and the command runs to its end. One that would open a socket or start a
program gets Ctrl-C at that moment, when it has resolved its settings.
"""

import argparse
import importlib.util
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import sysconfig
import threading
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from dxp_engine import Engine, Limit
from dxp_engine.cli.main import main
from tests.docs.own_files import OwnFiles

_PATIENCE = 120  # Seconds. A command that is still at work then has no miniature, and fails.
_EVENT = {"max_moves": 1, "settle_nodes": 0, "scheduler": None}
_FIT = {"epochs": 1, "network_epochs": 1}
# The most that each amount may be, which is also what it becomes when it is not given
_MINIATURE = {
    "bench": {"depth": 2},
    "book": {"positions": 3, "scheduler": None},
    "match": {**_EVENT, "games": 4},
    "perft": {"depth": 4},
    "puzzles": {"count": 1},
    "solve": {"nodes": 2000, "memory": 4},
    "tablebase": {"pieces": 2},
    "tournament": _EVENT,
    "train": {**_FIT, "games": 10, "nodes": 50, "gate_games": 2, "rounds": 1, "scheduler": None},
    "tune": {"pairs": 1, "node_rate": 1000, "scheduler": None},
}
_OUTSIDE = (
    (socket.socket, "bind"),
    (socket.socket, "connect"),
    (socket.socket, "connect_ex"),
    (socket, "getaddrinfo"),
    (subprocess.Popen, "_execute_child"),
)
_LOADERS = {"tournament": ["tournament"], "match": ["match", "--config"]}


@contextmanager
def _patience():
    """Press Ctrl-C on a command that does not end, which gives it the exit status 130."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(_PATIENCE, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


class Reader:
    """Someone who follows one page, in an empty folder and with no data of their own."""

    def __init__(self, folder, monkeypatch, capfd):
        self.files, self._capfd = OwnFiles(), capfd
        self._stopped = self._incomplete = False
        self._paths, self._out = [], None
        (folder / "work").mkdir()
        monkeypatch.chdir(folder / "work")
        monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        for name in "HOME", "USERPROFILE", "XDG_DATA_HOME", "LOCALAPPDATA":
            monkeypatch.setenv(name, str(Path.cwd()))
        monkeypatch.setenv("DXP_ENGINE_TABLES", str(folder / "tables"))
        monkeypatch.setenv("DXP_ENGINE_DB", str(folder / "games.db"))

    def type(self, words):
        """Run one command line. Return what went wrong, or None."""
        status, error = self._run(words)
        while status == 1 and not self._stopped and self.files.supply(words, error):
            status, error = self._run(words)
        if status == 0 and not self._stopped:
            return None
        if self._stopped or (status == 1 and self._lacks_something(words, error)):
            self._incomplete = True
            return None
        return f"exit status {status}: {error}"

    def load(self, text):
        """Yield the faults of a TOML example, which may be only part of an event's file."""
        document = tomllib.loads(text)
        path = Path("example.toml")
        if document.keys() & {"engines", *_LOADERS}:
            table = "match" if "match" in document else "tournament"
            text += "" if table in document else "\n[tournament]\n"
            text += '\n[[engines]]\nspec = "self"' * (2 - len(document.get("engines", ())))
            out = f"toml example/{abs(hash(text))}"
            limits = document.get(table, {}).keys() & {"tc", "move-time", "nodes", "depth"}
            lines = [[*_LOADERS[table], str(path), "--out", out, *["--depth", "1"] * (not limits)]]
        else:
            commands = {"engine": "hub", "hub": "hub", "dxp": "dxp"}
            used = sorted({commands[table] for table in document if table in commands})
            lines = [[command, "--config", str(path)] for command in used]
        path.write_text(text, encoding="utf-8")
        incomplete = self._incomplete
        for words in lines:
            if fault := self.type(words):
                yield fault
        self._incomplete = incomplete

    def _lacks_something(self, words, error):
        """Whether the error comes from a program, a folder, tables or PyTorch that are absent."""
        absent = {path.name for path in self._paths if not path.exists()} - {self._out}
        return (
            bool((absent | self.files.blanks) & set(re.findall(r"[\w.-]*\w", error)))
            or any(Path(word).name in self.files.blanks for word in words)
            or (words[0] == "event" and self._incomplete)
            or "tablebase build" in error
            or ("needs PyTorch" in error and not importlib.util.find_spec("torch"))
        )

    def _run(self, words):
        self._stopped = False
        self._capfd.readouterr()
        with pytest.MonkeyPatch.context() as patch, Path(os.devnull).open() as nothing:
            self._confine(patch, words[0])
            patch.setattr(sys, "stdin", nothing)
            patch.setattr(logging, "basicConfig", lambda **_: None)
            try:
                with _patience():
                    status = main(words)
            except SystemExit as stop:
                status = stop.code
        said = self._capfd.readouterr().err
        return status, said.rpartition("error: ")[2].strip()

    def _confine(self, patch, command):
        parse, start = argparse.ArgumentParser.parse_args, Engine._start

        def stop(*_, **__):
            self._stopped = True
            if threading.current_thread() is threading.main_thread():
                raise KeyboardInterrupt
            raise PermissionError("examples stay in this process")  # Ctrl-C would end its loop.

        def parse_and_shrink(parser, words):
            args = parse(parser, words)
            self._paths = [value for value in vars(args).values() if isinstance(value, Path)]
            self._out = Path(getattr(args, "out", None) or "").name
            if not all(p.resolve().is_relative_to(Path.cwd().resolve()) for p in self._paths):
                stop()
            for name, most in _MINIATURE.get(command, {}).items():
                setattr(args, name, most and min(getattr(args, name, None) or most, most))
            if isinstance(getattr(args, "tt_size", None), int):
                args.tt_size = 16
            return args

        def start_briefly(engine, position, limit=None, *more, **keywords):
            return start(engine, position, Limit(depth=1), *more, **keywords)

        patch.setattr(argparse.ArgumentParser, "parse_args", parse_and_shrink)
        patch.setattr(Engine, "_start", start_briefly)
        patch.setattr("dxp_engine.analysis.mining._GAMES_WITHOUT_A_SHOT", 2)
        for owner, name in _OUTSIDE:
            patch.setattr(owner, name, stop)
