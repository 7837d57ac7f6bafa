"""Games to store."""

import random

from dxp_engine.game import Game

CLUB = """
[Event "Club Championship"] [Round "1"] [Date "1999.03.14"] [White "Müller, Jörg"]
[Black "de Vries, Anna"] [Result "2-0"] [GameType "20"]
1. 32-28 {Central} 18-23 (1... 19-23 2. 28x19) 2. 37-32 12-18 *

[Event "Club Championship"] [Round "2"] [Date "2001.??.??"] [White "de Vries, Anna"]
[Black "O'Neil, Pat"] [Result "1-1"] [GameType "20"]
1. 32-28 19-23 2. 28x19 14x23 *

[Event "Open 100%"] [Date "25-12-2005"] [White "O'Neil, Pat"] [Black "Müller, Jörg"]
[Result "0-2"] [GameType "20"]
1. 31-27 17-21 2. 33-28 20-24 *

[Event "Open 100%"] [White "Smith"] [Black "Jones"] [GameType "20"]
1. 33-28 20-24 2. 31-27 17-21 3. 39-33 *

[Event "Pub"] [Date "2010.01.02"] [White "Smith"] [Black "Jones"] [Result "1-0"] [GameType "21"]
1. 11-15 22-18 2. 15x22 *
"""


def random_game(variant, seed, plies=150):
    chance, game = random.Random(seed), Game(variant=variant)
    game.tags["Round"] = str(seed)
    while not game.outcome() and len(game.moves) < plies:
        game.play(chance.choice(game.position.legal_moves()))
    return game
