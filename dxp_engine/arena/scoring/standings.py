"""The order of the entrants: by points, and then by the tie-breaks."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dxp_engine.arena.scoring.ratings import ratings
from dxp_engine.arena.scoring.scores import Scores

SOLKOFFS = ("solkoff", "median-solkoff", "short-truncated-solkoff", "full-truncated-solkoff")
USUAL_TIE_BREAKS = ("wins", "direct", "sonneborn-berger")
SWISS_TIE_BREAKS = ("solkoff", "sonneborn-berger", "wins")
TIE_BREAKS = (*USUAL_TIE_BREAKS, *SOLKOFFS)

Figure = int | tuple[int, ...]


@dataclass(frozen=True, slots=True)
class StandingsRow:
    rank: int  # Entrants that nothing separates share one.
    seat: int
    name: str
    games: int
    points: int
    wins: int
    draws: int
    losses: int
    sonneborn_berger: int
    solkoff: int
    median_solkoff: int
    short_truncated_solkoff: int
    full_truncated_solkoff: tuple[int, ...]  # Without the lowest, the lowest two, and so on
    bye_points: int
    rating: float | None

    def figure(self, name: str) -> Figure:
        """Return the points or a tie-break, by the name that it has in the settings."""
        value: Figure = getattr(self, name.replace("-", "_"))
        return value


def standings(
    scores: Scores, tie_breaks: Sequence[str], left_out: Collection[int] = ()
) -> list[StandingsRow]:
    totals = [scores.total(seat) for seat in range(len(scores.names))]
    elos = ratings(scores)

    def standing(seat: int, rank: int = 0) -> StandingsRow:
        against, bye = scores.against[seat], scores.byes[seat]
        losses, draws, wins = (sum(s.games[k] for s in against.values()) for k in range(3))
        berger = sum(score.points * totals[other] for other, score in against.items())
        met = sorted([totals[other] for other in against] + [0] * bool(bye))
        record = wins + draws + losses, totals[seat], wins, draws, losses
        full = tuple(itertools.accumulate(reversed(met[1:])))[::-1]
        breaks = berger, sum(met), sum(met[1:-1]), sum(met[1:]), full
        return StandingsRow(rank, seat, scores.names[seat], *record, *breaks, bye, elos[seat])

    rows = {seat: standing(seat) for seat in range(len(totals)) if seat not in left_out}

    def measure(name: str, seat: int, tied: Collection[int]) -> Figure:
        if name != "direct":
            return rows[seat].figure(name)
        return sum(score.points for other, score in scores.against[seat].items() if other in tied)

    groups = [list(rows)]
    for name in ("points", *tie_breaks):
        split = []
        for tied in groups:
            members = set(tied)
            values = {seat: measure(name, seat, members) for seat in tied}
            ordered = sorted(tied, key=values.__getitem__, reverse=True)
            split += [list(same) for _, same in itertools.groupby(ordered, values.__getitem__)]
        groups = split

    ranked: list[StandingsRow] = []
    for tied in groups:
        ranked += [standing(seat, len(ranked) + 1) for seat in tied]
    return ranked
