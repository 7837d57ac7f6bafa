"""The engine's work on whole games: annotating one, and finding shots to solve later."""

import asyncio
from dataclasses import replace
from functools import partial
from itertools import islice

from aiohttp import web

from dxp_engine.analysis.annotate import OUR_NAME, nodes_to_search, review_games
from dxp_engine.analysis.faults import Faults
from dxp_engine.analysis.mining import Miner
from dxp_engine.collection import Collection
from dxp_engine.collection.header import stated
from dxp_engine.collection.shots import mined_games, save_shots
from dxp_engine.engine import Limit
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.errors import ProtocolError
from dxp_engine.game import Color
from dxp_engine.game.pdn import GameTree
from dxp_engine.play.live_game import OUR_ENGINE
from dxp_engine.players.open_engine import open_spec
from dxp_engine.web.http.fields import Json
from dxp_engine.web.http.limits import MAX_GAME_PLIES, RefusedError, WebSettings
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.jobs import Jobs, Report
from dxp_engine.web.study.positions import engine_failure
from dxp_engine.web.study.stored_games import filters_of
from dxp_engine.web.study.trees import tree_document, tree_of, tree_view

_MOVE_LIMIT = Limit(move_time=0.25)
_MINER = Miner(nodes=500_000, min_moves=2)
_MINING_TT_SIZE = 17  # The table is cleared for each position.
_GAMES_A_SEARCH = 200


class Reviews:
    def __init__(self, settings: WebSettings, data: HostData) -> None:
        self._options, self._data = settings.engine, data
        self._guests = {spec.name: spec for spec in settings.engines}
        self.jobs = Jobs("the engine is going through other games", host=2, visitors=2)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/annotation", self._annotate),
            web.post("/api/shots/game", self._mine_game),
            web.post("/api/shots/stored", self._mine_stored),
        ]

    async def aclose(self) -> None:
        await self.jobs.close()

    async def _annotate(self, request: web.Request) -> web.StreamResponse:
        tree = await _game_of(request)
        if not (total := len(nodes_to_search(tree))):
            raise RefusedError("there is no move to annotate yet")
        name = request.query.get("engine", OUR_ENGINE)
        options, guest, label = self._options, None, OUR_NAME
        if name != OUR_ENGINE:
            if (spec := self._guests.get(name)) is None:
                raise RefusedError(f"this server was started with no engine {name[:64]!r}")
            spec.require(_MOVE_LIMIT, analysis=True)
            options, guest = replace(options, threads=1), partial(open_spec, spec)
            label = f"{spec.name} ({spec.protocol})"

        def annotate(report: Report) -> Json:
            def progress(done: int) -> None:
                report({"done": done, "total": total})

            faults = Faults()
            try:
                with AnalystPool(options, guest) as pool:
                    (review,) = review_games(
                        [tree], pool, _MOVE_LIMIT, progress, engine_name=label, faults=faults
                    )
            except ProtocolError as error:
                raise RefusedError(engine_failure(request, name, error)) from None
            return tree_view(review.game, options.draw_rules) | {"failures": faults.count}

        return await self.jobs.run(request, annotate)

    async def _mine_game(self, request: web.Request) -> web.StreamResponse:
        collection = await self._data.collection(request)
        tree = await _game_of(request)
        return await self.jobs.run(request, lambda r: self._mine(collection, [(None, tree)], r))

    async def _mine_stored(self, request: web.Request) -> web.StreamResponse:
        """Take the latest games that have not been searched, so that a second request goes on."""
        collection = await self._data.collection(request)
        found = collection.find(newest_first=True, **filters_of(request))

        def mine(report: Report) -> Json:
            done = mined_games(collection.database)
            fresh = list(islice((game for game in found if game.id not in done), _GAMES_A_SEARCH))
            return self._mine(collection, [(game.id, game.tree()) for game in fresh], report)

        return await self.jobs.run(request, mine)

    def _mine(
        self, collection: Collection, games: list[tuple[int | None, GameTree]], report: Report
    ) -> Json:
        shots: list[int] = []
        with AnalystPool(replace(self._options, tt_size=_MINING_TT_SIZE)) as pool:
            batches = replace(_MINER, options=self._options).from_games(
                (tree for _, tree in games), pool
            )
            for done, (number, tree) in enumerate(games):
                report({"done": done, "total": len(games), "shots": len(shots)})
                shots += save_shots(collection.database, next(batches), _title(tree), number)
        return {"games": len(games), "shots": shots}


async def _game_of(request: web.Request) -> GameTree:
    tree = await asyncio.to_thread(tree_of, await tree_document(request))
    if tree.plies > MAX_GAME_PLIES:
        raise RefusedError(f"the game is longer than the limit of {MAX_GAME_PLIES} plies", 413)
    return tree


def _title(tree: GameTree) -> str:
    sides = [tree.variant.first_mover, tree.variant.first_mover.opponent]
    names = {color: stated(tree.tags.get(str(color), "")) for color in Color}
    players = " \u2013 ".join(names[side] or str(side) for side in sides)
    return ", ".join(filter(None, (players, stated(tree.tags.get("Date", "")))))[:200]
