"""The totals of an event, as ``results.json`` and as text."""

from dataclasses import asdict
from typing import Any

from dxp_engine.arena.standings import standings
from dxp_engine.arena.statistics import Estimate, estimate
from dxp_engine.arena.tally import HeadToHead, Tally

RESULTS_FORMAT = {"format": "dxp-engine-results", "version": 1}
_LISTED = 20


def results(tally: Tally) -> dict[str, Any]:
    event = tally.event
    names = event.names
    rows = []
    for row in standings(tally):
        usage = tally.usage[row.seat]
        fields = {key: value for key, value in asdict(row).items() if key != "seat"}
        fields |= {"moves": usage.moves, "seconds": round(usage.seconds, 4), "late": usage.late}
        rows.append(fields | {"faults": dict(tally.faults[row.seat])})
    pairings = []
    for (a, b), score in sorted(tally.scores.items()):
        if a < b and any(score.games):
            losses, draws, wins = score.games
            found, model = _estimate(score)
            pairings.append(
                {"engine": names[a], "opponent": names[b], "wins": wins, "draws": draws}
                | {"losses": losses, "pentanomial": list(score.pairs), "model": model}
                | asdict(found)
            )
    sprt = event.sprt and asdict(event.sprt) | {
        "llr": event.sprt.llr(tally.scores[0, 1].pairs),
        "bounds": event.sprt.bounds,
        "accepted": tally.verdict,
    }
    return RESULTS_FORMAT | {
        "event": event.conditions.name,
        "variant": event.conditions.variant,
        "finished": tally.finished,
        "played": tally.played,
        "total": event.schedule.total,
        "standings": rows,
        "pairings": pairings,
        "sprt": sprt,
        "terminations": dict(tally.terminations),
        "unresolved": list(tally.unresolved_rounds),
    }


def running_score(tally: Tally) -> str:
    """Return one short line: a match's score, or a tournament's leaders."""
    if len(tally.event.names) > 2:
        points = [0] * len(tally.event.names)
        for (seat, _), score in tally.scores.items():
            points[seat] += score.points
        leaders = sorted(zip(tally.event.names, points, strict=True), key=lambda row: -row[1])
        return ", ".join(f"{name} {total}" for name, total in leaders[:3])
    score = tally.scores[0, 1]
    found = _estimate(score)[0]
    text = f"{_wins_draws_losses(score)}  Elo {_figure(found.elo)}"
    if found.margin is not None:
        text += f" +/- {found.margin:.1f}"
    return text + (f"  LLR {tally.event.sprt.llr(score.pairs):.2f}" if tally.event.sprt else "")


def match_summary(tally: Tally) -> list[str]:
    score, (first, second) = tally.scores[0, 1], tally.event.names
    found, model = _estimate(score)
    los = "n/a" if found.los is None else f"{found.los:.1%}"
    lines = [
        f"{first} - {second}: {_wins_draws_losses(score)}, "
        f"{score.points}-{tally.scores[1, 0].points} in {sum(score.games)} games",
        f"Pairs with 0, 1, 2, 3, 4 points: {', '.join(map(str, score.pairs))}",
        f"Elo {_figure(found.elo)}, 95% interval {_figure(found.low)} to {_figure(found.high)} "
        f"({model})",
        f"Likelihood of superiority: {los}",
    ]
    if sprt := tally.event.sprt:
        lower, upper = sprt.bounds
        verdict = f"{tally.verdict} accepted" if tally.verdict else "no decision"
        lines.append(
            f"SPRT of {sprt.elo0:g} (H0) against {sprt.elo1:g} (H1) Elo: {verdict}; "
            f"LLR {sprt.llr(score.pairs):.2f}, bounds {lower:.2f} and {upper:.2f}"
        )
    return lines + conduct(tally)


def conduct(tally: Tally) -> list[str]:
    """Return each entrant's limit, time really used and faults, and how the games ended."""
    lines, entrants = [], tally.event.conditions.entrants
    for entrant, usage, faults in zip(entrants, tally.usage, tally.faults, strict=True):
        each = f"{1000 * usage.seconds / usage.moves:.1f} ms" if usage.moves else "n/a"
        failed = ", ".join(f"{fault} {count}" for fault, count in sorted(faults.items()))
        lines.append(
            f"{entrant.name} ({entrant.limit}): {usage.seconds:.1f} s for {usage.moves} moves, "
            f"{each} a move, {usage.late} in the margin; faults: {failed or 'none'}"
        )
    endings = (f"{reason} {count}" for reason, count in tally.terminations.most_common())
    lines.append(f"Endings: {', '.join(endings) or 'none'}")
    if tally.unresolved:
        rounds = tally.unresolved_rounds[:_LISTED] + ["..."] * (tally.unresolved > _LISTED)
        lines.append(f"Unresolved, and not counted: round {', '.join(rounds)}")
    return lines


def _estimate(score: HeadToHead) -> tuple[Estimate, str]:
    """Use pairs, unless unresolved or single games would leave more than a few games out."""
    paired, games = 2 * sum(score.pairs), sum(score.games)
    if paired and 10 * paired >= 9 * games:
        return estimate(score.pairs), "logistic, pentanomial"
    return estimate(score.games), "logistic, trinomial"


def _wins_draws_losses(score: HeadToHead) -> str:
    losses, draws, wins = score.games
    return f"+{wins} ={draws} -{losses}"


def _figure(elo: float | None) -> str:
    return "n/a" if elo is None else f"{elo:+z.1f}"
