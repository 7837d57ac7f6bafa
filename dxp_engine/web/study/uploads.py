"""PDN that a page sends: one game to show, or a whole file for the host's collection.

The body is the file as it is, so that the PDN reader can tell its encoding.
"""

import asyncio
import io
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import count, islice
from typing import IO

from aiohttp import web

from dxp_engine.collection import Collection
from dxp_engine.collection.file_import import earlier_versions
from dxp_engine.collection.reading import games_to_store
from dxp_engine.errors import PdnError
from dxp_engine.game.pdn import GameTree
from dxp_engine.web.http.fields import DRAW_RULES, Json, route_number
from dxp_engine.web.http.limits import MAX_LISTED_GAMES, RefusedError
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.jobs import Jobs, Report
from dxp_engine.web.study.rereading import Rereading
from dxp_engine.web.study.stored_games import SOURCE_ROUTE, whole_number
from dxp_engine.web.study.trees import brief, tree_view

MAX_FILE_BYTES = 256 << 20
_MAX_READINGS = 2
_MAX_CHOICES = 5
_JUDGED_GAMES = 200  # So many of a file's first games are looked at for a variant in doubt.
_BUSY = "other PDN files are being read"
_NAME = "the PDN"


class Uploads:
    def __init__(self, data: HostData) -> None:
        self._data = data
        self._imports = Jobs(_BUSY, host=_MAX_READINGS)
        self._readings: set[asyncio.Future[Json]] = set()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/import", self._show),
            web.post("/api/stored", self._store),
            web.post(SOURCE_ROUTE, self._reread),
        ]

    async def aclose(self) -> None:
        await self._imports.close()

    async def _show(self, request: web.Request) -> web.Response:
        file, variant = io.BytesIO(await request.read()), request.query.get("variant")
        index = whole_number(request, "game") if "game" in request.query else None
        if len(self._readings) >= _MAX_READINGS:
            raise RefusedError(f"{_BUSY}; try again in a moment", 429)
        rules = request.app[DRAW_RULES]
        reading = asyncio.ensure_future(asyncio.to_thread(_one_game, file, variant, index, rules))
        # The thread runs on when the page goes away, and counts until it ends.
        self._readings.add(reading)
        reading.add_done_callback(self._readings.discard)
        return web.json_response(await asyncio.shield(reading))

    async def _store(self, request: web.Request) -> web.StreamResponse:
        collection = await self._data.collection(request)
        name, variant = request.query.get("name", "")[:200], request.query.get("variant")
        asks = request.query.get("replace") == "ask"
        replace = None if asks else whole_number(request, "replace") or None
        file = await _received(request)

        def store(report: Report) -> Json:
            with file:
                file.seek(0)
                if asks and (earlier := earlier_versions(collection.database, file, name)):
                    return {"earlier": list(map(asdict, earlier[-_MAX_CHOICES:]))}
                return _store_games(collection, file, name, replace, variant, report)

        return await self._run(request, store, file, writes=True)

    async def _reread(self, request: web.Request) -> web.StreamResponse:
        """The body is the source's file if that has a ``name``. A ``trial`` only counts."""
        collection, query = await self._data.collection(request), request.query
        source = await asyncio.to_thread(collection.source, route_number(request))
        file = await _received(request)

        def reread(report: Report) -> Json:
            upload = (query["name"][:200], file) if "name" in query else None
            work = Rereading(collection, source, upload, query.get("variant") or None, report)
            with file, _from_the_start(file):
                return work.count() if "trial" in query else work.store()

        return await self._run(request, reread, file, writes="trial" not in query)

    async def _run(
        self, request: web.Request, work: Callable[[Report], Json], file: IO[bytes], *, writes: bool
    ) -> web.StreamResponse:
        try:
            return await self._imports.run(request, work, outlives_page=writes)
        except RefusedError:
            file.close()
            raise


async def _received(request: web.Request) -> IO[bytes]:
    too_large = RefusedError(
        f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB; "
        "dxp-engine games import takes any size",
        413,
    )
    if (request.content_length or 0) > MAX_FILE_BYTES:
        raise too_large
    file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 - The job closes it.
    try:
        async for chunk in request.content.iter_any():
            try:
                file.write(chunk)
            except OSError as error:
                raise RefusedError(f"the file cannot be taken in: {error.strerror}", 507) from None
            if file.tell() > MAX_FILE_BYTES:
                raise too_large
    except BaseException:
        file.close()
        raise
    return file


def _read(file: IO[bytes], variant: str | None) -> Generator[GameTree, None, None]:
    with _from_the_start(file):
        yield from games_to_store(file, variant)


@contextmanager
def _from_the_start(file: IO[bytes]) -> Iterator[None]:
    file.seek(0)
    try:
        yield
    except PdnError as error:
        raise PdnError(str(error).replace(str(getattr(file, "name", "<text>")), _NAME, 1)) from None


def _variant_doubt(file: IO[bytes]) -> Json | None:
    """Return the variants to choose from, the likeliest first, if the reader is in doubt."""
    with closing(_read(file, None)) as trees:
        for tree in islice(trees, _JUDGED_GAMES):
            if tree.guess and tree.guess.in_doubt:
                return {"doubt": [variant.name for variant in tree.guess.variants]}
    return None


def _one_game(file: IO[bytes], variant: str | None, index: int | None, draw_rules: str) -> Json:
    """Return one game of a file. With no index: the first that is playable, and a list of all."""
    if index is not None:
        trees = islice(_read(file, variant), index, MAX_LISTED_GAMES)
        if index >= MAX_LISTED_GAMES or (tree := next(trees, None)) is None:
            raise RefusedError(f"there is no game {index + 1} in the list")
        return tree_view(tree, draw_rules)
    if variant is None and (doubt := _variant_doubt(file)):
        return doubt
    titles: list[str] = []
    shown: tuple[int, GameTree] | None = None
    for place, tree in enumerate(islice(_read(file, variant), MAX_LISTED_GAMES + 1)):
        titles.append(_title(tree))
        if shown is None or (tree.playable and not shown[1].playable):
            shown = place, tree
    if shown is None:
        raise RefusedError(f"{_NAME} holds no game")
    if not shown[1].playable:
        raise RefusedError(_problem(shown[1]))
    view = tree_view(shown[1], draw_rules)
    if len(titles) > MAX_LISTED_GAMES:
        view["problems"].append(f"Only the first {MAX_LISTED_GAMES} games are listed.")
    return view | {"titles": titles[:MAX_LISTED_GAMES], "index": shown[0]}


def _title(tree: GameTree) -> str:
    white, black = (tree.tags.get(side, "?")[:60] for side in ("White", "Black"))
    rest = (tree.tags.get(name, "")[:60] for name in ("Event", "Round", "Date", "Result"))
    return " \u00b7 ".join([f"{white} - {black}", *filter(None, rest)])


def _problem(tree: GameTree) -> str:
    problem = tree.errors[0]
    return f"game {problem.game}, line {problem.line}: {brief(problem.message)}"


def _store_games(
    collection: Collection,
    file: IO[bytes],
    name: str,
    replace: int | None,
    variant: str | None,
    report: Report,
) -> Json:
    size, games = file.seek(0, io.SEEK_END), count()
    if variant is None and (doubt := _variant_doubt(file)):
        return doubt

    def watch(_: GameTree) -> None:
        report({"done": file.tell(), "total": size, "games": next(games)})

    with _from_the_start(file):
        counts = collection.import_file(
            file, name=name, replace=replace, variant=variant, keep_damaged=True, watch=watch
        )
    problems = list(map(brief, counts.problems))
    if counts.games == counts.bad and not counts.removed:
        raise RefusedError(problems[0])
    return asdict(counts) | {"problems": problems}
