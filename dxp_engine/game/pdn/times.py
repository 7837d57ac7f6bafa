"""Clocks in PDN. The standard counts whole seconds, so finer values go in private forms."""

import re
from collections.abc import Mapping

from dxp_engine.game.clock import TimeControl

_TIME = re.compile(r"([wWbB]?)([0-9]{1,6}):([0-9]{1,2}):([0-9]{1,2}(?:\.[0-9]+)?)")
_MILLISECONDS = re.compile(r"[0-9]{1,13}")


def time_commands(*, left: float | None = None, used: float | None = None) -> str:
    """Return the comment commands for the seconds left after a move, and those that it took."""
    text = ""
    for name, seconds in ("clk", left), ("emt", used):
        if seconds is not None:
            milliseconds = max(round(seconds * 1000), 0)
            minutes, whole = divmod(milliseconds // 1000, 60)
            text += f"[%{name} {minutes // 60}:{minutes % 60:02}:{whole:02}]"
            if milliseconds % 1000:
                text += f"[%{name}ms {milliseconds}]"
    return text


def read_seconds(commands: Mapping[str, str], name: str, mover: str) -> float | None:
    """Return the time in a command. ``mover``, ``w`` or ``b``, chooses between two clocks."""
    value = commands.get(name, commands.get("clock", "") if name == "clk" else "")
    for side, hours, minutes, seconds in _TIME.findall(value):
        if side.lower() in ("", mover):
            stated = int(hours) * 3600 + int(minutes) * 60 + float(seconds)
            finer = commands.get(f"{name}ms", "")
            # A program that edits the standard command does not know of ours.
            if _MILLISECONDS.fullmatch(finer) and int(finer) // 1000 == stated:
                return int(finer) / 1000
            return stated
    return None


def time_control_tags(white: TimeControl | None, black: TimeControl | None) -> dict[str, str]:
    """Return the tags for two clocks. A control that PDN has no form for gets a private tag."""
    if white == black:
        return _control_tag("TimeControl", white) if white else {}
    return _control_tag("TimeControlWhite", white) | _control_tag("TimeControlBlack", black)


def _control_tag(name: str, control: TimeControl | None) -> dict[str, str]:
    standard = control.pdn() if control else "-"
    return {name: standard} if standard else {f"Exact{name}": str(control)}
