"""Good traffic with a few bytes changed, for both protocols."""

from hypothesis import strategies as st


@st.composite
def mangled(draw, samples, splinters):
    data = bytearray(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        splinter = draw(st.sampled_from(splinters) | st.binary(max_size=1))
        data[at : at + draw(st.integers(0, 2))] = splinter
    return bytes(data)
