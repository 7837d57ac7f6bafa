"""What is known of a position's moves without a search: stored games, the book and the tables."""

import asyncio

from aiohttp import web

from dxp_engine.analysis.notes import white_score
from dxp_engine.book.counts import moves_under_counts
from dxp_engine.collection import Collection
from dxp_engine.engine import EngineOptions, Tablebase
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.tablebase.database import shared_database
from dxp_engine.engine.tablebase.database_check import DATABASE_VARIANTS
from dxp_engine.engine.tablebase.reader import shared_tablebase
from dxp_engine.errors import DataFileError
from dxp_engine.game import Position
from dxp_engine.game.chances import chances_of
from dxp_engine.game.score import Score
from dxp_engine.web.http.fields import Json, parse, position_of
from dxp_engine.web.http.host import is_host
from dxp_engine.web.study.host_data import HostData
from dxp_engine.web.study.stored_games import game_row, tally_rows
from dxp_engine.web.study.table_orders import TableOrders

_GAMES_SHOWN = 6


def insight_route(options: EngineOptions, data: HostData, orders: TableOrders) -> web.RouteDef:
    async def insight(request: web.Request) -> web.Response:
        position = position_of(parse(await request.read()), options.draw_rules)
        building = await orders.is_building_for(position)
        book, tables = await asyncio.gather(
            asyncio.to_thread(_book, position, options),
            asyncio.to_thread(_endgames, position, options, is_host(request)),
        )
        view = {"book": book, "building": building, "played": [], "games": []} | tables
        if is_host(request):
            try:
                view |= await data.run(request, lambda collection: _stored(position, collection))
            except DataFileError as error:
                return web.json_response(view | {"problem": str(error)})
        return web.json_response(view)

    return web.post("/api/insight", insight)


def _stored(position: Position, collection: Collection) -> Json:
    played = tally_rows(position, collection.explore(position))
    games = collection.find(fen=position, limit=_GAMES_SHOWN, newest_first=True)
    return {"played": played, "games": [game_row(game) for game in games]}


def _book(position: Position, options: EngineOptions) -> list[Json]:
    try:
        book = load_book(position.variant.name, options.book_file)
    except DataFileError:  # The book that was named is for another variant.
        return []
    return [
        {"move": str(entry.move), "score": white_score(position, Score(entry.value / 100)).short}
        for entry in moves_under_counts(book, position)
    ]


def _endgames(position: Position, options: EngineOptions, for_host: bool) -> Json:
    """Return the verdicts, with their source. A problem names files, so only the host sees it."""
    database = shared_database(position.variant.name, options)
    verifying = database is not None and not database.is_settled
    has_databases = position.variant.name in DATABASE_VARIANTS
    problem = database.problem if database and has_databases and for_host else None
    usable = database if database and database.pieces else None
    afters = [position.play(move) for move in position.legal_moves()]
    reach = max(options.bb_size, usable.pieces if usable else 0)
    verdicts, source = [], None
    if any(len(after.pieces()) <= reach for after in afters):
        tablebase = shared_tablebase(position.variant.name, options.bb_dir, options.bb_size, usable)
        source = next(filter(None, map(tablebase.database_of, afters)), None)
        verdicts = _verdicts(position, tablebase)
    extras = {"source": source, "verifying": verifying, "problem": problem}
    return {"tables": verdicts} | {key: value for key, value in extras.items() if value}


def _verdicts(position: Position, tablebase: Tablebase) -> list[Json]:
    """Return the verdicts for the side that moves, the best first."""
    scores = {move: tablebase.score(position, move) for move in position.legal_moves()}
    known = [(score, move) for move, score in scores.items() if score is not None]
    return [
        {
            "move": str(move),
            "text": score.text if score else "draw",
            "share": chances_of(score, position).expected,
        }
        for score, move in sorted(known, key=lambda pair: -pair[0])
    ]
