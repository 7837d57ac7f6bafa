"""A training run of a few seconds."""

import json

from dxp_engine.cli.main import main
from tests.flags import with_defaults

TINY = "--variant english --games 3000 --nodes 150 --gate-games 20 --threads 2 --rounds 1"


def train(folder, *flags):
    return main(["train", "--out", str(folder), *with_defaults(TINY.split(), flags)])


def rounds_of(folder):
    return json.loads((folder / "training.json").read_text())["rounds"]
