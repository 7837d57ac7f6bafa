"""Analysing one position with one engine or several: shown as it goes, and kept in a file."""

import asyncio
import contextlib
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dxp_engine.analysis import line_text
from dxp_engine.analysis.analysts import Analysts
from dxp_engine.engine import AnyEngine, Info
from dxp_engine.engine.steering import Moves, after_pass, chosen_moves
from dxp_engine.files.atomic import write_atomically
from dxp_engine.game import Game
from dxp_engine.jobs.interruption import interrupted_status, uninterrupted
from dxp_engine.jobs.output import Output

_SAVE_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Inquiry:
    """The position that a game has reached, and where to look in it."""

    game: Game
    only: Moves | None = None
    exclude: Moves = ()
    threat: bool = False


def show_lines(
    inquiry: Inquiry, engines: Sequence[Analysts], *, as_json: bool, out: Path | None = None
) -> int:
    """Print the lines as they are found, and return the exit status."""
    game, position = inquiry.game, inquiry.game.position
    if outcome := position.outcome():
        print(line_text.outcome_json(position, outcome) if as_json else outcome)
        return 0
    if inquiry.threat:
        game = Game(position := after_pass(position))
    moves = chosen_moves(position, inquiry.only, inquiry.exclude)
    with Output(out) as output, contextlib.ExitStack() as stack:
        started = [stack.enter_context(analysts.engine()) for analysts in engines]
        for engine in started:
            engine.load(position.variant)
        intro = line_text.introduction(position, moves, threat=inquiry.threat)
        run = _Run(game, intro, output, as_json, {engine.name: {} for engine in started})
        if not as_json:
            print(f"{position}\n\n{intro} Scores are in men. They and the chances are White's.")
            print(run.labelled("engine", line_text.HEADING), flush=True)
        output.partial = True
        try:
            asyncio.run(run.follow_all(list(zip(started, engines, strict=True)), moves))
            output.partial = False
        except KeyboardInterrupt:
            pass
        finally:
            with uninterrupted():
                run.save()
    if not as_json and any(lines := run.lines()):
        print(line_text.conclusion(position, lines))
    if output.note:
        print(output.note, file=sys.stderr)
    return interrupted_status() if output.partial else 0


@dataclass(slots=True)
class _Run:
    game: Game
    intro: str
    output: Output
    as_json: bool
    latest: dict[str, dict[int, Info]]  # By engine and rank
    _saving: asyncio.TimerHandle | None = None
    _saved_at: float = field(default_factory=time.monotonic)

    async def follow_all(
        self, engines: list[tuple[AnyEngine, Analysts]], moves: Moves | None
    ) -> None:
        async def follow(engine: AnyEngine, analysts: Analysts) -> None:
            limit, lines = analysts.limit, analysts.options.multipv
            async for info in engine.analyze_async(
                self.game.position, limit, lines=lines, only=moves
            ):
                self._take(engine.name, info)

        await asyncio.gather(*(follow(*engine) for engine in engines))

    def lines(self) -> dict[str, list[Info]]:
        """Return each engine's lines, best first. One from an older depth may repeat a move."""
        lines = {}
        for name, ranks in self.latest.items():
            first = {info.move: info for _, info in sorted(ranks.items(), reverse=True)}
            if first:
                lines[name] = sorted(first.values(), key=lambda info: info.rank)
        return lines

    def labelled(self, name: str, row: str) -> str:
        width = max(map(len, ["engine", *self.latest]))
        return f"{name:{width}} {row}" if len(self.latest) > 1 else row

    def save(self) -> None:
        """Until the search is over, a file that held something is left alone, as for any job."""
        output, lines = self.output, self.lines()
        self._saving, self._saved_at = None, time.monotonic()
        if output.path is None or not lines:
            return
        if output.path.suffix.lower() in (".json", ".jsonl"):
            text = line_text.json_file(self.game.position, lines)
        else:
            text = line_text.pdn_file(self.game, self.intro, lines)
        unfinished, data = output.saved, text.encode(errors="replace")
        if unfinished and output.partial:
            write_atomically(unfinished, data)
            return
        output.write(data)
        if unfinished and unfinished != output.saved:
            unfinished.unlink(missing_ok=True)

    def _take(self, name: str, info: Info) -> None:
        before = self.latest[name].get(info.rank)
        self.latest[name][info.rank] = info
        if self.as_json:
            print(line_text.json_line(self.game.position, name, info), flush=True)
        elif info.scored and (before is None or _gist(before) != _gist(info)):
            print(self.labelled(name, line_text.row(self.game.position, info)), flush=True)
        if self.output.is_file and not self._saving:  # So that even a kill loses little
            wait = self._saved_at + _SAVE_SECONDS - time.monotonic()
            self._saving = asyncio.get_running_loop().call_later(wait, self._save_meanwhile)

    def _save_meanwhile(self) -> None:
        try:
            self.save()
        except OSError as error:
            print(f"warning: cannot save {self.output.path} yet: {error}", file=sys.stderr)


def _gist(info: Info) -> object:
    return info.depth, info.pv, info.score, info.bound
