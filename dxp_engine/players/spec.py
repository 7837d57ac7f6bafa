"""Engine specs: which program is meant, how to reach it, and what it cannot do."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions, Limit
from dxp_engine.engine.machine import affordable_tt_size, auto_threads
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.errors import ConfigError
from dxp_engine.game import Variant
from dxp_engine.game.names import one_line
from dxp_engine.players.builtin import EnginePlayer
from dxp_engine.players.checkerboard import CheckerBoardPlayer, library_command
from dxp_engine.players.dxp_peer import DxpPeer
from dxp_engine.players.hub_process import HubProcess
from dxp_engine.players.parameters import unknown_parameter
from dxp_engine.players.player import Player
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.messages import PORT
from dxp_engine.protocols.hub.client import Version1, Version2
from dxp_engine.protocols.numbering import Numbering, Scheme
from dxp_engine.settings import Option, given, options_of, setting
from dxp_engine.settings.address import Address
from dxp_engine.settings.option import AUTO
from dxp_engine.transport.command import Command
from dxp_engine.transport.dxp_endpoint import Endpoint, Route

SPECS = "self, hub:COMMAND, hub1:COMMAND, dxp:HOST:PORT or checkerboard:PATH"
_DXP_ONLY = ("command", "connects", "trust_claims", "chat")
_NOT_FOR = {
    "self": ("folder", "numbering", *_DXP_ONLY),
    "hub": _DXP_ONLY,
    "hub1": _DXP_ONLY,
    "dxp": ("parameters", "ponder"),
    "checkerboard": ("ponder", "numbering", *_DXP_ONLY),
}
_LACKS = {
    "self": (),
    "dxp": ("analysis", "depth", "nodes", "infinite", "skill"),
    "checkerboard": ("depth", "nodes", "skill"),
}
_REFUSALS = {
    "analysis": "cannot analyse: DXP carries moves and no scores; use its Hub mode, if it has one",
    "depth": "has no depth limit; give it a time",
    "nodes": "has no node limit; give it a time",
    "infinite": "cannot be told to stop, so it needs a limit; give it a time",
    "skill": "has no skill levels; give it less time, or a parameter of its own",
}
_MAX_NAME_LENGTH = 64
_SHARED_TT_SIZE = 22  # For "auto" in another process, which cannot know of the other games


@dataclass(frozen=True, slots=True)
class _Source:
    """The settings that say which program is meant, and how to reach it."""

    spec: str | None = setting(None, SPECS)
    name: str | None = setting(None, "the name in the results")
    folder: Path | None = setting(None, "where its command runs")
    command: str | None = setting(None, "launches a DXP engine; {port} stands for the port")
    connects: bool = setting(False, "the DXP engine connects to us")


@dataclass(frozen=True, slots=True)
class EngineSpec:
    """``engine`` is our own engine's options, a command, or the way to a DXP program."""

    name: str
    protocol: str
    engine: EngineOptions | Command | Route
    _: KW_ONLY
    parameters: Mapping[str, str] = field(default_factory=dict)
    chat: Sequence[str] = ()
    ponder: bool = setting(False, "think on the opponent's time")
    numbering: str = setting(Scheme.NATIVE, "8x8 squares", choices=tuple(map(str, Scheme)))
    start_timeout: float = setting(60.0, "seconds to start up", 0.1, 86400)

    @property
    def is_own(self) -> bool:
        return isinstance(self.engine, EngineOptions)

    @property
    def fixed_address(self) -> Address | None:
        """The address that it alone can use, which limits it to one game at a time."""
        route = self.engine
        return route.address if isinstance(route, Route) and route.address.port else None

    @property
    def streams(self) -> bool:
        """Whether it tells of its lines while it searches."""
        return self.protocol in ("self", "hub", "hub1")

    @property
    def lacks(self) -> frozenset[str]:
        """Those of analysis, depth, nodes, infinite and skill that cannot be worked round."""
        return frozenset(_LACKS.get(self.protocol, ("skill",)))

    def require(
        self, limit: Limit | None = None, *, analysis: bool = False, skill: int = FULL_SKILL
    ) -> None:
        """Raise a ConfigError that names the first of these that the engine cannot do."""
        wanted: dict[str, object] = {"analysis": analysis, "skill": skill != FULL_SKILL}
        if limit:
            wanted |= {"depth": limit.depth, "nodes": limit.nodes, "infinite": limit.is_infinite}
        for ability, needed in wanted.items():
            if needed and ability in self.lacks:
                raise ConfigError(f"{self.name} {_REFUSALS[ability]}")

    def sharing(self, sharers: int) -> Self:
        """Return it with ``auto`` meaning its share, where so many engines search at once."""
        if isinstance(self.engine, EngineOptions):
            return replace(self, engine=replace(self.engine, sharers=sharers))
        parameters = dict(self.parameters)
        for name, value in self.parameters.items():
            if (name, value.lower()) == ("threads", AUTO):
                parameters[name] = str(auto_threads(sharers))
            elif (name.replace("_", "-"), value.lower()) == ("tt-size", AUTO) and sharers > 1:
                parameters[name] = str(min(affordable_tt_size(sharers), _SHARED_TT_SIZE))
        return replace(self, parameters=parameters)

    def player(self, variant: Variant) -> Player:
        engine, scheme = self.engine, Scheme(self.numbering)
        if isinstance(engine, EngineOptions):
            return EnginePlayer(engine, ponder=self.ponder)
        if isinstance(engine, Route):
            endpoint = Endpoint(engine, self.start_timeout)
            return DxpPeer(endpoint, Dialect(variant, scheme), self.chat)
        if self.protocol == "checkerboard":
            timeout = self.start_timeout
            return CheckerBoardPlayer(engine, variant, self.parameters, start_timeout=timeout)
        client = self.hub_client(variant)
        return HubProcess(
            engine, client, self.parameters, ponder=self.ponder, start_timeout=self.start_timeout
        )

    def hub_client(self, variant: Variant) -> Version2:
        numbering = Numbering(variant, Scheme(self.numbering))
        return (Version1 if self.protocol == "hub1" else Version2)(numbering)


_Spec = TypeVar("_Spec", bound=EngineSpec)
SPEC_OPTIONS = (*options_of(_Source), *options_of(EngineSpec))


def spec_values(words: Sequence[str], options: Sequence[Option] = SPEC_OPTIONS) -> dict[str, Any]:
    """Read ``SPEC [KEY=VALUE ...]``. A key that is not among the options is a parameter."""
    known = {option.name: option for option in options}
    values: dict[str, Any] = {"spec": words[0], "parameters": {}, "chat": []}
    said: dict[str, str] = {}
    for word in words[1:]:
        key, equals, text = word.partition("=")
        if not (key and equals):
            raise ConfigError(
                f"expected KEY=VALUE after the engine {words[0]}, not {word!r}; "
                'a command with arguments needs quotes: --engine "hub:./scan hub"'
            )
        if key == "chat":
            values["chat"].append(text)
        elif said.setdefault(key.replace("_", "-"), text) != text:
            raise ConfigError(f"{key} is given twice after the engine {words[0]}; give it once")
        elif key in known:
            values[known[key].field] = known[key].parse(text)
        else:
            values["parameters"][key] = text
    return values


def read_spec(
    values: Mapping[str, Any], base: Path, own: EngineOptions | None = None
) -> EngineSpec:
    """Build a spec from checked SPEC_OPTIONS, with ``parameters`` and ``chat``.

    Relative paths start from ``base``. The parameters of ``self`` change the options ``own``.
    """
    source = _Source(**given(_Source, values))
    spec = source.spec or ""
    protocol, _, target = (part.strip() for part in spec.partition(":"))
    if protocol not in _NOT_FOR or (protocol == "self") == bool(target):
        raise ConfigError(f"an engine's spec is {SPECS}, not {spec!r}")
    if unused := [key.replace("_", "-") for key in _NOT_FOR[protocol] if values.get(key)]:
        raise ConfigError(f"{spec} takes no {' or '.join(unused)}")
    parameters = {
        name: parameter_text(name, value) for name, value in values.get("parameters", {}).items()
    }
    engine: EngineOptions | Command | Route
    if protocol == "self":
        engine, name = _options(own or EngineOptions(), parameters, base), "dxp-engine"
        parameters = {}
    elif protocol == "dxp":
        engine = _route(target, source, base)
        name = engine.command.name if engine.command else str(engine.address)
    elif protocol == "checkerboard":
        engine = library_command(target, base, source.folder)
        name = Path(engine.words[-1]).stem
    else:
        engine = Command.parse(target, base, source.folder)
        name = engine.name
    name = name[:_MAX_NAME_LENGTH] if source.name is None else source.name
    if not (name := one_line(name, "an engine's name", _MAX_NAME_LENGTH)):
        raise ConfigError("an engine's name cannot be empty")
    chat, settings = values.get("chat", ()), given(EngineSpec, values)
    return EngineSpec(name, protocol, engine, parameters=parameters, chat=chat, **settings)


def named_apart(specs: Iterable[_Spec]) -> list[_Spec]:
    """Number the engines that share a name."""
    named: dict[str, _Spec] = {}
    for spec in specs:
        name, number = spec.name, 1
        while name in named:
            number += 1
            name = f"{spec.name} {number}"
        named[name] = replace(spec, name=name)
    return list(named.values())


def parameter_text(name: str, value: object) -> str:
    if not isinstance(value, str | int | float | Path):
        raise ConfigError(f"the parameter {name!r} must be text, a number, true or false")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _route(target: str, source: _Source, base: Path) -> Route:
    address, text = Address.parse(target, PORT), source.command or ""
    if address.port == 0 and "{port}" not in text:
        raise ConfigError(f"dxp:{target} means any free port, so it needs a command with {{port}}")
    command = Command.parse(text, base, source.folder) if text else None
    return Route(address, source.connects, command)


def _options(own: EngineOptions, parameters: Mapping[str, str], base: Path) -> EngineOptions:
    known = {option.name: option for option in ENGINE_OPTIONS}
    values: dict[str, Any] = {}
    for name, text in parameters.items():
        if (option := known.get(name.replace("_", "-"))) is None:
            raise ConfigError(f"self has {unknown_parameter(name, known)}")
        value = option.parse(text)
        values[option.field] = (base / value).absolute() if isinstance(value, Path) else value
    return replace(own, **values)
