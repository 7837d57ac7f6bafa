"""The routes that keep no state: positions, refusals, trees, diagrams and analysis."""

import asyncio
import itertools
from collections.abc import Iterable, Iterator
from contextlib import aclosing, suppress

from aiohttp import web

from dxp_engine.engine import Info, Limit
from dxp_engine.engine.interface import Steering
from dxp_engine.errors import ProtocolError
from dxp_engine.game import Color, Position
from dxp_engine.game.chances import chances_of
from dxp_engine.game.crowning import describe_uncrowned
from dxp_engine.play.live_game import OUR_ENGINE
from dxp_engine.web.engine_menu import ADVISERS
from dxp_engine.web.http.fields import (
    DRAW_RULES,
    Json,
    field,
    items,
    moves_meant,
    parse,
    position_of,
)
from dxp_engine.web.http.host import is_host
from dxp_engine.web.http.limits import ANALYSIS_SECONDS, RefusedError
from dxp_engine.web.study.jobs import NDJSON, send_line
from dxp_engine.web.study.trees import continuation, start_view, tree_document, tree_of, tree_view
from dxp_engine.web.views import line_view, move_view, position_view

_LINES, _MAX_LINES = 3, 5
_GUEST_SHARES = (0.05, 0.2, 0.75)
_DIAGRAM_PIXELS = 800


def position_routes() -> list[web.RouteDef]:
    return [
        web.post("/api/position", _position),
        web.post("/api/setup", _setup),
        web.post("/api/line", _line),
        web.post("/api/meaning", _meaning),
        web.post("/api/tree", _tree),
        web.post("/api/continuation", _continuation),
        web.post("/api/export", _export),
        web.post("/api/analysis", _analysis),
        web.get("/api/diagram", _diagram),
    ]


def engine_failure(request: web.Request, name: str, error: ProtocolError) -> str:
    """The error may quote the engine's command, which is the host's business."""
    return str(error) if is_host(request) else f"the engine {name} has failed"


def is_unlimited(request: web.Request, document: Json) -> bool:
    """Only the host may lift the limit on a search's time."""
    unlimited = document.get("unlimited") is True
    if unlimited and not is_host(request):
        raise RefusedError("only the host may search without the time limit", 403)
    return unlimited


async def _analysis(request: web.Request) -> web.StreamResponse:
    """Stream a line of JSON for each line found. Closing the connection stops the search."""
    document = parse(await request.read())
    position = position_of(document, request.app[DRAW_RULES])
    name = field(document, "engine", str, OUR_ENGINE)
    if not 1 <= (count := field(document, "lines", int, _LINES)) <= _MAX_LINES:
        raise RefusedError(f"lines must be 1 to {_MAX_LINES}")
    limits = _limits(name, None if is_unlimited(request, document) else ANALYSIS_SECONDS)
    excluded = [text[:200] for text in items(document, "exclude", str)]
    steering = Steering(exclude=excluded, threat=document.get("threat") is True)
    response = web.StreamResponse(headers=NDJSON)
    async with request.app[ADVISERS].borrow(name, lines=count) as engine:
        with suppress(ConnectionError):
            try:
                for limit in limits:
                    async with aclosing(engine.analyze_async(position, limit, **steering)) as lines:
                        async for info in lines:
                            await response.prepare(request)  # Late, so an error has its status.
                            if info.scored:
                                await send_line(response, _line_with_chances(info))
            except ProtocolError as error:
                await response.prepare(request)
                await send_line(response, {"problem": engine_failure(request, name, error)})
    return response


def _limits(engine: str, seconds: float | None) -> Iterable[Limit]:
    """Another engine gives its lines only when it has been through every move, so start short."""
    if engine == OUR_ENGINE:
        return [Limit(move_time=seconds)]
    if seconds is None:
        return (Limit(move_time=3**step) for step in itertools.count())
    return [Limit(move_time=seconds * share) for share in _GUEST_SHARES]


def _line_with_chances(info: Info) -> Json:
    """The chances are the percentages of a win for White, a draw and a win for Black."""
    assert info.position  # For a threat, it is the one after the pass.
    chances = chances_of(info.score, info.position).rounded(2)
    whites = chances if info.position.turn is Color.WHITE else -chances
    return line_view(info, info.position) | {"chances": [round(100 * part) for part in whites]}


async def _position(request: web.Request) -> web.Response:
    position = position_of(parse(await request.read()), request.app[DRAW_RULES])
    return web.json_response(position_view(position))


async def _setup(request: web.Request) -> web.Response:
    position = position_of(parse(await request.read()), request.app[DRAW_RULES])
    return web.json_response(start_view(position) | {"doubts": list(_doubts(position))})


def _doubts(position: Position) -> Iterator[str]:
    """Name what is allowed in a set-up, but is more likely a slip."""
    missing = set(Color) - {piece.color for piece in position.pieces().values()}
    if len(missing) > 1:
        yield "the board is empty"
    elif missing:
        yield f"{missing.pop()} has no pieces"
    elif not position.legal_moves():
        yield f"{position.turn} is to move, and has no legal move"
    yield from describe_uncrowned(position)


async def _line(request: web.Request) -> web.Response:
    """Play the moves of ``then`` after those of ``moves``."""
    document = parse(await request.read())

    def play() -> web.Response:
        position, steps = position_of(document, request.app[DRAW_RULES]), []
        for text in items(document, "then", str):
            position = position.play(move := position.parse_move(text[:200]))
            steps.append({"move": move_view(move), "position": position_view(position)})
        return web.json_response({"steps": steps})

    return await asyncio.to_thread(play)


async def _meaning(request: web.Request) -> web.Response:
    document = parse(await request.read())
    moves = moves_meant(position_of(document), field(document, "text", str))
    return web.json_response({"moves": [str(move) for move in moves]})


async def _tree(request: web.Request) -> web.Response:
    """Give back the positions of a tree that the page has kept as moves alone."""
    document, rules = await tree_document(request), request.app[DRAW_RULES]
    return web.json_response(await asyncio.to_thread(lambda: tree_view(tree_of(document), rules)))


async def _continuation(request: web.Request) -> web.Response:
    document, rules = parse(await request.read()), request.app[DRAW_RULES]

    def read() -> Json:
        tree = continuation(position_of(document, rules), field(document, "text", str))
        return tree_view(tree, rules)

    return web.json_response(await asyncio.to_thread(read))


async def _export(request: web.Request) -> web.Response:
    document = await tree_document(request)
    return web.json_response({"pdn": await asyncio.to_thread(lambda: tree_of(document).pdn())})


async def _diagram(request: web.Request) -> web.Response:
    position = position_of(dict(request.query))
    image = position.svg(size=_DIAGRAM_PIXELS, flipped="flipped" in request.query)
    return web.Response(text=image, content_type="image/svg+xml")
