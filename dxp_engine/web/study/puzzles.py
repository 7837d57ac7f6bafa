"""Puzzles to solve: the shipped ones, and the host's own shots and exercises."""

import asyncio
import datetime
from collections.abc import Iterable
from dataclasses import replace

from aiohttp import web

from dxp_engine.analysis.coach.exercises import Goal, best_line
from dxp_engine.analysis.coach.sitting import Sitting, exercises_of
from dxp_engine.analysis.difficulty import Difficulty
from dxp_engine.analysis.puzzles import Puzzle, daily_puzzle, puzzle_from_entry, shipped_puzzles
from dxp_engine.collection import Collection
from dxp_engine.collection.reports import sittings_of
from dxp_engine.collection.shots import list_shots, rated_shots, removed_puzzles, set_removed
from dxp_engine.engine import EngineOptions
from dxp_engine.game import Color, Variant, get_variant
from dxp_engine.settings.common import VARIANT
from dxp_engine.web.http.fields import Json, parse, position_of, route_number
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.reports import kept_report
from dxp_engine.web.views import puzzle_view


class Puzzles:
    def __init__(self, options: EngineOptions, data: HostData) -> None:
        self._options, self._data = replace(options, tt_size=16, bb_auto=False), data

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/puzzle", _daily),
            web.get("/api/puzzles", _shipped),
            web.get("/api/shots", self._shots),
            web.get(r"/api/shots/{number:[0-9]{1,15}}", self._shot),
            web.get(r"/api/reports/{number:[0-9]{1,15}}/exercises", self._exercises),
            web.get(r"/api/exercises/{game:[0-9]{1,15}}-{ply:[0-9]{1,6}}", self._exercise),
            web.post("/api/removed-puzzles", self._set_removed),
            web.delete("/api/removed-puzzles", self._set_removed),
        ]

    async def _shots(self, request: web.Request) -> web.Response:
        def rows(collection: Collection) -> list[Json]:
            shots = rated_shots(collection.database, self._options)
            found = (_row(shot.puzzle, shot.title) | {"id": str(shot.id)} for shot in shots)
            return with_removals(collection, found)

        return web.json_response(await self._data.run(request, rows))

    async def _shot(self, request: web.Request) -> web.Response:
        number = route_number(request)
        shots = await self._data.run(request, lambda c: list_shots(c.database, number))
        if not shots:
            raise RefusedError(f"there is no shot {number} in the collection", 404)
        return web.json_response(puzzle_view(shots[0].puzzle))

    async def _exercises(self, request: web.Request) -> web.Response:
        def rows(collection: Collection) -> list[Json]:
            report = kept_report(collection, route_number(request))
            sittings, _ = sittings_of(collection.database, report.seats)
            return with_removals(collection, exercise_rows(sittings))

        return web.json_response(await self._data.run(request, rows))

    async def _exercise(self, request: web.Request) -> web.Response:
        game, ply = (int(request.match_info[name]) for name in ("game", "ply"))
        seats = [(game, side) for side in Color]
        sittings, _ = await self._data.run(request, lambda c: sittings_of(c.database, seats))
        for sitting in sittings:
            for slip in sitting.findings["slips"]:
                if slip["ply"] == ply and (exercise := slip.get("exercise")):
                    view = puzzle_view(puzzle_from_entry(sitting.variant, **exercise))
                    about = {"answers": exercise["answers"], "played": exercise["played"]}
                    source = f"/analysis?stored={game}&ply={ply}"
                    task = Goal(exercise["goal"]).task
                    return web.json_response(view | about | {"source": source, "task": task})
        raise RefusedError("there is no such exercise; its game may have changed", 404)

    async def _set_removed(self, request: web.Request) -> web.Response:
        collection = await self._data.collection(request)
        position = position_of(parse(await request.read()))
        removed = request.method == "POST"
        await asyncio.to_thread(set_removed, collection.database, position, removed)
        return web.json_response({})


def exercise_rows(sittings: Iterable[Sitting]) -> list[Json]:
    return [
        {
            "id": f"{sitting.number}-{slip['ply']}",
            "variant": sitting.variant.name,
            "fen": exercise["fen"],
            "solution": best_line(exercise),
            "also": [each["line"][0] for each in exercise["answers"][0][1:] if each["good"]],
            "title": sitting.origin(slip),
            "game": [sitting.number, sitting.title],
            "task": Goal(exercise["goal"]).task,
            "difficulty": exercise["difficulty"],
        }
        for sitting, slip, exercise in exercises_of(sittings)
    ]


def with_removals(collection: Collection, rows: Iterable[Json]) -> list[Json]:
    removed = removed_puzzles(collection.database)
    return [row | {"removed": (row["variant"], row["fen"]) in removed} for row in rows]


def _row(puzzle: Puzzle, title: str) -> Json:
    return {
        "variant": puzzle.position.variant.name,
        "fen": puzzle.position.fen(),
        "solution": list(map(str, puzzle.solution)),
        "title": title,
        "task": Goal.WIN.task,
        "difficulty": puzzle.difficulty,
    }


def _variant(request: web.Request) -> Variant:
    return get_variant(request.query.get("variant", VARIANT.default)[:40])


async def _daily(request: web.Request) -> web.Response:
    variant, level = _variant(request), request.query.get("difficulty")
    try:
        date = datetime.date.fromisoformat(request.query.get("date", ""))
    except ValueError:
        raise RefusedError("write the date as YYYY-MM-DD") from None
    puzzle = daily_puzzle(variant, date, Difficulty.named(level) if level else None)
    if puzzle is None:
        raise RefusedError(f"there are no such puzzles for {variant}", 404)
    return web.json_response(puzzle_view(puzzle) | {"difficulty": puzzle.difficulty})


async def _shipped(request: web.Request) -> web.Response:
    return web.json_response([_row(each, "") for each in shipped_puzzles(_variant(request).name)])
