"""Which engine of a command takes which seat of the event that a folder holds."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from dxp_engine.arena.folder.differences import differences
from dxp_engine.arena.playing.entrant import Entrant
from dxp_engine.errors import ConfigError
from dxp_engine.game import Variant
from dxp_engine.players.player import Player
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Route


class StoredSeats(NamedTuple):
    """The engines as they are stored, and the names of those that have played or are withdrawn."""

    identities: Sequence[dict[str, Any]]
    played: Collection[str]
    withdrawn: Collection[str]


@dataclass(frozen=True, slots=True)
class _Departed(Entrant):
    """Keeps the seat of a withdrawn engine that the command no longer has as it was."""

    stored: Mapping[str, Any] = field(default_factory=dict)

    def identity(self) -> dict[str, object]:
        return dict(self.stored)

    def player(self, variant: Variant) -> Player:
        raise ConfigError(f"{self.name} is to play again: enter it as it was, and resume")


def seated(
    entrants: Sequence[Entrant], seats: StoredSeats, *, mixing: bool = False
) -> list[Entrant]:
    """Return the entrants by seat, or raise ConfigError if one that has played is another now.

    An entrant keeps its seat wherever it stands in the file. A new one takes that of an entrant
    that is missing, and else sits last.
    """
    names = [stored["name"] for stored in seats.identities]
    known = {entrant.name: entrant for entrant in entrants if entrant.name in names}
    new = [entrant for entrant in entrants if entrant.name not in names]
    taken: list[Entrant] = []
    for number, (name, stored) in enumerate(zip(names, seats.identities, strict=True), 1):
        may_leave = name in seats.withdrawn and len(names) > 2
        departed = _Departed(name, "hub", Command((), Path()), stored=stored)
        if name not in known and may_leave:
            taken.append(departed)
            continue
        if name not in known and not new:
            raise ConfigError(f"{name} is missing; leave it in, and use 'event withdraw'")
        entrant, was = reconciled(known.get(name) or new.pop(0), stored, mixing=mixing)
        # A withdrawal goes by the name, and another name would slip out of it.
        if name in seats.played or (name in seats.withdrawn and name not in known):
            difference = next(differences(was, entrant.identity(), f"engine {number}"), None)
            if difference and not may_leave:
                raise ConfigError(difference)
            entrant = departed if difference else entrant
        taken.append(entrant)
    return taken + new


def reconciled(
    entrant: Entrant, stored: dict[str, Any], *, mixing: bool
) -> tuple[Entrant, dict[str, Any]]:
    """Return an entrant and its stored identity, which do not differ by where we were started.

    A command with no folder of its own keeps to the one in which it first ran, while that exists.
    When ``mixing`` builds, they do not differ by the content of a file either.
    """
    if mixing:
        now = entrant.identity()
        files = (key for key in now if str(now[key]).startswith("crc32 ") and key in stored)
        stored = stored | {key: now[key] for key in files}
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
