"""An engine that takes part: how it is described, checked, and made into a Player."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dxp_engine.arena.engine_limit import LIMIT_OPTIONS, EngineLimit
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.errors import ConfigError
from dxp_engine.game import Variant
from dxp_engine.players.builtin import EnginePlayer
from dxp_engine.players.dxp_peer import DxpPeer
from dxp_engine.players.hub_process import HubProcess
from dxp_engine.players.player import Player
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.messages import PORT
from dxp_engine.protocols.hub.client import Version1, Version2
from dxp_engine.protocols.numbering import Numbering, Scheme
from dxp_engine.settings import given, options_of, setting
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Endpoint, Route
from dxp_engine.transport.tcp import Address

SPECS = "self, hub:COMMAND, hub1:COMMAND or dxp:HOST:PORT"
_DXP_ONLY = ("command", "connects", "trust_claims", "chat")
_NOT_FOR = {
    "self": ("folder", "numbering", *_DXP_ONLY),
    "hub": _DXP_ONLY,
    "hub1": _DXP_ONLY,
    "dxp": ("parameters", "ponder"),
}
_MAX_NAME_LENGTH = 64


@dataclass(frozen=True, slots=True)
class _Source:
    """The settings that say which program an entrant is, and how to reach it."""

    spec: str | None = setting(None, SPECS)
    name: str | None = setting(None, "the name in the results")
    folder: Path | None = setting(None, "where its command runs")
    command: str | None = setting(None, "launches a DXP engine; {port} stands for the port")
    connects: bool = setting(False, "the DXP engine connects to us")


@dataclass(frozen=True, slots=True)
class Entrant:
    """``engine`` is our own engine's options, a Hub command, or the way to a DXP program."""

    name: str
    protocol: str
    engine: EngineOptions | Command | Route
    limit: EngineLimit = field(default_factory=EngineLimit)
    parameters: Mapping[str, str] = field(default_factory=dict)
    chat: Sequence[str] = ()
    ponder: bool = setting(False, "think on the opponent's time")
    trust_claims: bool = setting(False, "believe its reason for ending a game")
    numbering: str = setting(Scheme.NATIVE, "8x8 squares", choices=tuple(map(str, Scheme)))
    start_timeout: float = setting(60.0, "seconds to start up", 0.1, 86400)

    @property
    def fixed_address(self) -> Address | None:
        """The address that it alone can use, which limits it to one game at a time."""
        route = self.engine
        return route.address if isinstance(route, Route) and route.address.port else None

    def player(self, variant: Variant) -> Player:
        engine, scheme = self.engine, Scheme(self.numbering)
        if isinstance(engine, EngineOptions):
            return EnginePlayer(engine, ponder=self.ponder)
        if isinstance(engine, Route):
            endpoint = Endpoint(engine, self.start_timeout)
            return DxpPeer(endpoint, Dialect(variant, scheme), self.chat)
        client = self.hub_client(variant)
        return HubProcess(
            engine, client, self.parameters, ponder=self.ponder, start_timeout=self.start_timeout
        )

    def hub_client(self, variant: Variant) -> Version2:
        numbering = Numbering(variant, Scheme(self.numbering))
        return (Version1 if self.protocol == "hub1" else Version2)(numbering)

    def check(self, variant: Variant) -> None:
        """Raise a DraughtsError if it cannot play this variant at its limit."""
        if isinstance(self.engine, EngineOptions):
            load_evaluator(variant.name, self.engine.weights)
        elif self.protocol == "hub1" and self.limit.nodes:
            raise ConfigError("Hub version 1 has no node limit; give it a depth or a time")
        elif self.protocol == "dxp" and self.limit.control != (
            clock := self.limit.nearest_in_dxp()
        ):
            raise ConfigError(
                f"DXP cannot send {self.limit}: it has only a clock for the whole game, as three "
                "characters of minutes, with no increment. Give this engine a clock of its own: "
                f'add tc={clock} after its SPEC, or tc = "{clock}" to its [[engines]]'
            )

    def identity(self) -> dict[str, object]:
        """Return what must stay the same for an event to be resumed."""
        engine = self.engine
        about: dict[str, object] = {"protocol": self.protocol, "limit": str(self.limit)}
        if isinstance(engine, EngineOptions):
            for option in ENGINE_OPTIONS:
                if (value := getattr(engine, option.field)) != option.default:
                    about[option.name] = _fingerprint(value)
        command = engine.command if isinstance(engine, Route) else engine
        if isinstance(command, Command):
            about |= {"command": str(command), "folder": str(command.folder)}
        if isinstance(engine, Route):
            about |= {"address": str(engine.address), "connects": engine.peer_connects}
            about |= {"chat": list(self.chat), "trust-claims": self.trust_claims}
        about |= {"ponder": self.ponder, "numbering": str(self.numbering)}
        return {"name": self.name, **about, "parameters": dict(self.parameters)}


ENTRANT_OPTIONS = (*options_of(_Source), *options_of(Entrant), *LIMIT_OPTIONS)


def make_entrant(
    values: Mapping[str, Any], base: Path, limit: EngineLimit | None = None
) -> Entrant:
    """Build an entrant from checked ENTRANT_OPTIONS, with ``parameters`` and ``chat``.

    Relative paths start from ``base``. ``limit`` applies unless it has one of its own.
    """
    source = _Source(**given(_Source, values))
    spec = source.spec or ""
    protocol, _, target = (part.strip() for part in spec.partition(":"))
    if protocol not in _NOT_FOR or (protocol == "self") == bool(target):
        raise ConfigError(f"an engine's spec is {SPECS}, not {spec!r}")
    if unused := [key.replace("_", "-") for key in _NOT_FOR[protocol] if values.get(key)]:
        raise ConfigError(f"{spec} takes no {' or '.join(unused)}")
    parameters = {name: _text(name, value) for name, value in values.get("parameters", {}).items()}
    engine: EngineOptions | Command | Route
    if protocol == "self":
        engine, name, parameters = _options(parameters, base), "dxp-engine", {}
    elif protocol == "dxp":
        engine = _route(target, source, base)
        name = engine.command.name if engine.command else str(engine.address)
    else:
        engine = Command.parse(target, base, source.folder)
        name = engine.name
    name = (name[:_MAX_NAME_LENGTH] if source.name is None else source.name).strip()
    if not (name.isprintable() and 0 < len(name) <= _MAX_NAME_LENGTH):
        raise ConfigError(f"a name is 1 to {_MAX_NAME_LENGTH} printable characters, not {name!r}")
    limit, chat = EngineLimit.given(values) or limit or EngineLimit(), values.get("chat", ())
    return Entrant(name, protocol, engine, limit, parameters, chat, **given(Entrant, values))


def _route(target: str, source: _Source, base: Path) -> Route:
    address, text = Address.parse(target, PORT), source.command or ""
    if address.port == 0 and "{port}" not in text:
        raise ConfigError(f"dxp:{target} means any free port, so it needs a command with {{port}}")
    command = Command.parse(text, base, source.folder) if text else None
    return Route(address, source.connects, command)


def _options(parameters: Mapping[str, str], base: Path) -> EngineOptions:
    known = {option.name: option for option in ENGINE_OPTIONS}
    values: dict[str, Any] = {}
    for name, text in parameters.items():
        if name not in known:
            raise ConfigError(f"self has no parameter {name!r}; it has {', '.join(known)}")
        value = known[name].parse(text)
        values[known[name].field] = (base / value).absolute() if isinstance(value, Path) else value
    return EngineOptions(**values)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | int | float):
        raise ConfigError(f"the parameter {name!r} must be text, a number, true or false")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _fingerprint(value: object) -> object:
    """A file counts by its content: new weights under the old name are another engine."""
    if isinstance(value, Path):
        return f"crc32 {zlib.crc32(value.read_bytes()):08x}" if value.is_file() else str(value)
    return value
