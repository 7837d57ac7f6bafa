"""The order of the entrants: 2 points for a win and 1 for a draw, then the tie-breaks."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from dxp_engine.arena.statistics import ratings
from dxp_engine.arena.tally import Tally


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int  # Entrants that nothing separates share one.
    seat: int
    name: str
    games: int
    points: int
    wins: int
    draws: int
    losses: int
    sonneborn_berger: int
    rating: float | None


def standings(tally: Tally) -> list[Standing]:
    names = tally.event.names
    seats = range(len(names))
    points = [[tally.scores[a, b].points for b in seats] for a in seats]
    totals = [sum(row) for row in points]
    results = [[sum(tally.scores[a, b].games[k] for b in seats) for k in range(3)] for a in seats]
    berger = [sum(points[a][b] * totals[b] for b in seats) for a in seats]

    def measure(name: str, seat: int, tied: Sequence[int]) -> int:
        if name == "direct":
            return sum(points[seat][other] for other in tied)
        return {"points": totals[seat], "wins": results[seat][2]}.get(name, berger[seat])

    groups = [list(seats)]
    for name in ("points", *tally.event.tie_breaks):
        split = []
        for tied in groups:
            values = {seat: -measure(name, seat, tied) for seat in tied}
            ordered = sorted(tied, key=values.__getitem__)
            split += [list(same) for _, same in itertools.groupby(ordered, values.__getitem__)]
        groups = split

    elos = ratings(points)
    rows: list[Standing] = []
    for tied in groups:
        rank = len(rows) + 1
        for seat in tied:
            losses, draws, wins = results[seat]
            figures = wins + draws + losses, totals[seat], wins, draws, losses, berger[seat]
            rows.append(Standing(rank, seat, names[seat], *figures, elos[seat]))
    return rows
