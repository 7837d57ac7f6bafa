"""Stored games and their search, in one SQLite file."""

from dxp_engine.collection.collection import Collection, ImportReport, StoredGame
from dxp_engine.collection.positions import MoveTally

__all__ = ["Collection", "ImportReport", "MoveTally", "StoredGame"]
