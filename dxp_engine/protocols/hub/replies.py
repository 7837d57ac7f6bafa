"""The lines that the engine sends."""

from pathlib import Path

from dxp_engine.game import Position
from dxp_engine.protocols.hub.actions import Send
from dxp_engine.protocols.hub.codec import Message, format_line
from dxp_engine.protocols.hub.notation import format_move
from dxp_engine.protocols.numbering import Numbering
from dxp_engine.protocols.search_line import SearchLine
from dxp_engine.settings import Option
from dxp_engine.settings.option import AUTO
from dxp_engine.version import __version__

_TYPES = {bool: "bool", int: "int", float: "real", str: "string", Path: "string"}
_MAX_ERROR_LENGTH = 1000


def identity() -> Send:
    fields = {
        "name": "dxp-engine",
        "version": __version__,
        "author": "The dxp-engine project",
        "country": "International",
    }
    return _send("id", fields)


def parameter(option: Option, value: object) -> Send:
    text = str(value).lower() if option.kind is bool else "" if value is None else str(value)
    # pydraughts cannot read an equals sign inside a value, and wants the name first.
    fields = {"name": option.name, "value": text.replace("=", "?"), "type": _TYPES[option.kind]}
    if option.choices:
        fields |= {"type": "enum", "values": " ".join(option.choices)}
    elif option.auto and value == AUTO:  # A client would fail to read it as a number.
        fields["type"] = "string"
    elif option.kind in (int, float):
        fields |= {"min": str(option.minimum), "max": str(option.maximum)}
    return _send("param", fields)


def info(finding: SearchLine, numbering: Numbering, *, ranked: bool) -> Send:
    fields = {"depth": str(finding.depth)}
    if finding.known_score is not None:
        fields["score"] = f"{finding.known_score:.2f}"
    fields |= {"nodes": str(finding.nodes), "time": f"{finding.seconds:.3f}"}
    if finding.seconds > 0:
        fields["nps"] = f"{finding.nodes / finding.seconds / 1e6:.1f}"
    if ranked:
        fields["multipv"] = str(finding.rank)
    if wdl := finding.wdl:  # Without spaces, which some clients expect only in a pv
        fields["wdl"] = ",".join(f"{chance:.3f}" for chance in wdl.rounded(3))
        fields["bound"] = finding.bound
    # draughtsnet fails on a pv of one move in quotes, and lidraughts-bot clips a bare one.
    name = "pv" if len(finding.pv) > 1 else "move"
    fields[name] = " ".join(format_move(move, numbering) for move in finding.pv)
    return _send("info", fields)


def done(finding: SearchLine, position: Position, numbering: Numbering) -> Send:
    best, *rest = finding.pv
    fields = {"move": format_move(best, numbering)}
    # lidraughts-bot would ask us to ponder even where the reply ends the game.
    if rest and position.play(best).play(rest[0]).legal_moves():
        fields["ponder"] = format_move(rest[0], numbering)
    return _send("done", fields)


def error(cause: object) -> Send:
    return _send("error", {"message": str(cause)[:_MAX_ERROR_LENGTH]})


def _send(command: str, fields: dict[str, str]) -> Send:
    # Clients decode in the system's code page, and only ASCII is safe in all of those.
    line = format_line(Message(command, fields))
    return Send(line.encode("ascii", "backslashreplace").decode())
