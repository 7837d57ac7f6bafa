"""The server: its pages, its files, and its start and end."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from dxp_engine.collection import Collection
from dxp_engine.errors import DataFileError, ProtocolError
from dxp_engine.game import VARIANTS
from dxp_engine.settings.address import Address
from dxp_engine.transport.listener import Listener
from dxp_engine.web.engine_menu import ADVISERS, EngineMenu
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.games.game_store import GameStore
from dxp_engine.web.games.lobby import Lobby
from dxp_engine.web.games.rooms import Rooms
from dxp_engine.web.http.fields import DRAW_RULES
from dxp_engine.web.http.guard import add_headers, guard, is_loopback, keep_connection
from dxp_engine.web.http.host import HOST_SECRET, is_host
from dxp_engine.web.http.limits import MAX_TREE_MOVES, MAX_UPLOAD_BYTES, WebSettings
from dxp_engine.web.study.site import STUDY_PAGES, study_routes
from dxp_engine.web.views import variant_view

PAGES = ("/", "/game/{id}", "/rules", "/strategy", *STUDY_PAGES)

_STATIC = Path(__file__).parent / "static"
# Not from mimetypes: the Windows registry can call a script text/plain, which browsers refuse.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_EVERY_INTERFACE = ("0.0.0.0", "::")
# Long enough for the search of a page that has just moved on to be stopped.
_PATIENCE_SECONDS = 1.5


@asynccontextmanager
async def web_server(address: Address, settings: WebSettings) -> AsyncIterator[Address]:
    """Serve until the block ends, and yield the address: port 0 asks for any free port."""
    shared = await asyncio.to_thread(shared_host, address, settings)
    hosts = [address.host, *settings.allowed_hosts, *([shared] if shared else [])]
    site: dict[str, object] = {
        "variants": [variant_view(variant) for variant in VARIANTS.values()],
        "sharedHost": shared,
        "maxTreeMoves": MAX_TREE_MOVES,
        "drawRules": settings.engine.draw_rules,
    }

    async def describe_site(request: web.Request) -> web.Response:
        return web.json_response(site | {"host": is_host(request)})

    middlewares = [guard(hosts), keep_connection]
    app = web.Application(middlewares=middlewares, client_max_size=MAX_UPLOAD_BYTES)
    app[HOST_SECRET] = settings.host_secret
    app[DRAW_RULES] = settings.engine.draw_rules
    app.on_response_prepare.append(add_headers)
    app.add_routes([web.get("/api/site", describe_site)])
    async with AsyncExitStack() as stack:
        store = await _open_store(settings, stack)
        # Two of each, so that analysis never keeps an engine from moving on its clock.
        players = stack.enter_context(closing(EnginePool(settings.engine, settings.max_searches)))
        analysts = stack.enter_context(
            closing(EnginePool(settings.engine, settings.max_searches, _PATIENCE_SECONDS))
        )
        opponents = EngineMenu(players, settings.engines)
        stack.push_async_callback(opponents.close)
        able = [spec for spec in settings.engines if "analysis" not in spec.lacks]
        advisers = app[ADVISERS] = EngineMenu(analysts, able, _PATIENCE_SECONDS)
        stack.push_async_callback(advisers.close)
        site |= {"engines": opponents.names, "analysts": advisers.names}
        rooms = Rooms(settings.max_games, store, opponents, advisers)
        stack.push_async_callback(rooms.close)
        lobby = Lobby(rooms, store, opponents, settings.engine.draw_rules)
        study = await stack.enter_async_context(study_routes(settings))
        app.add_routes([*lobby.routes(), *study, *_file_routes()])
        runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        assert runner.server
        listener = stack.enter_context(closing(Listener()))
        try:
            await listener.open(address, runner.server)
        except ProtocolError as error:
            raise ProtocolError(f"{error}; choose another with --listen") from None
        yield listener.address


async def _open_store(settings: WebSettings, stack: AsyncExitStack) -> GameStore:
    try:
        collection = stack.enter_context(await asyncio.to_thread(Collection, settings.db))
        store = await asyncio.to_thread(GameStore, collection)
    except DataFileError as error:
        raise DataFileError(f"{error}; --db names another file to keep the games in") from None
    with suppress(DataFileError):  # The next start tries again.
        await asyncio.to_thread(store.update_collection)
    return store


def shared_host(address: Address, settings: WebSettings) -> str | None:
    """Return the name for a link that is sent to another machine, or None on loopback."""
    if is_loopback(address.host):
        return None
    if settings.allowed_hosts:
        return settings.allowed_hosts[0]
    if address.host not in _EVERY_INTERFACE:
        return address.host
    name = socket.gethostname()
    with suppress(OSError):
        return next((a for a in socket.gethostbyname_ex(name)[2] if not is_loopback(a)), name)
    return name


def _file_routes() -> list[web.RouteDef]:
    """Give each shipped file a route of its own, so that no request ever names a path."""
    files = [path for path in _STATIC.rglob("*") if path.suffix in _TYPES]
    page = _sender(_STATIC / "index.html")
    return [
        *(web.get(route, page) for route in PAGES),
        *(web.get(f"/static/{f.relative_to(_STATIC).as_posix()}", _sender(f)) for f in files),
    ]


def _sender(path: Path) -> Handler:
    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(
            path, headers={"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"}
        )

    return send
