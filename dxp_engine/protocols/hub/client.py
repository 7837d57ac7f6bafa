"""The GUI's end of Hub, in version 2 and in Scan 2.0's version 1: what to send, what lines mean."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dxp_engine.errors import MoveError, ProtocolError
from dxp_engine.game import Move, Position
from dxp_engine.protocols.hub.codec import Message, format_line, parse_line
from dxp_engine.protocols.hub.history import first_needed, last_irreversible
from dxp_engine.protocols.hub.level import Level
from dxp_engine.protocols.hub.notation import format_move, format_position, parse_move, variant_name
from dxp_engine.protocols.numbering import Numbering

_MAX_MEN = 1e6  # Far beyond any engine's scale: such a score is an unset variable.


@dataclass(frozen=True, slots=True)
class InfoReport:
    """What an ``info`` line says. The score is in men, for the side to move."""

    score: float
    depth: int | None
    nodes: int = 0
    pv: Sequence[str] = ()


class Version2:
    """Speaks to one engine process."""

    new_game = "new-game"
    done = "done"
    think = "go think"
    ponder = "go ponder"
    analyze = "go analyze"
    counts_nodes = True  # Whether ``level`` can set a node limit

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering

    def program(self, greeting: Sequence[str]) -> str:
        """Return the name and version that the engine gives."""
        fields: dict[str, str | None] = {}
        for line in greeting:
            with suppress(ProtocolError):
                if (message := parse_line(line)).command == "id":
                    fields |= message.fields
        return " ".join(filter(None, map(fields.get, ("name", "version"))))

    def declared(self, greeting: Sequence[str]) -> dict[str, str] | None:
        """Return each parameter of the engine with its enum values, or None if it cannot say."""
        found = {}
        for line in greeting:
            with suppress(ProtocolError):
                if (message := parse_line(line)).command == "param":
                    found[message.require("name")] = message.fields.get("values") or ""
        return found

    def setup(self, greeting: Sequence[str], parameters: Mapping[str, str]) -> list[str]:
        """Return the lines from ``wait`` to ``ready``, or raise if the variant is not played."""
        variant = self.numbering.variant
        name, values = variant_name(variant), (self.declared(greeting) or {}).get("variant")
        if "variant" not in parameters:
            if values is not None and (not values or name in values.split()):
                parameters = {"variant": name, **parameters}
            elif name != "normal":
                raise ProtocolError(
                    f"it does not offer the variant {name}; if it plays {variant} all the same, "
                    "give it a parameter named variant"
                )
        return [*(self._set(*parameter) for parameter in parameters.items()), "init"]

    def position(self, positions: Sequence[Position], moves: Sequence[Move]) -> list[str]:
        """Give the last position of a game, with as much of its past as matters."""
        first = first_needed(positions)
        return self.game(positions[first], moves[first:])

    def game(self, start: Position, moves: Sequence[Move]) -> list[str]:
        head = f"pos pos={format_position(start, self.numbering)}"
        played = " ".join(format_move(move, self.numbering) for move in moves)
        return [f'{head} moves="{played}"' if played else head]

    def level(self, level: Level) -> list[str]:
        return [format_line(level.message())]

    def report(self, line: str) -> InfoReport | None:
        with suppress(ProtocolError):
            fields = parse_line(line).fields
            if fields.get("multipv", "1") == "1":
                score, depth, nodes, pv = map(fields.get, ("score", "depth", "nodes", "pv"))
                return _report(score, 1, depth, nodes, (pv or fields.get("move") or "").split())
        return None

    def report_on(self, move: Move, position: Position, infos: Sequence[str]) -> InfoReport | None:
        """Return the latest report that is not about another move, or else the latest."""
        latest = None
        for report in filter(None, map(self.report, reversed(infos))):
            if self.line(replace(report, pv=report.pv[:1]), position) in ((), (move,)):
                return report
            latest = latest or report
        return latest

    def line(self, report: InfoReport, position: Position) -> tuple[Move, ...]:
        """Return the moves of a report, as far as they are legal and unambiguous."""
        moves = []
        with suppress(MoveError):
            for text in report.pv:
                moves.append(move := parse_move(text, position, self.numbering))
                position = position.play(move)
        return tuple(moves)

    def answer(self, line: str) -> tuple[str, str | None]:
        """Return the move in the last line of a search, and the reply that it expects."""
        fields = parse_line(line).fields
        return fields.get("move") or "", fields.get("ponder")

    def _set(self, name: str, value: str) -> str:
        return format_line(Message("set-param", {"name": name, "value": value}))


class Version1(Version2):
    """Arguments go by position, and times are milliseconds."""

    new_game = "new"
    done = "move"
    think = "go"
    ponder = "ponder"
    analyze = "analyse"
    counts_nodes = False

    def declared(self, greeting: Sequence[str]) -> None:
        return None

    def position(self, positions: Sequence[Position], moves: Sequence[Move]) -> list[str]:
        """Send only the moves that a repetition can involve, since each takes a line."""
        first = last_irreversible(positions)
        return self.game(positions[first], moves[first:])

    def game(self, start: Position, moves: Sequence[Move]) -> list[str]:
        text = format_position(start, self.numbering)
        played = (f"move {format_move(move, self.numbering)}" for move in moves)
        return [f"pos {text[0].lower()}{text[1:]}", *played]

    def level(self, level: Level) -> list[str]:
        lines = [f"depth {level.depth}"] if level.depth else []
        if level.move_time is not None:
            lines.append(f"time {max(round(level.move_time * 1000), 1)}")
        if level.time is not None:
            clock, increment = round(level.time * 1000), int((level.inc or 0) * 1000)
            lines.append(f"level {level.moves or 0} {clock} {increment}")
        return lines

    def report(self, line: str) -> InfoReport | None:
        _, depth, _, score, nodes, *rest = [*line.split(), "", "", "", ""]
        return _report(score, 100, depth, nodes, [*filter(None, rest[2:])])

    def answer(self, line: str) -> tuple[str, str | None]:
        _, move, reply, *_ = [*line.split(), "", ""]
        return move, reply or None

    def _set(self, name: str, value: str) -> str:
        return " ".join(f"set {name} {value}".split())


def _report(
    score: str | None, per_man: int, depth: str | None, nodes: str | None, pv: Sequence[str]
) -> InfoReport | None:
    try:
        men = float((score or "").replace(",", ".")) / per_man
    except ValueError:
        return None
    if not abs(men) <= _MAX_MEN:
        return None
    return InfoReport(men, _count(depth, 4), _count(nodes, 18) or 0, pv)


def _count(text: str | None, digits: int) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) <= digits else None
