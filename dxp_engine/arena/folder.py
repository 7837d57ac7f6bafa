"""An event's folder. ``games.pdn`` is the only record of play; all totals are counted from it."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

from dxp_engine.arena.documents import read_document, write_document
from dxp_engine.arena.event import Event
from dxp_engine.arena.record import Record
from dxp_engine.arena.tally import Tally
from dxp_engine.errors import ConfigError, DataFileError
from dxp_engine.files.atomic import write_atomically

SETTINGS_FORMAT = {"format": "dxp-engine-event", "version": 1}

_TAG = re.compile(rb'\[(\w+) "(.*)"\]')
_MAX_LINE_BYTES = 1 << 16
_LOCK_VIOLATION = 33
_OUR_TEMPORARY = re.compile(
    r"((settings|results|live)\.json|standings\.(csv|html)|unfinished\.txt)\.\d+\.tmp"
)

_log = logging.getLogger(__name__)


class Folder:
    """Held by one runner at a time, from ``with`` until that runner exits or is killed."""

    def __init__(self, path: Path, event: Event) -> None:
        self.path = path
        self.games = path / "games.pdn"
        self._event = event
        self._lock: BinaryIO

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = (self.path / ".lock").open("ab")
        try:
            if not _try_lock(self._lock):
                raise ConfigError(f"{self.path} is in use by another match or tournament")
            self._check_settings()
        except BaseException:
            self._lock.close()
            raise
        for file in self.path.glob("*.tmp"):
            if _OUR_TEMPORARY.fullmatch(file.name):
                file.unlink(missing_ok=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.close()

    def resume(self) -> Tally:
        """Count the games on disk, and set aside one that a kill or a full disk cut short."""
        tally, whole = Tally(self._event), 0
        if not self.games.exists():
            return tally
        with self.games.open("r+b") as file:
            for record, end in _records(file, self.games):
                label, whole = record.tags.get("Round", ""), end
                fixture = self._event.schedule.find(label)
                if fixture is None or tally.has(fixture.index):
                    fault = "twice" if fixture else "although this event has no such round"
                    raise DataFileError(f"{self.games} holds round {label[:20]!r} {fault}")
                tally.add(fixture, record)
            file.seek(whole)
            if any(line.strip() for line in iter(lambda: file.readline(_MAX_LINE_BYTES), b"")):
                self._set_aside(file, whole)
        return tally

    def _set_aside(self, file: BinaryIO, whole: int) -> None:
        aside = self.path / "unfinished.txt"
        _log.warning("the last game in %s is incomplete; moved to %s", self.games, aside)
        file.seek(whole)
        write_atomically(aside, (aside.read_bytes() if aside.exists() else b"") + file.read())
        file.truncate(whole)
        os.fsync(file.fileno())

    def _check_settings(self) -> None:
        path = self.path / "settings.json"
        settings = SETTINGS_FORMAT | json.loads(json.dumps(self._event.identity()))
        if not (self.games.exists() and self.games.stat().st_size):
            write_document(path, settings)  # With no game played, a mistake can still be put right.
            return
        if not path.exists():
            raise ConfigError(f"{self.games} is not from a match or tournament; use another folder")
        for difference in _differences(read_document(path, SETTINGS_FORMAT), settings):
            raise ConfigError(
                f"{self.path} holds games with other settings: {difference}. "
                "Repeat the earlier command to resume, or use another folder"
            )


def _differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if place == "engines" and isinstance(old, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True), 1):
            yield from _differences(*pair, f"engine {number}")
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{place} {key}".strip())
    elif old != new:
        yield f"{place} was {json.dumps(old)[:200]} and is now {json.dumps(new)[:200]}"


def _records(file: BinaryIO, path: Path) -> Iterator[tuple[Record, int]]:
    """Yield the tags of each whole game, and where it ends. Replaying the moves would be slow."""
    tags: dict[str, str] = {}
    for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 1):
        text = line.removeprefix(b"\xef\xbb\xbf").strip()
        if b"\r" in text:
            raise DataFileError(f"{path}, line {number}: save it with LF or CRLF line ends, not CR")
        if match := _TAG.fullmatch(text):
            if (name := match[1].decode()) in tags:
                raise DataFileError(f"{path}, line {number}: the game before it does not end in *")
            tags[name] = match[2].decode(errors="replace")
        elif text.endswith(b"*") and not text.startswith(b"["):
            yield Record(tags), file.tell()
            tags = {}
        elif number == 1 and text.strip(b"\0") and not text.startswith(b"["):
            raise DataFileError(f"{path} has been changed: it must be UTF-8 and start with a tag")


def _try_lock(file: BinaryIO) -> bool:
    """Only another's lock counts. Some network drives have none, which is no reason not to play."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Not msvcrt.locking, which under Wine does not say why it failed.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
        locked = ctypes.WinDLL("kernel32", use_last_error=True).LockFile(handle, 0, 0, 1, 0)
        return bool(locked) or ctypes.get_last_error() != _LOCK_VIOLATION
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True
