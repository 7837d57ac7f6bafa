"""The one way from a study page's request to the host's collection."""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from aiohttp import web

from dxp_engine.collection import Collection
from dxp_engine.web.http.host import require_host

_T = TypeVar("_T")


class HostData:
    """It opens on first use, so that a file that cannot be used costs only what needs it."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._collection: Collection | None = None
        self._opening = threading.Lock()

    async def collection(self, request: web.Request) -> Collection:
        """Refuse a visitor."""
        require_host(request)
        return await asyncio.to_thread(self._open) if self._collection is None else self._collection

    async def run(self, request: web.Request, work: Callable[[Collection], _T]) -> _T:
        return await asyncio.to_thread(work, await self.collection(request))

    def close(self) -> None:
        with self._opening:
            if self._collection is not None:
                self._collection.close()

    def _open(self) -> Collection:
        with self._opening:
            if self._collection is None:
                collection = Collection(self._path)
                collection.database.add_browser_tables()
                self._collection = collection
            return self._collection
