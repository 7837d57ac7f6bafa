"""An Initiator and a Follower, joined by a wire on which messages may wait and cross."""

from collections import deque

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dxp_engine.game import VARIANTS, Color, Outcome, Position, Reason
from dxp_engine.protocols.dxp.codec import Decoder, encode
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.events import Ended, Send, Started
from dxp_engine.protocols.dxp.messages import Chat
from dxp_engine.protocols.dxp.session import Session, State
from dxp_engine.protocols.numbering import Scheme


class End:
    def __init__(self, dialect, initiator):
        self.session = Session("Ours", dialect, 0, initiator=initiator)
        self.outbox, self.started, self.ended = deque(), [], []

    def take(self, events):
        for event in events:
            match event:
                case Send(message):
                    self.outbox.append(encode(message))
                case Started(timed):
                    self.started.append(timed)
                case Ended(timed):
                    self.ended.append(timed)


class Connection(RuleBasedStateMachine):
    """Both ends keep to DXP, so any error that a session raises fails the test."""

    @initialize(variant=st.sampled_from(list(VARIANTS.values())), scheme=st.sampled_from(Scheme))
    def connect(self, variant, scheme):
        self.start, self.now = Position(variant=variant), 0
        self.ends = [End(Dialect(variant, scheme), initiator) for initiator in (True, False)]
        self.request(Color.WHITE)
        self.deliver_all()

    def ends_in(self, *states):
        return [end for end in self.ends if end.session.state in states]

    @precondition(lambda self: self.ends[0].session.state is State.IDLE)
    @rule(color=st.sampled_from(Color))
    def request(self, color):
        self.ends[0].take(self.ends[0].session.request_game(self.start, color, 5, 0, self.now))

    @precondition(lambda self: self.ends_in(State.OUR_TURN))
    @rule(choice=st.integers(0, 30), seconds=st.integers(0, 9))
    def move(self, choice, seconds):
        self.now += seconds
        (end,) = self.ends_in(State.OUR_TURN)
        timed = end.session.timed
        if timed.is_due_to_end():
            end.take(end.session.end_game(timed.by_rule(), "stopped", self.now))
        else:
            moves = timed.game.position.legal_moves()
            end.take(end.session.play(moves[choice % len(moves)], self.now))

    @precondition(lambda self: self.ends_in(State.OUR_TURN, State.THEIR_TURN))
    @rule(choice=st.integers(0, 1))
    def resign(self, choice):
        end = self.ends_in(State.OUR_TURN, State.THEIR_TURN)[-choice]
        outcome = Outcome(end.session.timed.color.opponent, Reason.RESIGNATION)
        end.take(end.session.end_game(outcome, "", self.now))

    @rule(side=st.integers(0, 1))
    def chat(self, side):
        self.ends[side].take([Send(Chat("hello"))])

    @precondition(lambda self: any(end.outbox for end in self.ends))
    @rule(side=st.integers(0, 1))
    def deliver(self, side):
        sender, receiver = self.ends[side], self.ends[1 - side]
        if sender.outbox:
            (message,) = Decoder().feed(sender.outbox.popleft())
            receiver.take(receiver.session.receive(message, self.now))

    @rule()
    def deliver_all(self):
        for side in [0, 1] * (3 + sum(len(end.outbox) for end in self.ends)):
            self.deliver(side)
        assert not any(end.outbox for end in self.ends), "the ends answer each other for ever"

    @invariant()
    def each_game_ends_once(self):
        for end in self.ends:
            assert end.started == end.ended + ([end.session.timed] if end.session.playing else [])

    @invariant()
    def the_ends_agree_once_the_wire_is_quiet(self):
        if any(end.outbox for end in self.ends):
            return
        one, other = (end.session for end in self.ends)
        assert one.games_begun == other.games_begun > 0
        if one.playing:
            assert {one.state, other.state} == {State.OUR_TURN, State.THEIR_TURN}
            assert one.timed.color is other.timed.color.opponent
            assert one.timed.game.moves == other.timed.game.moves
        else:
            assert one.state is other.state is State.IDLE


TestConnection = Connection.TestCase
