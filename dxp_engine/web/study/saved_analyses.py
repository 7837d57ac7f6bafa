"""The routes that keep the host's analyses in the collection's file."""

import re

from aiohttp import web

from dxp_engine.collection import Collection
from dxp_engine.collection.analyses import (
    Analysis,
    delete_analysis,
    list_analyses,
    load_analysis,
    save_analysis,
)
from dxp_engine.game.pdn import parse_pdn
from dxp_engine.web.http.fields import DRAW_RULES, Json, field, items
from dxp_engine.web.http.host import require_host
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.trees import tree_document, tree_of, tree_view

_NAME = "[0-9a-f]{8,32}"


class SavedAnalyses:
    def __init__(self, data: HostData) -> None:
        self._data = data

    def routes(self) -> list[web.RouteDef]:
        one = f"/api/analyses/{{id:{_NAME}}}"
        return [
            web.get("/api/analyses", self._list),
            web.get(one, self._open),
            web.post(one, self._save),
            web.delete(one, self._delete),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        analyses = await self._data.run(request, lambda c: list_analyses(c.database))
        return web.json_response(list(map(_row, analyses)))

    async def _open(self, request: web.Request) -> web.Response:
        def load(collection: Collection) -> Json:
            if (analysis := load_analysis(collection.database, request.match_info["id"])) is None:
                raise RefusedError("there is no such analysis; it may have been deleted", 404)
            tree = parse_pdn(analysis.pdn)[0]
            return _row(analysis) | {"tree": tree_view(tree, request.app[DRAW_RULES])}

        return web.json_response(await self._data.run(request, load))

    async def _save(self, request: web.Request) -> web.Response:
        require_host(request)
        document = await tree_document(request)
        if not re.fullmatch(_NAME, revision := field(document, "revision", str)):
            raise RefusedError("revision must be hexadecimal")

        def save(collection: Collection) -> str:
            tree = tree_of(field(document, "tree", dict))
            texts = (field(document, name, str, "")[:300] for name in ("title", "origin"))
            title, origin = (text.encode(errors="replace").decode() for text in texts)
            name, variant = request.match_info["id"], tree.variant.name
            analysis = Analysis(name, revision, title, variant, origin, tree.pdn())
            return save_analysis(collection.database, analysis, items(document, "parents", str))

        return web.json_response({"id": await self._data.run(request, save)})

    async def _delete(self, request: web.Request) -> web.Response:
        await self._data.run(
            request, lambda c: delete_analysis(c.database, request.match_info["id"])
        )
        return web.json_response({})


def _row(analysis: Analysis) -> Json:
    names = ("id", "revision", "title", "variant", "origin", "saved")
    return {name: getattr(analysis, name) for name in names}
