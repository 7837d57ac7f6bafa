"""Building and verifying tables for a user who watches."""

import sys
from pathlib import Path

from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.catalog import (
    build_advice,
)
from dxp_engine.engine.tablebase.forecast import format_bytes
from dxp_engine.engine.tablebase.locks import sole_build
from dxp_engine.engine.tablebase.verify import verify_tables
from dxp_engine.errors import DataFileError
from dxp_engine.jobs.progress import Progress, format_duration


def build_tables(build: TableBuild, pieces: int) -> None:
    for problem in build.problems:
        print(f"{problem}; it will be built again", file=sys.stderr)
    if build.missing:
        forecast = build.forecast
        forecast.check(build.folder)
        with sole_build(build.folder):
            print(
                f"Building {len(build.missing)} of {len(build.entries)} files in {build.folder}\n"
                f"Expect about {format_bytes(forecast.disk_bytes)} of disk, "
                f"{format_bytes(forecast.memory_bytes)} of memory, and a time of "
                f"{format_duration(max(forecast.seconds, 1))} with --threads {build.threads}",
                flush=True,
            )
            with Progress("building", 1) as progress:
                build.run(progress.update)
    size = sum((build.folder / entry.name).stat().st_size for entry in build.entries)
    print(f"{build.folder} has all tables of up to {pieces} pieces: {format_bytes(size)}")


def verify_folder(
    variant: str, directory: Path | None, pieces: int, threads: int | None, sample: int | None
) -> None:
    with Progress("verifying", 1) as progress:
        result = verify_tables(variant, directory, pieces, threads, progress.update, sample)
    print(f"material {'wins':>15} {'draws':>15} {'losses':>15}  longest win")
    for material in sorted(result.census, key=lambda material: (material.pieces, material)):
        wins, draws, losses, longest = result.census[material]
        print(f"{material!s:8} {wins:15,} {draws:15,} {losses:15,} {longest or '-':>12}")
    for problem in *result.notes, *result.problems:
        print(problem, file=sys.stderr)
    if result.problems:
        first = "delete the files with wrong values, then " if result.wrong_values else ""
        advice = build_advice(directory, variant, result.pieces)
        raise DataFileError(f"the tables are incomplete or damaged; {first}{advice}")
    print(f"All {result.checked} files are sound{' in that sample' * bool(sample)}.")
