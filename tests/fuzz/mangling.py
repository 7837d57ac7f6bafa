"""Hypothesis strategies that damage a good sample in a few places."""

from hypothesis import settings
from hypothesis import strategies as st

ODD_TOML_VALUES = [
    *(b"nan", b"inf", b"-1", b"0", b"1e308", b"1e-320", b"9" * 30, b"9" * 5000, b"true"),
    *(b"[]", b"[1]", b"[[1], {}]", b"[nan, 1]", b"{}", b"{a=1}", b"2001-01-01", b"12:00:00"),
    *(b'""', b'" "', b'"~x\\u0000"', b'"hub:"', b'"hub:\\""', b'"dxp::"', b'"self"', b'"1/0+"'),
    b'"' + b"x" * 5000 + b'"',
]


def examples(times):
    """Run so many times the profile's number of examples."""
    return settings(max_examples=round(settings().max_examples * times))


@st.composite
def mangled(draw, sample, scraps, edits=3):
    """Text or bytes with parts cut out, or replaced by scraps or by other parts of itself."""
    data = sample
    for _ in range(draw(st.integers(1, edits))):
        at, other = draw(st.integers(0, len(data))), draw(st.integers(0, len(sample)))
        scrap = draw(scraps | st.sampled_from([sample[:0], sample[other : other + 18]]))
        removed = draw(st.sampled_from([len(scrap), len(scrap), 0, 0, 1, 10, len(data)]))
        data = data[:at] + scrap + data[at + removed :]
    return data


@st.composite
def mangled_toml(draw, sample):
    lines = [line for line in sample.splitlines() if line and not line.startswith(b"#")]
    for at in draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=2)):
        odd = [lines[at].partition(b"=")[0] + b"= " + value for value in ODD_TOML_VALUES]
        lines[at] = draw(
            st.sampled_from([*odd, *lines]) | mangled(lines[at], st.binary(max_size=2))
        )
    return b"\n".join(lines)
