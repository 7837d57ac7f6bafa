"""Write the manual's tables of commands and settings from their declarations.

A page asks for a table with the lines ``<!-- generated: NAME -->`` and ``<!-- end -->``.
"""

import argparse
import importlib
import math
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from unittest import mock

from dxp_engine.settings import Option

DOCS = Path(__file__).parents[1] / "docs"

_GENERATED = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_SETTINGS = {
    "engine": ("dxp_engine.engine", "ENGINE_OPTIONS"),
    "hub": ("dxp_engine.cli.commands.hub", "OPTIONS"),
    "checkerboard": ("dxp_engine.server.checkerboard_settings", "OPTIONS"),
}
_KINDS = {bool: "true, false", int: "a whole number", float: "a number", str: "text"}


class EveryCore(int):
    """Stands for the number of cores, which differs from one machine to the next."""

    def __str__(self) -> str:
        return "one for each core"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only name the pages that are stale")
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder of the pages")
    args = parser.parse_args()
    stale = False
    # Two defaults differ between machines. The commands compute them on import, so only after this.
    os.environ["DXP_ENGINE_TABLES"] = "the tables in your data folder"
    with mock.patch("dxp_engine.jobs.cores.core_count", lambda: EveryCore(1)):
        for page in sorted(args.docs.rglob("*.md")):
            old = page.read_text(encoding="utf-8")
            new = _GENERATED.sub(lambda m: f"{m[1]}\n{generate(m[2])}\n\n{m[3]}", old)
            if new != old and args.check:
                stale = True
                print(f"{page.name} is stale; renew it with: python tools/manual_tables.py")
            elif new != old:
                page.write_text(new, encoding="utf-8", newline="\n")
                print(f"renewed {page.name}")
    return int(stale)


def generate(name: str) -> str:
    if name == "commands":
        return "\n\n".join(_commands())
    rows = [
        (f"`{option.name}`", _default(option), _values(option), _sentence(option.help))
        for option in _settings(name)
    ]
    return _table(("Name", "Default", "Values", "Meaning"), rows)


def _settings(name: str) -> Sequence[Option]:
    module, attribute = _SETTINGS[name]
    options: Sequence[Option] = getattr(importlib.import_module(module), attribute)
    return options


def _default(option: Option) -> str:
    if option.default is None:
        return ""
    return f"`{str(option.default).lower() if option.kind is bool else option.default}`"


def _values(option: Option) -> str:
    if option.choices:
        return ", ".join(f"`{choice}`" for choice in option.choices)
    if option.maximum < math.inf:
        return f"{option.minimum:,.12g} to {option.maximum:,.12g}{', `auto`' * option.auto}"
    if option.minimum > -math.inf:
        return f"{option.minimum} or more"
    return _KINDS.get(option.kind, "a path")


def _commands() -> Iterator[str]:
    from dxp_engine.cli.main import COMMANDS
    from dxp_engine.settings.flags import add_options

    engine = argparse.ArgumentParser(add_help=False)
    add_options(engine, _settings("engine"))
    engine_rows = [_row(action) for action in engine._actions]
    rows = [(f"[`{name}`](#{name})", _sentence(text)) for name, text in COMMANDS.items()]
    yield _table(("Command", "What it does"), rows)
    for name, summary in COMMANDS.items():
        command = importlib.import_module(f"dxp_engine.cli.commands.{name}")
        parser = argparse.ArgumentParser(add_help=False)
        command.add_arguments(parser)
        yield f"## {name}"
        yield f"{_sentence(summary)}."
        yield f"```sh\n{textwrap.dedent(command.EXAMPLE).strip()}\n```"
        yield from _arguments(name, parser, engine_rows)


def _arguments(
    name: str, parser: argparse.ArgumentParser, engine_rows: Sequence[tuple[str, str]]
) -> Iterator[str]:
    """Describe a command and its actions. The engine's settings are named, not repeated."""
    rows = [
        _row(action)
        for action in parser._actions
        if action.help != argparse.SUPPRESS
        and not isinstance(action, argparse._HelpAction | argparse._SubParsersAction)
    ]
    common = [row for row in rows if row in engine_rows]
    if len(common) < len(engine_rows) / 3:
        common = []
    if own := [row for row in rows if row not in common]:
        yield _table(("Argument", "Meaning"), own)
    if common:
        flags = ", ".join(f"`{re.findall(r'--[a-z-]+', usage)[0]}`" for usage, _ in common)
        text = f"It also takes these [engine settings](configuration.md#engine): {flags}."
        yield textwrap.fill(text, 100, break_on_hyphens=False)
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for action_name, child in action.choices.items():
                yield f"### {name} {action_name}"
                if child.description:
                    yield child.description
                yield from _arguments(f"{name} {action_name}", child, engine_rows)


def _row(action: argparse.Action) -> tuple[str, str]:
    """Format an argument ourselves, since argparse's layout differs between Python versions."""
    name = action.metavar or "|".join(map(str, action.choices or ())) or action.dest.upper()
    first, rest = (name, name) if isinstance(name, str) else (name[0], name[-1])
    forms = {0: "", 2: f"{first} {rest}", "?": f"[{first}]", "*": f"[{first} ...]"}
    forms["+"] = f"{first} [{rest} ...]"
    value = forms.get(action.nargs, first) if action.nargs is not None else first
    usages = [f"{flag} {value}".strip() for flag in action.option_strings] or [value]
    # On Windows a default path has backslashes.
    meaning = _sentence(((action.help or "") % vars(action)).replace("\\", "/"))
    if action.required and action.option_strings:
        meaning += " (required)"
    return ", ".join(f"`{usage}`" for usage in usages), meaning


def _sentence(text: str) -> str:
    """Begin with a capital, unless the first word is a name, and set flags as code."""
    if re.match(r"[a-z]+(?:[ :;']|,(?! [a-z]+,)|$)", text):
        text = text[0].upper() + text[1:]
    text = re.sub(r"[*<]", r"\\\g<0>", text)
    return re.sub(r"(?<![\w`-])--[a-z][a-z-]*", r"`\g<0>`", text)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    # No way to escape a bar in a code span works in both GitHub and MkDocs.
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '/') for c in line)} |" for line in lines)


if __name__ == "__main__":
    sys.exit(main())
