"""``dxp-engine tablebase``: build, probe and verify endgame tables."""

import argparse
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from dxp_engine.cli.actions import add_action
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.catalog import (
    MAX_PIECES,
    default_directory,
    small_pieces,
)
from dxp_engine.engine.tablebase.database import names_database, verify_database
from dxp_engine.engine.tablebase.probing import show_probe
from dxp_engine.engine.tablebase.upkeep import build_tables, verify_folder
from dxp_engine.errors import ConfigError
from dxp_engine.game import Position, get_variant
from dxp_engine.settings import options_of, setting, shared
from dxp_engine.settings.common import BB_DIR, EGDB_CACHE, EGDB_DIR, EGDB_LIBRARY, VARIANT
from dxp_engine.settings.declaration import given
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine tablebase build --pieces 4
dxp-engine tablebase probe W:W33:B2
dxp-engine tablebase verify
"""


@dataclass(frozen=True, slots=True)
class TablebaseSettings:
    variant: str = shared(VARIANT)
    bb_dir: Path | None = shared(
        BB_DIR,
        help=f"holds a folder for each variant (default: {default_directory()})",
    )
    draw_rules: str = shared(next(o for o in ENGINE_OPTIONS if o.field == "draw_rules"))
    pieces: int | None = setting(None, "the most pieces on the board, of both sides", 2, MAX_PIECES)
    threads: int | None = setting(None, "threads to work on (default: one a core)", 1, 256)
    sample: int | None = setting(
        None, "check only N random positions of each material, in place of all", 1, 10**9
    )
    small: bool = setting(False, "in place of --pieces: the size that the engine builds by itself")
    bb_auto: bool = setting(True, "build the small tables that the position needs")
    egdb_library: Path | None = shared(EGDB_LIBRARY)
    egdb_dir: Path | None = shared(EGDB_DIR)
    egdb_cache: int = shared(EGDB_CACHE)

    @property
    def engine(self) -> EngineOptions:
        return EngineOptions(**given(EngineOptions, asdict(self) | {"threads": 1}))


_OPTIONS = options_of(TablebaseSettings)
_OWN_FLAGS = {
    "build": ("pieces", "small", "threads", "draw-rules"),
    "probe": ("bb-auto", "draw-rules", "egdb-library", "egdb-dir", "egdb-cache"),
    "verify": ("pieces", "sample", "threads", "egdb-library", "egdb-dir"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, action, summary in (
        ("build", _build, "build the tables that are missing, up to --pieces"),
        ("probe", _probe, "print win, draw or loss for the side to move, then the best line"),
        ("verify", _verify, "check checksums, and each value against its successors"),
    ):
        child = add_action(actions, "tablebase", name, summary, EXAMPLE)
        child.set_defaults(action=action)
        if action is _probe:
            child.add_argument("fen", metavar="FEN", help="the position")
        add_options(
            child, [o for o in _OPTIONS if o.name in ("variant", "bb-dir", *_OWN_FLAGS[name])]
        )


def run(args: argparse.Namespace) -> int:
    status: int = args.action(args, TablebaseSettings(**read_flags(args, _OPTIONS)))
    return status


def _build(_: argparse.Namespace, chosen: TablebaseSettings) -> int:
    pieces = chosen.pieces or (chosen.small and small_pieces(chosen.variant))
    if not pieces:
        raise ConfigError("say how large the tables are to be, as in --pieces 4")
    build = TableBuild(chosen.variant, pieces, chosen.bb_dir, chosen.threads, chosen.draw_rules)
    build_tables(build, pieces)
    return 0


def _probe(args: argparse.Namespace, chosen: TablebaseSettings) -> int:
    position = Position(args.fen, chosen.variant, draw_rules=chosen.draw_rules)
    show_probe(position, chosen.engine)
    return 0


def _verify(args: argparse.Namespace, chosen: TablebaseSettings) -> int:
    if names_database(chosen.engine):
        options = replace(chosen.engine, egdb_pieces=chosen.pieces or chosen.engine.egdb_pieces)
        variant = get_variant(chosen.variant).name if "variant" in args else None
        print(f"{verify_database(options, variant, afresh=True)} is sound.")
        if not chosen.bb_dir:
            return 0
    pieces, threads = chosen.pieces or MAX_PIECES, chosen.threads
    verify_folder(chosen.variant, chosen.bb_dir, pieces, threads, chosen.sample)
    return 0
