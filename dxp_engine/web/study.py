"""The routes that keep no state: positions, refusals, PDN, analysis and puzzles."""

import asyncio
import datetime
import json
from contextlib import aclosing, suppress

from aiohttp import web

from dxp_engine.analysis.puzzles import daily_puzzle
from dxp_engine.engine import Limit
from dxp_engine.game import get_variant
from dxp_engine.settings.common import VARIANT
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.fields import field, moves_meant, parse, position_of
from dxp_engine.web.limits import ANALYSIS_SECONDS, RefusedError
from dxp_engine.web.trees import export_pdn, import_pdn
from dxp_engine.web.views import line_view, position_view, puzzle_view

_LINES = 3
_MAX_IMPORTS = 2


class Study:
    def __init__(self, advisers: EnginePool) -> None:
        self._advisers = advisers
        self._imports = 0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/position", _position),
            web.post("/api/meaning", _meaning),
            web.post("/api/import", self._import),
            web.post("/api/export", _export),
            web.post("/api/analysis", self._analysis),
            web.get("/api/puzzle", _puzzle),
        ]

    async def _import(self, request: web.Request) -> web.Response:
        """The body is the file as it is, so that the PDN reader can tell its encoding."""
        data, index = await request.read(), request.query.get("game")
        if index is not None and not (index.isdecimal() and len(index) < 10):
            raise RefusedError("game must be a whole number")
        if self._imports >= _MAX_IMPORTS:
            raise RefusedError("other PDN files are being read; try again in a moment", 429)
        self._imports += 1
        variant, place = request.query.get("variant"), None if index is None else int(index)
        reading = asyncio.ensure_future(asyncio.to_thread(import_pdn, data, variant, place))
        # The thread runs on when the page goes away, and counts until it ends.
        reading.add_done_callback(self._import_ended)
        return web.json_response(await asyncio.shield(reading))

    def _import_ended(self, _: object) -> None:
        self._imports -= 1

    async def _analysis(self, request: web.Request) -> web.StreamResponse:
        """Stream a line of JSON for each line found. Closing the connection stops the search."""
        position = position_of(parse(await request.read()))
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        async with self._advisers.borrow(lines=_LINES) as engine:
            lines = engine.analyze_async(position, Limit(move_time=ANALYSIS_SECONDS))
            with suppress(ConnectionError):
                async with aclosing(lines):
                    async for info in lines:
                        await response.prepare(request)  # Late, so that an error has its status.
                        text = json.dumps(line_view(info, position.turn))
                        await response.write(text.encode() + b"\n")
        return response


async def _position(request: web.Request) -> web.Response:
    return web.json_response(position_view(position_of(parse(await request.read()))))


async def _meaning(request: web.Request) -> web.Response:
    document = parse(await request.read())
    moves = moves_meant(position_of(document), field(document, "text", str))
    return web.json_response({"moves": [str(move) for move in moves]})


async def _export(request: web.Request) -> web.Response:
    return web.json_response({"pdn": export_pdn(parse(await request.read()))})


async def _puzzle(request: web.Request) -> web.Response:
    variant = get_variant(request.query.get("variant", VARIANT.default))
    try:
        date = datetime.date.fromisoformat(request.query.get("date", ""))
    except ValueError:
        raise RefusedError("write the date as YYYY-MM-DD") from None
    puzzle = daily_puzzle(variant, date)
    if puzzle is None:
        raise RefusedError(f"there are no puzzles for {variant}", 404)
    return web.json_response(puzzle_view(puzzle))
