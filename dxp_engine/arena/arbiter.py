"""What a director can do to an event from outside, whether it is running or not."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from dxp_engine.arena.folder.event_folder import Folder
from dxp_engine.arena.folder.games_file import read_records
from dxp_engine.arena.folder.ownership import require_own_files
from dxp_engine.arena.pairing.schedule import Fixture
from dxp_engine.arena.scoring.rounds import next_round
from dxp_engine.arena.scoring.rulings import Ruling, RulingKind
from dxp_engine.arena.scoring.tally import Tally
from dxp_engine.errors import ConfigError
from dxp_engine.game import Outcome
from dxp_engine.game.names import name_key

# From the event as it stands, a ruling's kind, subject and value
_Decider = Callable[[Tally], tuple[RulingKind, str, str]]


class EventState(NamedTuple):
    tally: Tally
    running: bool
    pausing: bool


def state(folder: Folder) -> EventState:
    folder.require_event()
    if not os.access(folder.path, os.W_OK):  # An archive, where no lock can be made
        return EventState(folder.count(list(read_records(folder.games))), False, False)
    with folder.edit_lock():
        running = _is_running(folder)
        return EventState(folder.count(), running, running and folder.pause_file.exists())


def pause(folder: Folder) -> bool:
    """Ask the runner to stop after the games in progress. Return False if there is none."""
    folder.require_event()
    with folder.edit_lock():
        if running := _is_running(folder):
            _require_a_runner_that_listens(folder)
            folder.pause_file.touch()
        return running


def set_result(folder: Folder, label: str, result: str, reason: str = "") -> EventState:
    """Rule on a game. One that has not begun is then not played."""

    def decide(tally: Tally) -> tuple[RulingKind, str, str]:
        outcome = Outcome.from_result(result, tally.plan.variant)
        if outcome is None and result.strip() != "*":
            raise ConfigError(f"a result is 2-0, 1-1, 0-2, 0-0 or *, not {result[:40]!r}")
        value = outcome.result(tally.plan.variant) if outcome else "*"
        return RulingKind.RESULT, _fixture(tally, label).round, value

    return _rule(folder, decide, reason)


def order_replay(folder: Folder, label: str, reason: str = "") -> EventState:
    def decide(tally: Tally) -> tuple[RulingKind, str, str]:
        fixture = _fixture(tally, label)
        for seat in tally.withdrawn.keys() & {fixture.first, fixture.second}:
            raise ConfigError(f"{tally.plan.names[seat]} is withdrawn, and cannot play again")
        if not tally.has(fixture.index):
            raise ConfigError(f"round {fixture.round} is still to be played")
        return RulingKind.REPLAY, fixture.round, ""

    return _rule(folder, decide, reason)


def withdraw(folder: Folder, name: str, games: str | None = None, reason: str = "") -> EventState:
    """Take an entrant out. Unless ``games`` says what becomes of them, the event's setting does."""

    def decide(tally: Tally) -> tuple[RulingKind, str, str]:
        names = tally.plan.names
        alike = [known for known in names if name_key(known) == name_key(name)]
        if name not in names and len(alike) != 1:
            raise ConfigError(f"this event has no engine {name[:80]!r}; it has {', '.join(names)}")
        found = name if name in names else alike[0]
        if earlier := tally.rulings.withdrawals.get(found):
            raise ConfigError(f"{found} is withdrawn already; undo ruling {earlier.number} first")
        return RulingKind.WITHDRAW, found, games or tally.plan.withdrawn

    return _rule(folder, decide, reason)


def undo(folder: Folder, number: int | None = None, reason: str = "") -> EventState:
    """Take back a ruling: by default the latest that is in force."""

    def decide(tally: Tally) -> tuple[RulingKind, str, str]:
        numbers = [ruling.number for ruling in tally.rulings.in_force]
        if not numbers:
            raise ConfigError("no ruling is in force")
        if number is not None and number not in numbers:
            raise ConfigError(f"the rulings in force are {', '.join(map(str, numbers))}")
        return RulingKind.UNDO, str(number or numbers[-1]), ""

    return _rule(folder, decide, reason)


def pair_next_round(folder: Folder) -> None:
    """Fix the next round of a Swiss on disk, so that no later ruling changes who played whom."""
    with folder.edit_lock():
        tally = folder.count()
        if swiss := next_round(tally):
            schedule = replace(tally.plan.schedule, paired=(*tally.plan.schedule.paired, swiss))
            folder.save_settings(folder.settings(), replace(tally.plan, schedule=schedule))


def _rule(folder: Folder, decide: _Decider, reason: str) -> EventState:
    """Record a ruling, which is then the last of the state's. A runner brings out the results."""
    folder.require_event()
    require_own_files(folder.path)
    with folder.edit_lock():
        tally = folder.count()
        made = tally.rulings.made
        ruling = Ruling(len(made) + 1, *decide(tally), reason)
        if _is_running(folder):
            _require_a_runner_that_listens(folder)
        elif folder.is_of_version_1():  # Its own release would resume it, and ignore the ruling.
            folder.save_settings(folder.settings(), tally.plan)
        folder.save_rulings([*made, ruling])
        tally = folder.count()
        if not folder.take():
            return EventState(tally, True, folder.pause_file.exists())
        try:
            folder.write_results(tally)
        finally:
            folder.leave()
        return EventState(tally, False, False)


def _is_running(folder: Folder) -> bool:
    if free := folder.take():
        folder.leave()
    return not free


def _require_a_runner_that_listens(folder: Folder) -> None:
    if folder.is_of_version_1():
        raise ConfigError(
            f"{folder.path} is being played by an earlier release, which would not notice; "
            "stop that command first, and resume with this release"
        )


def _fixture(tally: Tally, label: str) -> Fixture:
    fixture = tally.plan.schedule.named(label)
    for seat in tally.annulled & {fixture.first, fixture.second}:
        raise ConfigError(f"round {label} is annulled, since {tally.plan.names[seat]} is withdrawn")
    return fixture
