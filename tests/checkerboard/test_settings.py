"""The engine's settings, as CheckerBoard's dialog gets and sets them."""

import pytest

from dxp_engine.errors import ConfigError
from dxp_engine.game import get_variant
from dxp_engine.protocols.checkerboard.calls import EngineCommand
from dxp_engine.server.checkerboard import CheckerBoardServer
from dxp_engine.server.checkerboard_settings import CheckerBoardSettings


async def ask(folder, text, variant="english"):
    """Each command goes to a new server, as after a restart."""
    answer = await CheckerBoardServer(get_variant(variant), folder).answer(EngineCommand(text))
    return answer.code, answer.text


async def test_settings_reach_the_engine_and_are_kept_for_each_variant(tmp_path):
    tables = tmp_path / "één \\ 'map'"
    chosen = {"hashsize": 48, "searchthreads": 2, "book": 3, "max_dbpieces": 4, "dbpath": tables}
    for name, value in chosen.items():
        assert (await ask(tmp_path, f"set {name} {value}"))[0] == 1
    for name, value in chosen.items():
        assert await ask(tmp_path, f"get {name}") == (1, str(value))
    assert await ask(tmp_path, "get hashsize", "russian") == (1, "64")
    options = CheckerBoardSettings.read(tmp_path / "checkerboard-english.toml").engine_options()
    assert (options.table_bytes >> 20, options.threads, options.book_margin) == (32, 2, 0)
    assert (options.bb_size, options.bb_dir, options.exchange_cost) == (4, tables, 0)
    await ask(tmp_path, "set dbpath")
    assert await ask(tmp_path, "get dbpath") == (1, "")


def test_the_book_and_the_tables_can_be_turned_off():
    options = CheckerBoardSettings(book=0, enable_wld=0).engine_options()
    assert (options.book, options.bb_size) == (False, 0)


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("set hashsize lots", "hashsize must be a whole number from 1 to 16384"),
        ("set bookfile missing.book", "missing.book"),
        ("get movelist nonsense", "invalid FEN"),
        ("set gametype 23", "?"),
        ("get mtcpath", "?"),
        ("", "?"),
    ],
)
async def test_a_bad_command_is_refused_and_changes_nothing(tmp_path, command, reply):
    code, text = await ask(tmp_path, command)
    assert (code, reply in text) == (0, True)
    assert list(tmp_path.iterdir()) == []


async def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "checkerboard-english.toml").write_text("hashsize = = 3")
    with pytest.raises(ConfigError, match=r"checkerboard-english\.toml is not valid TOML"):
        await ask(tmp_path, "set book 1")
