"""Portable Draughts Notation: a liberal, streaming reader and a strict writer."""

from dxp_engine.game.pdn.files import append_game
from dxp_engine.game.pdn.node import Node
from dxp_engine.game.pdn.tree import GameTree, Problem

__all__ = ["GameTree", "Node", "Problem", "append_game"]
