"""One game with its seats, clocks and offers. It does no I/O: the caller supplies the time."""

import hmac
from dataclasses import dataclass

from dxp_engine.engine import Limit
from dxp_engine.game import Color, Game, Move, Outcome, Reason
from dxp_engine.game.clock import Clock, TimeControl
from dxp_engine.web.fields import Json, moves_meant
from dxp_engine.web.limits import MAX_GAME_PLIES, RefusedError
from dxp_engine.web.views import diagram_view, move_view, outcome_view, position_view

_THINKING_SECONDS = 1.0  # With no clock.
_LONGEST_THOUGHT_SECONDS = 5.0
_MOVES_AHEAD = 30
# The engine takes a draw when it is this many men behind, or no longer ahead in a long game.
_DRAW_WHEN_BEHIND = -0.5
_DRAW_WHEN_LEVEL = 0.15
_LONG_GAME_PLIES = 60


@dataclass(frozen=True, slots=True)
class Seat:
    """Held by whoever knows ``token``, or by the engine at a ``skill``."""

    name: str
    token: str = ""
    skill: int | None = None


class Table:
    """A seat that is missing from ``seats`` is free for anyone who has the link."""

    def __init__(self, game: Game, seats: dict[Color, Seat], control: TimeControl | None) -> None:
        if outcome := game.outcome():
            raise RefusedError(f"the game would be over before it began: {outcome}")
        self.game = game
        self.seats = seats
        self.by_link = len(seats) < 2
        self.control = control
        self.clocks = {color: Clock(control) for color in Color} if control else {}
        self.offer: tuple[str, Color] | None = None  # "draw" or "undo", and who asks.
        self.notice = ""
        self._engine_scores: list[float] = []  # One for each of its moves that stands.
        self._history = [diagram_view(game.start)]
        if control and (tag := control.pdn()):
            game.tags["TimeControl"] = tag
        self._name_players()

    @property
    def turn(self) -> Color:
        return self.game.position.turn

    @property
    def plies(self) -> int:
        return len(self._history) - 1

    def held_by(self, token: str) -> list[Color]:
        return [
            color
            for color, seat in self.seats.items()
            if seat.token and hmac.compare_digest(seat.token, token)
        ]

    def join(self, token: str, name: str) -> None:
        if self.held_by(token):
            raise RefusedError("you already have a seat in this game")
        if len(self.seats) == 2:
            raise RefusedError("both seats are taken", 403)
        self.seats[next(iter(self.seats)).opponent] = Seat(name, token)
        self._name_players()

    def side_to_move(self, token: str) -> Color:
        """Return the side to move if the token may play it now."""
        if self._acting_side(token) is not self.turn:
            raise RefusedError(f"it is {self.turn}'s turn, and that seat is not yours", 403)
        return self.turn

    def move(self, token: str, text: str, ply: int, now: float) -> None:
        """``ply`` is how many moves the player had seen, so that a late move cannot misfire."""
        self.check_flag(now)
        self.side_to_move(token)
        if ply != self.plies:
            raise RefusedError("the position has changed since that move was made")
        first, *others = moves = moves_meant(self.game.position, text)
        if others:
            raise RefusedError(f"choose between {' and '.join(map(str, moves))}")
        self._play(first, now)

    def engine_skill(self) -> int | None:
        """Return the engine's skill if the game is waiting for its move."""
        seat = self.seats.get(self.turn)
        return seat.skill if seat and not self.game.outcome() else None

    def engine_limit(self, now: float) -> Limit:
        if not self.control:
            return Limit(move_time=_THINKING_SECONDS)
        clock = self.clocks[self.turn]
        left = clock.remaining(now)
        if left / _MOVES_AHEAD + self.control.increment > _LONGEST_THOUGHT_SECONDS:
            return Limit(move_time=_LONGEST_THOUGHT_SECONDS, clock=left)
        return Limit(clock=left, increment=self.control.increment, moves_to_go=clock.moves_to_go)

    def engine_move(self, move: Move, score: float, now: float) -> None:
        self.check_flag(now)
        if not self.game.outcome():
            self._engine_scores.append(score)
            self._play(move, now)

    def resign(self, token: str, now: float) -> None:
        self.game.resign(self._acting_side(token))
        self._settle(now)

    def draw(self, token: str, now: float) -> None:
        """Offer a draw, or accept one."""
        side = self._acting_side(token)
        if self.seats[side.opponent].skill is not None:
            enough = _DRAW_WHEN_LEVEL if self.plies >= _LONG_GAME_PLIES else _DRAW_WHEN_BEHIND
            if next(reversed(self._engine_scores), 0.0) > enough:
                self.notice = "The engine declines the draw."
                return
        elif not self._agreed("draw", side):
            return
        self.game.agree_draw()
        self._settle(now)

    def undo(self, token: str, now: float) -> None:
        """Take back the player's last move. Over a link, this asks the other, or agrees."""
        if refusal := self._undo_refusal(token):
            raise RefusedError(refusal)
        side, *both = self.held_by(token)
        if self.by_link:
            if not self._agreed("undo", side):
                return
            side = side.opponent
        self._pause(now)
        for _ in range(1 if both or self.turn is not side else 2):
            self.game.undo()
            self._history.pop()
            if self.clocks:
                self.clocks[self.turn].take_back()
            if self.seats[self.turn].skill is not None:
                self._engine_scores.pop()
        self._settle(now)

    def decline(self, token: str) -> None:
        """Turn an offer down, or withdraw it."""
        side = self._acting_side(token)
        if self.offer and self.offer[1] is not side:
            self.notice = f"{side} declines."
        self.offer = None

    def seconds_to_flag(self, now: float) -> float | None:
        clock = self.clocks.get(self.turn)
        return clock.remaining(now) if clock and clock.running else None

    def check_flag(self, now: float) -> None:
        if (left := self.seconds_to_flag(now)) is not None and left <= 0:
            self.game.end(Outcome(self.turn.opponent, Reason.TIME))
            self._settle(now)

    def view(self, token: str, now: float) -> Json:
        """Return all that a page shows. It never holds a token."""
        return {
            "variant": self.game.variant.name,
            "history": self._history,
            "position": position_view(self.game.position),
            "outcome": outcome_view(self.game.outcome(), self.game.variant),
            "players": {c.value: {"name": s.name, "skill": s.skill} for c, s in self.seats.items()},
            "yours": [color.value for color in self.held_by(token)],
            "byLink": self.by_link,
            "control": self.control and str(self.control),
            "clocks": {
                color.value: {"seconds": max(0, clock.remaining(now)), "running": clock.running}
                for color, clock in self.clocks.items()
            },
            "offer": self.offer and {"kind": self.offer[0], "by": self.offer[1].value},
            "canUndo": not self._undo_refusal(token),
            "notice": self.notice,
        }

    def _acting_side(self, token: str) -> Color:
        """Return the token's side in a running game: the side to move, if it holds both."""
        held = self.held_by(token)
        if not held:
            raise RefusedError("you have no seat in this game", 403)
        if outcome := self.game.outcome():
            raise RefusedError(f"the game is over: {outcome}")
        if len(self.seats) < 2:
            raise RefusedError("the game starts when your friend has joined")
        return self.turn if self.turn in held else held[0]

    def _undo_refusal(self, token: str) -> str | None:
        held, outcome = self.held_by(token), self.game.outcome()
        if not held:
            return "you have no seat in this game"
        # A learner may take back the move that lost, but not a resignation or a fallen flag.
        if outcome and (self.by_link or outcome != self.game.position.outcome()):
            return f"the game is over: {outcome}"
        if self.offer == ("undo", held[0].opponent):
            return None
        moved = self.plies >= (1 if self.game.start.turn in held else 2)
        return None if moved else "you have no move to take back"

    def _agreed(self, kind: str, side: Color) -> bool:
        """Record an offer, and say whether both sides now want it. On one screen they do."""
        if not self.by_link or self.offer == (kind, side.opponent):
            return True
        self.offer, self.notice = (kind, side), ""
        return False

    def _play(self, move: Move, now: float) -> None:
        mover, offer = self.turn, self.offer
        view = diagram_view(self.game.position.play(move)) | {"move": move_view(move)}
        self.game.play(move)
        self._history.append(view)
        if self.clocks:
            self.clocks[mover].press(now)
        capped = self.plies >= MAX_GAME_PLIES and not self.game.outcome()
        if capped:
            self.game.end(Outcome(None, Reason.ADJUDICATION))
        self._settle(now)
        if capped:
            self.notice = f"A game here may last {MAX_GAME_PLIES} plies."
        elif offer == ("draw", mover) and not self.game.outcome():
            self.offer = offer  # It stands until the other side answers, by a move if they like.

    def _settle(self, now: float) -> None:
        """Drop what was pending, and run the right clock. None runs before the first move."""
        self.offer, self.notice = None, ""
        self._pause(now)
        if self.clocks and self.plies and not self.game.outcome():
            self.clocks[self.turn].start(now)

    def _pause(self, now: float) -> None:
        for clock in self.clocks.values():
            clock.pause(now)

    def _name_players(self) -> None:
        for color in Color:
            seat = self.seats.get(color, Seat(""))
            skill = f" (skill {seat.skill})" if seat.skill else ""
            self.game.tags[str(color)] = (seat.name or "?") + skill
