"""The live boards and standings of the folders that the server was given."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from dxp_engine.arena.live import LIVE_COLUMNS, LIVE_FILE, read_live
from dxp_engine.errors import DataFileError, DraughtsError
from dxp_engine.game import Position, get_variant
from dxp_engine.game.score import Score
from dxp_engine.web.fields import Json
from dxp_engine.web.views import diagram_view, score_view


def watch_route(folders: Sequence[Path]) -> web.RouteDef:
    """The request names no folder: it gets them all."""

    async def watch(_: web.Request) -> web.Response:
        events = await asyncio.to_thread(lambda: [_event(folder) for folder in folders])
        return web.json_response({"events": events})

    return web.get("/api/watch", watch)


def _event(folder: Path) -> Json:
    folder = folder.resolve()
    try:
        if (folder / LIVE_FILE).resolve().parent != folder:
            raise DataFileError(f"{LIVE_FILE} is a link to a file outside the folder")
        if not (folder / LIVE_FILE).exists():
            raise DataFileError("no match or tournament has started in this folder yet")
        return _view(read_live(folder))
    except DraughtsError as error:
        # A visitor has no business knowing where the folder is.
        return {"event": folder.name, "problem": str(error).replace(str(folder), folder.name)}
    except (OSError, LookupError, TypeError, ValueError, ArithmeticError, RuntimeError):
        return {"event": folder.name, "problem": f"{LIVE_FILE} cannot be read"}


def _view(live: Json) -> Json:
    variant = get_variant(live["variant"])
    return {
        "event": str(live["event"]),
        "variant": variant.name,
        "running": bool(live["running"]),
        "played": int(live["played"]),
        "total": live["total"] and int(live["total"]),
        "summary": str(live["summary"]),
        "standings": [[str(row[column]) for column in LIVE_COLUMNS] for row in live["standings"]],
        "boards": [
            diagram_view(Position(board["fen"], variant))
            | {key: str(board[key]) for key in ("round", "white", "black")}
            | _play(board)
            for board in live["boards"]
        ],
    }


def _play(board: Json) -> Json:
    last, clocks, score = board["last_move"], board["clocks"], board["score"]
    return {
        "plies": int(board["plies"]),
        "last": last and {"text": str(last["text"]), "ends": [last["origin"], last["target"]]},
        "clocks": clocks and {side: round(clocks[side] * 10) / 10 for side in ("white", "black")},
        "score": None if score is None else score_view(Score(score)),
    }
