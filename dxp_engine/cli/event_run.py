"""Running a match or tournament from the command line, with its progress and its summary."""

import asyncio
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dxp_engine.arena.cluster import ClusterExecutor
from dxp_engine.arena.event import Event
from dxp_engine.arena.executor import Executor, LocalExecutor
from dxp_engine.arena.folder import Folder
from dxp_engine.arena.record import Record
from dxp_engine.arena.report import running_score
from dxp_engine.arena.runner import Runner
from dxp_engine.arena.tally import Tally
from dxp_engine.cli.event_settings import EventSettings
from dxp_engine.cli.progress import Progress
from dxp_engine.errors import ConfigError


def run_event(
    event: Event, settings: EventSettings, replay: str | None, summary: Callable[[Tally], list[str]]
) -> int:
    executor: Executor = LocalExecutor(event.conditions, settings.concurrency or 1)
    if settings.scheduler:
        executor = ClusterExecutor(event.conditions, settings.scheduler, settings.concurrency)
    with Folder(settings.out.resolve(), event) as folder:
        tally = folder.resume()
        if replay is not None:
            if (fixture := event.schedule.find(replay)) is None:
                first = event.schedule.fixture(0).round
                raise ConfigError(f"this event has no round {replay!r}; its first is {first}")
            with Progress("games") as progress, _logging_to(progress):
                asyncio.run(Runner(folder, tally, executor, print).replay(fixture))
            print(f"Saved to {folder.path / 'replays.pdn'}")
            return 0
        try:
            _play(folder, tally, executor)
        except KeyboardInterrupt:
            print("\n".join(summary(tally)))
            print("Interrupted; the same command resumes.", file=sys.stderr)
            raise
    print("\n".join([*summary(tally), f"Games and results are in {folder.path}"]))
    return 0


def _play(folder: Folder, tally: Tally, executor: Executor) -> None:
    event = tally.event
    progress = Progress("games", event.schedule.total, done=tally.played)

    def on_game(record: Record) -> None:
        if record.fault or record.tags["Result"] == "*":
            progress.say(str(record))
        progress.update(tally.played, running_score(tally))

    with progress, _logging_to(progress):
        if tally.played:
            progress.say(f"{folder.path} already holds {tally.played} games")
        count, games = event.openings.count, event.schedule.games
        if count and (games is None or games * event.schedule.cycles > 2 * count):
            progress.say(f"openings repeat after {2 * count} games, which may then repeat too")
        progress.update(tally.played, running_score(tally))
        asyncio.run(Runner(folder, tally, executor, on_game).run())


@contextmanager
def _logging_to(progress: Progress) -> Iterator[None]:
    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            progress.say(record.getMessage())

    log, handler = logging.getLogger("dxp_engine"), Handler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
