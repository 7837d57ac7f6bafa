"""The shipped files of settings, with odd values and bytes, up to where play would begin."""

import argparse
import random
from pathlib import Path

import pytest

from dxp_engine import DraughtsError
from dxp_engine.cli import dxp, match, tournament
from dxp_engine.cli.engine_settings import engine_options
from tests.effort import EFFORT

CONFIG = Path(__file__).parents[2] / "config"
VALUES = [
    *(b"nan", b"inf", b"-1", b"0", b"1e308", b"1e-320", b"9" * 30, b"9" * 5000, b"true"),
    *(b"[]", b"[1]", b"[[1], {}]", b"[nan, 1]", b"{}", b"{a=1}", b"2001-01-01", b"12:00:00"),
    *(b'""', b'" "', b'"~x\\u0000"', b'"hub:"', b'"hub:\\""', b'"dxp::"', b'"self"', b'"1/0+"'),
    b'"' + b"x" * 5000 + b'"',
]


def mangled(rng, lines):
    lines = list(lines)
    for _ in range(rng.choice([1, 1, 2])):
        at, choice = rng.randrange(len(lines)), rng.random()
        if choice < 0.7:
            lines[at] = lines[at].partition(b"=")[0] + b"= " + rng.choice(VALUES)
        elif choice < 0.85:
            lines[at] = rng.choice([b"", *lines])
        else:
            cut = rng.randrange(len(lines[at]) + 1)
            lines[at] = lines[at][:cut] + rng.randbytes(rng.randrange(3)) + lines[at][cut + 1 :]
    return b"\n".join(lines)


def read_dxp(args):
    dxp._read_settings(args)
    engine_options(args)


@pytest.mark.parametrize(
    ("command", "sample", "read"),
    [
        (dxp, "dxp-match.toml", read_dxp),
        (dxp, "dxp-follower.toml", read_dxp),
        (match, "match-scan31.toml", match.run),
        (match, "match-ballot.toml", match.run),
        (tournament, "tournament.toml", tournament.run),
    ],
)
def test_mangled_settings_raise_only_our_own_errors(command, sample, read, tmp_path, monkeypatch):
    for module in match, tournament:
        monkeypatch.setattr(module, "run_event", lambda *_: 0)
    monkeypatch.chdir(tmp_path)
    path, parser = tmp_path / sample, argparse.ArgumentParser()
    command.add_arguments(parser)
    flags = [str(path)] if command is tournament else ["--config", str(path)]
    lines = (CONFIG / sample).read_bytes().splitlines()
    lines = [line for line in lines if line and not line.startswith(b"#")]
    rng = random.Random(1)
    refused = 0
    for _ in range(100 * EFFORT):
        path.write_bytes(mangled(rng, lines))
        try:
            read(parser.parse_args(flags))
        except DraughtsError:
            refused += 1
    assert 0 < refused < 100 * EFFORT
