"""Variants, positions, games and their outcomes."""

from dxp_engine._core import Move
from dxp_engine.game.game import Game
from dxp_engine.game.outcome import DrawRules, Outcome, Reason
from dxp_engine.game.piece import Color, Piece
from dxp_engine.game.position import Position
from dxp_engine.game.variant import VARIANTS, Variant, get_variant, start_fen

__all__ = [
    "VARIANTS",
    "Color",
    "DrawRules",
    "Game",
    "Move",
    "Outcome",
    "Piece",
    "Position",
    "Reason",
    "Variant",
    "get_variant",
    "start_fen",
]
