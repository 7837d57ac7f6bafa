"""The live boards, standings and finished games of the folders that the server was given."""

import asyncio
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from aiohttp import web

from dxp_engine.arena.folder.event_folder import Folder
from dxp_engine.arena.folder.official import OfficialGame, official_games
from dxp_engine.arena.reports.live import LIVE_COLUMNS, LIVE_FILE, read_live
from dxp_engine.arena.scoring.tally import Tally
from dxp_engine.errors import DataFileError, DraughtsError
from dxp_engine.game import Position, get_variant
from dxp_engine.game.score import Score
from dxp_engine.web.http.fields import Json
from dxp_engine.web.http.limits import RefusedError
from dxp_engine.web.study.stored_games import whole_number
from dxp_engine.web.views import diagram_view, score_view

_DECISION_FILES = ("rulings.json", "settings.json")
_GAME_FILES = ("games.pdn", *_DECISION_FILES)
_ROWS = 10
_T = TypeVar("_T")


class Watch:
    """A request names a folder only by a hash, which stays the same across restarts."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = {
            hashlib.sha256(os.fsencode(folder.absolute())).hexdigest()[:8]: folder
            for folder in folders
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/watch", self._events),
            web.get("/api/watch/{id}/games", self._list),
            web.get("/api/watch/{id}/pdn", self._pdn),
        ]

    async def _events(self, _: web.Request) -> web.Response:
        def read() -> list[Json]:
            return [_event(folder.resolve()) | {"id": n} for n, folder in self._folders.items()]

        return web.json_response({"events": await asyncio.to_thread(read)})

    async def _list(self, request: web.Request) -> web.Response:
        offset = whole_number(request, "offset")

        def page(games: list[OfficialGame]) -> Json:
            """The list may have become shorter since the page last saw it."""
            first = min(offset, max(0, len(games) - 1) // _ROWS * _ROWS)
            rows = list(map(_row, games[::-1][first : first + _ROWS]))
            return {"games": rows, "total": len(games), "rows": _ROWS, "offset": first}

        return web.json_response(await self._with_games(request, page))

    async def _pdn(self, request: web.Request) -> web.Response:
        """All games, or that of one ``round``."""
        wanted = request.query.get("round")

        def text(games: list[OfficialGame]) -> str:
            return "\n".join(game.pdn() for game in games if wanted in (None, game.round))

        if not (pdn := await self._with_games(request, text)):
            raise RefusedError("the event has no such game", 404)
        return web.Response(text=pdn)

    async def _with_games(
        self, request: web.Request, use: Callable[[list[OfficialGame]], _T]
    ) -> _T:
        if (named := self._folders.get(request.match_info["id"])) is None:
            raise RefusedError("the server is not watching that event", 404)

        def read() -> _T:
            with _reading(folder := named.resolve(), *_GAME_FILES):
                return use(_games(folder, _stamp(folder)))

        return await asyncio.to_thread(read)


def _row(game: OfficialGame) -> Json:
    names = {name: getattr(game, name) for name in ("round", "white", "black", "result")}
    ending = game.termination.replace("no-moves", "no moves left").replace("-", " ")
    return names | {"ending": game.ruling or ending}


@lru_cache(maxsize=8)
def _games(folder: Path, _stamp: str) -> list[OfficialGame]:
    return official_games(folder)


@lru_cache(maxsize=8)
def _decisions(path: Path, _stamp: str) -> Json:
    """Return the byes and the arbiter's rulings, which the standings alone do not explain."""
    folder = Folder(path)
    if not folder.settings_file.exists():
        return {"byes": [], "rulings": [], "withdrawn": []}
    plan, rulings = folder.plan(), folder.rulings()
    points = Tally(plan).scores.byes
    byes = [
        f"Round {number}: {plan.names[swiss.bye]}, for {points[swiss.bye]} points"
        for number, swiss in enumerate(plan.schedule.paired, 1)
        if swiss.bye is not None
    ]
    return {"byes": byes, "rulings": rulings.lines(), "withdrawn": list(rulings.withdrawals)}


def _stamp(folder: Path, names: Sequence[str] = _GAME_FILES) -> str:
    """Text that changes whenever the list of games may have."""
    files = [file.stat() for name in names if (file := folder / name).exists()]
    return " ".join(f"{file.st_size}.{file.st_mtime_ns}" for file in files)


@contextmanager
def _reading(folder: Path, *names: str) -> Iterator[None]:
    """Follow no link out of the folder, and tell no visitor where the folder is."""
    try:
        for name in names:
            if (folder / name).resolve().parent != folder:
                raise DataFileError(f"{name} is a link to a file outside the folder")
        yield
    except DraughtsError as error:
        raise RefusedError(str(error).replace(str(folder), folder.name)) from None
    except (OSError, LookupError, TypeError, ValueError, ArithmeticError, RuntimeError):
        raise RefusedError(f"{names[0]} cannot be read") from None


def _event(folder: Path) -> Json:
    try:
        with _reading(folder, LIVE_FILE):
            if not (folder / LIVE_FILE).exists():
                waiting = "no match or tournament has started in this folder yet"
                return {"event": folder.name, "problem": waiting, "waiting": True}
            view = _view(read_live(folder)) | {"stamp": _stamp(folder)}
        with _reading(folder, *_DECISION_FILES):
            return view | _decisions(folder, _stamp(folder, _DECISION_FILES))
    except RefusedError as error:
        return {"event": folder.name, "problem": str(error)}


def _view(live: Json) -> Json:
    variant = get_variant(live["variant"])
    return {
        "event": str(live["event"]),
        "variant": variant.name,
        "running": bool(live["running"]),
        "played": int(live["played"]),
        "total": live["total"] and int(live["total"]),
        "summary": str(live["summary"]),
        "sprt": live.get("sprt") and _sprt(live["sprt"]),
        "standings": [[str(row[column]) for column in LIVE_COLUMNS] for row in live["standings"]],
        "boards": [
            diagram_view(position := Position(board["fen"], variant))
            | {key: str(board[key]) for key in ("round", "white", "black")}
            | _play(board, position)
            for board in live["boards"]
        ],
    }


def _sprt(sprt: Json) -> Json:
    lower, upper = map(float, sprt["bounds"])
    return {name: float(sprt[name]) for name in ("elo0", "elo1", "llr")} | {
        "bounds": [lower, upper],
        "accepted": sprt["accepted"] and str(sprt["accepted"]),
        "history": [[int(games), float(llr)] for games, llr in sprt["history"]],
    }


def _play(board: Json, position: Position) -> Json:
    last, clocks, score = board["last_move"], board["clocks"], board["score"]
    return {
        "plies": int(board["plies"]),
        "last": last and {"text": str(last["text"]), "ends": [last["origin"], last["target"]]},
        "clocks": clocks and {side: round(clocks[side] * 10) / 10 for side in ("white", "black")},
        "score": None if score is None else score_view(Score(score), position),
    }
