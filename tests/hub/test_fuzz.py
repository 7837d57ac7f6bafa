"""A Hub session under any client, with searches that end at any moment."""

import operator
from collections import Counter

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dxp_engine.protocols.hub.actions import StartSearch
from dxp_engine.protocols.hub.codec import LineDecoder, command_of, parse_line
from dxp_engine.protocols.hub.session import State
from dxp_engine.server.hub import HubSettings, limit_for
from tests.hub.wire import START, finding, sent
from tests.transport.mangling import mangled

LINES = [
    "hub",
    "init",
    "new-game",
    "ping",
    "stop",
    "ponder-hit",
    "go think",
    "go ponder",
    "set-param name=variant value=english",
    "set-param name=variant value=normal",
    "set-param name=weights value=~x/w.bin",
    "set-param name=lag-margin value=0.5",
    "set-param name=numbering value=index",
    f'pos pos={START} moves="32-28 19-23 28x19x23"',
    'pos moves="9-14 22-18"',
    "level moves=75 time=180,000 inc=1e308",
    "level depth=12 nodes=1000 move-time=0.1",
]
SPLINTERS = [*(bytes([c]) for c in b'"= x-WB\0\xff'), b"\xc2\x85", b"nan", b"9" * 5000]


class Conversation(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.decoder, self.session = LineDecoder(), HubSettings().session()
        self.searches, self.heard, self.said = [], Counter(), Counter()

    def perform(self, actions):
        for line in sent(actions):
            assert line.isascii()
            assert line.isprintable()
            self.said[parse_line(line).command] += 1
        self.searches += [action for action in actions if isinstance(action, StartSearch)]

    @initialize()
    def begin(self):
        self.send_bytes(b"go think")
        assert self.searches

    @rule(line=st.sampled_from(LINES))
    def send(self, line):
        self.send_bytes(line.encode())

    @rule(data=mangled([line.encode() for line in LINES], SPLINTERS))
    def send_bytes(self, data):
        for line in self.decoder.feed(data + b"\n"):
            self.heard[command_of(line)] += 1
            self.perform(self.session.receive(line))

    @precondition(lambda self: self.searches)
    @rule(fails=st.booleans())
    def end_search(self, fails):
        search = self.searches.pop()
        limit_for(search.level)  # Any level that the session accepts must be a valid Limit.
        best = finding(search.position.legal_moves()[0])
        self.perform(self.session.fail("no memory") if fails else self.session.finish(best))

    @invariant()
    def one_search_runs_unless_idle(self):
        assert len(self.searches) == (self.session.state is not State.IDLE)

    @invariant()
    def each_request_has_one_answer_unless_it_waits_for_a_search_to_stop(self):
        said, heard = self.said, self.heard
        answers = said["done"] + len(self.searches), said["pong"], said["ready"], said["wait"]
        requests = heard["go"], heard["ping"], heard["init"], heard["hub"]
        if self.session.state is State.STOPPING:
            assert all(map(operator.le, answers, requests))
        else:
            assert answers == requests


TestConversation = Conversation.TestCase
