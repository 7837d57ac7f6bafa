"""Players' reports: starting one, following it as it is made in the background, and keeping it."""

import asyncio
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from xml.etree.ElementTree import Element

from aiohttp import web

from dxp_engine.analysis.coach.player_report import STYLE, player_report
from dxp_engine.analysis.coach.sitting import exercises_of
from dxp_engine.collection import Collection
from dxp_engine.collection.player import NamedPlayer
from dxp_engine.collection.reports import (
    KeptReport,
    delete_report,
    keep_report,
    list_reports,
    sittings_of,
)
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.errors import DraughtsError
from dxp_engine.web.http.fields import Json, parse, route_number
from dxp_engine.web.http.fields import field as field_of
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.coaching import coach_pool, search_games
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.stored_games import filters_of

MAX_REPORT_GAMES = 1000
_ONE = r"/api/reports/{number:[0-9]{1,15}}"


@dataclass(slots=True)
class _Run:
    """The work on one report. It waits until those that were asked for earlier are done."""

    future: Future[None] = field(init=False)
    pool: AnalystPool | None = None
    stopped: bool = False
    done: int = 0
    total: int = 0
    problem: str = ""

    @property
    def state(self) -> str:
        if self.stopped or self.future.done():
            return "idle"
        return "running" if self.future.running() else "queued"

    def stop(self) -> None:
        self.stopped = True
        self.future.cancel()
        if self.pool:
            self.pool.cancel()

    def advance(self, done: int, total: int) -> None:
        if self.stopped:
            raise CancelledError
        self.done, self.total = done, total


class Reports:
    def __init__(self, options: EngineOptions, data: HostData) -> None:
        self._options, self._data = options, data
        self._worker = ThreadPoolExecutor(1, "report")
        self._runs: dict[int, _Run] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/reports", self._list),
            web.post("/api/reports", self._create),
            web.get(_ONE, self._open),
            web.delete(_ONE, self._delete),
            web.get(f"{_ONE}/work", self._progress),
            web.post(f"{_ONE}/work", self._resume),
            web.delete(f"{_ONE}/work", self._stop),
            web.get(f"/static/styles/{STYLE.name}", _style),
        ]

    async def aclose(self) -> None:
        for run in self._runs.values():
            run.stop()
        await asyncio.to_thread(self._worker.shutdown)

    async def _list(self, request: web.Request) -> web.Response:
        reports = await self._data.run(request, lambda c: list_reports(c.database))
        return web.json_response(list(map(self._row, reports)))

    async def _create(self, request: web.Request) -> web.Response:
        """Take the player's games among those that pass the filters."""
        collection = await self._data.collection(request)
        player = NamedPlayer(field_of(parse(await request.read()), "player", str))

        def keep() -> int:
            filters = filters_of(request)
            if not filters.get("player"):  # The collection's own search is much the quicker.
                filters["player"] = player.name
            listed = collection.find(**filters)
            games = list(islice(listed, MAX_REPORT_GAMES + 1))
            if len(games) > MAX_REPORT_GAMES:
                raise RefusedError(
                    f"a report takes at most {MAX_REPORT_GAMES:,} games; search for fewer"
                )
            own = player.sides(games, lambda game: (game.white, game.black))
            seats = [(game.id, side) for game, sides in own for side in sides]
            return keep_report(collection.database, player.name, seats)

        number = await asyncio.to_thread(keep)
        self._start(collection, number)
        return web.json_response({"id": number})

    async def _open(self, request: web.Request) -> web.Response:
        def view(collection: Collection) -> Json:
            report = kept_report(collection, route_number(request))
            row = self._row(report)  # First, so that work which ends meanwhile is looked at again
            sittings, _ = sittings_of(collection.database, report.seats)
            return row | {
                "searched": len(sittings),
                "exercises": sum(1 for _ in exercises_of(sittings)),
                "page": _element_view(player_report(report.player, sittings)),
            }

        return web.json_response(await self._data.run(request, view))

    async def _progress(self, request: web.Request) -> web.Response:
        await self._data.collection(request)
        return web.json_response(self._work(route_number(request)))

    async def _resume(self, request: web.Request) -> web.Response:
        report = await self._data.run(request, lambda c: kept_report(c, route_number(request)))
        self._start(await self._data.collection(request), report.id)
        return web.json_response({})

    async def _stop(self, request: web.Request) -> web.Response:
        await self._data.collection(request)
        if run := self._runs.pop(route_number(request), None):
            run.stop()
        return web.json_response({})

    async def _delete(self, request: web.Request) -> web.Response:
        response = await self._stop(request)
        await self._data.run(request, lambda c: delete_report(c.database, route_number(request)))
        return response

    def _start(self, collection: Collection, number: int) -> None:
        if self._work(number)["state"] != "idle":
            return
        run = _Run()

        def work() -> None:
            try:
                _, games = sittings_of(collection.database, kept_report(collection, number).seats)
                with suppress(CancelledError), coach_pool(self._options) as run.pool:
                    search_games(collection, games, run.pool, run.advance)
            except DraughtsError as error:
                run.problem = str(error)
            finally:
                run.pool = None

        run.future = self._worker.submit(work)
        self._runs[number] = run

    def _work(self, number: int) -> Json:
        if (run := self._runs.get(number)) is None:
            return {"state": "idle"}
        return {"state": run.state, "done": run.done, "total": run.total, "problem": run.problem}

    def _row(self, report: KeptReport) -> Json:
        about = {"id": report.id, "player": report.player, "made": report.made}
        return about | {"games": len(report.seats), "work": self._work(report.id)}


def kept_report(collection: Collection, number: int) -> KeptReport:
    if not (found := list_reports(collection.database, number)):
        raise RefusedError(f"there is no report {number} in the collection", 404)
    return found[0]


def _element_view(element: Element) -> list[object]:
    """Return the tag, the attributes and the children, among which a string is always text."""
    parts = (part for child in element for part in (_element_view(child), child.tail))
    return [element.tag, element.attrib, *filter(None, (element.text, *parts))]


async def _style(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STYLE, headers={"Content-Type": "text/css; charset=utf-8"})
