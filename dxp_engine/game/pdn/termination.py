"""Why a game ended, in tags: PDN's word in ``Termination``, and ours in a private tag."""

from collections.abc import Mapping

from dxp_engine.game.outcome import Outcome, Reason

TERMINATION_TAGS = ("Termination", "TerminationReason", "TerminationDetails")
UNRESOLVED = "unresolved"

# PDN 3.0 takes its words from PGN. Every other reason is "normal".
_STANDARD = {
    Reason.TIME: "time forfeit",
    Reason.FORFEIT: "rules infraction",
    Reason.ADJUDICATION: "adjudication",
    UNRESOLVED: "unterminated",
}
_OURS = {reason.value: reason.value for reason in Reason} | {UNRESOLVED: UNRESOLVED}
_READ = (
    _OURS
    | {standard: str(ours) for ours, standard in _STANDARD.items()}
    | {"abandoned": "forfeit", "timeout": "time", "out of time": "time", "resign": "resignation"}
)


def termination_tags(outcome: Outcome | None, details: str = "") -> dict[str, str]:
    """Return the tags for an outcome, or with None for a game that stopped without one."""
    tags = _tags_of(outcome.reason if outcome else UNRESOLVED)
    return tags | {"TerminationDetails": details} if details else tags


def ending_of(tags: Mapping[str, str]) -> str:
    """Return a ``Reason``'s value or ``unresolved``, from our tags or another program's."""
    stated = " ".join(str(tags.get("Termination", "")).lower().replace("_", " ").split())
    finer = _OURS.get(tags.get("TerminationReason", ""))
    if finer and stated in ("", _STANDARD.get(finer, "normal")):
        return finer
    return _READ.get(stated, Reason.UNKNOWN.value)


def with_standard_termination(tags: Mapping[str, str]) -> dict[str, str]:
    """Return the tags, with a ``Termination`` in our own words moved to the private tag."""
    if str(tags.get("Termination")) not in _OURS:
        return dict(tags)
    rewritten: dict[str, str] = {}
    for name, value in tags.items():
        if name != "TerminationReason":  # Any that is there belongs to an earlier ending.
            rewritten |= _tags_of(value) if name == "Termination" else {name: value}
    return rewritten


def _tags_of(ending: str) -> dict[str, str]:
    if ending == Reason.UNKNOWN:
        return {}
    if ending in _STANDARD:
        return {"Termination": _STANDARD[ending]}
    return {"Termination": "normal", "TerminationReason": str(ending)}
