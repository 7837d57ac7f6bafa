"""The settings that several commands have. Each takes them with ``shared``."""

from pathlib import Path

from dxp_engine._core import VARIANTS
from dxp_engine.settings.option import Option

VARIANT = Option("variant", str, ", ".join(VARIANTS), metavar="NAME", default=VARIANTS[0])
BB_DIR = Option("bb-dir", Path, "endgame tables to use in place of the user's own", metavar="DIR")
ENCODING = Option("encoding", str, "of the file's text (default: detected)", metavar="NAME")
SCHEDULER = Option("scheduler", str, "play on the Dask cluster at this address", metavar="ADDRESS")
SEED = Option("seed", int, "the same seed gives the same choices", 0, 2**53, default=1)
TRACE = Option("trace", Path, "append the traffic, both ways and with times, to this file")
