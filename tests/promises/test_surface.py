import pytest

from dxp_engine.cli.main import main
from tests.promises import surface


@pytest.fixture(scope="module")
def current():
    return surface.current()


def test_no_promise_is_broken(current):
    gone = sorted(surface.recorded() - current)
    assert not gone, "users rely on these:\n" + "\n".join(gone)


def test_every_addition_is_recorded(current):
    new = sorted(current - surface.recorded())
    assert not new, "to promise these, run python -m tests.promises.surface:\n" + "\n".join(new)


@pytest.mark.parametrize(
    ("changed", "kept"),
    [
        (lambda a, b=1, d=3, *, c=2, e=4: None, True),
        (lambda a, new, b=1, *, c=2: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
        (lambda a, d=3, b=1, *, c=2: None, False),
        (lambda renamed, b=1, *, c=2: None, False),
        (lambda a, b=1: None, False),
    ],
)
def test_only_a_compatible_signature_keeps_its_promises(changed, kept):
    promised = set(surface.signature_lines("f", lambda a, b=1, *, c=2: None))
    assert (promised <= set(surface.signature_lines("f", changed))) is kept


@pytest.mark.parametrize(
    ("command", "key"),
    [("match", "sprt = [0, 400]"), ("tournament", 'tie-breaks = ["wins", "direct"]')],
)
def test_the_keys_that_hold_lists_and_tables_are_accepted(tmp_path, command, key):
    """No Option describes these, so surface.txt cannot list them."""
    engine = '[[engines]]\nspec = "self"\nparameters = { tt-size = 16 }\nchat = []\n'
    terms = 'out = "out"\ndepth = 1\ngames = 2\nopenings = "start"\nmax-moves = 1\nsettle-nodes = 0'
    (path := tmp_path / "event.toml").write_text(f"[{command}]\n{key}\n{terms}\n{engine * 2}")
    assert main([command, *["--config"] * (command == "match"), str(path)]) == 0
