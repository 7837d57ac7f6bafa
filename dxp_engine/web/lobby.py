"""The games in progress, and the routes that start, list and play them."""

import asyncio
import datetime
import re
import secrets
import time
from contextlib import suppress

from aiohttp import WSMsgType, web

from dxp_engine.engine import EngineOptions
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.errors import DraughtsError
from dxp_engine.game import Color, Game
from dxp_engine.game.clock import TimeControl
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.fields import Json, choice, field, parse, position_of
from dxp_engine.web.hosted_game import HostedGame, Seat
from dxp_engine.web.limits import MAX_MESSAGE_BYTES, RefusedError
from dxp_engine.web.room import Room, player_name
from dxp_engine.web.views import diagram_view

_TOKEN = re.compile(r"[0-9a-f]{32,64}")
_ABANDONED_SECONDS = 3600
_GREETING_SECONDS = 10
_HEARTBEAT_SECONDS = 20


class Lobby:
    def __init__(self, max_games: int, opponents: EnginePool, advisers: EnginePool) -> None:
        self._max_games = max_games
        self._opponents = opponents
        self._advisers = advisers
        self._rooms: dict[str, Room] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/games", self._create),
            web.post("/api/my-games", self._list),
            web.get("/api/games/{id}/pdn", self._pdn),
            web.get("/api/games/{id}/socket", self._attend),
        ]

    def close(self) -> None:
        for room in self._rooms.values():
            room.close()

    async def _create(self, request: web.Request) -> web.Response:
        live = _new_game(parse(await request.read()))
        self._make_space()
        key = secrets.token_urlsafe(9)
        self._rooms[key] = Room(live, self._opponents, self._advisers)
        return web.json_response({"id": key})

    async def _list(self, request: web.Request) -> web.Response:
        token = _token(parse(await request.read()))
        games = [
            {
                "id": key,
                "variant": live.game.variant.name,
                "plies": live.plies,
                "side": held[0].value,
            }
            | diagram_view(live.game.position)
            for key, room in reversed(self._rooms.items())
            if (held := (live := room.live).held_by(token)) and not live.game.outcome()
        ]
        return web.json_response({"games": games})

    async def _pdn(self, request: web.Request) -> web.Response:
        return web.Response(text=self._room(request).live.game.pdn())

    async def _attend(self, request: web.Request) -> web.WebSocketResponse:
        """The page's first message gives its token, which so stays out of every URL and log."""
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=MAX_MESSAGE_BYTES, compress=False
        )
        await socket.prepare(request)
        with suppress(ConnectionError, TimeoutError):
            try:
                greeting = await socket.receive(_GREETING_SECONDS)
                if greeting.type is WSMsgType.TEXT:
                    await _serve(socket, self._room(request), _token(parse(greeting.data)))
            except RefusedError as error:
                await socket.send_json({"fatal": str(error)})
        await socket.close()
        return socket

    def _room(self, request: web.Request) -> Room:
        if room := self._rooms.get(request.match_info["id"]):
            return room
        raise RefusedError("there is no such game: games last only while the server runs", 404)

    def _make_space(self) -> None:
        """At the limit, forget one game that nobody has open: finished, or else long abandoned."""
        if len(self._rooms) < self._max_games:
            return
        stale = time.monotonic() - _ABANDONED_SECONDS
        spare = [
            (not room.live.game.outcome(), room.last_seen, key)
            for key, room in self._rooms.items()
            if not room.attended and (room.live.game.outcome() or room.last_seen < stale)
        ]
        if not spare:
            raise RefusedError(
                f"the server has reached its limit of games, {self._max_games} (--max-games); "
                "finish one first",
                429,
            )
        self._rooms.pop(min(spare)[2]).close()


async def _serve(socket: web.WebSocketResponse, room: Room, token: str) -> None:
    async def send_states(news: asyncio.Event) -> None:
        with suppress(ConnectionError):
            while await news.wait():
                news.clear()
                await socket.send_json({"state": room.view(token)})

    with room.viewer(token) as news:
        sender = asyncio.create_task(send_states(news))
        try:
            async for message in socket:
                if message.type is not WSMsgType.TEXT:
                    break
                try:
                    answer = await room.act(token, parse(message.data))
                except DraughtsError as error:
                    answer = {"refused": str(error)}
                if answer:
                    await socket.send_json(answer)
        finally:
            sender.cancel()


def _token(document: Json) -> str:
    if _TOKEN.fullmatch(token := field(document, "token", str)):
        return token
    raise RefusedError("a token is 32 to 64 hexadecimal digits")


def _new_game(document: Json) -> HostedGame:
    game = Game(position_of(document))
    game.tags |= {"Event": "Casual game", "Date": f"{datetime.date.today():%Y.%m.%d}"}
    chosen = choice(document, "side", ("random", "white", "black"))
    side = secrets.choice(list(Color)) if chosen == "random" else Color(chosen)
    token = _token(document)
    seats = {side: Seat(player_name(document), token)}
    match choice(document, "opponent", ("engine", "screen", "link")):
        case "engine":
            skill = EngineOptions(skill=field(document, "skill", int, FULL_SKILL)).skill
            seats[side.opponent] = Seat("dxp-engine", skill=skill)
        case "screen":
            seats[side.opponent] = Seat(player_name(document, "friend"), token)
    control = field(document, "control", str, "")[:40]
    return HostedGame(game, seats, TimeControl.parse(control) if control else None)
