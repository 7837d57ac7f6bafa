"""Plays through the DLLs with pydraughts' CheckerBoard client, whose rules judge every move.

Run by a Windows Python, with pydraughts' folder and that of the DLLs as arguments.
"""

import importlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

sys.path.append(sys.argv[1])
draughts = importlib.import_module("draughts")
client = importlib.import_module("draughts.engine")

_DLLS = Path(sys.argv[2])
_DRAW = 0
_MOST_PLIES = 400


def expect(what: str, holds: bool, evidence: object) -> None:
    if not holds:
        sys.exit(f"{evidence}\nFAIL: {what}")
    print(f"ok: {what}", flush=True)


@contextmanager
def opened(variant: str, folder: Path = _DLLS) -> Iterator[Any]:
    engine = client.CheckerBoardEngine(str(folder / f"dxp-engine-{variant}.dll"))
    engine.setoption("hashsize", 1)
    yield engine
    engine.kill_process()  # This unloads the DLL.


def play(engine: Any, board: Any, **limit: float) -> Any:
    move = engine.play(board, client.Limit(**limit or {"movetime": 0.01})).move
    board.push(move)
    return move


def whole_game(engine: Any, variant: str) -> None:
    """With a time for the move and a clock in turn."""
    limits = [{"movetime": 0.01}, {"time": 0.5, "inc": 0.01}]
    board = draughts.Board(variant)
    while not board.is_over() and engine.result != _DRAW and len(board.move_stack) < _MOST_PLIES:
        play(engine, board, **limits[len(board.move_stack) % 2])
    what = f"a whole game of {variant}, {len(board.move_stack)} plies"
    expect(what, len(board.move_stack) < _MOST_PLIES, board.fen)


def special_moves(engine: Any, variant: str) -> None:
    fens = {
        "english": "B:W6,7,14,15,32:B2",
        "italian": "B:W5,6,13,14,32:B2",
        "russian": "W:WKa5:Bg3,b4,e5,a7,e7",
        "brazilian": "W:WKa5:Bg3,b4,e5,a7,e7",
    }
    board = draughts.Board(variant, fens[variant])
    ends = [(move.steps_move[0], move.steps_move[-1]) for move in board.legal_moves()]
    steps = play(engine, board).steps_move
    expect("a capture that shares its ends", ends.count((steps[0], steps[-1])) > 1, (ends, steps))
    if variant in ("russian", "brazilian"):
        board = draughts.Board(variant, "W:Wb6:Bc7,e7,f4,d2,c1")
        play(engine, board)
        crowned = "WKe3" if variant == "russian" else "Wf6"
        expect("a capture through the last row", crowned in board.fen, board.fen)


def repetition(engine: Any, variant: str) -> None:
    """A lone king has one move that draws, and only ``set gamehist`` can show it."""
    fen, cycle = {
        "english": ("W:WK29,K30,K31:BK1", [[29, 25], [1, 5], [25, 29], [5, 1]]),
        "italian": ("W:WK29,K30,K31:BK4", [[29, 25], [4, 8], [25, 29], [8, 4]]),
    }.get(variant, ("W:WKc1,Ke1,Kg1,a3:BKb8", [[2, 6], [29, 25], [6, 2], [25, 29]]))
    board = draughts.Board(variant, fen)
    for steps in (cycle * (3 if variant == "italian" else 2))[:-1]:
        board.push(draughts.Move(board, steps_move=steps))
    steps = play(engine, board, movetime=0.1).steps_move
    drawn = (steps, engine.result) == (cycle[-1], _DRAW) and board.is_over()
    expect("it saves itself by a repetition", drawn, (steps, engine.info))


def main() -> None:
    for variant in "english", "italian", "russian", "brazilian":
        with opened(variant) as engine:
            expect(f"{engine.id['name']} loads", engine.id["name"].endswith(variant), engine.id)
            whole_game(engine, variant)
            special_moves(engine, variant)
            repetition(engine, variant)
            page = engine.engine.enginecommand("help")[0].decode()
            expect("its help page exists", (_DLLS / page).is_file(), page)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(_DLLS / "dxp-engine-english.dll", folder)
        for program, cause in (None, "cannot find"), ("dxp-engine.exe", "extract the whole zip"):
            if program:
                shutil.copy(_DLLS / "dxp-engine" / program, folder)
            with opened("english", Path(folder)) as engine:
                status = engine.engine.getmove(draughts.Board("english"), movetime=0.01)[1].decode()
                expect(f"the status line says: {status}", cause in status, status)


main()
