"""What the study pages add to the server: their addresses and their routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from dxp_engine.web.engines import EnginePool
from dxp_engine.web.limits import WebSettings
from dxp_engine.web.study import Study
from dxp_engine.web.watch import watch_route

# The page at /NAME is drawn by static/pages/NAME.js.
STUDY_PAGES = ("/analysis", "/puzzle", "/watch")


@asynccontextmanager
async def study_routes(
    settings: WebSettings, advisers: EnginePool
) -> AsyncIterator[list[web.RouteDef]]:
    """Yield the routes. The block lasts as long as the server."""
    yield [*Study(advisers).routes(), watch_route(settings.watch)]
