"""Checking a folder of tables: every checksum, then every value against its successors."""

import functools
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dxp_engine import _core
from dxp_engine.engine.tablebase.catalog import (
    DISTANCE_PIECES,
    MAX_PIECES,
    Entry,
    Material,
    Measure,
    build_advice,
    list_entries,
    small_pieces,
    variant_folder,
)
from dxp_engine.engine.tablebase.files import attach_tables
from dxp_engine.engine.tablebase.schedule import Report, SolverPool, plan_steps
from dxp_engine.errors import DataFileError
from dxp_engine.game import DrawRules, Variant, get_variant
from dxp_engine.game.position import from_core
from dxp_engine.jobs.cores import core_count

_NAMES_SHOWN = 5
_SAMPLES_A_CALL = 50_000


class Census(NamedTuple):
    """The positions of one material, for the side to move, with draw counts ignored."""

    wins: int
    draws: int
    losses: int
    longest_win: int | None  # In plies, where there are distances


@dataclass(slots=True)
class Verification:
    problems: list[str]
    pieces: int  # Of the largest file that is there
    notes: list[str]  # What is no fault, but a build would improve
    wrong_values: bool = False  # A build cannot tell these files from sound ones.
    checked: int = 0  # Files whose values were checked
    census: dict[Material, Census] = field(default_factory=dict)


def verify_tables(
    variant: Variant | str,
    directory: Path | None = None,
    pieces: int = MAX_PIECES,
    threads: int | None = None,
    report: Report | None = None,
    sample: int | None = None,
) -> Verification:
    """With a ``sample``, check so many random positions of each material, and count only those."""
    name = get_variant(variant).name
    folder = variant_folder(directory, name)
    tables = _core.Tables(name)
    entries = list_entries(tables, pieces, tuple(DrawRules))
    sound, outdated, problems, _ = attach_tables(tables, folder, entries)
    if not sound and not problems:
        advice = build_advice(directory, name, min(pieces, DISTANCE_PIECES))
        raise DataFileError(f"there are no endgame tables in {folder}; {advice}")
    present = {entry for entry in entries if os.path.lexists(folder / entry.name)} - outdated
    largest = max((entry.material.pieces for entry in present), default=0)
    # A folder may follow the counts of either reading of the rules, and an old one fewer pieces.
    begun = {(entry.measure, entry.material.pieces) for entry in present}
    entries = [
        entry
        for entry in entries
        if not entry.measure.follows_counts or (entry.measure, entry.material.pieces) in begun
    ]
    gaps = [entry for entry in entries if entry not in sound and entry.material.pieces <= largest]
    if absent := [entry.name for entry in gaps if entry not in present]:
        more = f" and {len(absent) - _NAMES_SHOWN} more" if len(absent) > _NAMES_SHOWN else ""
        problems.append(f"{folder} lacks {', '.join(absent[:_NAMES_SHOWN])}{more}")
    counted = max((size for measure, size in begun if measure.follows_counts), default=0)
    notes = []
    if tables.has_counts and counted < (size := min(largest, small_pieces(name))):
        advice = build_advice(directory, name, size)
        notes.append(f"{folder} does not follow the draw counts up to {size} pieces; {advice}")
    result = Verification(problems, max(largest, 2), notes)
    # A value can be checked only if all that it may lead to is there.
    reach = {
        measure: min((e.material.pieces for e in gaps if e.measure is measure), default=largest + 1)
        for measure in Measure
    }
    wanted = {entry for entry in sound if entry.material.pieces < reach[entry.measure]}
    threads, known = threads or core_count(), len(problems)
    if sample:
        ordered = [entry for entry in entries if entry in wanted]
        _check_samples(tables, folder, ordered, sample, threads, result, report)
    else:
        pool = SolverPool(tables, plan_steps(entries, wanted), threads)

        def check(entry: Entry, solver: _core.Solver) -> None:
            pool.unpack(entry)
            for turn, material in enumerate(entry.material.sides()):
                tallies = pool.over_blocks(solver.check, turn)
                _record(result, folder / entry.name, entry.measure, material, tallies)

        pool.work(check, report)
    result.checked = len(wanted)
    result.wrong_values = len(result.problems) > known
    return result


def _check_samples(
    tables: _core.Tables,
    folder: Path,
    entries: Sequence[Entry],
    sample: int,
    threads: int,
    result: Verification,
    report: Report | None,
) -> None:
    """Read the files as a search does. Each measure of a material gets the same positions."""
    seeds = range(0, sample, _SAMPLES_A_CALL)
    counts = [min(sample - seed, _SAMPLES_A_CALL) for seed in seeds]
    with ThreadPoolExecutor(threads, "tablebase") as executor:
        for number, entry in enumerate(entries):
            if report:
                report(number / len(entries), entry.name)
            for material in entry.material.sides():
                check = functools.partial(tables.check_sample, entry.measure, material)
                tallies = list(executor.map(check, counts, seeds))
                _record(result, folder / entry.name, entry.measure, material, tallies)


def _record(
    result: Verification,
    path: Path,
    measure: Measure,
    material: Material,
    tallies: list[_core.TableTally],
) -> None:
    if fault := next((tally.first_fault for tally in tallies if tally.first_fault), None):
        result.problems.append(
            f"{path}: {sum(tally.faults for tally in tallies):,} values disagree with their "
            f"successors, such as that of {from_core(fault).fen()}"
        )
    if measure.follows_counts:
        return
    census = Census(
        sum(tally.wins for tally in tallies),
        sum(tally.draws for tally in tallies),
        sum(tally.losses for tally in tallies),
        max(tally.longest_win for tally in tallies) if measure is Measure.DTW else None,
    )
    # Verdicts could agree with each other in a circle. Distances, which come first, cannot.
    if result.census.setdefault(material, census)[:3] != census[:3]:
        result.problems.append(f"{path} disagrees with the distances of its material")
