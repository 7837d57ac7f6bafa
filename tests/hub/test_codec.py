import pytest
from hypothesis import given
from hypothesis import strategies as st

from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.hub.codec import (
    MAX_LINE_BYTES,
    LineDecoder,
    Message,
    encode_lines,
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


WORDS = st.text("abc-", min_size=1, max_size=8)
VALUES = st.text("a1 =-x\\'é棋")


@given(st.builds(Message, WORDS, st.dictionaries(WORDS, st.none() | VALUES, max_size=4)))
def test_any_message_crosses_the_wire(message):
    (line,) = LineDecoder().feed(encode_lines(format_line(message)))
    assert parse_line(line) == message


@given(st.text('ab ="\n\r\t\0\x85\u2028é'))
def test_any_value_stays_inside_its_field(value):
    line = format_line(Message("id", {"name": value, "version": "1"}))
    fields = parse_line(line).fields
    assert line.isprintable()
    assert (list(fields), len(fields["name"])) == (["name", "version"], len(value))


def test_bytes_that_are_not_utf_8_spoil_only_themselves():
    assert LineDecoder().feed(b"id name=Zo\xeb\nping\n") == ["id name=Zo\ufffd", "ping"]


def test_the_limit_on_a_line_counts_bytes():
    (line,) = LineDecoder().feed(encode_lines("pos " + "é" * (MAX_LINE_BYTES // 2)))
    with pytest.raises(ProtocolError, match="longer than"):
        parse_line(line)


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
