"""The routes that list, open, download and delete the games of the host's collection."""

import asyncio
import os
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import cast

from aiohttp import web

from dxp_engine.collection import Collection, MoveTally, Source, StoredGame
from dxp_engine.collection.filters import Filters
from dxp_engine.game import Color, Position
from dxp_engine.web.games.game_store import PLAYED_HERE
from dxp_engine.web.http.fields import DRAW_RULES, Json, route_number
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.searched_line import line_of
from dxp_engine.web.study.trees import brief, tree_view
from dxp_engine.web.views import move_view, position_view

SOURCE_ROUTE = r"/api/stored/sources/{number:[0-9]{1,15}}"
_MAX_ROWS = 100
_GAMES_A_WRITE = 500


class StoredGames:
    def __init__(self, data: HostData) -> None:
        self._data = data

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/stored", self._list),
            web.get("/api/stored/explore", self._explore),
            web.get("/api/stored/sources", self._sources),
            web.get(SOURCE_ROUTE, self._count_removal),
            web.delete(SOURCE_ROUTE, self._remove_source),
            web.get("/api/stored/pdn", self._download),
            web.get(r"/api/stored/{number:[0-9]{1,15}}", self._open),
            web.delete(r"/api/stored/{number:[0-9]{1,15}}", self._delete),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        filters, offset = filters_of(request), whole_number(request, "offset")
        limit = min(whole_number(request, "limit") or _MAX_ROWS, _MAX_ROWS)

        def page(collection: Collection) -> Json:
            # A file is listed in its own order.
            latest = not filters.get("source")
            games = collection.find(limit=limit, offset=offset, newest_first=latest, **filters)
            rows = list(map(game_row, games))
            return {"games": rows, "total": collection.count(**filters), "at": filters.get("fen")}

        return web.json_response(await self._data.run(request, page))

    async def _explore(self, request: web.Request) -> web.Response:
        """Give the position that the filters lead to, and how their games went on from it."""

        def explore(collection: Collection) -> Json:
            filters = filters_of(request)
            position = collection.position(cast(str | None, filters.pop("fen", None)), **filters)
            moves = line_of(request)[1]
            return {
                "variant": position.variant.name,
                "position": position_view(position),
                "moves": list(map(move_view, moves)),
                "played": tally_rows(position, collection.explore(position, **filters)),
            }

        return web.json_response(await self._data.run(request, explore))

    async def _sources(self, request: web.Request) -> web.Response:
        rows = await self._data.run(request, lambda c: list(map(_source_row, c.sources())))
        return web.json_response(rows)

    async def _count_removal(self, request: web.Request) -> web.Response:
        def count(collection: Collection) -> Json:
            source = collection.source(route_number(request))
            return _source_row(source) | {"going": collection.count_removal(source.id)}

        return web.json_response(await self._data.run(request, count))

    async def _remove_source(self, request: web.Request) -> web.Response:
        number = route_number(request)
        removed = await self._data.run(request, lambda c: c.remove_source(number))
        return web.json_response({"removed": removed})

    async def _download(self, request: web.Request) -> web.StreamResponse:
        games = await self._data.run(request, lambda c: c.find(**filters_of(request)))
        response = web.StreamResponse(headers={"Content-Type": "application/octet-stream"})

        def more() -> bytes:
            return "".join(f"{game.pdn()}\n" for game in islice(games, _GAMES_A_WRITE)).encode()

        with suppress(ConnectionError):
            await response.prepare(request)
            while text := await asyncio.to_thread(more):
                await response.write(text)
        return response

    async def _open(self, request: web.Request) -> web.Response:
        number, rules = route_number(request), request.app[DRAW_RULES]
        view = await self._data.run(request, lambda c: tree_view(c.game(number), rules))
        return web.json_response(view)

    async def _delete(self, request: web.Request) -> web.Response:
        await self._data.run(request, lambda c: c.remove(route_number(request)))
        return web.json_response({})


def filters_of(request: web.Request) -> Filters:
    given = cast(Filters, {k: v for k, v in request.query.items() if k in Filters.__annotations__})
    if position := line_of(request)[0]:
        given |= {"fen": position.fen(), "variant": position.variant.name}
    return given


def whole_number(request: web.Request, name: str) -> int:
    text = request.query.get(name, "0")
    if not (text.isdecimal() and len(text) < 10):
        raise RefusedError(f"{name} must be a whole number")
    return int(text)


def game_row(game: StoredGame) -> Json:
    tags = {
        name: getattr(game, name)[:200] for name in ("white", "black", "event", "round", "date")
    }
    about = {"id": game.id, "variant": game.variant.name, "result": game.result, "ply": game.ply}
    problem = game.problem and brief(game.problem)
    return tags | about | {"plies": game.plies, "problem": problem, "edited": game.edited}


def tally_rows(position: Position, tallies: list[MoveTally]) -> list[Json]:
    white = position.turn is Color.WHITE
    return [
        {
            "move": str(tally.move),
            "games": tally.games,
            "white": tally.wins if white else tally.losses,
            "draws": tally.draws,
            "black": tally.losses if white else tally.wins,
        }
        for tally in tallies
    ]


def is_at_its_path(source: Source) -> bool:
    return source.kind == "file" and os.path.isfile(source.name)  # noqa: PTH113 - It never raises.


def came_from_file(source: Source) -> bool:
    """Version 1 of the format did not tell a file from the games that were played here."""
    return source.kind in ("file", "stream", "old") and source.name != PLAYED_HERE


def _source_row(source: Source) -> Json:
    problems = list(map(brief, source.problems))
    where = {"fromFile": came_from_file(source), "atItsPath": is_at_its_path(source)}
    return asdict(source) | where | {"problems": problems}
