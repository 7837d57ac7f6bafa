"""The tuner, on a known objective and on engines."""

import json
import random

import pytest

from dxp_engine.arena.playing.builds import worker_name
from dxp_engine.cli.main import main
from dxp_engine.training.spsa import Parameter, Spsa
from tests.arena.events import SHORT, hub

OWN = "--variant english --param futility_margin horizon-moves --tc 1+0.01 --node-rate 8000"


def tune(out, flags, *engine):
    return main(["tune", "--out", str(out), *flags.split(), "--engine", *(engine or ["self"])])


def state(out):
    return json.loads((out / "tune.json").read_text())


def test_it_finds_a_known_optimum_through_noise():
    def strength(values):
        return -((values["a"] - 70) ** 2) / 8000 - (values["b"] - 0.2) ** 2

    parameters = [Parameter("a", 30, 0, 100, 10, True), Parameter("b", 0.6, 0, 1, 0.1, False)]
    spsa, rng, pairs = Spsa(parameters, 8, 0.02, 1), random.Random(1), 4000
    while numbers := spsa.due(pairs):
        for number in numbers:
            first, second = spsa.trial(number, pairs)
            assert all(
                isinstance(side["a"], int) and 0 <= side["b"] <= 1 for side in (first, second)
            )
            edge = max(min(strength(first) - strength(second), 0.25), -0.25)
            spsa.learn(
                number, pairs, sum(rng.choices(range(3), (0.25 - edge, 0.5, 0.25 + edge), k=2))
            )
    assert spsa.values == {"a": pytest.approx(70, abs=8), "b": pytest.approx(0.2, abs=0.1)}


def test_timed_games_of_our_search_repeat_resume_and_lengthen(tmp_path, capsys):
    flags, whole, cut = f"{OWN} --batch 4 --pairs 6", tmp_path / "whole", tmp_path / "cut"
    assert tune(whole, flags) == tune(cut, f"{flags} --concurrency 2") == 0
    assert state(cut) == state(whole)
    assert state(whole)["values"] != {"futility_margin": 30, "horizon_moves": 25}
    journal = cut / "pairs.journal"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(True)[:4])[:-3])
    assert tune(cut, flags) == 0
    assert state(cut) == state(whole)
    before = journal.read_bytes()
    assert tune(cut, flags.replace("--pairs 6", "--pairs 9")) == 0
    assert (journal.read_bytes()[: len(before)], state(cut)["pairs"]) == (before, 9)
    assert state(cut)["history"][0] == state(whole)["history"][0]
    assert tune(cut, f"{flags} --rate 0.1") == 1
    assert "rate was 0.02 and is now 0.1" in capsys.readouterr().err


def test_a_hub_engine_gets_its_values_and_drifts_to_those_that_win(tmp_path, capsys):
    engine = hub("knob=50", f"log={tmp_path / 'log'}")  # Below that, it plays an illegal move.
    assert tune(tmp_path, "--list", *engine) == 0
    assert capsys.readouterr().out == "knob=50:0:100:10\n"
    assert tune(tmp_path, f"--param knob --depth 1 --pairs 2 --rate 0.1 {SHORT}", *engine) == 0
    assert (state(tmp_path)["values"]["knob"] > 53, state(tmp_path)["faults"]) == (True, 4)
    assert "set-param name=knob value=60" in (tmp_path / "log").read_text()


def test_an_option_of_our_engine_is_tuned_by_real_games(tmp_path):
    flags = "--variant english --param skill=10:1:20:9 --nodes 2000 --pairs 2 --max-moves 60"
    assert tune(tmp_path, f"{flags} --settle-nodes 500", "self", "tt-size=16") == 0
    assert state(tmp_path)["values"]["skill"] > 10


def test_a_variant_with_a_start_of_its_own_is_tuned(tmp_path):
    assert (
        tune(tmp_path, f"--variant frysk --param futility_margin --nodes 9 --pairs 1 {SHORT}") == 0
    )
    assert state(tmp_path)["settings"]["openings"].startswith("uneven from W:W46")


def test_a_cluster_gives_the_same_values(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        flags = f"{OWN} --pairs 3 --scheduler {cluster.scheduler_address}"
        assert tune(tmp_path / "dask", flags) == 0
    assert tune(tmp_path / "local", f"{OWN} --pairs 3") == 0
    assert state(tmp_path / "dask") == state(tmp_path / "local") | {"workers": {worker_name(): 3}}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--nodes 9", "give --param"),
        ("--param futility_margin", "no limit is given"),
        ("--nodes 9 --param futility_margn", "did you mean 'futility_margin'"),
        ("--nodes 9 --param skill=30", "from 1 to 20"),
        ("--nodes 9 --param skill=5:6:9", "START from one to the other"),
        ("--nodes 9 --param skill=5:6", "write a parameter as"),
        ("--nodes 9 --param skill=5:1:9:0", "the step of skill"),
        ("--nodes 9 --param skill skill=3", "given twice"),
        ("--nodes 9 --param skill full_moves", "a run of its own"),
        ("--nodes 9 --param overrun", "needs tc"),
        ("--nodes 9 --param exchange-cost", "only in timed games"),
        ("--move-time 1 --param exchange-cost --variant losing", "does nothing"),
        ("--nodes 9 --param skill --node-rate 9", "only for the search"),
    ],
)
def test_usage_errors(tmp_path, capsys, flags, cause):
    assert tune(tmp_path, flags) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("option", ["skill=5", "multipv=2"])
def test_exchange_cost_is_not_tuned_where_an_option_turns_it_off(tmp_path, capsys, option):
    assert tune(tmp_path, "--move-time 1 --param exchange-cost", "self", option) == 1
    assert "does nothing" in capsys.readouterr().err
