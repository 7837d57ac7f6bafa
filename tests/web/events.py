"""A short match, to give the watch page a real folder."""

import json
import subprocess
import sys
import time

MARKUP = "<img src=x><b>bold</b>"


def play_match(folder):
    engines = ["--engine", "self", f"name={MARKUP}", "--engine", "self", "name=second"]
    limits = ["--variant", "english", "--depth", "1", "--games", "2"]
    command = [sys.executable, "-m", "dxp_engine", "match", *engines, *limits]
    subprocess.run([*command, "--out", str(folder)], check=True)


def show_board(folder, fen):
    """Rewrite live.json as if a third game were under way."""
    path = folder / "live.json"
    last = {"text": "11-15", "origin": 11, "target": 15, "captured": []}
    board = {"round": "2.1", "white": MARKUP, "black": "second", "fen": fen, "plies": 1}
    board |= {"last_move": last, "clocks": {"white": 61.5, "black": 59.0}, "score": -0.25}
    live = json.loads(path.read_text(encoding="utf-8"))
    live |= {"running": True, "updated": time.time() + 600, "boards": [board]}
    path.write_text(json.dumps(live), encoding="utf-8")
