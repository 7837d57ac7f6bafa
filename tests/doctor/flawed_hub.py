"""A Hub engine that is sound but for the flaws named in its arguments."""

import sys

from dxp_engine.game import Position, get_variant
from dxp_engine.protocols.hub.codec import parse_line
from dxp_engine.protocols.hub.notation import format_move
from dxp_engine.protocols.hub.pos import PosReader
from dxp_engine.protocols.numbering import Numbering

FLAWS = set(sys.argv[1:])
NUMBERING = Numbering(get_variant("normal"))


def say(line):
    print(line, flush=True)


def answer(position):
    move = min(position.legal_moves(), key=str)
    text = format_move(move, NUMBERING)
    if "short-captures" in FLAWS:
        text = "x".join(text.split("x")[:2])
    say(f"info depth={2.5 if 'fraction' in FLAWS else 2} score=0.1")
    say(f"done move={text}")


def main():
    reader, position, waiting, endless = PosReader(Position()), Position(), False, False
    for line in sys.stdin:
        match line.split():
            case ["hub"]:
                say("id name=Flawed\x1b[2J version=1")
                say("param name=threads value=1 type=int" + " min=1 max=4" * ("range" not in FLAWS))
                say("wait")
            case ["init"]:
                say("ready")
            case ["ping"]:
                say("pong")
            case ["pos", start, *_]:
                given = f"pos {start}" if "forgetful" in FLAWS else line
                position = reader.read(parse_line(given), NUMBERING)
            case ["level", *_]:
                endless = "3600" in line
            case ["go", mode]:
                if not (waiting := endless or mode == "ponder"):
                    answer(position)
            case ["stop"] | ["ponder-hit"]:
                if waiting or "eager" in FLAWS:
                    answer(position)
                waiting = False
            case ["quit"]:
                return
            case ["no-such-command"] if "touchy" in FLAWS:
                sys.exit("what?")


main()
