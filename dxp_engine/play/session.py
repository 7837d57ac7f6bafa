"""The dialogue of a terminal game: typed lines in, the board and the engine's moves out."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from dxp_engine.engine import Engine, EngineOptions, Info, Limit
from dxp_engine.errors import ConfigError, DraughtsError, GameOverError, MoveError
from dxp_engine.game import Color, Move, Outcome, Position
from dxp_engine.game.pdn import append_game
from dxp_engine.game.score import Score
from dxp_engine.play.board import draw_board
from dxp_engine.play.table import ScoreSheet, Table
from dxp_engine.play.thinker import Thinker
from dxp_engine.play.words import (
    HELP,
    announcement,
    clock_text,
    read_clock,
    read_move,
    refusal,
)

_HINT_SECONDS = 1.0
# The engine takes a draw when it stands worse, or level with half of the pieces gone.
_WORSE_SCORE, _DRAWN_SCORE = -0.4, 0.15


@dataclass(frozen=True, slots=True)
class Manner:
    """How a session behaves, whatever the game."""

    limit: Limit  # For a game with no clock
    ponder: bool = False
    colored: bool = False


class Session:
    """Call ``begin``, then ``handle`` for each line, and ``reply`` after each ``wake``."""

    def __init__(
        self,
        table: Table,
        engine: Engine,
        manner: Manner,
        *,
        sheet: ScoreSheet | None = None,
        say: Callable[[str], object] = print,
        wake: Callable[[], object] = lambda: None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.table = table
        self.thinker = Thinker(engine, wake)
        self.closed = False
        self._engine, self._manner, self._sheet = engine, manner, sheet
        self._say, self._now = say, now
        self._flipped = table.side is Color.WHITE
        self._expected: Move | None = None
        self._plain: dict[str, Callable[[], object]] = {
            "help": lambda: say(HELP), "?": lambda: say(HELP), "hint": self._hint,
            "moves": self._moves, "undo": self._undo, "go": self._go, "board": self._show,
            "flip": self._flip, "fen": lambda: say(self._position.fen()),
            "pdn": lambda: say(self.table.tree(now()).pdn()), "draw": self._draw,
            "resign": self._resign, "new": self._new, "quit": self.close, "exit": self.close,
        }  # fmt: skip
        self._with_text: dict[str, Callable[[str], object]] = {
            "fix": lambda text: self._correct(text, self.table.side.opponent),
            "played": lambda text: self._correct(text, self.table.side),
            "clock": self._clock, "result": self._result, "save": self._export,
        }  # fmt: skip

    @property
    def prompt(self) -> str:
        if self.thinker.thinking:
            return ""
        return "> " if self.table.outcome() else f"{self._number()} {self._position.turn}> "

    @property
    def _position(self) -> Position:
        return self.table.game.position

    def begin(self) -> None:
        self._carry_on()

    def handle(self, line: str) -> None:
        word, text = [*line.strip().split(maxsplit=1), "", ""][:2]
        word = word.lower()
        try:
            if word in self._with_text:
                self._with_text[word](text)
            elif word in self._plain and not text:
                self._plain[word]()
            elif any(character.isdigit() for character in word):
                self._require_turn()
                self.table.game.play(read_move(self._position, line))
                self._carry_on()
            elif word:
                self._say(f"Unknown command {line.strip()[:40]!r}; type help for the list.")
        except (DraughtsError, OSError) as error:
            self._say(refusal(error))

    def reply(self) -> None:
        """Wait for the engine's move, and make it."""
        info, number = self.thinker.answer(), self._number()
        self.table.press_clock(self._now())
        self.table.game.play(info.move)
        self._expected = info.ponder
        # An operator may see the score; a player would be told too much.
        scored, colored = bool(self.table.clock), self._manner.colored
        variant = self.table.game.variant
        self._carry_on(announcement(number, info, variant, scored=scored, colored=colored))

    def close(self) -> None:
        self.closed = True
        self.thinker.abandon()
        self._save()

    def _carry_on(self, news: str = "") -> None:
        """Save and show the game after any change, and set the engine to work."""
        table = self.table
        if table.clock and table.clock.running:
            table.clock.pause(self._now())
        if table.engine_to_move:
            if table.clock:
                table.clock.start(self._now())
            self.thinker.think(self._position, self._limit())
        else:
            self._ponder()
        self._save()
        self._show()
        if news:
            self._say(news)
        if outcome := table.outcome():
            self._say(f"{outcome} ({outcome.result(table.game.variant)}). Type new, undo or quit.")
        elif draw := table.game.outcome():
            self._say(f"{draw} can be claimed: type result 1-1, or play on.")
        if table.engine_to_move:
            self._say("Thinking...")

    def _ponder(self) -> None:
        pondering = self._manner.ponder and not self.table.outcome()
        self.thinker.ponder(self._position, self._expected if pondering else None, self._limit())

    def _limit(self) -> Limit:
        return self.table.limit(self._now()) or self._manner.limit

    def _save(self) -> None:
        try:
            if self._sheet:
                self._sheet.save(self.table.tree(self._now()))
        except OSError as error:  # A full disk must not end a tournament game.
            self._say(f"WARNING: the game is not saved. {refusal(error)}")

    def _show(self) -> None:
        last = next(reversed(self.table.game.moves), None)
        colored = self._manner.colored
        self._say(f"\n{draw_board(self._position, last, flipped=self._flipped, colored=colored)}\n")
        if self.table.clock:
            self._clock("")

    def _number(self) -> str:
        game = self.table.game
        plies = len(game.moves) + (game.start.turn is not game.variant.first_mover)
        return f"{plies // 2 + 1}{'...' if plies % 2 else '.'}"

    def _require_game(self) -> None:
        if outcome := self.table.outcome():
            raise GameOverError(f"the game is over ({outcome}); type new, undo or quit")

    def _require_turn(self) -> None:
        self._require_game()
        if self.table.engine_to_move:
            raise MoveError("the engine is thinking; type go to make it move, or undo")

    def _advice(self) -> Info:
        self._require_turn()
        options = self._engine.options
        self._engine.options = replace(options, skill=EngineOptions().skill)
        try:
            seconds = min(self._manner.limit.move_time or _HINT_SECONDS, _HINT_SECONDS)
            return self.thinker.advise(self._position, Limit(move_time=seconds))
        finally:
            self._engine.options = options
            self._ponder()

    def _hint(self) -> None:
        info = self._advice()
        self._say(f"Hint: {info.move} ({Score(info.score).text} for you)")

    def _moves(self) -> None:
        moves = sorted(self._position.legal_moves(), key=lambda move: (move.origin, move.target))
        self._say(" ".join(map(str, moves)) or "There is no legal move.")

    def _last_ply(self, color: Color) -> int:
        turns = [position.turn for position in self.table.game.positions[:-1]]
        if color not in turns:
            raise MoveError(f"{color} has made no move to take back")
        return len(turns) - 1 - turns[::-1].index(color)

    def _rewind(self, ply: int) -> str:
        """Take back the moves from this ply on, and return them as text."""
        self.thinker.abandon()
        self._expected = None
        moves = self.table.game.moves[ply:]
        for _ in moves:
            self.table.take_back()
        return f"Took back {' and '.join(map(str, moves))}."

    def _undo(self) -> None:
        self._carry_on(self._rewind(self._last_ply(self.table.side.opponent)))

    def _correct(self, text: str, color: Color) -> None:
        ply = self._last_ply(color)
        move = read_move(self.table.game.positions[ply], text)
        news = self._rewind(ply)
        self.table.game.play(move)
        if self.table.clock and color is self.table.side:
            self.table.clock.moves_made += 1
        self._carry_on(f"{news} {color} plays {move}.")

    def _go(self) -> None:
        if self.thinker.thinking:
            self.thinker.hurry()
            return
        self._require_turn()
        if self.table.clock:
            raise MoveError("it is the opponent's move, and sides cannot change on a clock")
        self.table.side = self._position.turn
        self._carry_on(f"The engine now plays {self.table.side}.")

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show()

    def _clock(self, text: str) -> None:
        clock = self.table.clock
        if clock is None:
            raise ConfigError("this game has no clock; start one with --tc")
        if text:
            self.table.set_clock(*read_clock(text, clock.control.moves), self._now())
            # A search keeps the limit that it began with. Its table makes up for the restart.
            self.thinker.abandon()
            if self.table.engine_to_move:
                self.thinker.think(self._position, self._limit())
            else:
                self._ponder()
            self._save()
        moves = f" for {clock.moves_to_go} moves" if clock.moves_to_go else ""
        self._say(f"Engine's clock: {clock_text(clock.remaining(self._now()))}{moves}")

    def _draw(self) -> None:
        score = -self._advice().score
        opening = Position(variant=self.table.game.variant)
        late = 2 * len(self._position.pieces()) <= len(opening.pieces())
        if score <= (_DRAWN_SCORE if late else _WORSE_SCORE):
            self.table.game.agree_draw()
            self._carry_on("The engine accepts the draw.")
        else:
            self._say("The engine declines the draw.")

    def _resign(self) -> None:
        self._require_game()
        self.table.game.resign(self.table.side.opponent)
        self._carry_on()

    def _result(self, text: str) -> None:
        outcome = Outcome.from_result(text, self.table.game.variant)
        if outcome is None:
            raise ConfigError("write the result as PDN does: 2-0, 0-2, 1-1, 1-0, 0-1 or 1/2-1/2")
        self.table.claim(outcome)
        self._carry_on()

    def _export(self, text: str) -> None:
        if not text or "\0" in text:
            raise ConfigError("name a file, as in: save game.pdn")
        path = Path(text.strip("\"'"))
        with contextlib.suppress(RuntimeError):  # As in a shell, ~ stays if it names no user.
            path = path.expanduser()
        if self._sheet and path.resolve() == self._sheet.path.resolve():
            self._save()
        else:
            append_game(path, self.table.tree(self._now()))
        self._say(f"Saved in {path}.")

    def _new(self) -> None:
        self.thinker.abandon()
        if self._sheet and self.table.game.moves:
            self._sheet.keep(self.table.tree(self._now()))
        self.table, self._expected = self.table.rematch(), None
        self._engine.new_game()
        self._carry_on()
