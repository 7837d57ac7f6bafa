import struct
import threading
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st

from dxp_engine import Tablebase, _core
from dxp_engine.cli.main import main
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.weights import Weights, shipped_weights
from dxp_engine.errors import ConfigError
from dxp_engine.game import VARIANTS
from dxp_engine.training.fit import FitSettings, fit, rate_scales
from dxp_engine.training.games import GAMES_FORMAT, Shard, on_threads
from dxp_engine.training.inputs import first_weights
from dxp_engine.training.layouts import hand_set_weights
from tests.training.tiny import rounds_of, train


def test_one_tiny_round_lowers_the_held_out_loss(trained):
    (done,) = rounds_of(trained)
    assert done["loss_after"] < 0.95 * done["loss_before"]
    assert done["wins"] + done["draws"] + done["losses"] == 20


def test_a_run_killed_in_self_play_resumes_to_the_same_weights(trained, played, tmp_path):
    kept, lost, *_ = played
    lost.rename(lost.with_name(lost.name + ".99999999.tmp"))
    written = kept.stat().st_mtime_ns

    assert train(tmp_path) == 0
    assert kept.stat().st_mtime_ns == written
    assert not list(tmp_path.rglob("*.tmp"))
    assert rounds_of(tmp_path) == rounds_of(trained)
    assert (tmp_path / "best.weights").read_bytes() == (trained / "best.weights").read_bytes()


def test_a_begun_round_refuses_other_flags_until_its_games_are_deleted(
    tmp_path, capsys, monkeypatch
):
    def killed(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("dxp_engine.training.loop.fit", killed)
        assert train(tmp_path, "--games", "20") == 130
    assert train(tmp_path, "--games", "10") == 1
    assert "round 1 was begun with --games 20 --nodes 150 --seed 1" in capsys.readouterr().err
    for file in (tmp_path / "games").iterdir():
        file.unlink()
    assert train(tmp_path, "--games", "10") == 0
    assert rounds_of(tmp_path)[0]["games"] == 10


def test_a_folder_resumes_without_the_file_that_it_started_from(trained, tmp_path):
    assert train(trained, "--start", str(tmp_path / "gone.weights")) == 0


def test_self_play_begins_no_game_once_it_is_stopped():
    evaluator, stop = hand_set_weights(VARIANTS["english"]).evaluator(), threading.Event()
    assert _core.play_games(evaluator, 2, 100, 1, stop)
    stop.set()
    assert _core.play_games(evaluator, 2, 100, 1, stop) == b""


def test_self_play_that_is_closed_leaves_its_long_shard_unplayed(tmp_path):
    short, endless = (Shard(tmp_path / "unused", games, 100, 1) for games in (1, 10**9))
    before = threading.active_count()
    records = on_threads(2)(hand_set_weights(VARIANTS["english"]), [endless, short])
    assert next(records)[0] == short
    records.close()
    assert threading.active_count() <= before


def test_a_cluster_plays_the_same_games(trained, played, tmp_path):
    for path in played[::4]:
        path.unlink()
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert train(tmp_path, "--scheduler", cluster.scheduler_address) == 0
    assert (tmp_path / "best.weights").read_bytes() == (trained / "best.weights").read_bytes()


def test_a_start_from_other_squares_is_refused(tmp_path, capsys):
    assert train(tmp_path, "--start", "turkish") == 1
    assert "turkish is not played on the same squares as english" in capsys.readouterr().err


def test_a_start_may_be_the_file_of_a_variant_on_the_same_squares(trained):
    path = trained / "best.weights"
    borrowed = first_weights(str(path), VARIANTS["russian"])
    assert borrowed == replace(Weights.load(path, "english"), variant="russian")
    with pytest.raises(ConfigError, match="english is not played on the same squares as killer"):
        first_weights(str(path), VARIANTS["killer"])


def test_a_folder_of_another_variant_is_refused(trained, capsys):
    assert main(["train", "--variant", "russian", "--out", str(trained)]) == 1
    assert "trains english, not russian" in capsys.readouterr().err


def test_data_larger_than_a_batch_is_all_fitted(trained):
    held_out, *files = sorted((trained / "games").iterdir())
    start = Weights.load(trained / "round-000.weights", "english")
    result = fit(start, files, [held_out], FitSettings(batch_plies=1000), seed=1)
    assert result.positions == pytest.approx(rounds_of(trained)[0]["positions"], rel=0.001)
    assert result.loss_after < 0.95 * result.loss_before


@pytest.mark.parametrize("variant", VARIANTS)
def test_games_of_every_variant_replay(variant):
    weights = hand_set_weights(VARIANTS[variant])
    fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 10_000)
    fitter.add_games(_core.play_games(weights.evaluator(), 10, 100, seed=1), 0.5)
    assert fitter.size > 50


def test_garbled_games_are_refused_and_never_crash(trained):
    games = bytes(GAMES_FORMAT.read(next((trained / "games").iterdir()), "english"))
    weights = Weights.load(trained / "best.weights", "english")
    fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 1000)
    refused = []

    @settings(max_examples=200)
    @given(st.integers(0, 399), st.integers(1, 255))
    def garble(place, bits):
        garbled = bytearray(games)
        garbled[place] ^= bits
        try:
            fitter.add_games(bytes(garbled), 0.5)
        except ValueError:
            refused.append(place)

    garble()
    assert len(refused) > 50


def test_a_win_that_the_tables_hold_and_the_search_found_is_no_sample(tmp_path):
    TableBuild("russian", 3, tmp_path).run()
    weights = Weights.load(shipped_weights("russian"), "russian")
    games = _core.play_games(weights.evaluator(), 200, 300, seed=1)
    sizes = []
    for tables in None, Tablebase("russian", tmp_path).core_tables:
        fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 20_000)
        if tables:
            fitter.consult(tables, 0.9)
        fitter.add_games(games, 0.85)
        sizes.append(fitter.size)
    assert 0.9 * sizes[0] < sizes[1] < sizes[0]


def test_frysk_is_trained_from_its_own_start(tmp_path):
    flags = "--variant frysk --games 20 --nodes 50 --gate-games 2 --bb-size 0"
    assert train(tmp_path, *flags.split()) == 0
    files = sorted((tmp_path / "games").glob("*.games"))
    assert len(files) == 2
    for path in files:
        own, other = struct.unpack_from("<QQ", GAMES_FORMAT.read(path, "frisian"))
        assert 2 <= own.bit_count() + other.bit_count() <= 12  # A random ending may have 12.


def test_turkish_learns_each_position_and_its_mirror_image():
    weights = hand_set_weights(VARIANTS["turkish"])
    fitter = _core.Fitter(weights.features(), weights.parameters, rate_scales(weights), 10_000)
    fitter.add_games(_core.play_games(weights.evaluator(), 8, 50, seed=1), 0.85)
    count = fitter.size
    facts, lists = np.zeros((count, 4), np.float32), np.zeros((4, count * 140), np.int32)
    fitter.describe(0, facts, lists)
    views = np.split(lists[0], lists[1, 1 : 2 * count + 1])[0 : 2 * count : 2]
    seen = {frozenset(view[:-1].tolist()) for view in views}  # The last input is the bias.
    assert len(seen) > 100
    assert {frozenset(piece ^ 7 for piece in view) for view in seen} == seen


def test_targets_without_foresight_are_nearer_to_the_evaluation(trained, played, tmp_path):
    assert train(tmp_path, "--foresight", "0") == 0
    assert rounds_of(tmp_path)[0]["loss_before"] < 0.8 * rounds_of(trained)[0]["loss_before"]
