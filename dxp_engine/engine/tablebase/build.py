"""Building the tables that a folder lacks."""

import functools
import itertools
from array import array
from pathlib import Path

from dxp_engine import _core
from dxp_engine.engine.tablebase.catalog import (
    MAX_PIECES,
    Entry,
    Measure,
    list_entries,
    variant_folder,
)
from dxp_engine.engine.tablebase.files import attach_tables, write_table
from dxp_engine.engine.tablebase.forecast import Forecast
from dxp_engine.engine.tablebase.foreign import spare_foreign_files
from dxp_engine.engine.tablebase.schedule import Report, SolverPool, plan_steps
from dxp_engine.errors import ConfigError
from dxp_engine.files.atomic import remove_leftovers
from dxp_engine.game import DrawRules, Variant, get_variant
from dxp_engine.jobs.cores import core_count


class TableBuild:
    """A plan for the files that are missing or damaged. Making it writes no table."""

    def __init__(
        self,
        variant: Variant | str,
        pieces: int,
        directory: Path | None = None,
        threads: int | None = None,
        draw_rules: str = DrawRules.STANDARD,
    ) -> None:
        if not 2 <= pieces <= MAX_PIECES:
            raise ConfigError(f"pieces must be from 2 to {MAX_PIECES}, not {pieces}")
        rules = get_variant(variant)
        self._variant = rules.name
        self._tables = _core.Tables(rules.name)
        self.folder = variant_folder(directory, rules.name)
        self.threads = threads or core_count()
        self.entries = list_entries(self._tables, pieces, [draw_rules])
        found = attach_tables(self._tables, self.folder, self.entries)
        self.problems = found.problems
        self.missing = set(self.entries) - found.sound
        self._steps = plan_steps(self.entries, self.missing)
        self.forecast = Forecast.of(self._tables, rules, self._steps, self.threads)

    def run(self, report: Report | None = None) -> None:
        """Write each file as soon as it is solved, so that a killed build loses only one."""
        if not self.missing:
            return
        self.forecast.check(self.folder)
        paths = [self.folder / entry.name for entry in self.missing]
        spare_foreign_files(paths, among_ours=len(paths) < len(self.entries))
        self.folder.mkdir(parents=True, exist_ok=True)
        remove_leftovers(self.folder, {entry.name for entry in self.entries})
        pool = SolverPool(self._tables, self._steps, self.threads)
        pool.work(functools.partial(self._make, pool), report)

    def _make(self, pool: SolverPool, entry: Entry, solver: _core.Solver) -> None:
        pool.solve(entry)
        sections = [_pack(pool, solver, turn) for turn in range(len(entry.material.sides()))]
        write_table(self.folder, self._variant, entry, sections)
        if entry.measure is Measure.DTC and self._tables.counts_same_material:
            self._tables.attach(*entry, sections)  # A long win is played out into later endings.


def _pack(pool: SolverPool, solver: _core.Solver, turn: int) -> bytes:
    codes = solver.choose_codes(turn)
    tokens, sizes = zip(*pool.over_blocks(solver.pack, turn), strict=True)
    offsets = array("I", itertools.accumulate(itertools.chain(*sizes), initial=0))
    return b"".join([codes, offsets, *tokens])
