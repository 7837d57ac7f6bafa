"""What ``dxp-engine event`` tells a director."""

import json
from contextlib import suppress

from dxp_engine.arena.arbiter import EventState
from dxp_engine.arena.folder.event_folder import Folder
from dxp_engine.arena.reports.live import read_live
from dxp_engine.arena.reports.results import results
from dxp_engine.arena.reports.text import match_summary, next_pairings, tournament_summary
from dxp_engine.arena.scoring.rounds import is_finished
from dxp_engine.errors import DataFileError


def status_lines(folder: Folder, state: EventState) -> list[str]:
    tally, plan = state.tally, state.tally.plan
    played = f"{tally.played} of {tally.total}" if tally.total else tally.played
    summary = match_summary if plan.schedule.is_match else tournament_summary
    lines = [f"{plan.name}: {_phase(state)}, {played} games", "", *summary(tally), ""]
    with suppress(DataFileError):  # A runner that has only just begun
        lines += (
            f"Playing {board['round']}: {board['white']} (White) - {board['black']} (Black), "
            f"{board['plies']} plies"
            for board in (read_live(folder.path)["boards"] if state.running else ())
        )
    return lines + next_pairings(tally)


def status_json(state: EventState) -> str:
    return json.dumps(results(state.tally) | {"state": _phase(state)}, indent=1)


def ruling_lines(state: EventState) -> list[str]:
    """Return the latest ruling, and what is left to do about it."""
    tally, ruling = state.tally, state.tally.rulings.made[-1]
    lines, names = [str(ruling)], tally.plan.names
    if ruling.kind in ("result", "replay") and (game := tally.plan.schedule.find(ruling.subject)):
        lines.append(f"That is {names[game.first]} - {names[game.second]}.")
    if not (state.running or is_finished(tally)):
        lines.append("Games are left to play: run the event's command again.")
    return lines


def _phase(state: EventState) -> str:
    if state.running:
        return "pausing" if state.pausing else "running"
    return "finished" if is_finished(state.tally) else "stopped"
