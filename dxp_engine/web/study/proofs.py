"""The route that proves what a position is worth."""

from dataclasses import replace

from aiohttp import web

from dxp_engine.analysis.solution_text import solution_entry
from dxp_engine.engine import EngineOptions, Limit
from dxp_engine.engine.proof.inquiry import ProofInquiry
from dxp_engine.engine.proof.solving import Solving
from dxp_engine.web.http.fields import DRAW_RULES, Json, parse, position_of
from dxp_engine.web.http.limits import ANALYSIS_SECONDS
from dxp_engine.web.study.jobs import Jobs, Report
from dxp_engine.web.study.positions import is_unlimited

_MEMORY, _LONG_MEMORY = 64, 512  # MiB
# The solver shares out its time beforehand, and cannot be stopped for some hundredths of it.
_LONG_SECONDS = 120.0


class Proofs:
    def __init__(self, options: EngineOptions) -> None:
        self._options = replace(options, multipv=1)
        # The host's second is for the search that follows one which is just being stopped.
        self._jobs = Jobs("another proof is running", host=2, visitors=1)

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/proof", self._prove)]

    async def aclose(self) -> None:
        await self._jobs.close()

    async def _prove(self, request: web.Request) -> web.StreamResponse:
        """The result comes with the progress, while the other moves are still being tried."""
        document = parse(await request.read())
        position = position_of(document, request.app[DRAW_RULES])
        long = is_unlimited(request, document)
        limit = Limit(move_time=_LONG_SECONDS if long else ANALYSIS_SECONDS)
        memory = _LONG_MEMORY if long else _MEMORY

        def prove(report: Report) -> Json:
            news: Json = {"total": 1}

            def progress(used: float) -> None:
                report(news | {"done": used})

            with ProofInquiry(position.variant, limit, self._options, memory, progress) as inquiry:
                solving = Solving(inquiry, position)
                solving.find_result()
                if solving.is_decided():
                    news["solution"] = solution_entry(position, solving.solution())
                solving.sort_moves()
                return solution_entry(position, solving.solution())

        return await self._jobs.run(request, prove)
