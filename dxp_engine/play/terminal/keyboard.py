"""Feeding a session with what is typed or piped."""

import contextlib
import queue
import sys
import threading
from collections.abc import Iterator

from dxp_engine.jobs.threads import WAKE_SECONDS
from dxp_engine.play.terminal.session import TerminalSession

_LONGEST_LINE = 4096
_ENCODING = "utf-8-sig"  # UTF-8. A piped file may begin with a byte order mark.


def take_lines(session: TerminalSession, events: "queue.Queue[str | None]") -> None:
    """Run the session to its end. The engine puts None in ``events`` when it has a move."""
    try:
        session.begin()
        if sys.stdin.isatty():
            _converse(session, events)
        else:
            _follow_script(session)
    finally:
        session.close()


def _follow_script(session: TerminalSession) -> None:
    """Take piped lines in turn with the engine, as someone would who waits for each reply."""
    lines = _typed_lines()
    while not session.closed:
        if session.thinker.thinking:
            session.reply()
        else:
            session.handle(next(lines, "quit"))


def _converse(session: TerminalSession, events: "queue.Queue[str | None]") -> None:
    """Take lines even while the engine thinks."""

    def read() -> None:
        for line in _typed_lines():
            events.put(line)
        print()  # The end of input leaves the cursor after the prompt.
        events.put("quit")

    threading.Thread(target=read, name="keyboard", daemon=True).start()
    print(session.prompt, end="", flush=True)
    while not session.closed:
        try:
            line = events.get(timeout=WAKE_SECONDS)
        except queue.Empty:
            continue
        if line is not None:
            session.handle(line)
        elif session.thinker.ready:
            session.reply()
        else:
            continue
        print("" if session.closed else session.prompt, end="", flush=True)


def _typed_lines() -> Iterator[str]:
    """Read unbuffered: a thread that waits inside ``sys.stdin`` would abort Python's exit."""
    with contextlib.suppress(OSError):  # The terminal has gone.
        keyboard = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
        while line := keyboard.readline(_LONGEST_LINE + 1):
            if len(line.removesuffix(b"\n")) > _LONGEST_LINE:
                while line and not line.endswith(b"\n"):
                    line = keyboard.readline(_LONGEST_LINE)
                print(f"A line of more than {_LONGEST_LINE:,} bytes is ignored.", flush=True)
                line = b""
            yield line.decode(_ENCODING, "replace")
