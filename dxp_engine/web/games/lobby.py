"""The routes that start, list and play games."""

import asyncio
import base64
import hashlib
import re
import secrets
import time
from contextlib import suppress
from urllib.parse import quote

from aiohttp import WSMsgType, web

from dxp_engine.engine import EngineOptions
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.errors import DraughtsError
from dxp_engine.game import Color, Game
from dxp_engine.game.clock import TimeControl
from dxp_engine.play.live_game import OUR_ENGINE
from dxp_engine.transport.listener import in_use
from dxp_engine.web.engine_menu import EngineMenu
from dxp_engine.web.games.game_record import file_name
from dxp_engine.web.games.game_store import GameStore
from dxp_engine.web.games.hosted_game import HostedGame, Seat, casual_tags
from dxp_engine.web.games.room import Room, Visitor, player_name
from dxp_engine.web.games.rooms import Rooms
from dxp_engine.web.http.fields import Json, choice, field, parse, position_of
from dxp_engine.web.http.host import is_host, is_secret
from dxp_engine.web.http.limits import MAX_MESSAGE_BYTES, RefusedError
from dxp_engine.web.views import card_view

_TOKEN = re.compile(r"[0-9a-f]{32,64}")
_GREETING_SECONDS = 10
_HEARTBEAT_SECONDS = 20
_PAGE = 12  # Games listed at a time


class Lobby:
    def __init__(
        self, rooms: Rooms, store: GameStore, opponents: EngineMenu, draw_rules: str
    ) -> None:
        self._rooms = rooms
        self._store = store
        self._opponents = opponents
        self._draw_rules = draw_rules

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/games", self._create),
            web.post("/api/games/{id}/retry", self._retry),
            web.post("/api/my-games", self._list),
            web.get("/api/games/{id}/pdn", self._pdn),
            web.get("/api/games/{id}/socket", self._attend),
        ]

    async def _create(self, request: web.Request) -> web.Response:
        """A request that repeats an ``attempt`` gets the same game."""
        document = parse(await request.read())
        visitor = _visitor(request, document)
        live = _new_game(document, visitor, self._draw_rules)
        await self._start_engine(live, visitor)
        return await self._add(live, visitor, field(document, "attempt", str, secrets.token_hex()))

    async def _retry(self, request: web.Request) -> web.Response:
        """Take back the end of a game in a copy of it."""
        document = parse(await request.read())
        visitor, room = (
            _visitor(request, document),
            await self._rooms.find(request.match_info["id"]),
        )
        live = room.live.retried(visitor.token, time.time(), time.monotonic())
        return await self._add(live, visitor, field(document, "attempt", str))

    async def _add(self, live: HostedGame, visitor: Visitor, attempt: str) -> web.Response:
        digest = hashlib.sha256(f"{visitor.token} {attempt}".encode(errors="replace")).digest()
        key = base64.urlsafe_b64encode(digest[:9]).decode()
        await self._rooms.add(key, live)
        return web.json_response({"id": key})

    async def _start_engine(self, live: HostedGame, visitor: Visitor) -> None:
        """Start another program off the clock, and learn whether it can play this variant."""
        if not live.engine_side or (name := live.seats[live.engine_side].name) == OUR_ENGINE:
            return
        async with self._opponents.borrow(name) as engine:
            try:
                await asyncio.to_thread(engine.load, live.game.variant)
            except (DraughtsError, OSError) as error:
                cause = f": {error}" if visitor.is_host else ""
                raise RefusedError(f"{name} cannot start this game{cause}") from None

    async def _list(self, request: web.Request) -> web.Response:
        """The host sees every game, and a visitor those in which the browser has a seat."""
        document = parse(await request.read())
        visitor, skip = _visitor(request, document), field(document, "skip", int, 0)
        if not 0 <= skip < 10**9:
            raise RefusedError("skip must be a number of games")
        owner, finished = None if visitor.is_host else visitor.token, bool(document.get("finished"))
        games = await asyncio.to_thread(self._store.newest, owner, finished, skip, _PAGE + 1)
        cards = [card_view(game.live, visitor.token) | {"id": game.key} for game in games[:_PAGE]]
        return web.json_response({"games": cards, "more": len(games) > _PAGE})

    async def _pdn(self, request: web.Request) -> web.Response:
        live = (await self._rooms.find(request.match_info["id"])).live
        disposition = f"attachment; filename*=UTF-8''{quote(file_name(live))}"
        return web.Response(text=live.game.pdn(), headers={"Content-Disposition": disposition})

    async def _attend(self, request: web.Request) -> web.WebSocketResponse:
        """The page's first message gives its secrets, which so stay out of every URL and log."""
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=MAX_MESSAGE_BYTES, compress=False
        )
        await socket.prepare(request)
        with suppress(ConnectionError, TimeoutError):
            try:
                greeting = await socket.receive(_GREETING_SECONDS)
                if greeting.type is WSMsgType.TEXT:
                    visitor = _visitor(request, parse(greeting.data))
                    with in_use(request.transport):
                        room = await self._rooms.find(request.match_info["id"])
                        await _serve(socket, room, visitor)
            except DraughtsError as error:
                await socket.send_json({"fatal": str(error)})
        await socket.close()
        return socket


async def _serve(socket: web.WebSocketResponse, room: Room, visitor: Visitor) -> None:
    async def send_states(news: asyncio.Event) -> None:
        with suppress(ConnectionError):
            while await news.wait():
                await room.autosave.caught_up()  # What a page is shown is on the disk.
                if room.void:
                    break
                news.clear()
                await socket.send_json({"state": room.view(visitor)})
            if room.erased:
                await socket.send_json({"fatal": room.erased})
            await socket.close()  # Otherwise the page comes back for the game as it now is.

    with room.viewer(visitor.token) as news:
        sender = asyncio.create_task(send_states(news))
        try:
            async for message in socket:
                if message.type is not WSMsgType.TEXT:
                    break
                document: Json = {}
                try:
                    answer = await room.act(visitor, document := parse(message.data))
                except DraughtsError as error:
                    action = "move" if document.get("do") == "move" else "other"
                    answer = {"refused": str(error), "action": action}
                if answer:
                    await socket.send_json(answer)
        finally:
            sender.cancel()


def _visitor(request: web.Request, document: Json) -> Visitor:
    """Only a token's digest is kept, so that a copy of the collection gives away no seat."""
    if not _TOKEN.fullmatch(token := field(document, "token", str)):
        raise RefusedError("a token is 32 to 64 hexadecimal digits")
    # A page cannot give a socket any header.
    host = is_host(request) or is_secret(request, field(document, "host", str, ""))
    return Visitor(hashlib.sha256(token.encode()).hexdigest(), host)


def _new_game(document: Json, visitor: Visitor, draw_rules: str) -> HostedGame:
    game, started = Game(position_of(document), draw_rules=draw_rules), time.time()
    if outcome := game.outcome():
        raise RefusedError(f"the game would be over before it began: {outcome}")
    game.tags |= casual_tags(started)
    chosen = choice(document, "side", ("random", "white", "black"))
    side = secrets.choice(list(Color)) if chosen == "random" else Color(chosen)
    seats = {side: Seat(player_name(document), visitor.token, hosts=visitor.is_host)}
    match choice(document, "opponent", ("engine", "screen", "link")):
        case "engine":
            name = field(document, "engine", str, OUR_ENGINE)
            skill = EngineOptions(skill=field(document, "skill", int, FULL_SKILL)).skill
            seats[side.opponent] = Seat(name, skill=skill if name == OUR_ENGINE else None)
        case "screen":
            friend = player_name(document, "friend")
            seats[side.opponent] = Seat(friend, visitor.token, hosts=visitor.is_host)
    control = field(document, "control", str, "")[:40]
    return HostedGame(game, seats, TimeControl.parse(control) if control else None, started)
