"""One game against the engine: its moves, the engine's clock, and the PDN that holds them."""

import datetime
import math
from pathlib import Path
from typing import Self

from dxp_engine.engine import Limit
from dxp_engine.errors import DataFileError, DraughtsError
from dxp_engine.game import Color, Game, Outcome, Reason
from dxp_engine.game.clock import Clock, TimeControl
from dxp_engine.game.pdn import GameTree, read_pdn, write_pdn

_MOVES_LEFT = 40  # For which the operator needs time, when the clock must last the game
_LEAST_SHARE = 0.1  # Of the clock is the engine's, however slow the operator


class Table:
    """The engine plays ``side``, on a clock if there is a time control."""

    def __init__(
        self, game: Game, side: Color, control: TimeControl | None, operator_time: float = 0.0
    ) -> None:
        self.game = game
        self.side = side
        self.control = control
        self.clock = Clock(control) if control else None
        self.operator_time = operator_time
        game.tags.setdefault("Date", datetime.date.today().strftime("%Y.%m.%d"))

    @classmethod
    def from_tree(cls, tree: GameTree) -> Self:
        """Take up a game that ``tree`` wrote. Raise ValueError or KeyError if its tags are bad."""
        game, tags = Game.from_tree(tree), tree.tags
        control = TimeControl.parse(tags["EngineControl"]) if "EngineControl" in tags else None
        table = cls(game, Color(tags["EngineSide"]), control, float(tags.get("OperatorTime", 0)))
        if clock := table.clock:
            clock.moves_made = int(tags["EngineMoves"])
            table.set_clock(float(tags["EngineSeconds"]), None, 0.0)
        if not math.isfinite(table.operator_time + (clock.used if clock else 0)):
            raise ValueError("a time is not a number")
        return table

    def outcome(self) -> Outcome | None:
        """Return how the game ended. On a clock a draw by rule must be claimed, so play goes on."""
        outcome = self.game.outcome()
        by_rule = outcome and outcome.winner is None and outcome == self.game.position.outcome()
        return None if by_rule and self.clock else outcome

    @property
    def engine_to_move(self) -> bool:
        return self.game.position.turn is self.side and not self.outcome()

    def limit(self, now: float) -> Limit | None:
        """Return the engine's share of its clock: what the operator will not need."""
        if self.clock is None:
            return None
        left, moves = self.clock.remaining(now), self.clock.moves_to_go
        gain = self.clock.control.increment - self.operator_time
        reserve = self.operator_time + max(-gain, 0) * ((moves or _MOVES_LEFT) - 1)
        share = max(left - reserve, _LEAST_SHARE * left)
        return Limit(clock=share, increment=max(gain, 0), moves_to_go=moves)

    def press_clock(self, now: float) -> None:
        if self.clock:
            self.clock.press(now)
            self.clock.used += self.operator_time

    def set_clock(self, seconds: float, moves_to_go: int | None, now: float) -> None:
        """Make the clock agree with the one beside the board."""
        assert self.clock
        if moves_to_go and self.clock.moves_to_go:
            self.clock.moves_made += self.clock.moves_to_go - moves_to_go
        self.clock.used += self.clock.remaining(now) - seconds

    def take_back(self) -> None:
        """Take back one ply. Time that was spent stays spent."""
        self.game.undo()
        if self.clock and self.game.position.turn is self.side:
            self.clock.take_back()

    def claim(self, outcome: Outcome) -> None:
        """Record a result. A draw by rule becomes one by agreement, which stops play."""
        if outcome.winner is None and outcome.reason is Reason.UNKNOWN:
            outcome = Outcome(None, Reason.AGREEMENT)
        self.game.end(outcome)

    def tree(self, now: float) -> GameTree:
        tree = self.game.tree()
        names = {str(self.side): "dxp-engine", str(self.side.opponent): "?"}
        for color in Color:
            if tree.tags.get(str(color), "?") in ("?", "dxp-engine"):
                tree.tags[str(color)] = names[str(color)]
        if not self.outcome():
            tree.tags["Result"] = "*"
            tree.tags.pop("Termination", None)
        tree.tags["EngineSide"] = self.side.value
        if clock := self.clock:
            tree.tags |= {
                "EngineControl": str(clock.control),
                "EngineSeconds": f"{clock.remaining(now):.1f}",
                "EngineMoves": str(clock.moves_made),
                "OperatorTime": f"{self.operator_time:g}",
            }
        return tree

    def rematch(self) -> "Table":
        return Table(Game(self.game.start), self.side, self.control, self.operator_time)


class ScoreSheet:
    """The file of a series of games, which is replaced whole, so a crash cannot tear it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._earlier = list(read_pdn(path)) if path.exists() else []
        for game in self._earlier:
            if game.errors:
                raise DataFileError(f"cannot go on with {game.errors[0]}")
            if "EngineSide" not in game.tags:
                raise DataFileError(f"{path} holds games from elsewhere; save to another file")

    def resume(self) -> Table | None:
        """Return the last game if it is unfinished. ``save`` will then replace it."""
        if not self._earlier or self._earlier[-1].outcome():
            return None
        try:
            table = Table.from_tree(self._earlier[-1])
        except (DraughtsError, ValueError, KeyError, OverflowError) as error:
            raise DataFileError(
                f"cannot resume the game in {self.path}: bad tag: {error}"
            ) from None
        self._earlier.pop()
        return table

    def save(self, game: GameTree) -> None:
        write_pdn(self.path, [*self._earlier, game])

    def keep(self, game: GameTree) -> None:
        """Keep this game in the file when the next one is saved."""
        self._earlier.append(game)
