"""A DXP Follower that plays the first legal move, or misbehaves as its arguments say.

Arguments are NAME=VALUE. At move ``at`` of a game it sends ``send`` instead, or exits.
"""

import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

from dxp_engine.game import get_variant
from dxp_engine.protocols.dxp.codec import Decoder, encode
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.messages import GameEnd, GameRequest, MoveMessage


def play(connection, options):
    dialect, decoder = Dialect(get_variant(options.get("variant", "normal"))), Decoder()
    position, moves = None, 0
    while data := connection.recv(4096):
        if "log" in options:
            with Path(options["log"]).open("ab") as file:
                file.write(data)
        for message in decoder.feed(data):
            match message:
                case GameRequest():
                    position, moves = dialect.position(message.setup), 0
                    color = message.follower_color
                    connection.sendall(b"A" + b"mock".ljust(32) + b"0\0")
                case MoveMessage() if position:
                    position = position.play(dialect.find_move(position, message))
                case GameEnd() if position:
                    position = None
                    connection.sendall(b"E00\0")
            if position and position.turn is color:
                move = min(position.legal_moves(), key=str, default=None)
                if (moves := moves + 1) == int(options.get("at", 0)) or move is None:
                    if (text := options.get("send", "exit") if move else "E10") == "exit":
                        return
                    connection.sendall(text.encode() + b"\0")
                    position = None
                else:
                    position = position.play(move)
                    connection.sendall(encode(dialect.move_message(move, 0)))


def main(options):
    print("mock is starting", flush=True)
    time.sleep(float(options.get("wait", 0)))
    if "connect" in options:
        connection = socket.create_connection(("127.0.0.1", int(options["connect"])))
    else:
        with socket.create_server(("127.0.0.1", int(options["listen"]))) as server:
            connection, _ = server.accept()
    with connection, suppress(ConnectionError):
        play(connection, options)


if __name__ == "__main__":
    main(dict(word.split("=", 1) for word in sys.argv[1:]))
