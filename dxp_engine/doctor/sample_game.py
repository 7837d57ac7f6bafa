"""A random game with the moments that the checks need, so that they work in every variant."""

import itertools
import random
from dataclasses import dataclass

from dxp_engine.game import Game, Position, Variant


@dataclass(frozen=True, slots=True)
class SampleGame:
    """After the game's last move the side to move has no move."""

    game: Game
    capture: int  # After so many plies, every legal move takes several pieces.


def sample_game(variant: Variant) -> SampleGame:
    """Return the same game each time."""
    for seed in itertools.count():
        chance, game = random.Random(seed), Game(variant=variant)
        while not game.outcome():
            game.play(chance.choice(sorted(game.position.legal_moves(), key=str)))
        captures = [ply for ply, before in enumerate(game.positions) if _takes_several(before)]
        if captures and not game.position.legal_moves():
            return SampleGame(game, captures[0])
    raise AssertionError


def _takes_several(position: Position) -> bool:
    return min((len(move.captured) for move in position.legal_moves()), default=0) > 1
