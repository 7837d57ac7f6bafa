"""The child process that loads a CheckerBoard engine and makes the calls that its parent sends.

Run as ``python -m dxp_engine.transport.checkerboard_host LIBRARY``.
"""

import ctypes
import locale
import os
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.checkerboard.board import BOARD_INTS, RECORD_INTS
from dxp_engine.protocols.checkerboard.calls import (
    MAX_COMMAND_BYTES,
    Answer,
    Busy,
    EngineCommand,
    GetMove,
    Poll,
    Request,
    Return,
    format_answer,
    parse_request,
)

_STACK_BYTES = 64 << 20  # Engines keep their move lists on the stack.
_TEXT_BYTES = 1 << 14  # The interface promises 1,024, and engines do not count.


class Library:
    """An engine in this process. It searches on a thread of its own."""

    def __init__(self, path: str) -> None:
        # A 64-bit Windows has one calling convention, so CDLL serves for __stdcall too.
        library = ctypes.CDLL(path)
        self._getmove, self._enginecommand = library.getmove, library.enginecommand
        self._thread = ThreadPoolExecutor(1)
        self._search: Future[int] = Future()
        self._play_now = ctypes.c_int()
        self._board = (ctypes.c_int * BOARD_INTS)()
        self._record = (ctypes.c_int * RECORD_INTS)()
        self._status = ctypes.create_string_buffer(_TEXT_BYTES)

    def answer(self, request: Request) -> Answer:
        match request:
            case EngineCommand(text):
                command = text.encode(locale.getencoding(), "replace")[:MAX_COMMAND_BYTES]
                reply = ctypes.create_string_buffer(_TEXT_BYTES)
                code = self._enginecommand(ctypes.create_string_buffer(command, _TEXT_BYTES), reply)
                return Return(code, _text(reply.value))
            case GetMove(board, color, seconds, info, more_info):
                self._board[:], self._status.value, self._play_now.value = list(board), b"", 0
                play_now, time = ctypes.byref(self._play_now), ctypes.c_double(seconds)
                arguments = self._board, color, time, self._status, play_now, info, more_info
                self._search = self._thread.submit(self._getmove, *arguments, self._record)
                return Busy()
            case Poll(now, seconds):
                if now:  # Never cleared here: an engine may set it to stop itself.
                    self._play_now.value = 1
                if not wait([self._search], seconds).done:
                    return Busy(_text(self._status.value))
                return Return(self._search.result(), _text(self._status.value), tuple(self._board))
        raise ProtocolError(f"unexpected {request}")


def _text(data: bytes) -> str:
    return data.decode(locale.getencoding(), "replace")


def main(path: str) -> None:
    # Engines print as they search, and some wait for a key after an error.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    threading.stack_size(_STACK_BYTES)
    try:
        library = Library(path)
    except (OSError, AttributeError) as error:
        cause = str(error).replace(f"{path}: ", "")
        sys.exit(f"not a 64-bit CheckerBoard engine for this system: {cause}")
    for line in requests:
        print(format_answer(library.answer(parse_request(line))), file=answers, flush=True)
    os._exit(0)  # A search may still be running.


if __name__ == "__main__":
    main(sys.argv[1])
