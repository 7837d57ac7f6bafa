"""The routes that put the host's analysis in the place of a stored game, and take that back."""

import hashlib
import threading
from collections.abc import Callable

from aiohttp import web

from dxp_engine.collection import Collection
from dxp_engine.collection.shots import forget_mining
from dxp_engine.collection.storing import is_edited
from dxp_engine.game.pdn import GameTree
from dxp_engine.web.http.fields import DRAW_RULES, Json, route_number
from dxp_engine.web.http.host import require_host
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.trees import tree_document, tree_of, tree_view


class Edits:
    def __init__(self, data: HostData) -> None:
        self._data = data
        self._writing = threading.Lock()

    def routes(self) -> list[web.RouteDef]:
        path = "/api/edits/{number:[0-9]{1,15}}"
        return [
            web.get(path, self._describe),
            web.post(path, self._save),
            web.delete(path, self._revert),
        ]

    async def _describe(self, request: web.Request) -> web.Response:
        """Tell what a save would replace."""

        def describe(collection: Collection) -> Json:
            game = collection.game(number := route_number(request))
            with collection.database.reading() as sql:
                edited = is_edited(sql, number)
            first = game.variant.first_mover
            names = [game.tags.get(str(side), "")[:100] for side in (first, first.opponent)]
            title = " \u2013 ".join(name or "?" for name in names) if any(names) else ""
            about = {"title": title or f"game {number}", "edited": edited}
            about["version"] = _version(game)
            return about | {"tree": tree_view(game, request.app[DRAW_RULES])}

        return web.json_response(await self._data.run(request, describe))

    async def _save(self, request: web.Request) -> web.Response:
        require_host(request)
        document = await tree_document(request)
        return await self._change(request, lambda c, number: c.replace(number, tree_of(document)))

    async def _revert(self, request: web.Request) -> web.Response:
        return await self._change(request, Collection.revert)

    async def _change(
        self, request: web.Request, change: Callable[[Collection, int], None]
    ) -> web.Response:
        """Change only the ``version`` of the game that the user was asked about."""
        number = route_number(request)

        def checked(collection: Collection) -> None:
            with self._writing:
                if _version(collection.game(number)) != request.query.get("version"):
                    raise RefusedError(
                        "the stored game has changed meanwhile, so it was left as it is; "
                        "press Save to game again",
                        409,
                    )
                change(collection, number)
            forget_mining(collection.database, number)

        await self._data.run(request, checked)
        return web.json_response({})


def _version(game: GameTree) -> str:
    return hashlib.blake2b(game.pdn().encode(), digest_size=8).hexdigest()
