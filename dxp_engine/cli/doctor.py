"""``dxp-engine doctor``: report on this installation, or check another engine."""

import argparse
import asyncio
import importlib.util
import sys
import sysconfig
import textwrap
from collections import Counter
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path

from dxp_engine.arena.entrant import SPECS, Entrant, make_entrant
from dxp_engine.arena.pace import PACE_FIELDS
from dxp_engine.arena.referee import plain
from dxp_engine.cli.engine_settings import engine_options
from dxp_engine.cli.event_settings import engine_from_flag
from dxp_engine.doctor.dxp import DxpExamination
from dxp_engine.doctor.examination import Examination, Grade
from dxp_engine.doctor.hub import HubExamination
from dxp_engine.engine import ENGINE_OPTIONS, Engine, EngineOptions, Limit, Tablebase
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.pool import core_count
from dxp_engine.engine.processor import processor_features
from dxp_engine.engine.tablebase.catalog import default_directory
from dxp_engine.engine.weights import shipped_weights
from dxp_engine.errors import ConfigError, DataFileError, DraughtsError
from dxp_engine.game import VARIANTS, Position, Variant, get_variant
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.numbering import Scheme
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_config_argument, add_options
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Route
from dxp_engine.version import __version__

EXAMPLE = """
dxp-engine doctor                                  # this installation and its data
dxp-engine doctor --engine "hub:scan/scan hub"     # does that engine keep to Hub?
dxp-engine doctor --engine dxp:127.0.0.1:27531     # or a program that listens, to DXP?
"""

_TIMEOUT = 20.0
_OPTIONS = (
    Option("variant", str, "only these rules; with --engine, international", metavar="NAME"),
    Option("timeout", float, "the wait for each answer of --engine", 0.1, 3600, metavar="SECONDS"),
)
_DATA_OPTIONS = [option for option in ENGINE_OPTIONS if option.kind is Path]
_EXTRAS = {"web": "aiohttp", "train": "numpy", "cluster": "distributed"}
_ROW = "{:15}{:11}{:16}{}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        nargs="+",
        metavar=("SPEC", "KEY=VALUE"),
        help=f"check this engine: {SPECS}; then its settings, as in a match",
    )
    add_options(parser, _OPTIONS, argparse.Namespace(timeout=_TIMEOUT))
    group = parser.add_argument_group("data to check")
    add_config_argument(group)
    add_options(group, _DATA_OPTIONS)


def run(args: argparse.Namespace) -> int:
    variant = get_variant(getattr(args, "variant", "international"))
    if args.engine:
        if args.config or any(hasattr(args, option.field) for option in _DATA_OPTIONS):
            raise ConfigError("with --engine, give settings after the spec, as KEY=VALUE")
        timeout = getattr(args, "timeout", _TIMEOUT)
        return asyncio.run(_examine(_examination(_entrant(args.engine), variant, timeout)))
    options = engine_options(args)
    # A weights file or a book is for one variant.
    one = hasattr(args, "variant") or options.weights or options.book_file
    return _report([variant] if one else list(VARIANTS.values()), options)


def _report(variants: list[Variant], options: EngineOptions) -> int:
    extras = (
        f"{extra} {'yes' if importlib.util.find_spec(module) else 'no'}"
        for extra, module in _EXTRAS.items()
    )
    print(f"dxp-engine {__version__} in {Path(__file__).parent.parent}")
    print(f"Python     {sys.version.split()[0]} on {sysconfig.get_platform()}")
    print(
        f"Processor  {core_count()} cores; {' '.join(processor_features()) or 'features unknown'}"
    )
    print(f"Extras     {', '.join(extras)}")
    print(f"Tables     {options.bb_dir or default_directory()}\n")
    print(_ROW.format("Variant", "Weights", "Book", "Endgame tables"))
    problems: list[str] = []

    def cell(describe: Callable[[Variant, EngineOptions], str], variant: Variant) -> str:
        try:
            return describe(variant, options)
        except DraughtsError as error:
            problems.append(str(error))
            return "FAIL"

    for variant in variants:
        cells = (cell(describe, variant) for describe in (_weights, _book, _tables))
        print(_ROW.format(variant.name, *cells), flush=True)
    print("", *problems or ["No problems found."], sep="\n")
    return 1 if problems else 0


def _weights(variant: Variant, options: EngineOptions) -> str:
    """Search with them, which tries the core as well."""
    with Engine(EngineOptions(tt_size=16, weights=options.weights, bb_size=0)) as engine:
        engine.best_move(Position(variant=variant), Limit(depth=4))
    size = (options.weights or shipped_weights(variant.name)).stat().st_size
    return f"{-(-size // 1024):,} KiB"


def _book(variant: Variant, options: EngineOptions) -> str:
    moves = sum(1 for _ in load_book(variant.name, options.book_file).records())
    return f"{moves:,} moves" if moves else "none"


def _tables(variant: Variant, options: EngineOptions) -> str:
    if options.bb_dir and not options.bb_dir.is_dir():
        raise DataFileError(f"there is no folder {options.bb_dir} for {variant.name} tables")
    tables = Tablebase(variant, options.bb_dir, max_pieces=options.bb_size)
    if tables.problems:
        raise DataFileError("\n".join(tables.problems))
    return f"{tables.pieces} pieces" if tables.pieces else "none"


def _entrant(words: list[str]) -> Entrant:
    values, base = engine_from_flag(words)
    if values.keys() & PACE_FIELDS:
        raise ConfigError("the checks set their own limits; to wait longer, give --timeout")
    entrant = make_entrant(values, base)
    if entrant.protocol != "self":
        return entrant
    command = Command((sys.executable, "-m", "dxp_engine", "hub"), Path.cwd())
    return Entrant(entrant.name, "hub", command, parameters=values["parameters"])


def _examination(entrant: Entrant, variant: Variant, timeout: float) -> Examination:
    engine, waits = entrant.engine, (entrant.start_timeout, timeout)
    if isinstance(engine, Route):
        dialect = Dialect(variant, Scheme(entrant.numbering))
        return DxpExamination(engine, dialect, entrant.chat, *waits)
    assert isinstance(engine, Command)
    return HubExamination(engine, entrant.hub_client(variant), entrant.parameters, *waits)


async def _examine(examination: Examination) -> int:
    counts: Counter[Grade] = Counter()
    async with aclosing(examination.findings()) as findings:
        async for finding in findings:
            counts[finding.grade] += 1
            line, detail = f"{finding.grade:6}{finding.check}", plain(finding.detail)
            if finding.grade is Grade.PASS:
                line += f" ({detail[:60]})" if detail else ""
            elif detail:
                line += "\n" + textwrap.indent(textwrap.fill(detail[:1000], 90), " " * 8)
            print(line, flush=True)
    passed, warned, failed, skipped = (counts[grade] for grade in Grade)
    print(f"\n{passed} passed, {failed} failed, {warned} with a warning, {skipped} skipped")
    return 1 if failed else 0
