"""Mangled files raise only PdnError, and what is read from them is written as clean PDN."""

import io
import random

import pytest

from dxp_engine import PdnError, parse_pdn, read_pdn
from tests.effort import EFFORT

SEED = b"""Title 1-10
[Event "a \\"b\\""] [Result "4-6"]
1. 32-28! {[%clk 0:1:2]} 19-23 $3 (1... 18-23 38-32 (37-32)) 2. 28x19 14x23 4-6
[GameType "25"] [FEN "W:WKa1:Bc3,f4,b8"] 1. a1:e5:g3 /FEN "B:W21:B1"/ b8-a7 1/2-1/2
[FEN "?:WK48:B1,24,29,39,41."] 48x46 1- 6 % rest
46-5 24-30 - - *
1. 11-15 23-19 0-1
"""
SCRAPS = [
    *(bytes([byte]) for byte in b'(){}[]"\\/$%*.-x:!? \n\r\0\xff\xc30123456789'),
    *(b"[FEN ", b'/FEN "B::"/', b'[GameType "', b"1-0", b"...", b"\xef\xbb\xbf", b"9" * 5000),
]


def mangled(rng):
    data = bytearray(SEED)
    for _ in range(rng.randint(1, 8)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(SEED))
        scrap = rng.choice([b"", rng.choice(SCRAPS), SEED[other : other + rng.randint(1, 30)]])
        data[at : at + rng.choice([0, 0, 1, 10])] = scrap
    return bytes(data[: rng.choice([None, rng.randrange(len(data))])])


@pytest.mark.parametrize("seed", range(4))
def test_mangled_files(seed):
    rng = random.Random(seed)
    for _ in range(400 * EFFORT):
        data = mangled(rng) if rng.random() < 0.95 else rng.randbytes(200)
        try:
            games = list(read_pdn(io.BytesIO(data)))
        except PdnError:
            continue
        for game in games:
            text = game.pdn()
            text.encode()
            if game.playable:
                (again,) = parse_pdn(text)
                assert (again.moves(), again.errors) == (game.moves(), []), data
                assert [w for w in again.warnings if "crowning" not in w.message] == [], data
                assert again.outcome() == game.outcome(), data
