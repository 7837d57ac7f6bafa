"""Replays a recorded Hub conversation against a fresh session."""

from collections import defaultdict

from dxp_engine.protocols.hub.actions import StartSearch
from dxp_engine.protocols.hub.codec import command_of, parse_line
from dxp_engine.protocols.hub.notation import parse_move
from dxp_engine.server.hub import HubSettings
from dxp_engine.transport.trace import TraceKind
from tests.hub.wire import finding, sent
from tests.traces import read_trace


def replay(path):
    """Return (recorded, replayed) replies for each connection in a trace."""
    connections = defaultdict(list)
    for event in read_trace(path, "hub"):
        connections[event.connection].append(event)
    return [_replay(events) for events in connections.values()]


def _replay(events):
    recorded = [event.data for event in events if event.kind is TraceKind.OUT]
    session = _settings(recorded).session()
    actions = []
    for event in events:
        if event.kind is TraceKind.IN:
            actions += session.receive(event.data)
        elif event.kind is TraceKind.OUT and event.data.startswith("done move="):
            # The recorded move stands in for the search, which depends on time and version.
            search = [action for action in actions if isinstance(action, StartSearch)][-1]
            position, moves = search.position, []
            for text in parse_line(event.data).fields.values():
                moves.append(parse_move(text, position, session.numbering))
                position = position.play(moves[-1])
            actions += session.finish(finding(*moves))
    return _essentials(recorded), _essentials(sent(actions))


def _settings(recorded):
    """Recover the flags that the engine was started with from its handshake."""
    declared = [parse_line(line).fields for line in recorded if command_of(line) == "param"]
    wanted = ("variant", "numbering")
    return HubSettings(**{p["name"]: p["value"] for p in declared if p["name"] in wanted})


def _essentials(lines):
    return [line for line in lines if command_of(line) not in ("id", "param", "info")]
