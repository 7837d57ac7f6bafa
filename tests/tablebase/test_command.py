import pytest

from dxp_engine.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(["tablebase", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_build_probe_and_verify_in_the_default_folder(run, tmp_path, monkeypatch):
    monkeypatch.setenv("DXP_ENGINE_TABLES", str(tmp_path))
    status, out, _ = run("build", "--pieces", 2)
    assert status == 0
    assert all(word in out for word in ("disk", "memory", "time"))
    assert "Building" not in run("build", "--pieces", 2)[1]

    verdict, line = run("probe", "W:W33:B2")[1].splitlines()
    assert (verdict, len(line.split())) == ("win in 17 plies", 17)
    verdict, line = run("probe", "W:WK1:BK46")[1].splitlines()
    assert (verdict, line[:2]) == ("draw", "1-")
    assert run("probe", "B:W33:B")[1] == "loss in 0 plies\n"

    status, out, _ = run("verify")
    assert status == 0
    assert ["0101", "424", "2,024", "2", "3"] in [row.split() for row in out.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["probe", "B:W21,22:B1,2"], "build --variant english --pieces 4"),
        (["probe", "B:W21-32:B1-12"], "no table has 24 pieces"),
        (["probe", "B:W1:B9"], "cannot arise"),
        (["probe", "nonsense"], "nonsense"),
        (["build"], "--pieces"),
    ],
)
def test_refusals_name_the_cause(run, built, arguments, cause):
    status, out, err = run(*arguments, "--variant", "english", "--dir", built("english"))
    assert (status, out) == (1, "")
    assert cause in err


def test_verify_fails_on_an_empty_folder_and_on_a_damaged_file(run, english):
    assert run("verify", "--dir", english)[0] == 1
    (english / "english" / "1010.dtw").write_bytes(b"junk")
    status, _, err = run("verify", "--dir", english, "--variant", "english")
    assert status == 1
    assert "1010.dtw" in err
