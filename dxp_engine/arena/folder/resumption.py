"""Fitting a command to the event that a folder holds: it may add to it, and change no game."""

import json
from dataclasses import replace

from dxp_engine.arena.event import Event
from dxp_engine.arena.folder.differences import differences
from dxp_engine.arena.folder.event_folder import Folder
from dxp_engine.arena.folder.seating import StoredSeats, seated
from dxp_engine.arena.pairing.schedule import GAUNTLET, SWISS, Schedule
from dxp_engine.errors import ConfigError

_NOT_COMPARED = ("format", "version", "engines")


def continued(event: Event, folder: Folder) -> Event:
    """Return the event as it goes on from what the folder holds.

    Raise ConfigError with the first difference that is no addition.
    """
    settings, plan = folder.settings(), folder.plan()
    seats = StoredSeats(
        settings["engines"], folder.names_that_played(), folder.rulings().withdrawals
    )
    entrants = seated(event.conditions.entrants, seats, mixing=event.conditions.mix_builds)
    first = event.names[0]
    # A match is scored for its first engine.
    if first != entrants[0].name and (len(entrants) == 2 or event.schedule.system == GAUNTLET):
        raise ConfigError(f"the first engine was {plan.names[0]} and is now {first}")
    ignored = {*_NOT_COMPARED, *plan.settings()}
    old, new = (
        {key: value for key, value in stored.items() if key not in ignored}
        for stored in (settings, json.loads(json.dumps(event.identity())))
    )
    for difference in differences(old, new):
        raise ConfigError(difference)
    asked = replace(event.schedule, sizes=(event.schedule.size._replace(entrants=len(entrants)),))
    conditions = replace(event.conditions, entrants=tuple(entrants))
    return replace(event, conditions=conditions, schedule=_grown(plan.schedule, asked))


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
