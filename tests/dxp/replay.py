"""Replays a ``--trace`` file against the codec and the session, with no socket and no search.

The peer's bytes are fed in as they were read. Our own moves, requests and endings are taken from
the trace; everything else that the session sends must equal what was recorded.
"""

from collections import defaultdict, deque

from dxp_engine.game import Outcome, Position, Reason
from dxp_engine.protocols.dxp.codec import Decoder
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.events import Ended, Send
from dxp_engine.protocols.dxp.messages import (
    Chat,
    EndReason,
    GameAccept,
    GameEnd,
    GameRequest,
    MoveMessage,
)
from dxp_engine.protocols.dxp.session import Session, State
from dxp_engine.protocols.numbering import Scheme
from dxp_engine.transport.trace import TraceKind
from tests.traces import read_trace


def replay(path):
    """Return the games of a trace. A fault of the peer is raised as it was in play."""
    connections = defaultdict(list)
    for event in read_trace(path, "dxp"):
        connections[event.connection].append(event)
    return [game for events in connections.values() for game in _Replay(events).games]


class _Replay:
    def __init__(self, events):
        about = dict(word.split("=") for word in events[0].data.split() if "=" in word)
        ours = Decoder().feed("".join(e.data for e in events if e.kind is TraceKind.OUT).encode())
        name = next((m.name for m in ours if isinstance(m, GameRequest | GameAccept)), "")
        start = Position(variant=about["variant"], draw_rules=about.get("draw-rules", "standard"))
        self.dialect = Dialect(start.variant, Scheme(about["numbering"]), start)
        self.session = Session(
            name,
            self.dialect,
            events[0].seconds,
            initiator=about["role"] == "Initiator",
            games=int(about["games"]) or None,
        )
        self.games, self.due, self.inbox = [], deque(), deque()
        decoder = Decoder()
        for event in events:
            data = event.data.encode("latin-1", "replace")
            if event.kind is TraceKind.IN:
                self.inbox.extend(decoder.feed(data))
            elif event.kind is TraceKind.OUT:
                self.check(*Decoder().feed(data), event.seconds)
            while self.inbox and not self.due and not self.about_to_ask():
                self.take(self.session.receive(self.inbox.popleft(), event.seconds))
        self.take(self.session.close(events[-1].data))

    def about_to_ask(self):
        return self.session.initiator and self.session.state is State.IDLE

    def take(self, events):
        self.due.extend(event.message for event in events if isinstance(event, Send))
        self.games += [event.timed.game for event in events if isinstance(event, Ended)]

    def check(self, recorded, now):
        if isinstance(recorded, Chat):
            return
        if not self.due:
            self.take(self.decide(recorded, now))
        expected = self.due.popleft()
        if isinstance(recorded, MoveMessage):
            assert (expected.origin, expected.target) == (recorded.origin, recorded.target)
        else:
            assert expected == recorded, f"at {now} s"

    def decide(self, recorded, now):
        session = self.session
        match recorded:
            case MoveMessage():
                assert not session.timed.is_due_to_end(), f"played on at {now} s"
                move = self.dialect.find_move(session.timed.game.position, recorded)
                return session.play(move, now)
            case GameEnd(verdict):
                outcome = session.timed.by_rule()
                if outcome is None and verdict is EndReason.LOSS:
                    outcome = Outcome(session.timed.color.opponent, Reason.RESIGNATION)
                events = session.end_game(outcome, "stopped", now)
                # Ctrl-C sends stop code 1 whatever the count of games.
                return [*events[:-1], Send(GameEnd(events[-1].message.verdict, recorded.stop))]
            case GameRequest(_, color, minutes, moves, setup):
                if session.state is State.CLEARING:
                    return session.expire(now)
                if session.state is State.AWAITING_END:
                    session.expire(now)
                start = self.dialect.position(setup)
                return session.request_game(start, color.opponent, minutes, moves, now)
        raise AssertionError(f"the session did not send {recorded} at {now} s")
