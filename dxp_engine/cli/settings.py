"""Settings from a TOML file, overridden by flags.

A command lists its settings once, as Options. ``add_options`` makes their flags, and
``read_settings`` merges those with the command's table in the ``--config`` file.
"""

import argparse
import codecs
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.errors import ConfigError
from dxp_engine.option import Option

TABLES = ("engine", "hub", "dxp")

_MAX_FILE_BYTES = 1 << 20
_METAVARS = {int: "N", float: "X", Path: "FILE"}


def add_config_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="TOML file of settings; flags override it"
    )


def add_engine_arguments(parser: argparse.ArgumentParser) -> None:
    """Add ``--config`` and the flags of the ``[engine]`` table."""
    group = parser.add_argument_group("engine")
    add_config_argument(group)
    add_options(group, ENGINE_OPTIONS, EngineOptions())
    # lidraughts-bot passes every option as --key=value, which argparse refuses for a switch.
    for option in (option for option in ENGINE_OPTIONS if option.kind is bool):
        for value in True, False:
            group.add_argument(
                f"--{option.name}={value}",
                f"--{option.name}={value}".lower(),
                action="store_const",
                const=value,
                dest=option.field,
                default=argparse.SUPPRESS,
                help=argparse.SUPPRESS,
            )


def engine_options(args: argparse.Namespace) -> EngineOptions:
    return EngineOptions(**read_settings(args, "engine", ENGINE_OPTIONS))


def check_data_files(options: EngineOptions) -> None:
    """Refuse a missing file at the start of a server, which loads it only for a client."""
    for kind, path in ("weights", options.weights), ("book", options.book_file):
        if path and not path.exists():
            raise ConfigError(f"there is no {kind} file {path}")


def add_options(
    parser: argparse._ActionsContainer, options: Iterable[Option], defaults: object = None
) -> None:
    """Add a flag for each option. The attributes of ``defaults`` are only shown in the help."""
    for option in options:
        default = getattr(defaults, option.field, None)
        text = option.help
        if default is not None and default is not False:
            text += f" (default: {default})"
        keywords: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if option.kind is not bool:
            metavar = option.metavar or _METAVARS.get(option.kind) or "|".join(option.choices)
            keywords = {"type": _flag_type(option), "metavar": metavar or None}
        parser.add_argument(
            f"--{option.name}", default=argparse.SUPPRESS, help=text.replace("%", "%%"), **keywords
        )


def read_settings(
    args: argparse.Namespace, table: str, options: Sequence[Option]
) -> dict[str, Any]:
    """Return the checked values that the user gave, by field name, with flags over the file."""
    path = getattr(args, "config", None)
    values = parse_table(_read_tables(path).get(table, {}), options, path, table) if path else {}
    return values | {o.field: getattr(args, o.field) for o in options if hasattr(args, o.field)}


def parse_table(
    entries: dict[str, Any], options: Sequence[Option], path: Path, table: str
) -> dict[str, Any]:
    """Check one table of the file at ``path``. A relative path in it starts from that file."""
    known = {option.name: option for option in options}
    values = {}
    for key, entry in entries.items():
        if (option := known.get(key)) is None:
            raise ConfigError(
                f"{path}: unknown key {key!r} in [{table}]; the keys are {', '.join(known)}"
            )
        try:
            value = option.parse(entry)
        except ConfigError as error:
            raise ConfigError(f"{path}: in [{table}], {error}") from None
        values[option.field] = path.parent / value if isinstance(value, Path) else value
    return values


def read_toml(path: Path) -> dict[str, Any]:
    """Read a TOML file, also as Windows editors save it: with a BOM, or in UTF-16."""
    import tomllib  # Most launches have no file, and an engine should start quickly.

    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MAX_FILE_BYTES:
        raise ConfigError(f"{path} is too large for a file of settings")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for number, line in enumerate(text.split("\n"), 1):
        # In a comment another encoding does no harm; in a value we would have to guess it.
        if "\N{REPLACEMENT CHARACTER}" in line and not line.lstrip().startswith("#"):
            raise ConfigError(f"{path}: line {number} is not UTF-8; save the file as UTF-8")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ConfigError(f"{path}: values are nested too deeply") from None
    except ValueError as error:
        hint = "; put a Windows path in 'single quotes'" if ":\\" in text else ""
        raise ConfigError(f"{path} is not valid TOML: {error}{hint}") from None


def _read_tables(path: Path) -> dict[str, Any]:
    document = read_toml(path)
    names = ", ".join(f"[{table}]" for table in TABLES)
    for name, entries in document.items():
        if not isinstance(entries, dict):
            raise ConfigError(f"{path}: key {name!r} must stand under one of {names}")
        if name not in TABLES:
            raise ConfigError(f"{path}: unknown table {name!r}; the tables are {names}")
    return document


def _flag_type(option: Option) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return option.parse(text)
        except ConfigError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse
