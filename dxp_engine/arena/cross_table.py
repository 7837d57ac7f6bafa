"""The cross-table, with standings and ratings: as text, as CSV and as a web page."""

import csv
import html
import io

from dxp_engine.arena.report import conduct
from dxp_engine.arena.standings import standings
from dxp_engine.arena.tally import Tally

_HEADINGS = ("Rank", "Engine", "Games", "Points", "Wins", "Draws", "Losses", "SB", "Rating")
_NAME_COLUMN = _HEADINGS.index("Engine")
_LEGEND = (
    "A win is 2 points and a draw 1. SB is Sonneborn-Berger. Ratings are logistic Elo with a "
    "mean of 0. Column vs N has the points against the engine in row N."
)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { margin: 2rem auto; padding: 0 1rem; max-width: 64rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: right; border-bottom: 1px solid #8886 }
th { white-space: nowrap }
tr > :nth-child(2) { text-align: left; white-space: nowrap }
td:nth-child(4) { font-weight: bold }
td:nth-child(n+10) { background: #8882 }
"""


def _rows(tally: Tally) -> list[list[str]]:
    order = standings(tally)
    rows = [[*_HEADINGS, *(f"vs {place}" for place in range(1, len(order) + 1))]]
    for row in order:
        figures = row.games, row.points, row.wins, row.draws, row.losses, row.sonneborn_berger
        rating = "n/a" if row.rating is None else f"{row.rating:z.0f}"
        scores = (tally.scores[row.seat, other.seat] for other in order)
        against = (str(score.points) if any(score.games) else "" for score in scores)
        rows.append([str(row.rank), row.name, *map(str, figures), rating, *against])
    return rows


def as_text(tally: Tally) -> list[str]:
    rows = _rows(tally)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if column == _NAME_COLUMN else (cell or ".").rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]


def as_csv(tally: Tally) -> str:
    rows, text = _rows(tally), io.StringIO()
    for row in rows:
        if row[_NAME_COLUMN].startswith(("=", "+", "-", "@")):  # A spreadsheet would run it.
            row[_NAME_COLUMN] = "'" + row[_NAME_COLUMN]
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_html(tally: Tally) -> str:
    event = tally.event
    head, *body = _rows(tally)
    title, total = html.escape(event.conditions.name), event.schedule.total
    played = f"{tally.played} of {total}" if total else tally.played
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        f"<p>{event.conditions.variant.capitalize()} draughts, {played} games.",
        f"Tie-breaks: {', '.join(event.tie_breaks) or 'none'}.</p>",
        f"<div><table><thead><tr>{_cells('th', head)}</tr></thead><tbody>",
        *(f"<tr>{_cells('td', row)}</tr>" for row in body),
        f"</tbody></table></div><p>{_LEGEND}</p>",
        f"<h2>Time and faults</h2><ul>{_cells('li', conduct(tally))}</ul></html>",
    ]
    return "\n".join(lines) + "\n"


def _cells(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)
