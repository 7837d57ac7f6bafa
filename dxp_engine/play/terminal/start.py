"""Starting or resuming a game in the terminal."""

import functools
import os
import queue
import sys
from typing import NamedTuple

from dxp_engine.engine import Engine, EngineOptions, Limit
from dxp_engine.errors import ConfigError
from dxp_engine.game import Color, Game, Position, get_variant
from dxp_engine.game.clock import TimeControl
from dxp_engine.jobs.output import Output
from dxp_engine.play.live_game import LiveGame
from dxp_engine.play.terminal.casual import casual_sheet
from dxp_engine.play.terminal.keyboard import take_lines
from dxp_engine.play.terminal.score_sheet import ScoreSheet, against_engine
from dxp_engine.play.terminal.session import TerminalSession
from dxp_engine.play.terminal.settings import CLOCK_GAMES, TerminalSettings
from dxp_engine.players.open_engine import open_spec
from dxp_engine.players.spec import EngineSpec


class Seating(NamedTuple):
    """What the user has asked for, which a saved game must agree with to be resumed."""

    engine_side: Color | None
    variant_given: bool
    new: bool


def play_in_terminal(
    settings: TerminalSettings, seating: Seating, spec: EngineSpec, who: str, own: EngineOptions
) -> None:
    """Play against ``spec``, announced as ``who``. Our engine gives the hints, with ``own``."""
    path = settings.save or (CLOCK_GAMES if settings.tc else None)
    if path is None:
        with casual_sheet() as sheet:
            _play(settings, seating, spec, who, own, sheet)
        return
    with Output(path) as output:
        _play(settings, seating, spec, who, own, ScoreSheet(output))


def _play(
    settings: TerminalSettings,
    seating: Seating,
    spec: EngineSpec,
    who: str,
    own: EngineOptions,
    sheet: ScoreSheet | None,
) -> None:
    spec.require(skill=own.skill)
    live = _resumed_game(seating, settings, sheet) or _new_game(seating, settings, own.draw_rules)
    if settings.operator_time is not None:
        if not live.clocks:
            raise ConfigError("--operator-time needs a clock: add --tc")
        live.operator_time = settings.operator_time
    limit = Limit(move_time=settings.move_time)
    ponder = bool(live.clocks) if settings.ponder is None else settings.ponder
    events: queue.Queue[str | None] = queue.Queue()
    with open_spec(spec) as engine, Engine(own) as adviser:
        engine.load(variant := live.game.variant)
        print(f"{variant}: {who} plays {live.engine_side}. Type help for the commands.")
        if (earlier := live.game.tags.get(str(live.engine_side), "?")) not in ("?", spec.name):
            print(f"The file names {earlier} for that side; --engine chooses who plays it.")
        if sheet:
            print(f"Every move is saved in {sheet.path}.")
        say, wake = functools.partial(print, flush=True), functools.partial(events.put, None)
        session = TerminalSession(
            live,
            engine,
            limit,
            name=spec.name,
            adviser=None if spec.is_own else adviser,
            ponder=ponder,
            colored=_has_colors(),
            sheet=sheet,
            say=say,
            wake=wake,
        )
        take_lines(session, events)


def _new_game(seating: Seating, settings: TerminalSettings, draw_rules: str) -> LiveGame:
    start = Position(settings.fen, settings.variant, draw_rules=draw_rules)
    control = TimeControl.parse(settings.tc) if settings.tc else None
    return against_engine(Game(start), seating.engine_side or start.turn.opponent, control)


def _resumed_game(
    seating: Seating, settings: TerminalSettings, sheet: ScoreSheet | None
) -> LiveGame | None:
    live = sheet.resume() if sheet and not seating.new else None
    if sheet is None or live is None:
        return None
    game, control = live.game, live.control
    if (
        (seating.variant_given and get_variant(settings.variant) != game.variant)
        or (settings.fen and Position(settings.fen, game.variant).fen() != game.start.fen())
        or (settings.tc and TimeControl.parse(settings.tc) != control)
        or seating.engine_side not in (None, live.engine_side)
    ):
        if not game.moves:
            return None
        raise ConfigError(
            f"{sheet.path} holds an unfinished game with other settings; resume it with "
            f"'--save {sheet.path}' alone, or add --new to start another"
        )
    check = " Check the clock: it stood still meanwhile." if control else ""
    print(f"Resuming the game in {sheet.path} after {len(game.moves)} plies.{check}")
    return live


def _has_colors() -> bool:
    # The old Windows console prints escape codes as they are; Windows Terminal names itself.
    understood = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
    unicode = sys.stdout.encoding.lower().startswith("utf")
    return sys.stdout.isatty() and understood and unicode and not os.environ.get("NO_COLOR")
