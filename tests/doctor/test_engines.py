import re
import socket
import sys
from pathlib import Path

import pytest

from dxp_engine.cli.main import main
from dxp_engine.doctor.sample_game import sample_game
from dxp_engine.game import VARIANTS, Position
from dxp_engine.protocols.dxp.dialect import Dialect
from tests.arena.events import command

PATIENT = ["--timeout", "60"]


def examine(capsys, *arguments):
    """Return the status, the checks that did not pass, and the output with its lines joined."""
    status = main(["doctor", *arguments])
    output = capsys.readouterr().out
    return status, re.findall(r"^(FAIL|warn|skip) +(.*)", output, re.M), " ".join(output.split())


def flawed(*flaws):
    return f'hub:"{sys.executable}" "{Path(__file__).with_name("flawed_hub.py")}" {" ".join(flaws)}'


def launched(text):
    return "dxp:127.0.0.1:0", "connects=true", f"command={text}"


@pytest.mark.parametrize("variant", ["international", "english"])
def test_this_engine_passes_every_hub_check(capsys, variant):
    flags = "--variant", variant, *PATIENT
    status, faults, output = examine(capsys, "--engine", "self", "tt-size=16", *flags)
    assert (status, faults) == (0, [])
    assert "15 passed" in output


@pytest.mark.parametrize("variant", ["international", "english"])
def test_this_engine_passes_every_dxp_check(capsys, variant):
    ours = f'"{sys.executable}" -m dxp_engine dxp --connect {{port}} --variant {variant} --pdn ""'
    engine = launched(f"{ours} --move-time 0.01 --tt-size 16")
    status, faults, output = examine(capsys, "--engine", *engine, "--variant", variant, *PATIENT)
    assert (status, faults) == (0, [])
    assert "11 passed" in output


def test_each_flaw_of_a_hub_engine_is_found_by_its_own_check(capsys):
    engine = flawed("short-captures", "touchy", "range", "fraction")
    status, faults, output = examine(capsys, "--engine", engine, *PATIENT)
    assert status == 1
    assert faults == [
        ("FAIL", "reads a position, and lists the pieces that it captures"),
        ("FAIL", "carries on after an unknown command"),
        ("FAIL", "says its name, and declares each parameter in full"),
        ("FAIL", "writes well-formed info lines"),
    ]
    for cause in "the Hub GUI needs", "status 1", "what?", "no max or min", "depth is not a whole":
        assert cause in output


def test_an_engine_that_ignores_the_moves_of_a_game_fails(capsys):
    _, faults, output = examine(capsys, "--engine", flawed("forgetful"), *PATIENT)
    assert ("FAIL", "reads the moves of a game") in faults
    assert "illegal move" in output


def test_a_warning_is_no_failure_and_an_engines_name_is_only_text(capsys):
    status, faults, output = examine(capsys, "--engine", flawed("eager"), *PATIENT)
    assert (status, faults) == (0, [("warn", "stays silent on stop and ponder-hit when idle")])
    assert "\x1b" not in output


def test_a_silent_program_fails_once_and_the_rest_is_skipped(capsys):
    silent = f'hub:"{sys.executable}" -c "import sys; sys.stdin.read()"'
    status, (first, *rest), output = examine(capsys, "--engine", silent, "--timeout", "0.2")
    assert (status, first[0]) == (1, "FAIL")
    assert {grade for grade, _ in rest} == {"skip"}
    assert "did not say 'wait' in 0.2 s; many engines need the argument 'hub'" in output


def test_an_illegal_dxp_move_is_named_and_the_other_checks_still_run(capsys):
    mock = command("mock_dxp.py", "connect={port}", "at=2", "send=M0000015000")
    status, faults, output = examine(capsys, "--engine", *launched(mock), "--timeout", "2")
    assert status == 1
    assert ("FAIL", "plays another game, as second player") in faults
    assert "skip" not in dict(faults)
    assert "illegal move" in output


def test_a_port_where_nothing_listens(capsys):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        spec = f"dxp:127.0.0.1:{bound.getsockname()[1]}"
        status, faults, output = examine(capsys, "--engine", spec, "start-timeout=0.2")
    assert (status, faults[0]) == (1, ("FAIL", "connects"))
    assert "no DXP program at 127.0.0.1" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["uci:x"], "spec is"), (["self", "depth=3"], "--timeout"), (["self", "--weights=x"], "KEY")],
)
def test_a_wrong_request_is_one_line(capsys, arguments, cause):
    assert main(["doctor", "--engine", *arguments]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_every_variant_has_positions_that_dxp_can_send(variant):
    sample = sample_game(variant)
    positions, dialect = sample.game.positions, Dialect(variant)
    assert all(len(move.captured) > 1 for move in positions[sample.capture].legal_moves())
    assert positions[-1].legal_moves() == []
    for start in positions[sample.capture], positions[-2]:
        setup = dialect.request("x", start, start.turn, 1, 0).setup
        assert dialect.position(setup).fen() == Position(start.fen(), variant).fen()
