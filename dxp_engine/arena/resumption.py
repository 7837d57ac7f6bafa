"""Fitting a command to the event that a folder holds: it may add to it, and change nothing."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from dxp_engine.arena.entrant import Entrant
from dxp_engine.arena.event import Event
from dxp_engine.arena.plan import Plan
from dxp_engine.arena.schedule import GAUNTLET, SWISS, Schedule
from dxp_engine.errors import ConfigError
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Route

_NOT_COMPARED = ("format", "version", "games", "cycles", "pairings")
_SHOWN = 100
_CONTEXT = 20


def continued(event: Event, plan: Plan, settings: Mapping[str, Any]) -> Event:
    """Return the event as it goes on from these stored settings and their plan.

    Raise ConfigError with the first difference that is no addition.
    """
    entrants, engines = _in_stored_order(event, plan), list(settings["engines"])
    for seat, stored in enumerate(engines):
        entrants[seat], engines[seat] = reconciled(entrants[seat], stored)
    event = replace(event, conditions=replace(event.conditions, entrants=tuple(entrants)))
    new = json.loads(json.dumps(event.identity()))
    del new["engines"][len(plan.names) :]
    ignored = {*_NOT_COMPARED, *plan.settings()}
    old = {key: value for key, value in settings.items() if key not in ignored}
    for difference in differences(old | {"engines": engines}, new):
        raise ConfigError(difference)
    return replace(event, schedule=_grown(plan.schedule, event.schedule))


def differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if place == "engines" and isinstance(old, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True), 1):
            yield from differences(*pair, f"engine {number}")
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{place} {key}".strip())
    elif old != new:
        texts = [json.dumps(value, ensure_ascii=False) for value in (old, new)]
        alike = itertools.takewhile(lambda two: two[0] == two[1], zip(*texts, strict=False))
        start = max(sum(1 for _ in alike) - _CONTEXT, 0)
        was, now = (_excerpt(text, start) for text in texts)
        yield f"{place} was {was} and is now {now}"


def reconciled(entrant: Entrant, stored: dict[str, Any]) -> tuple[Entrant, dict[str, Any]]:
    """Return an entrant and its stored identity, which do not differ by where we were started.

    A command with no folder of its own keeps to the one in which it first ran, while that exists.
    """
    engine = entrant.engine
    command = engine.command if isinstance(engine, Route) else engine
    if not isinstance(command, Command) or command.folder != Path.cwd().resolve():
        return entrant, stored
    relative = (word for word in command.words if not Path(word).is_absolute())
    if any(map(os.path.isfile, relative)):  # Here it is another file.
        return entrant, stored
    folder = Path(str(stored.get("folder")))
    if not folder.is_dir():
        return entrant, stored | {"folder": str(command.folder)}
    command = replace(command, folder=folder)
    moved = replace(engine, command=command) if isinstance(engine, Route) else command
    return replace(entrant, engine=moved), stored


def _excerpt(text: str, start: int) -> str:
    if len(text) <= _SHOWN:
        return text
    return "..." * (start > 0) + text[start : start + _SHOWN] + "..." * (len(text) > start + _SHOWN)


def _in_stored_order(event: Event, plan: Plan) -> list[Entrant]:
    """An entrant keeps its seat wherever it stands in the file, and a new one sits last."""
    entrants, names = list(event.conditions.entrants), event.names
    if len(names) < len(plan.names):
        gone = next(name for name in plan.names if name not in names)
        raise ConfigError(f"{gone} is missing; leave it in, and use 'event withdraw'")
    if len(names) == 2 or not set(plan.names) <= set(names):
        return entrants  # A match is scored for its first engine.
    if event.schedule.system == GAUNTLET and names[0] != plan.names[0]:
        raise ConfigError(f"the first engine was {plan.names[0]} and is now {names[0]}")
    seats = {name: seat for seat, name in enumerate(plan.names)}
    return sorted(entrants, key=lambda entrant: seats.get(entrant.name, len(seats)))


def _grown(old: Schedule, new: Schedule) -> Schedule:
    alike = old.size.entrants == 2 and SWISS not in (old.system, new.system)
    if old.system != new.system and not alike:
        raise ConfigError(f"system was {old.system} and is now {new.system}")
    for name, was, now in (
        ("games", old.size.games, new.size.games),
        ("cycles", old.size.cycles, new.size.cycles),
        ("rounds", old.rounds, new.rounds),
    ):
        change = f"{name} was {was or 'unlimited'} and is now {now or 'unlimited'}"
        if now is not None and (was is None or now < was):
            raise ConfigError(f"{change}, but an event can only grow; until-round stops it early")
        if name == "games" and old.system == SWISS and now != was:
            raise ConfigError(f"{change}, but a Swiss grows only by rounds")
    sizes = old.sizes if new.size == old.size else (*old.sizes, new.size)
    return replace(new, sizes=sizes, paired=old.paired)
