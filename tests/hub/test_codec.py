import pytest

from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.hub.codec import (
    MAX_LINE_BYTES,
    LineDecoder,
    Message,
    format_line,
    parse_line,
)
from dxp_engine.protocols.hub.level import Level

WIRE = "\ufeffhub\r\n\nset-param name=weights value=é\rquit".encode()


@pytest.mark.parametrize("cut", range(len(WIRE) + 1))
def test_lines_survive_any_split_and_any_line_end(cut):
    decoder = LineDecoder()
    lines = decoder.feed(WIRE[:cut]) + decoder.feed(WIRE[cut:]) + decoder.finish()
    assert lines == ["hub", "set-param name=weights value=é", "quit"]


def test_an_endless_line_is_cut_and_refused_and_the_next_is_read():
    decoder = LineDecoder()
    for _ in range(40):
        assert decoder.feed(b"x" * 65536) == []
    long, following = decoder.feed(b"\nping\n")
    assert (len(long), following) == (MAX_LINE_BYTES + 1, "ping")
    with pytest.raises(ProtocolError, match="longer than"):
        parse_line(long)


@pytest.mark.parametrize(
    ("line", "command", "fields"),
    [
        ("go think", "go", {"think": None}),
        ('  pos   pos = W\tmoves="32-28 19-23" ', "pos", {"pos": "W", "moves": "32-28 19-23"}),
        ('param value="" other="a=b"', "param", {"value": "", "other": "a=b"}),
        ("set-param name=weights value=", "set-param", {"name": "weights", "value": ""}),
    ],
)
def test_fields_are_read(line, command, fields):
    assert parse_line(line) == Message(command, fields)


@pytest.mark.parametrize("line", ['pos moves="32-28', "level =3", 'pos "a"'])
def test_a_broken_line_is_refused(line):
    with pytest.raises(ProtocolError, match="unclosed quote or stray sign"):
        parse_line(line)


def test_values_are_quoted_where_needed_and_cannot_break_out():
    message = Message("info", {"a": "", "b": "x=y", "c": 'say "hi"\nquit', "d": None, "pv": "1-6"})
    assert format_line(message) == """info a="" b="x=y" c="say 'hi' quit" d pv="1-6\""""


@pytest.mark.parametrize(
    ("level", "line"),
    [
        (Level(), "level infinite"),
        (Level(depth=3), "level depth=3"),
        (Level(moves=75, time=-1.5, inc=2), "level moves=75 time=-1.500 inc=2.000"),
    ],
)
def test_a_level_is_written_and_read_back(level, line):
    assert format_line(level.message()) == line
    assert Level().updated(parse_line(line)) == level
