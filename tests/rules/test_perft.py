"""Published and cross-checked counts. DXP_PERFT_NODES raises the limit; ``all`` lifts it."""

import csv
import os
from pathlib import Path

import pytest

from dxp_engine import VARIANTS, Position
from dxp_engine.cli.main import main

LIMIT = float(os.environ.get("DXP_PERFT_NODES", "5000000").replace("all", "inf"))
TABLE = (Path(__file__).parents[1] / "data" / "perft.tsv").read_text().splitlines()
ROWS = [
    row
    for row in csv.DictReader(TABLE, delimiter="\t")
    if row["duplicates"] == "merged" and int(row["nodes"]) <= LIMIT
]


@pytest.mark.parametrize("row", ROWS, ids="{0[variant]}-{0[name]}-{0[depth]}".format)
def test_count(row):
    assert Position(row["fen"], row["variant"]).perft(int(row["depth"])) == int(row["nodes"])


def test_the_table_covers_every_variant():
    assert {row["variant"] for row in ROWS} == set(VARIANTS)


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("0", "1\n"),
        ("0 --divide", "1\n"),
        ("8", "6483961\n"),
        ("5 --variant english", "7361\n"),
        ("1 --variant english --fen B:W6,7,14,15:B2 --divide", "2x11x18 1\n2x9x18 1\n2\n"),
    ],
)
def test_command_prints_the_bare_count_last(arguments, output, capsys):
    assert main(["perft", *arguments.split()]) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("-1", "0 to 64"), ("2 --variant chess", "unknown variant"), ("2 --fen W:W51:B1", "'51'")],
)
def test_command_names_bad_input(arguments, cause, capsys):
    assert main(["perft", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err
