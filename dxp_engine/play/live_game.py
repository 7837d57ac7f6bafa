"""A game with people in it: clocks, offers and undo. It does no I/O: callers supply the time."""

from dataclasses import dataclass, field, replace

from dxp_engine.engine import Limit
from dxp_engine.engine.limit import clock_limit
from dxp_engine.errors import MoveError
from dxp_engine.game import Color, Game, Move, Outcome, Position, Reason
from dxp_engine.game.clock import Clock, TimeControl

OUR_ENGINE = "dxp-engine"
_MOVES_LEFT = 40  # For which the operator needs time, when the clock must last the game
_MOST_RESERVED = 0.9  # Of the engine's clock, however slow the operator
# The engine takes a draw when it stands worse, or level late in the game.
_WORSE, LEVEL = -0.4, 0.15
_OFFERS = {"draw": "offer of a draw", "undo": "request to take back a move"}


@dataclass
class LiveGame:
    """The fields are the whole state. With its clocks paused, none depends on the process."""

    game: Game
    engine_side: Color | None = None
    clocks: dict[Color, Clock] = field(default_factory=dict)
    operator_time: float = 0.0  # Lost in relaying each of the engine's moves
    by_link: bool = False  # The players sit apart, so an undo or a draw needs the other's consent.
    offer: tuple[str, Color] | None = None  # "draw" or "undo", and who asks
    notice: str = ""

    @property
    def turn(self) -> Color:
        return self.game.position.turn

    @property
    def plies(self) -> int:
        return len(self.game.moves)

    @property
    def control(self) -> TimeControl | None:
        return next((clock.control for clock in self.clocks.values()), None)

    @property
    def relay_clock(self) -> Clock | None:
        """The engine's clock if it is the only one: an operator relays moves to a real board."""
        return self.clocks[self.engine_side] if self.engine_side and len(self.clocks) == 1 else None

    @property
    def engine_to_move(self) -> bool:
        return self.turn is self.engine_side and not self.outcome()

    def outcome(self) -> Outcome | None:
        """Return how the game ended. At a real board a draw by rule must be claimed."""
        outcome = self.game.outcome()
        by_rule = outcome and outcome.winner is None and outcome == self.game.position.outcome()
        return None if by_rule and self.relay_clock else outcome

    def play(self, move: Move, now: float) -> None:
        mover, offer = self.turn, self.offer
        self.game.play(move)
        if clock := self.clocks.get(mover):
            clock.press(now)
        self.settle(now)
        if offer is None or self.outcome():
            return
        if offer == ("draw", mover):
            self.offer = offer  # It stands until the other side answers, by a move if they like.
        else:
            self.notice = _lapsed(offer)

    def engine_limit(self, now: float) -> Limit | None:
        """Return the engine's share of its clock, if it has one: what no operator will need."""
        if not (clock := self.engine_side and self.clocks.get(self.engine_side)):
            return None
        gain = clock.control.increment - self.operator_time
        reserve = self.operator_time + max(-gain, 0) * ((clock.moves_to_go or _MOVES_LEFT) - 1)
        limit = clock_limit(clock, now, min(reserve, _MOST_RESERVED * clock.remaining(now)))
        return replace(limit, increment=max(gain, 0))

    def engine_move(self, move: Move, now: float) -> None:
        self.check_flag(now)
        if not self.outcome():
            self.play(move, now)
            if clock := self.relay_clock:
                clock.used += self.operator_time

    def last_ply(self, side: Color) -> int:
        """Return how many plies came before this side's last move."""
        ply = self.plies - (2 if self.turn is side else 1)
        if ply < 0:
            raise MoveError(f"{side} has made no move to take back")
        return ply

    def rewind(self, ply: int, now: float) -> tuple[Move, ...]:
        """Take back the moves from this ply on, and return them. Time spent stays spent."""
        moves = self.game.moves[ply:]
        for _ in moves:
            self.game.undo()
            if clock := self.clocks.get(self.turn):
                clock.take_back()
        self.settle(now)
        return moves

    def offer_undo(self, side: Color, now: float) -> None:
        """Take back this side's last move. Over a link, ask the other side, or agree."""
        if self._agreed("undo", side):
            self.rewind(self.last_ply(side.opponent if self.by_link else side), now)

    def offer_draw(self, side: Color, now: float, engine_score: float | None = None) -> None:
        """Offer a draw, or accept one. The engine goes by its score, and declines without one."""
        if self.engine_side and (engine_score is None or engine_score > self._draw_threshold()):
            self.notice = "The engine declines the draw."
        elif self._agreed("draw", side):
            self.game.agree_draw()
            self.settle(now)

    def decline(self, side: Color) -> None:
        """Turn an offer down, or withdraw it."""
        if self.offer:
            kind, by = self.offer
            self.notice = (
                f"{side} withdraws the {_OFFERS[kind]}." if by is side else f"{side} declines."
            )
        self.offer = None

    def note_hint(self, side: Color) -> None:
        if self.by_link:
            self.notice = f"{side} took a hint."

    def resign(self, side: Color, now: float) -> None:
        self.game.resign(side)
        self.settle(now)

    def end(self, outcome: Outcome, now: float) -> None:
        """Record a result. A claimed draw becomes one by agreement, which stops play."""
        if outcome == Outcome(None, Reason.UNKNOWN):
            outcome = Outcome(None, Reason.AGREEMENT)
        self.game.end(outcome)
        self.settle(now)

    def seconds_to_flag(self, now: float) -> float | None:
        """Return when the running clock runs out. At a real board, the real clock says that."""
        clock = self.clocks.get(self.turn)
        return clock.remaining(now) if clock and clock.running and not self.relay_clock else None

    def check_flag(self, now: float) -> None:
        if (left := self.seconds_to_flag(now)) is not None and left <= 0:
            self.end(Outcome(self.turn.opponent, Reason.TIME), now)

    def settle(self, now: float) -> None:
        """Drop any offer, and run the right clock."""
        self.offer, self.notice = None, ""
        self.run_clocks(now)

    def run_clocks(self, now: float) -> None:
        """Run the clock of the side to move. A pair of clocks waits for the first move."""
        self.stop_clocks(now)
        clock = self.clocks.get(self.turn)
        if clock and (self.plies or self.relay_clock) and not self.outcome():
            clock.start(now)

    def stop_clocks(self, now: float) -> None:
        for clock in self.clocks.values():
            clock.pause(now)

    def _agreed(self, kind: str, side: Color) -> bool:
        """Record an offer, and say whether both sides now want it. On one screen they do."""
        if not self.by_link or self.offer == (kind, side.opponent):
            return True
        earlier, self.offer = self.offer, (kind, side)
        self.notice = _lapsed(earlier) if earlier and earlier != self.offer else ""
        return False

    def _draw_threshold(self) -> float:
        """Return the best score at which the engine takes a draw."""
        opening = Position(variant=self.game.variant)
        late = 2 * len(self.game.position.pieces()) <= len(opening.pieces())
        return LEVEL if late else _WORSE


def _lapsed(offer: tuple[str, Color]) -> str:
    return f"{offer[1]}'s {_OFFERS[offer[0]]} has lapsed."
