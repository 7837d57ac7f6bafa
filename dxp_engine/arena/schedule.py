"""Who plays whom, in what order, with which colours and from which opening."""

from dataclasses import dataclass
from typing import Self

Pairing = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Fixture:
    """One game. ``first`` and ``second`` are entrants; the first has the side that opens."""

    index: int
    round: str
    first: int
    second: int
    opening: int  # Two entrants play each opening twice, once with each side.


@dataclass(frozen=True, slots=True)
class Schedule:
    """Rounds of pairings, played ``cycles`` times. Each meeting is ``games`` games.

    A match is one meeting, which has no end if ``games`` is None.
    """

    rounds: tuple[tuple[Pairing, ...], ...]
    games: int | None
    cycles: int = 1

    @classmethod
    def match(cls, games: int | None) -> Self:
        return cls((((0, 1),),), games)

    @classmethod
    def round_robin(cls, entrants: int, games: int, cycles: int) -> Self:
        """Berger's pairings: even in single games, everyone has each side about equally often."""
        circle = entrants - 1 + entrants % 2
        rounds = []
        for number in range(circle):
            pivot = number * (circle + 1) // 2 % circle
            pairings = [(circle, pivot) if number % 2 else (pivot, circle)] * (circle < entrants)
            for step in range(1, (circle + 1) // 2):
                pairings.append(((pivot + step) % circle, (pivot - step) % circle))
            rounds.append(tuple(pairings))
        return cls(tuple(rounds), games, cycles)

    @classmethod
    def gauntlet(cls, entrants: int, games: int, cycles: int) -> Self:
        """The first entrant meets each of the others."""
        rounds = (((0, other) if other % 2 else (other, 0),) for other in range(1, entrants))
        return cls(tuple(rounds), games, cycles)

    @property
    def total(self) -> int | None:
        return self.games and self.games * len(self.rounds[0]) * len(self.rounds) * self.cycles

    def fixture(self, index: int) -> Fixture:
        if self._is_match:
            pairing, met, label = self.rounds[0][0], index, str(index + 1)
        else:
            assert self.games
            number, place = divmod(index, self.games * len(self.rounds[0]))
            cycle, turn = divmod(number, len(self.rounds))
            game, board = divmod(place, len(self.rounds[0]))
            pairing, met = self.rounds[turn][board], cycle * self.games + game
            label = f"{number + 1}.{place + 1}"
        first, second = pairing[::-1] if met % 2 else pairing
        return Fixture(index, label, first, second, met // 2)

    def find(self, label: str) -> Fixture | None:
        """Return the game with this Round tag, if there is one."""
        try:
            *number, place = (int(part) - 1 for part in label.split("."))
        except ValueError:
            return None
        index = sum(number) * (self.games or 0) * len(self.rounds[0]) + place
        if not 0 <= index < (self.total or 2**31):
            return None
        fixture = self.fixture(index)
        return fixture if fixture.round == label else None

    @property
    def _is_match(self) -> bool:
        return len(self.rounds) == self.cycles == 1
