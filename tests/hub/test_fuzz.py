import random

import pytest

from dxp_engine.protocols.hub.actions import StartSearch
from dxp_engine.protocols.hub.codec import LineDecoder, Message, command_of, format_line, parse_line
from dxp_engine.protocols.hub.session import State
from dxp_engine.server.hub import HubSettings, limit_for
from tests.effort import EFFORT
from tests.hub.wire import START, finding, sent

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
SPLINTERS = [
    b'"',
    b"=",
    b" ",
    b"x",
    b"-",
    b"\0",
    b"\xff",
    b"\xc2\x85",
    b"W",
    b"B",
    b"nan",
    b"9" * 5000,
]


def mangled(rng):
    data = bytearray(rng.choice(LINES).encode())
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randrange(3)] = rng.choice([*SPLINTERS, b"", rng.randbytes(1)])
    return bytes(data) + b"\n"


@pytest.mark.parametrize("seed", range(5 * EFFORT))
def test_any_input_gets_well_formed_replies_and_one_done_for_each_go(seed):
    rng = random.Random(seed)
    decoder, session = LineDecoder(), HubSettings().session()
    searches, replies, gos = [], [], 0

    def perform(actions):
        replies.extend(sent(actions))
        searches.extend(action for action in actions if isinstance(action, StartSearch))

    def finish():
        (search,) = searches
        searches.clear()
        limit_for(search.level)  # Any level that the session accepts must be a valid Limit.
        perform(session.finish(finding(rng.choice(search.position.legal_moves()))))

    for _ in range(2000):
        for line in decoder.feed(mangled(rng)):
            gos += command_of(line) == "go"
            perform(session.receive(line))
        while searches and rng.random() < 0.6:
            finish()
    while searches:
        finish()

    assert session.state is State.IDLE
    assert all(line.isascii() and line.isprintable() for line in replies)
    assert [parse_line(line).command for line in replies].count("done") == gos > 0


def test_any_value_stays_inside_its_field():
    rng = random.Random(1)
    for _ in range(2000 * EFFORT):
        value = "".join(rng.choices('ab ="\n\r\t\0\x85\u2028é', k=rng.randrange(6)))
        line = format_line(Message("id", {"name": value, "version": "1"}))
        fields = parse_line(line).fields
        assert line.isprintable()
        assert (list(fields), len(fields["name"])) == (["name", "version"], len(value))
