"""``dxp-engine pdn``: check PDN files by replaying them, and write them out clean."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from dxp_engine.cli.actions import add_action
from dxp_engine.cli.games_input import PdnSettings
from dxp_engine.errors import PdnError
from dxp_engine.files.output import Output
from dxp_engine.files.signals import interrupted_status
from dxp_engine.game.pdn import GameTree, Problem, write_pdn
from dxp_engine.settings import options_of
from dxp_engine.settings.flags import add_options, read_flags

EXAMPLE = """
dxp-engine pdn check games.pdn --json
dxp-engine pdn convert old.pdn --variant russian --out clean.pdn
"""

_JSON_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    check = add_action(
        actions, "pdn", "check", "replay every game; exit with 1 on an error", EXAMPLE
    )
    convert = add_action(
        actions, "pdn", "convert", "write strict PDN 3.0 in UTF-8; exit with 1 on an error", EXAMPLE
    )
    for action in check, convert:
        action.add_argument("file", metavar="FILE", help="PDN file, or - for stdin")
        add_options(action, options_of(PdnSettings))
    check.add_argument("--strict", action="store_true", help="count what was repaired as errors")
    check.add_argument("--json", action="store_true", help="print the report as JSON")
    convert.add_argument("--out", type=Path, metavar="FILE", help="where to (default: stdout)")


def run(args: argparse.Namespace) -> int:
    settings = PdnSettings(**read_flags(args, options_of(PdnSettings)))
    games = settings.read(args.file, strict=args.action == "check" and args.strict)
    if args.action == "convert":
        return _convert(games, args.file, args.out)
    return _check_as_json(games, args.file) if args.json else _check(games)


class _Tally:
    """Counts over the games of a file."""

    def __init__(self) -> None:
        self.games = self.plies = self.warnings = self.errors = 0
        self.variants: Counter[str] = Counter()

    def add(self, game: GameTree) -> None:
        self.games += 1
        self.plies += game.plies
        self.warnings += len(game.warnings)
        self.errors += len(game.errors)
        self.variants[game.variant.name if game.playable else "unsupported"] += 1


def _messages(game: GameTree) -> Iterator[str]:
    found = [("warning", p) for p in game.warnings] + [("error", p) for p in game.errors]
    for level, problem in sorted(found, key=lambda entry: entry[1].line):
        yield f"{level}: {problem}"


def _check(games: Iterator[GameTree]) -> int:
    tally = _Tally()
    for game in games:
        tally.add(game)
        for message in _messages(game):
            print(message)
    variants = ", ".join(f"{count} {name}" for name, count in tally.variants.most_common())
    print(
        f"games: {tally.games}{f' ({variants})' if variants else ''}, plies: {tally.plies}, "
        f"warnings: {tally.warnings}, errors: {tally.errors}"
    )
    return int(tally.errors > 0)


def _check_as_json(games: Iterator[GameTree], file: str) -> int:
    tally = _Tally()
    warnings: list[Problem] = []
    errors: list[Problem] = []
    try:
        for game in games:
            tally.add(game)
            warnings += game.warnings
            errors += game.errors
    except PdnError as error:
        errors.append(Problem(file, 1, 0, str(error)))
    report = {
        "version": _JSON_VERSION,
        "games": tally.games,
        "plies": tally.plies,
        "variants": dict(tally.variants),
        "warnings": [asdict(problem) for problem in warnings],
        "errors": [asdict(problem) for problem in errors],
    }
    print(json.dumps(report, indent=2))
    return int(bool(errors))


def _convert(games: Iterator[GameTree], file: str, out: Path | None) -> int:
    tally = _Tally()

    def reported() -> Iterator[GameTree]:
        for game in games:
            tally.add(game)
            for message in _messages(game):
                print(message, file=sys.stderr)
            yield game

    stopped = False
    # Never over the input: a wrong guess at the variant or the encoding could not be undone.
    with Output(out, file) as output:
        with output.writing() as target:
            try:
                write_pdn(target, reported())
            except KeyboardInterrupt:
                stopped = output.partial = True
        if output.note:
            print(output.note, file=sys.stderr)
    if stopped:
        print(f"stopped at game {tally.games}", file=sys.stderr)
        return interrupted_status()
    return int(tally.errors > 0)
