"""Bradley-Terry ratings in logistic Elo, and how far they can be trusted.

Each pair that has met is given one more draw, so that a perfect score has a finite rating. A 0-0
is a loss for both that the other did not win, so each loses it to all its opponents in equal parts.
"""

import math

from dxp_engine.arena.scores import Scores
from dxp_engine.arena.statistics import Z95, expected_score

MAX_EXACT = 200  # Players in a group. Inverting a larger matrix would take too long.

_MAX_ITERATIONS = 2000
_ELO_PER_LOGIT = 400 / math.log(10)


def groups(scores: Scores) -> list[list[int]]:
    """Return the sets of players that games connect. Ratings compare only within one."""
    found: list[list[int]] = []
    seen: set[int] = set()
    for seat, opponents in enumerate(scores.against):
        if opponents and seat not in seen:
            found.append(group := [seat])
            seen.add(seat)
            for member in group:
                group += (new := scores.against[member].keys() - seen)
                seen |= new
    return found


def ratings(scores: Scores) -> list[float | None]:
    """Return each player's rating, or None if it has no game. Each group has a mean of 0."""
    points = [{b: score.points + 1.0 for b, score in row.items()} for row in scores.against]
    for a, row in enumerate(scores.against):
        both_lost = sum(score.games[0] - scores[b, a].games[2] for b, score in row.items())
        for b in row:
            points[b][a] += 2 * both_lost / len(row)
    elos: list[float | None] = [None] * len(points)
    for group in groups(scores):
        fitted = _fit(group, points)
        mean = sum(fitted.values()) / len(group)
        for seat, elo in fitted.items():
            elos[seat] = elo - mean
    return elos


def _fit(group: list[int], points: list[dict[int, float]]) -> dict[int, float]:
    stakes = {a: [(b, made + points[b][a]) for b, made in points[a].items()] for a in group}
    won = {a: sum(points[a].values()) for a in group}
    strength = dict.fromkeys(group, 1.0)
    for _ in range(_MAX_ITERATIONS):
        change = 0.0
        for a in group:
            own = strength[a]
            strength[a] = won[a] / sum(stake / (own + strength[b]) for b, stake in stakes[a])
            change = max(change, abs(strength[a] / own - 1))
        if change < 1e-7:
            break
    return {a: 400 * math.log10(value) for a, value in strength.items()}


def margins(scores: Scores, elos: list[float | None]) -> list[float | None]:
    """Return half of each rating's 95% interval, against the mean of its group.

    This is the sandwich estimate: it takes the spread from the results, so draws narrow it. In a
    group of more than MAX_EXACT, the opponents' ratings are taken as known.
    """
    found: list[float | None] = [None] * len(elos)
    for group in groups(scores):
        places = {seat: place for place, seat in enumerate(group)}
        slopes: list[dict[int, float]] = [{} for _ in group]
        spreads: list[dict[int, float]] = [{} for _ in group]
        for a, i in places.items():
            for b, score in scores.against[a].items():
                mean = expected_score((elos[a] or 0) - (elos[b] or 0))
                squares = sum(n * (made / 2 - mean) ** 2 for made, n in enumerate(score.games))
                slopes[i][places[b]] = (sum(score.games) + 1) * mean * (1 - mean)
                # As if there were one decisive game more: a few draws do not prove equality.
                spreads[i][places[b]] = squares + mean * (1 - mean)
        for seat, variance in zip(group, _variances(slopes, spreads), strict=True):
            found[seat] = Z95 * _ELO_PER_LOGIT * math.sqrt(variance)
    return found


def _variances(slopes: list[dict[int, float]], spreads: list[dict[int, float]]) -> list[float]:
    count = len(slopes)
    if count > MAX_EXACT:
        rows = zip(slopes, spreads, strict=True)
        return [sum(spread.values()) / sum(slope.values()) ** 2 for slope, spread in rows]
    # Adding 1 throughout fixes the mean, which the games leave open, and cancels out below.
    matrix = [[1 - row.get(j, 0) for j in range(count)] for row in slopes]
    for i, row in enumerate(slopes):
        matrix[i][i] += sum(row.values())
    edges = [(i, j, spread) for i, row in enumerate(spreads) for j, spread in row.items()]
    return [sum(s * (row[i] - row[j]) ** 2 for i, j, s in edges) / 2 for row in _inverse(matrix)]


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Invert a positive definite matrix in place, by Gauss-Jordan elimination."""
    for k in range(len(matrix)):
        scale, matrix[k][k] = matrix[k][k], 1.0
        pivot = matrix[k] = [value / scale for value in matrix[k]]
        for i, row in enumerate(matrix):
            if i != k:
                factor, row[k] = row[k], 0.0
                matrix[i] = [value - factor * p for value, p in zip(row, pivot, strict=True)]
    return matrix
