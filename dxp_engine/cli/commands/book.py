"""``dxp-engine book``: research positions, and build, import, show and export books."""

import argparse
from dataclasses import replace
from pathlib import Path

from dxp_engine.book.book_jobs import (
    ImportSettings,
    ballot_roots,
    build_book,
    file_roots,
    import_games,
)
from dxp_engine.book.export import export_book
from dxp_engine.book.listing import list_moves
from dxp_engine.book.research import TT_SIZE, Effort
from dxp_engine.book.roots import position_roots
from dxp_engine.cli.actions import add_action
from dxp_engine.cli.analyst_flags import (
    add_analyst_arguments,
    add_scheduler_flag,
    analyst_options,
    scheduler_of,
)
from dxp_engine.cli.engine_settings import engine_options
from dxp_engine.engine import ENGINE_OPTIONS
from dxp_engine.engine.book_file import BOOK_FORMAT
from dxp_engine.errors import ConfigError
from dxp_engine.game import Position
from dxp_engine.game.pdn import parse_moves
from dxp_engine.game.pdn.games_input import PdnSettings
from dxp_engine.settings import Option, options_of
from dxp_engine.settings.common import VARIANT
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine book build --variant english --positions 5000 --out my.book
dxp-engine book build --moves "32-28 19-23" --positions 200 --out research.book
dxp-engine book export --book-file research.book --out research.pdn
dxp-engine book import games.pdn --plies 16 --min-games 2 --out club.book
dxp-engine book show --book-file my.book
"""

_BUILD_TT_SIZE, _IMPORT_TT_SIZE = TT_SIZE, 16
_PLIES = Option("plies", int, "end each line after so many plies", 1, 10**4)
_BOOK_VARIANT = replace(
    VARIANT, default=None, help="default: that of --book-file, else international"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    build = add_action(
        actions, "book", "build", "grow a book by search; run it again to resume", EXAMPLE
    )
    build.add_argument("--fen", help="research this position (default: the start and the ballots)")
    build.add_argument(
        "--from", dest="file", metavar="FILE", help="research every line of this PDN"
    )
    add_options(build, [*options_of(PdnSettings), *options_of(Effort)])
    add_scheduler_flag(build)
    imports = add_action(actions, "book", "import", "add the openings of games to a book", EXAMPLE)
    imports.add_argument("file", metavar="FILE", help="PDN file, or - for stdin")
    add_options(imports, options_of(ImportSettings))
    for action, tt_size in (build, _BUILD_TT_SIZE), (imports, _IMPORT_TT_SIZE):
        action.add_argument(
            "--out", type=Path, metavar="FILE", help="the book to extend (default: VARIANT.book)"
        )
        add_analyst_arguments(action, tt_size)

    show = add_action(
        actions, "book", "show", "list a position's book moves and their values", EXAMPLE
    )
    show.add_argument("fen", nargs="?", metavar="FEN", help="default: the start position")
    add_options(show, [_BOOK_VARIANT, *(o for o in ENGINE_OPTIONS if o.name.startswith("book-"))])

    export = add_action(actions, "book", "export", "write a book as PDN with scores", EXAMPLE)
    export.add_argument("--fen", help="start here (default: all that the book was built from)")
    export.add_argument("--out", type=Path, metavar="FILE", help="the PDN file (default: stdout)")
    add_options(
        export, [_BOOK_VARIANT, _PLIES, *(o for o in ENGINE_OPTIONS if o.name == "book-file")]
    )
    for action in build, show, export:
        action.add_argument("--moves", metavar="MOVES", help="play these first: '32-28 19-23'")


def run(args: argparse.Namespace) -> int:
    return {"build": _build, "import": _import, "show": _show, "export": _export}[args.action](args)


def _build(args: argparse.Namespace) -> int:
    effort = Effort(**read_flags(args, options_of(Effort)))
    options = analyst_options(args, _BUILD_TT_SIZE)
    if args.file is None:
        position = _position(args)
        usual = not _is_given(args) and position == Position(variant=position.variant)  # Not frysk
        roots = ballot_roots(position.variant) if usual else position_roots(position)
    elif _is_given(args):
        raise ConfigError("give either --from, or --fen and --moves")
    else:
        roots = file_roots(args.file, PdnSettings(**read_flags(args, options_of(PdnSettings))))
    return build_book(roots, effort, options, args.out, scheduler_of(args), args.file)


def _import(args: argparse.Namespace) -> int:
    settings = ImportSettings(**read_flags(args, options_of(ImportSettings)))
    return import_games(args.file, settings, analyst_options(args, _IMPORT_TT_SIZE), args.out)


def _show(args: argparse.Namespace) -> int:
    list_moves(_position(args), engine_options(args))
    return 0


def _export(args: argparse.Namespace) -> int:
    position, plies = _position(args), read_flags(args, [_PLIES]).get("plies")
    start = position if _is_given(args) else None
    export_book(position.variant, engine_options(args).book_file, start, plies, args.out)
    return 0


def _is_given(args: argparse.Namespace) -> bool:
    return args.fen is not None or args.moves is not None


def _position(args: argparse.Namespace) -> Position:
    given = read_flags(args, [VARIANT])
    if not given and (book := getattr(args, "book_file", None)):
        given = {"variant": BOOK_FORMAT.variant_of(book)}
    position = Position(args.fen, **given)
    for move in parse_moves(args.moves or "", position):
        position = position.play(move)
    return position
