"""An arbiter's decisions. The list only grows: to undo one is another."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from dxp_engine.game.names import one_line

FORFEIT, ANNUL = WITHDRAWALS = ("forfeit", "annul")
MAX_REASON = 400


class RulingKind(StrEnum):
    RESULT = "result"
    REPLAY = "replay"
    WITHDRAW = "withdraw"
    UNDO = "undo"


def _now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True)
class Ruling:
    """``subject`` is a Round tag, an entrant's name, or the number of the ruling that is undone.

    ``value`` is the result, or what becomes of a withdrawn entrant's games.
    """

    number: int  # From 1
    kind: RulingKind
    subject: str
    value: str = ""
    reason: str = ""
    time: str = field(default_factory=_now)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", RulingKind(self.kind))
        if not all(isinstance(text, str) for text in (self.subject, self.value, self.time)):
            raise TypeError("a ruling is made of text")
        reason = one_line(" ".join(str(self.reason).split()), "the reason", MAX_REASON)
        object.__setattr__(self, "reason", reason)

    @property
    def deed(self) -> str:
        games = "all its games annulled" if self.value == ANNUL else "its remaining games forfeited"
        return {
            RulingKind.RESULT: f"round {self.subject} is {self.value}",
            RulingKind.REPLAY: f"round {self.subject} is played again",
            RulingKind.WITHDRAW: f"{self.subject} is withdrawn, with {games}",
            RulingKind.UNDO: f"ruling {self.subject} is undone",
        }[self.kind]

    def __str__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"Ruling {self.number}, {self.time}: {self.deed}{reason}"


class Rulings:
    """All that were ever made, and what those in force come to, by their subject."""

    def __init__(self, made: Iterable[Ruling] = ()) -> None:
        self.made = tuple(made)
        undone = {ruling.subject for ruling in self.made if ruling.kind is RulingKind.UNDO}
        self.in_force = [
            r for r in self.made if r.kind is not RulingKind.UNDO and str(r.number) not in undone
        ]
        self.results: dict[str, Ruling] = {}
        self.replays: dict[str, Ruling] = {}
        self.withdrawals: dict[str, Ruling] = {}
        for ruling in self.in_force:
            if ruling.kind is RulingKind.RESULT:
                self.results[ruling.subject] = ruling
            elif ruling.kind is RulingKind.REPLAY:
                self.replays[ruling.subject] = ruling
                self.results.pop(ruling.subject, None)
            else:
                self.withdrawals[ruling.subject] = ruling

    def replay_of(self, label: str) -> int:
        """Return the Replay tag of the game that counts for this round; the first has 0."""
        return self.replays[label].number if label in self.replays else 0

    def lines(self) -> list[str]:
        standing = {ruling.number for ruling in self.in_force}
        return [
            str(ruling)
            + " [undone]" * (ruling.kind != RulingKind.UNDO and ruling.number not in standing)
            for ruling in self.made
        ]
