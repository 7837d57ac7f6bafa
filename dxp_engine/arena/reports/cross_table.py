"""The cross-table, with standings and ratings: as rows of cells, as text and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

from dxp_engine.arena.scoring.scores import Scores
from dxp_engine.arena.scoring.standings import SOLKOFFS, Figure, StandingsRow
from dxp_engine.arena.scoring.tally import Tally

Rows = list[list[str]]  # The headings come first.

_NAME_COLUMN = 1
_SOLKOFF_HEADINGS = dict(
    zip(SOLKOFFS, ("Solkoff", "Median", "Short truncated", "Full truncated"), strict=True)
)


def of_event(tally: Tally) -> Rows:
    order = tally.standings()
    more = {"SB": [str(row.sonneborn_berger) for row in order]}
    for name in tally.plan.tie_breaks:
        if name in SOLKOFFS:
            more[_SOLKOFF_HEADINGS[name]] = [_figure_text(row.figure(name)) for row in order]
    if any(row.bye_points for row in order):
        more["Bye"] = [str(row.bye_points) for row in order]
    more["Rating"] = [elo_text(row.rating) for row in order]
    return table(tally.scores, order, "Engine", more)


def table(
    scores: Scores,
    order: Sequence[StandingsRow],
    noun: str,
    more: Mapping[str, Sequence[str]],
    *,
    crossed: bool = True,
) -> Rows:
    """``more`` holds further columns by heading. If ``crossed``, one for each row follows."""
    others = order if crossed else ()
    headings = "Rank", noun, "Games", "Points", "Wins", "Draws", "Losses", *more
    rows = [[*headings, *(f"vs {place}" for place in range(1, len(others) + 1))]]
    for row, *cells in zip(order, *more.values(), strict=True):
        figures = row.games, row.points, row.wins, row.draws, row.losses
        met = scores.against[row.seat]
        against = (str(met[other.seat].points) if other.seat in met else "" for other in others)
        rows.append([str(row.rank), row.name, *map(str, figures), *cells, *against])
    return rows


def _figure_text(figure: Figure) -> str:
    """Spaces divide a series, since a spreadsheet would take 12/10/6 for a date."""
    return " ".join(map(str, figure)) if isinstance(figure, tuple) else str(figure)


def elo_text(elo: float | None) -> str:
    return "n/a" if elo is None else f"{elo:z.0f}"


def as_text(rows: Rows) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if column == _NAME_COLUMN else (cell or ".").rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def as_csv(rows: Rows) -> str:
    writer = csv.writer(text := io.StringIO())
    for rank, name, *figures in rows:
        formula = name.startswith(("=", "+", "-", "@"))  # A spreadsheet would run it.
        writer.writerow([rank, "'" * formula + name, *figures])
    return text.getvalue()
