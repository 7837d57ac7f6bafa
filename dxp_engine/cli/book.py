"""``dxp-engine book``: build, import and show opening books."""

import argparse
import re
import sys
from pathlib import Path

from dxp_engine.book.build import ballot_lines, grow_book
from dxp_engine.book.draft import Draft
from dxp_engine.book.repertoire import Repertoire, import_repertoire
from dxp_engine.cli.actions import add_action
from dxp_engine.cli.analysts import add_analyst_arguments, analyst_options
from dxp_engine.cli.engine_settings import engine_options
from dxp_engine.cli.games_input import add_encoding_argument, check_output, games_of_one_variant
from dxp_engine.cli.progress import Progress
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.engine.book import book_line, playable
from dxp_engine.engine.book_file import load_book
from dxp_engine.engine.pool import AnalystPool
from dxp_engine.errors import PdnError
from dxp_engine.game import Position, get_variant
from dxp_engine.game.score import Score
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options

EXAMPLE = """
dxp-engine book build --variant english --positions 5000 --out my.book
dxp-engine book import games.pdn --plies 16 --min-games 2 --out club.book
dxp-engine book show --variant english --book-file my.book
"""

_MOVE_NUMBER = re.compile(r"[0-9]+\.+")
_BUILD = (
    Option("positions", int, "stop when the book has so many searched positions", 1, 10**7),
    Option("nodes", int, "nodes of each search", 1, 10**12),
)
_IMPORT = (
    Option("plies", int, "take so many first plies of each game", 1, 255),
    Option("min-games", int, "leave out a move that fewer games played", 1, 10**9),
    Option("nodes", int, "nodes of the search that values each move", 1, 10**12),
)
_BUILD_DEFAULTS = argparse.Namespace(positions=1000, nodes=1_000_000)
_IMPORT_DEFAULTS = argparse.Namespace(plies=20, min_games=1, nodes=50_000)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def add_book_action(name: str, summary: str, variant: str) -> argparse.ArgumentParser:
        action = add_action(actions, "book", name, summary, EXAMPLE)
        action.add_argument("--variant", metavar="V", help=f"default: {variant}")
        return action

    build = add_book_action(
        "build", "grow a book by search; run it again to resume", "international"
    )
    imports = add_book_action(
        "import", "add the openings of games to a book", "that of the first game"
    )
    imports.add_argument("file", metavar="FILE", help="PDN file, or - for stdin")
    add_encoding_argument(imports)
    add_options(build, _BUILD, _BUILD_DEFAULTS)
    add_options(imports, _IMPORT, _IMPORT_DEFAULTS)
    for action, tt_size in ((build, 20), (imports, 16)):
        action.add_argument(
            "--out", type=Path, metavar="FILE", help="the book to extend (default: VARIANT.book)"
        )
        add_analyst_arguments(action, tt_size)

    show = add_book_action("show", "list a position's book moves and their values", "international")
    show.add_argument("fen", nargs="?", metavar="FEN", help="default: the start position")
    show.add_argument(
        "--moves", default="", metavar="MOVES", help="play these first: '32-28 19-23'"
    )
    add_options(show, [o for o in ENGINE_OPTIONS if o.name.startswith("book-")], EngineOptions())


def run(args: argparse.Namespace) -> int:
    if args.action == "build":
        return _build(argparse.Namespace(**vars(_BUILD_DEFAULTS) | vars(args)))
    if args.action == "import":
        return _import(argparse.Namespace(**vars(_IMPORT_DEFAULTS) | vars(args)))
    return _show(args)


def _build(args: argparse.Namespace) -> int:
    variant = get_variant(args.variant or "international")
    path = args.out or Path(f"{variant}.book")
    check_output(path)
    draft = Draft(path, variant)
    with (
        AnalystPool(analyst_options(args)) as pool,
        Progress("positions", args.positions, done=draft.stored_searches()) as progress,
    ):
        searched = grow_book(
            draft,
            ballot_lines(variant),
            pool,
            positions=args.positions,
            nodes=args.nodes,
            progress=progress.update,
        )
    print(f"{path}: {searched} searched positions. Use it with --book-file {path}")
    return 0


def _import(args: argparse.Namespace) -> int:
    variant, games = games_of_one_variant(args)
    path = args.out or Path(f"{variant}.book")
    check_output(path, args.file)
    draft = Draft(path, variant)
    repertoire = Repertoire(args.plies)
    for game in games:
        repertoire.add(game)
    repertoire.drop_rare(args.min_games)
    if not repertoire.counts:
        raise PdnError(
            f"{args.file} has no {variant} move played in {args.min_games} or more games"
        )
    with (
        AnalystPool(analyst_options(args)) as pool,
        Progress("positions", len(repertoire.counts)) as progress,
    ):
        mistakes = import_repertoire(
            draft, repertoire, pool, nodes=args.nodes, progress=progress.update
        )
    positions, moves = draft.save()
    print(f"games imported: {repertoire.games}; moves left out as mistakes: {mistakes}")
    print(f"{path}: {moves} moves in {positions} positions. Use it with --book-file {path}")
    return 0


def _show(args: argparse.Namespace) -> int:
    options = engine_options(args)
    position = Position(args.fen, args.variant or "international")
    for text in _MOVE_NUMBER.sub(" ", args.moves).split():
        position = position.play(text)
    book = load_book(position.variant.name, options.book_file)
    if not options.book_file and not any(book.records()):
        name = position.variant.name
        print(f"There is no built-in book for {name}. Make one: book build --variant {name}")
        return 0
    moves = book.moves(position)
    if not moves:
        print(f"{position.fen()} is not in the book")
        return 0
    print(
        f"{position.turn} to move. Values are in men, for {position.turn}; "
        "* marks what the engine may play.",
        file=sys.stderr,
    )
    chosen = playable(moves, options)
    print(f"{'move':<8} {'value':>6}   games  line")
    for entry in moves:
        line = " ".join(map(str, book_line(book, position, entry.move)[1:]))
        value, star = Score(entry.value / 100).text, "*" if entry in chosen else " "
        print(f"{entry.move!s:<8} {value:>6} {star} {entry.games:5}  {line}".rstrip())
    return 0
