import pytest

from dxp_engine.cli.main import main
from dxp_engine.errors import ConfigError
from dxp_engine.settings import Option

SECONDS = Option("seconds", float, "")


@pytest.mark.parametrize(("text", "value"), [("0,5", 0.5), ("3,6", 3.6), ("0,125", 0.125)])
def test_a_comma_that_cannot_group_thousands_is_a_decimal_one(text, value):
    assert SECONDS.parse(text) == value


def test_a_comma_that_could_be_either_is_decimal_only_on_the_hub_wire():
    assert SECONDS.parse_hub("180,000") == 180
    with pytest.raises(ConfigError, match=r"ambiguous: write 3600, or 3\.6 "):
        SECONDS.parse(" 3,600")


def test_it_is_refused_as_a_flag_and_as_a_key(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["dxp", "--idle-timeout", "3,600"])
    assert "ambiguous" in capsys.readouterr().err
    (tmp_path / "c.toml").write_text('[engine]\nlag-margin = "1,000"')
    assert main(["analyze", "--fen", "W:W28:B23", "--config", str(tmp_path / "c.toml")]) == 1
    assert "ambiguous" in capsys.readouterr().err
