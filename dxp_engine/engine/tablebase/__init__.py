"""Endgame tables. Building and verifying, which a playing engine never needs, load on demand."""

from dxp_engine.engine.tablebase.database import EndgameDatabase
from dxp_engine.engine.tablebase.reader import Tablebase

__all__ = ["EndgameDatabase", "Tablebase"]
