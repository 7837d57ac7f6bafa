"""Plays the games that an event's folder lacks, and keeps its files up to date."""

import asyncio
import functools
import itertools
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from dxp_engine.arena import cross_table
from dxp_engine.arena.documents import write_document
from dxp_engine.arena.executor import Executor, Keeper, LocalExecutor
from dxp_engine.arena.folder import Folder
from dxp_engine.arena.live import LIVE_FILE, SILENT_SECONDS, live_boards, live_totals
from dxp_engine.arena.record import Record
from dxp_engine.arena.report import results
from dxp_engine.arena.schedule import Fixture
from dxp_engine.arena.tally import Tally
from dxp_engine.errors import DataFileError
from dxp_engine.files.atomic import write_atomically
from dxp_engine.game.pdn import append_game

_LIVE_SECONDS = 0.25
_RESULTS_SECONDS = 2.0
_T = TypeVar("_T")

_log = logging.getLogger(__name__)


class Runner:
    """``on_game`` hears of each game once it is on disk and in the tally."""

    def __init__(
        self, folder: Folder, tally: Tally, executor: Executor, on_game: Callable[[Record], object]
    ) -> None:
        self._folder = folder
        self._tally = tally
        self._executor = executor
        self._on_game = on_game
        self._saving = asyncio.Lock()
        self._disk_failed = False

    async def run(self) -> None:
        """Play to the end. However this stops, the executor closes and the totals are written."""
        tasks = [asyncio.create_task(self._publish())]
        try:
            if not self._tally.finished:
                fixtures = self._missing()
                at_once = await self._executor.open()
                tasks += (asyncio.create_task(self._play_all(fixtures)) for _ in range(at_once))
                await asyncio.gather(*tasks[1:])
        except BaseException:
            with suppress(OSError):  # The first fault is the one to report.
                await _to_the_end(self._wind_up(tasks))
            raise
        await _to_the_end(self._wind_up(tasks))

    async def replay(self, fixture: Fixture) -> None:
        """Play one game again, into ``replays.pdn``. The results stay as they are."""

        async def keep(record: Record) -> None:
            append_game(self._folder.path / "replays.pdn", record)
            self._on_game(record)

        try:
            if not isinstance(self._executor, LocalExecutor):  # There, only two engines need start.
                await self._executor.open()
            await self._play(fixture, keep)
        finally:
            await _to_the_end(self._executor.close())

    def _missing(self) -> Iterator[Fixture]:
        tally, schedule = self._tally, self._tally.event.schedule
        for index in range(schedule.total) if schedule.total else itertools.count():
            if tally.verdict:
                return
            if not tally.has(index):
                yield schedule.fixture(index)

    async def _play_all(self, fixtures: Iterator[Fixture]) -> None:
        for fixture in fixtures:
            await self._play(fixture, functools.partial(self._keep, fixture))

    async def _play(self, fixture: Fixture, keep: Keeper) -> None:
        opening = await asyncio.to_thread(self._tally.event.openings.get, fixture.opening)
        await self._executor.play(fixture, opening, keep)

    async def _keep(self, fixture: Fixture, record: Record) -> None:
        await _to_the_end(self._save(fixture, record))

    async def _save(self, fixture: Fixture, record: Record) -> None:
        path = self._folder.games
        async with self._saving:
            try:
                if self._disk_failed:  # Nothing may follow a game that was written in part.
                    raise OSError("an earlier write failed")
                await asyncio.to_thread(append_game, path, record)
            except OSError as error:
                self._disk_failed = True
                _log.error("this game could not be saved:\n%s", record.text)
                raise DataFileError(
                    f"cannot write {path}: {error.strerror or error}; the same command resumes"
                ) from None
            self._tally.add(fixture, record)
        self._on_game(record)

    async def _publish(self) -> None:
        """Keep the derived files fresh. A failure here, such as a reader's lock, can wait."""
        totals: dict[str, Any] = {}
        shown: object = None
        shown_at = counted_at = time.monotonic()
        counted = self._tally.played
        while True:
            now, played = time.monotonic(), self._tally.played
            if totals.get("played") != played:
                totals = await self._count(live_totals)
            live = totals | {"running": True, "boards": live_boards(self._executor.referees)}
            with suppress(OSError):
                if live != shown or now - shown_at > SILENT_SECONDS / 3:
                    await _to_the_end(self._write_live(live))
                    shown, shown_at = live, now
                if played != counted and now - counted_at > _RESULTS_SECONDS:
                    await _to_the_end(self._write_results())
                    counted, counted_at = played, now
            await asyncio.sleep(_LIVE_SECONDS)

    async def _wind_up(self, tasks: list[asyncio.Task[None]]) -> None:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._executor.close()
        with suppress(OSError):
            await self._write_live(live_totals(self._tally) | {"running": False, "boards": []})
        await self._write_results()

    async def _count(self, summary: Callable[[Tally], _T]) -> _T:
        """Work on a thread: the ratings of many engines would hold up moves."""
        async with self._saving:
            return await asyncio.to_thread(summary, self._tally)

    async def _write_live(self, live: dict[str, Any]) -> None:
        stamped = live | {"updated": round(time.time(), 3)}
        await asyncio.to_thread(write_document, self._folder.path / LIVE_FILE, stamped)

    async def _write_results(self) -> None:
        path, totals = self._folder.path, await self._count(results)
        # Spreadsheets take a CSV file for UTF-8 only if it has a byte order mark.
        sheet = (await self._count(cross_table.as_csv)).encode("utf-8-sig")
        page = (await self._count(cross_table.as_html)).encode()
        await asyncio.to_thread(write_document, path / "results.json", totals)
        for name, data in ("standings.csv", sheet), ("standings.html", page):
            try:
                await asyncio.to_thread(write_atomically, path / name, data)
            except PermissionError:  # Windows, while a spreadsheet has it open
                _log.warning("cannot replace %s: is it open in another program?", path / name)


async def _to_the_end(work: Awaitable[None]) -> None:
    """Finish the work even if we are cancelled meanwhile."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    finally:
        while not task.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task])
