"""Our side of the CheckerBoard library: answers the calls that it passes on."""

import asyncio
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from dxp_engine.engine import Engine, EngineOptions, Info, Limit, Search
from dxp_engine.engine.book_file import load_book
from dxp_engine.errors import DraughtsError, ProtocolError
from dxp_engine.game import Position, Variant, get_variant
from dxp_engine.protocols.checkerboard import calls, status
from dxp_engine.protocols.checkerboard.board import (
    GAME_TYPES,
    ResultCode,
    decode_board,
    encode_board,
    encode_record,
    game_type,
    has_move_lists,
    listed_moves,
    move_list,
    square_number,
)
from dxp_engine.protocols.checkerboard.calls import Answer, Busy, GetMove, Return
from dxp_engine.protocols.checkerboard.history import read_history
from dxp_engine.server.checkerboard_database import database_problem, describe_folder, with_database
from dxp_engine.server.checkerboard_settings import OPTIONS, CheckerBoardSettings
from dxp_engine.version import __version__

_OPTIONS = {option.name: option for option in OPTIONS}
_UNKNOWN = Return(0, "?")  # CheckerBoard greys out a setting that gets this reply.
_VARIANTS = {str(number): name for name, number in GAME_TYPES.items()}


def serve(server: "CheckerBoardServer", requests: Iterable[str], answers: TextIO) -> None:
    """Answer until the requests end."""
    with asyncio.Runner() as runner:
        try:
            for line in filter(str.strip, requests):
                answer = runner.run(server.answer(calls.parse_request(line)))
                print(calls.format_answer(answer), file=answers, flush=True)
        finally:
            server.close()


class CheckerBoardServer:
    """``folder`` holds the settings, and ``library_folder`` the DLL."""

    def __init__(self, variant: Variant, folder: Path, library_folder: Path = Path()) -> None:
        self._folder = folder
        self._library_folder = library_folder
        self._engine = Engine(wait_for_tables=False)
        self._search: tuple[Position, Search, asyncio.Task[Info]] | None = None
        self._lines: list[Info] = []
        self._take_up(variant)

    def close(self) -> None:
        self._engine.close()

    async def answer(self, request: calls.Request) -> Answer:
        """A call that fails gives its cause as the reply or the status line."""
        failed = ResultCode.UNKNOWN if isinstance(request, GetMove | calls.Poll) else 0
        try:
            match request:
                case calls.EngineCommand(text):
                    return self._command(*text.split(maxsplit=2))
                case calls.IsLegal():
                    return self._is_legal(request)
                case GetMove():
                    return self._start(request)
                case calls.Poll():
                    return await self._poll(request)
        except (DraughtsError, OSError) as error:
            return Return(failed, f"{status.OWN_NAME}: {error}")

    @property
    def _file(self) -> Path:
        return self._folder / f"checkerboard-{self._variant}.toml"

    def _take_up(self, variant: Variant) -> None:
        game_type(variant)
        self._settings = CheckerBoardSettings.read(self._folder / f"checkerboard-{variant}.toml")
        self._variant = variant
        self._told: Position | None = None  # The end of the last ``gamehist``
        self._played: Position | None = None  # After our last move
        self._gave_list = False

    def _command(self, *words: str) -> Return:
        name = f"{status.OWN_NAME} {__version__} {self._variant}"
        match words:
            case ["name"]:
                return Return(1, name)
            case ["about"]:
                return Return(1, f"{name}\n\nIts settings are kept in\n{self._file}")
            case ["get", "protocolversion"]:
                return Return(1, "2")
            case ["get", "gametype"]:
                return Return(1, str(game_type(self._variant)))
            case ["set", "gametype", number] if number in _VARIANTS:  # From pydraughts
                self._take_up(get_variant(_VARIANTS[number]))
                return Return(1, f"gametype set to {number}")
            case ["get", "cpus"]:
                return Return(1, str(os.cpu_count() or 1))
            case ["get", "movelist", fen] if has_move_lists(self._variant):
                # Without lists the GUI asks ``islegal``, and trusts the record of our move.
                self._gave_list = True
                return Return(1, move_list(Position(fen, self._variant)))
            case ["set", "gamehist", history]:
                self._told = read_history(history, self._variant)
                return Return(1) if self._told else Return(0, "cannot read this history")
            case ["set", "check_wld_dir", *folder]:
                chosen = replace(self._settings, dbpath=_OPTIONS["dbpath"].parse("".join(folder)))
                return Return(1, describe_folder(self._options(chosen), self._variant.name))
            case ["get", key] if key in _OPTIONS:
                value = getattr(self._settings, _OPTIONS[key].field)
                return Return(1, "" if value is None else str(value))
            case ["set", key, *value] if key in _OPTIONS:
                return self._set(key, "".join(value))
        return _UNKNOWN

    def _options(self, settings: CheckerBoardSettings) -> EngineOptions:
        return with_database(settings.engine_options(), self._variant.name, self._library_folder)

    def _set(self, key: str, text: str) -> Return:
        value = _OPTIONS[key].parse(text)
        if isinstance(value, Path):
            value = (self._library_folder / value if key == "bookfile" else value).absolute()
        change: dict[str, Any] = {_OPTIONS[key].field: value}
        if key == "bookfile" and value:
            load_book(self._variant.name, value)
        self._settings = replace(self._settings, **change)
        try:
            self._settings.write(self._file)
        except OSError as error:
            return Return(1, f"{key} set until the engine is closed: {error}")
        return Return(1, f"{key} set to {text}")

    def _is_legal(self, request: calls.IsLegal) -> Return:
        """Of two captures that share their ends, the call cannot name one. It gets the larger."""
        position = decode_board(request.board, request.color, self._variant)
        for move in sorted(position.legal_moves(), key=lambda move: -len(move.captured)):
            ends = [square_number(self._variant, end) for end in (move.origin, move.target)]
            if ends == [request.origin, request.target]:
                return Return(1, numbers=encode_record(position, move))
        return Return(0)

    def _start(self, request: GetMove) -> Answer:
        if self._search:
            self._search[1].stop()
        if request.info & calls.RESET:
            self._engine.new_game()
            self._played = None
        position = self._with_history(decode_board(request.board, request.color, self._variant))
        if not position.legal_moves():
            return Return(ResultCode.LOSS, "no legal move")
        limit = Limit(move_time=max(request.seconds, 0))
        if clock := request.clock:
            limit = Limit(clock=clock[0], increment=clock[1])
        self._engine.options = self._options(self._settings)
        self._lines = []
        listed = listed_moves(position) if self._gave_list else None  # The GUI knows no others.
        only = listed if listed and len(listed) < len(position.legal_moves()) else None
        search = self._engine.start(position, limit, on_info=self._lines.append, only=only)
        self._search = position, search, asyncio.create_task(search.wait())
        return Busy()

    def _with_history(self, position: Position) -> Position:
        """Return it with the play that led to it: as the host has told it, or as we saw it."""
        told, self._told = self._told, None
        known = [told]
        if played := self._played:
            known += [played, *map(played.play, played.legal_moves())]
        return next((other for other in known if other and other == position), position)

    async def _poll(self, request: calls.Poll) -> Answer:
        if not self._search:
            raise ProtocolError("the search was lost; ask for the move again")
        position, search, result = self._search
        if request.play_now:
            search.stop()
        await asyncio.wait([result], timeout=request.seconds)
        if not result.done():
            return Busy(status.describe(self._lines))
        self._search = None
        best = result.result()
        self._lines.append(best)
        self._played = after = position.play(best.move)
        numbers = (*encode_board(after), *encode_record(position, best.move))
        said = status.describe(self._lines)
        if problem := database_problem(self._engine.options, self._variant.name):
            said += f"; no database: {problem}"  # The GUI shows no stderr.
        return Return(_claim(after, best), said, numbers)


def _claim(after: Position, best: Info) -> ResultCode:
    """A claim may end a game of an engine match, so it is made only when it is certain."""
    if outcome := after.outcome():
        return ResultCode.DRAW if outcome.winner is None else ResultCode.WIN
    if (score := best.known_score) is not None and score.proven:
        return ResultCode.WIN if score > 0 else ResultCode.LOSS
    return ResultCode.UNKNOWN
