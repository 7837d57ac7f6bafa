"""The engines that a page may ask for: ours, and those named at start-up. It gives only a name."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace

from aiohttp import web

from dxp_engine.engine import AnyEngine
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.play.live_game import OUR_ENGINE
from dxp_engine.players.open_engine import open_spec
from dxp_engine.players.spec import EngineSpec
from dxp_engine.web.engines import EnginePool
from dxp_engine.web.http.limits import RefusedError


class EngineMenu:
    """Each named engine is one program, started on first use and lent for one search at a time.

    With ``patience``, a borrower who has waited that many seconds for it is refused.
    """

    def __init__(
        self, ours: EnginePool, specs: Iterable[EngineSpec], patience: float | None = None
    ) -> None:
        self._ours, self._patience = ours, patience
        self._named = {
            spec.name: (open_spec(spec, wait_for_tables=False), asyncio.Lock()) for spec in specs
        }

    @property
    def names(self) -> list[str]:
        return [OUR_ENGINE, *self._named]

    @asynccontextmanager
    async def borrow(
        self, name: str = OUR_ENGINE, *, skill: int = FULL_SKILL, lines: int = 1
    ) -> AsyncIterator[AnyEngine]:
        """``skill`` is for our engine alone."""
        if name == OUR_ENGINE:
            async with self._ours.borrow(skill=skill, lines=lines) as ours:
                yield ours
            return
        if name not in self._named:
            raise RefusedError(
                f"this server was started with no engine {name[:64]!r} for that (--engine); "
                f"it has {', '.join(self.names)}"
            )
        engine, lock = self._named[name]
        try:
            async with asyncio.timeout(self._patience):
                await lock.acquire()
        except TimeoutError:
            raise RefusedError(f"the engine {name} is busy; try again in a moment", 429) from None
        try:
            engine.options = replace(engine.options, multipv=lines)
            yield engine
        finally:
            lock.release()

    async def close(self) -> None:
        await asyncio.gather(*(asyncio.to_thread(e.close) for e, _ in self._named.values()))


ADVISERS = web.AppKey("advisers", EngineMenu)
