"""Another program behind the interface of an engine."""

import asyncio
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from dxp_engine.engine import AnyEngine, EngineOptions, Search
from dxp_engine.engine.interface import Request
from dxp_engine.errors import ConfigError, ProtocolError
from dxp_engine.game import Position, Variant, get_variant
from dxp_engine.game.score import Score
from dxp_engine.jobs.threads import result_of
from dxp_engine.players.position_search import PositionSearcher, Question
from dxp_engine.players.spec import EngineSpec

_T = TypeVar("_T")


class _OtherSearch(Search):
    """A search in another program."""

    def __init__(self, question: Question, loop: asyncio.AbstractEventLoop, ponder: bool) -> None:
        super().__init__(question.limit, ponder)
        self._question = question
        self._loop = loop
        self._due = asyncio.Event()

    def stop(self) -> None:
        self._signal(self._question.stop, self._due)

    def ponder_hit(self) -> None:
        self._clock_started = self._clock_started or time.monotonic()
        self._signal(self._due)

    async def carry_out(self, searcher: PositionSearcher) -> None:
        """Pondering is only waiting: the search begins with the hit."""
        try:
            if self._clock_started is None:
                await self._due.wait()
            if self._clock_started is None:
                raise ProtocolError("the search was stopped before it began")
            self._lines.set_result(await searcher.answer(self._question))
        except asyncio.CancelledError:
            self._lines.set_exception(ProtocolError("the engine was closed during the search"))
        except Exception as error:
            self._lines.set_exception(error)
        finally:
            with self._lock:
                self._ended.set()

    def _signal(self, *events: asyncio.Event) -> None:
        with self._lock:  # The loop runs for as long as a search has not ended.
            for event in () if self.done else events:
                self._loop.call_soon_threadsafe(event.set)


class OtherEngine(AnyEngine):
    """The program is served on a thread of its own, so any thread or event loop may call."""

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec.name, EngineOptions(), spec.lacks)
        self._spec = spec
        self._searches: list[Search] = []
        self._lock = threading.Lock()
        self._service: _Service | None = None

    def load(self, variant: Variant | str = "international") -> None:
        """Start the program now, so that a mistake in its command or parameters shows."""
        rules = get_variant(variant)
        for search in self._searches:
            search.stop()
        with self._lock:
            service = self._serve()
            loading = service.submit(service.searcher.prepare(rules, self._game))
        result_of(loading)

    def evaluate(self, position: Position) -> Score:
        raise ConfigError(f"{self.name} has no static evaluation to ask for; analyse instead")

    def close(self) -> None:
        with self._lock:
            service, self._service = self._service, None
            searches, self._searches = self._searches, []
        if service:
            service.close(searches)

    def _serve(self) -> "_Service":
        self._service = self._service or _Service(self._spec)
        return self._service

    def _begin(self, request: Request) -> Search:
        limit, options, analyze = request.limit, request.options, request.analyze
        count = options.multipv if analyze else 1
        analyze |= request.moves is not None  # It takes scores to choose among them.
        self._spec.require(limit, analysis=analyze, skill=options.skill)
        report = request.report or (lambda info: None)
        question = Question(
            request.position, limit, self._game, analyze, count, report, request.moves
        )
        with self._lock:
            earlier = [other for other in self._searches if not other.done]
            for other in earlier:
                if self._gives_way(other):
                    other.stop()
            service = self._serve()
            search = _OtherSearch(question, service.loop, request.ponder)
            self._searches = [*earlier, search]
            service.submit(search.carry_out(service.searcher))
        return search


class _Service:
    """A thread with an event loop, on which one searcher works."""

    # For a stopped search to give its move before the program is ended.
    _CLOSING_SECONDS = 1.0

    def __init__(self, spec: EngineSpec) -> None:
        self.searcher = PositionSearcher(spec)
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name=spec.name, daemon=True)
        self._thread.start()

    def submit(self, work: Coroutine[Any, Any, _T]) -> Future[_T]:
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def close(self, searches: list[Search]) -> None:
        for search in searches:
            search.stop()
        result_of(self.submit(self._finish()))
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _finish(self) -> None:
        if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            _, late = await asyncio.wait(tasks, timeout=self._CLOSING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        await self.searcher.close()
