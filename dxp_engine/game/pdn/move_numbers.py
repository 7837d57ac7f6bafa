"""The move numbers of one line of play, which can show that moves were left out of it."""

from functools import lru_cache


@lru_cache(maxsize=512)
def number_in(text: str) -> int:
    return int(text.rstrip(".\u2026"))


class MoveNumbers:
    """A number is due after two plies. Some writers number every ply, so one may do as well."""

    def __init__(self, *, from_the_start: bool) -> None:
        # The ply of move 0, by the last number that was in order and by any misprint since.
        self._known = [-2] if from_the_start else []

    def fits(self, number: int, ply: int) -> bool:
        return not self._known or any(abs(ply - 2 * number - start) <= 1 for start in self._known)

    def take(self, number: int, ply: int) -> str | None:
        """Return a warning if the number of the move at this ply is out of order."""
        start = ply - 2 * number
        if self._known == [start]:
            return None
        if self.fits(number, ply):
            self._known = [start]
            return None
        due = (ply - self._known[-1] + 1) // 2
        self._known[1:] = [start]
        fault = "a move may be missing" if number > due else "a move may be misplaced"
        return f"move number {number} stands where {due} is due: {fault}"
