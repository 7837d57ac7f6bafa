"""The standard opening ballots, as lines of PDN moves from the start position."""

from dxp_engine.errors import ConfigError
from dxp_engine.game import Position, Variant

BALLOTS = ("two-move", "three-move")

# The lines that match play leaves out.
_BARRED_10X10 = {"31-27 16-21", "32-27 16-21"}
_BARRED_ENGLISH = {
    "9-14 21-17", "9-14 23-18", "10-14 21-17", "10-14 23-18", "11-16 23-19", "12-16 23-19",
}  # fmt: skip
# The 156 openings of the American Checker Federation's deck: two moves, and the third moves.
_ACF_DECK = """
9-13 21-17: 5-9 6-9
9-13 22-17: 13x22
9-13 22-18: 6-9 10-14 10-15 11-15 11-16 12-16
9-13 23-18: 5-9 6-9 10-15 11-15 11-16 12-16
9-13 23-19: 5-9 6-9 10-14 10-15 11-16
9-13 24-19: 5-9 6-9 10-14 11-15 11-16
9-13 24-20: 5-9 6-9 10-14 10-15 11-15 11-16
9-14 22-17: 5-9 6-9 11-15 11-16
9-14 22-18: 5-9 10-15 11-15 11-16
9-14 23-18: 14x23
9-14 23-19: 5-9 11-16 14-18
9-14 24-19: 5-9 11-15 11-16
9-14 24-20: 5-9 10-15 11-15 11-16
10-14 22-17: 7-10 9-13 11-15 11-16 14-18
10-14 22-18: 6-10 7-10 11-15 11-16 12-16
10-14 23-18: 14x23
10-14 23-19: 6-10 7-10 11-15 11-16 14-18
10-14 24-19: 6-10 7-10 11-16 14-18
10-14 24-20: 6-10 7-10 11-15 11-16 14-18
10-15 21-17: 6-10 7-10 9-13 11-16 15-18
10-15 22-17: 6-10 7-10 9-13 11-16 15-19
10-15 22-18: 15x22
10-15 23-18: 6-10 7-10 9-14 11-16 12-16
10-15 23-19: 6-10 7-10 11-16
10-15 24-19: 15x24
10-15 24-20: 6-10 7-10 15-19
11-15 21-17: 8-11 9-13 9-14 15-19
11-15 22-17: 8-11 9-13 15-18 15-19
11-15 22-18: 15x22
11-15 23-18: 8-11 9-14 10-14 12-16 15-19
11-15 23-19: 8-11 9-13 9-14
11-15 24-19: 15x24
11-15 24-20: 8-11 12-16 15-18
11-16 21-17: 7-11 8-11 9-13 9-14 16-20
11-16 22-17: 7-11 8-11 9-13 16-20
11-16 22-18: 7-11 8-11 16-19 16-20
11-16 23-18: 7-11 8-11 9-14 10-14 16-20
11-16 23-19: 16x23
11-16 24-19: 7-11 8-11 16-20
11-16 24-20: 7-11 16-19
12-16 21-17: 9-13 9-14 16-19 16-20
12-16 22-17: 16-19 16-20
12-16 22-18: 16-19 16-20
12-16 23-18: 16-19 16-20
12-16 24-19: 16-20
12-16 24-20: 8-12 10-15
"""


def ballots(name: str, variant: Variant) -> list[tuple[str, ...]]:
    """Return the lines of a ballot, in a fixed order, or raise ConfigError."""
    if name == "three-move" and variant.name == "english":
        rows = (row.split(":") for row in _ACF_DECK.strip().splitlines())
        return [(*head.split(), third) for head, thirds in rows for third in thirds.split()]
    if name == "two-move" and (variant.size == 10 or variant.name == "english"):
        barred = _BARRED_10X10 if variant.size == 10 else _BARRED_ENGLISH
        start = Position(variant=variant)
        lines = sorted(
            (str(first), str(reply))
            for first in start.legal_moves()
            for reply in start.play(first).legal_moves()
        )
        return [line for line in lines if " ".join(line) not in barred]
    raise ConfigError(
        f"{variant} has no {name} ballot: two-move is for the 10x10 variants and english, "
        "and three-move for english"
    )
