"""The dialogue of a terminal game: typed lines in, the board and the engine's moves out."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from dxp_engine.engine import AnyEngine, Info, Limit
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.errors import ConfigError, DraughtsError, GameOverError, MoveError
from dxp_engine.game import Color, Game, Move, Outcome, Position
from dxp_engine.game.pdn import GameTree, append_game
from dxp_engine.jobs.interruption import uninterrupted
from dxp_engine.jobs.output import Output
from dxp_engine.play.live_game import OUR_ENGINE, LiveGame
from dxp_engine.play.terminal.board import draw_board
from dxp_engine.play.terminal.score_sheet import ScoreSheet, against_engine, to_tree
from dxp_engine.play.terminal.thinker import Thinker
from dxp_engine.play.terminal.words import (
    HELP,
    announcement,
    clock_text,
    ending,
    read_clock,
    refusal,
)

_HINT_SECONDS = 1.0


class TerminalSession:
    """Call ``begin``, then ``handle`` for each line, and ``reply`` after each ``wake``.

    ``limit`` is for the engine's moves in a game with no clock. An ``adviser`` gives the hints
    and judges draw offers in place of the engine, whose ``name`` goes into the record.
    """

    def __init__(
        self,
        live: LiveGame,
        engine: AnyEngine,
        limit: Limit,
        *,
        name: str = OUR_ENGINE,
        adviser: AnyEngine | None = None,
        ponder: bool = False,
        colored: bool = False,
        sheet: ScoreSheet | None = None,
        say: Callable[[str], object] = print,
        wake: Callable[[], object] = lambda: None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.live = live
        self.thinker = Thinker(engine, wake)
        self.closed = False
        self._engine, self._move_limit, self._sheet = engine, limit, sheet
        self._name, self._adviser = name, adviser or engine
        self._ponders, self._colored = ponder, colored
        self._say, self._now = say, now
        self._flipped = self._engine_side is Color.WHITE
        self._expected: Move | None = None
        self._plain: dict[str, Callable[[], object]] = {
            "help": lambda: say(HELP), "?": lambda: say(HELP), "hint": self._hint,
            "moves": self._moves, "undo": self._undo, "go": self._go, "board": self._show,
            "flip": self._flip, "fen": lambda: say(self._position.fen()),
            "pdn": lambda: say(self._tree().pdn()), "draw": self._draw,
            "resign": self._resign, "new": self._new, "quit": self.close, "exit": self.close,
        }  # fmt: skip
        self._with_text: dict[str, Callable[[str], object]] = {
            "fix": lambda text: self._correct(text, self._engine_side.opponent),
            "played": lambda text: self._correct(text, self._engine_side),
            "clock": self._clock, "result": self._result, "save": self._export,
        }  # fmt: skip

    @property
    def prompt(self) -> str:
        if self.thinker.thinking:
            return ""
        idle = self.live.outcome() or self.live.engine_to_move
        return "> " if idle else f"{self._number()} {self._position.turn}> "

    @property
    def _position(self) -> Position:
        return self.live.game.position

    @property
    def _engine_side(self) -> Color:
        assert self.live.engine_side
        return self.live.engine_side

    def begin(self) -> None:
        self.live.settle(self._now())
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
                self.live.play(self._position.parse_move(line), self._now())
                self._carry_on()
            elif word:
                self._say(f"Unknown command {line.strip()[:40]!r}; type help for the list.")
        except (DraughtsError, OSError) as error:
            self._say(refusal(error))

    def reply(self) -> None:
        """Wait for the engine's move, and make it."""
        number, before = self._number(), self._position
        try:
            info = self.thinker.answer()
        except (DraughtsError, OSError) as error:
            self._save()
            self._say(f"The engine cannot move: {error}\nThe game waits. Type go to try again.")
            return
        self.live.engine_move(info.move, self._now())
        self._expected = info.ponder
        # An operator may see the score; a player would be told too much.
        scored = bool(self.live.clocks)
        self._carry_on(announcement(number, info, before, scored=scored, colored=self._colored))

    def close(self) -> None:
        self.closed = True
        self.thinker.abandon()
        self._save()

    def _carry_on(self, news: str = "") -> None:
        """Save and show the game after any change, and set the engine to work."""
        live = self.live
        self._search()
        self._save()
        self._show()
        if news:
            self._say(news)
        if outcome := live.outcome():
            result = outcome.result(live.game.variant)
            self._say(f"{ending(outcome, self._position)} ({result}). Type new, undo or quit.")
        elif draw := live.game.outcome():
            self._say(f"{draw} can be claimed: type result 1-1, or play on.")
        if live.engine_to_move:
            self._say("Thinking...")

    def _search(self) -> None:
        """Think on the engine's turn, and perhaps ponder on the other."""
        limit = self.live.engine_limit(self._now()) or self._move_limit
        if self.live.engine_to_move:
            self.thinker.think(self._position, limit)
        else:
            pondering = self._ponders and not self.live.outcome()
            self.thinker.ponder(self._position, self._expected if pondering else None, limit)

    def _tree(self) -> GameTree:
        return to_tree(self.live, self._now(), self._name)

    def _save(self) -> None:
        try:
            if self._sheet:
                with uninterrupted():
                    self._sheet.save(self._tree())
        except OSError as error:  # A full disk must not end a tournament game.
            self._say(f"WARNING: the game is not saved. {refusal(error)}")

    def _show(self) -> None:
        last = next(reversed(self.live.game.moves), None)
        board = draw_board(self._position, last, flipped=self._flipped, colored=self._colored)
        self._say(f"\n{board}\n")
        if self.live.clocks:
            self._clock("")

    def _number(self) -> str:
        position = self._position
        opens = position.turn is position.variant.first_mover
        return f"{position.move_number}{'.' if opens else '...'}"

    def _require_game(self) -> None:
        if outcome := self.live.outcome():
            raise GameOverError(
                f"the game is over ({ending(outcome, self._position)}); type new, undo or quit"
            )

    def _require_turn(self) -> None:
        self._require_game()
        if self.live.engine_to_move:
            state = "is thinking" if self.thinker.thinking else "has yet to move"
            raise MoveError(f"the engine {state}; type go to make it move, or undo")

    def _advice(self) -> Info:
        self._require_turn()
        self.thinker.abandon()
        options = self._adviser.options
        self._adviser.options = replace(options, skill=FULL_SKILL)
        try:
            seconds = min(self._move_limit.move_time or _HINT_SECONDS, _HINT_SECONDS)
            limit = Limit(move_time=seconds)
            return self._adviser.start(self._position, limit, analyze=True).lines()[0]
        finally:
            self._adviser.options = options
            self._search()

    def _hint(self) -> None:
        info = self._advice()
        score = "" if info.known_score is None else f" ({info.known_score.text} for you)"
        self._say(f"Hint: {info.move}{score}")

    def _moves(self) -> None:
        moves = sorted(self._position.legal_moves(), key=lambda move: (move.origin, move.target))
        self._say(" ".join(map(str, moves)) or "There is no legal move.")

    def _rewind(self, ply: int) -> str:
        """Take back the moves from this ply on, and return them as text."""
        self.thinker.abandon()
        self._expected = None
        return f"Took back {' and '.join(map(str, self.live.rewind(ply, self._now())))}."

    def _undo(self) -> None:
        self._carry_on(self._rewind(self.live.last_ply(self._engine_side.opponent)))

    def _correct(self, text: str, color: Color) -> None:
        ply = self.live.last_ply(color)
        move = self.live.game.positions[ply].parse_move(text)
        news = self._rewind(ply)
        self.live.play(move, self._now())
        self._carry_on(f"{news} {color} plays {move}.")

    def _go(self) -> None:
        if self.thinker.thinking:
            self.thinker.hurry()
            return
        if self.live.engine_to_move:  # Its last search failed.
            self._carry_on()
            return
        self._require_turn()
        if self.live.clocks:
            raise MoveError("it is the opponent's move, and sides cannot change on a clock")
        self.live.engine_side = self._position.turn
        self._carry_on(f"The engine now plays {self._engine_side}.")

    def _flip(self) -> None:
        self._flipped = not self._flipped
        self._show()

    def _clock(self, text: str) -> None:
        clock = self.live.relay_clock
        if clock is None:
            raise ConfigError("this game has no clock; start one with --tc")
        if text:
            seconds, moves_to_go = read_clock(text, clock.control.moves)
            if moves_to_go and clock.moves_to_go:
                clock.moves_made += clock.moves_to_go - moves_to_go
            clock.used += clock.remaining(self._now()) - seconds
            # A search keeps the limit that it began with. The hash table makes up for the restart.
            self.thinker.abandon()
            self._search()
            self._save()
        moves = f" for {clock.moves_to_go} moves" if clock.moves_to_go else ""
        self._say(f"Engine's clock: {clock_text(clock.remaining(self._now()))}{moves}")

    def _draw(self) -> None:
        score = self._advice().known_score
        self.live.offer_draw(self.live.turn, self._now(), None if score is None else -score)
        if self.live.outcome():
            self._carry_on("The engine accepts the draw.")
        else:
            self._say(self.live.notice)

    def _resign(self) -> None:
        self._require_game()
        self.live.resign(self._engine_side.opponent, self._now())
        self._carry_on()

    def _result(self, text: str) -> None:
        outcome = Outcome.from_result(text, self.live.game.variant)
        if outcome is None:
            raise ConfigError("write the result as PDN does: 2-0, 0-2, 1-1, 1-0, 0-1 or 1/2-1/2")
        self.live.end(outcome, self._now())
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
            with Output(path, append=True):
                append_game(path, self._tree())
        self._say(f"Saved in {path}.")

    def _new(self) -> None:
        self.thinker.abandon()
        if self._sheet and self.live.game.moves:
            self._sheet.keep(self._tree())
        game, control = Game(self.live.game.start), self.live.control
        self.live = against_engine(game, self._engine_side, control, self.live.operator_time)
        self._expected = None
        self._engine.new_game()
        self.begin()
