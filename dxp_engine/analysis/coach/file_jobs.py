"""A player's report or exercises from a PDN file, resuming from a journal."""

import contextlib
import functools
import itertools
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from dxp_engine.analysis.analysts import Analysts
from dxp_engine.analysis.coach.exercises import Exercise, Goal
from dxp_engine.analysis.coach.findings import Seats, Slip, find_in_games, moves_to_judge
from dxp_engine.analysis.coach.player_report import report_page
from dxp_engine.analysis.coach.sitting import Sitting, exercises_of
from dxp_engine.analysis.faults import Faults
from dxp_engine.analysis.file_annotation import game_digest
from dxp_engine.analysis.mining_job import PuzzleSettings
from dxp_engine.analysis.puzzles import entries_file
from dxp_engine.errors import ProtocolError
from dxp_engine.game import Position
from dxp_engine.game.pdn import GameTree, Node, write_pdn
from dxp_engine.game.pdn.games_input import PdnSettings, games_of_one_variant, read_games
from dxp_engine.jobs.job import Job
from dxp_engine.jobs.output import Output
from dxp_engine.jobs.progress import Progress

_BAD_MOVE = 2  # The PDN glyph


class PlayerChoice(Protocol):
    name: str

    def seats(self, games: Iterable[GameTree]) -> list[Seats]:
        """Return the player's games. Raise ConfigError if there are none."""


def report_file(
    file: str,
    settings: PdnSettings,
    analysts: Analysts,
    player: PlayerChoice,
    out: Path | None,
    html: Path,
) -> int:
    """Write the report, and with ``out`` the player's annotated games. Return the exit status."""
    page, pdn = Output(html, file), Output(out, file, html)
    sittings: list[Sitting] = []
    texts: list[str] = []
    with Job(Progress("moves"), page, pdn) as job:
        games = player.seats(g for g in read_games(file, settings, job.progress.say) if g.playable)
        with job.running():
            for sides, text in _search(job, file, games, analysts):
                sittings += sides
                texts.append(text)
        if not texts:
            raise KeyboardInterrupt
        page.write(report_page(player.name, sittings, analysts.name))
        if out:
            pdn.write("\n".join(texts).encode(errors="replace"))
    return job.conclude(f"analysed {len(texts)} of {len(games)} games of {player.name}")


def exercise_file(
    file: str, settings: PuzzleSettings, analysts: Analysts, player: PlayerChoice, path: Path | None
) -> int:
    """Write the exercises as PDN, or as a puzzle file. Return the exit status."""
    out, found = Output(path, file), list[tuple[Sitting, Slip, Exercise]]()
    with Job(Progress("moves"), out) as job:
        variant, all_games = games_of_one_variant(file, settings, job.progress.say)
        searched = _search(job, file, player.seats(all_games), analysts)
        with job.running(), contextlib.closing(searched):
            for each in exercises_of(sitting for sides, _ in searched for sitting in sides):
                if settings.difficulty in (None, each[2]["difficulty"]):
                    found.append(each)
                if len(found) == settings.count:
                    break
        with out.writing() as target:
            if not (path and path.suffix.lower() == ".json"):
                write_pdn(target, map(_as_game, found, itertools.count(1)))
            elif found:
                target.write(entries_file(variant, itertools.starmap(_as_entry, found)))
    return job.conclude(f"exercises found: {len(found)}")


def _search(
    job: Job, file: str, games: list[Seats], analysts: Analysts
) -> Generator[tuple[list[Sitting], str], None, None]:
    """Yield each game's sittings, and its annotated text."""
    counts = [len(moves_to_judge(seats)) for seats in games]
    job.progress.total, finished, failed = sum(counts), 0, 0
    journal = job.resume(["coach", Path(file).name, analysts.identity])

    def key(seats: Seats) -> str:
        return " ".join([game_digest(seats.game), *map(str, seats.sides)])

    def search(rest: Iterator[Seats]) -> Iterator[object]:
        earlier = sum(counts[:finished])
        job.progress.resume_at(earlier)
        found = find_in_games(
            rest,
            pool,
            analysts.limit,
            lambda moves: job.progress.update(earlier + moves),
            engine_name=analysts.name,
            faults=Faults(job.progress.say),
        )
        for sides, seats in zip(found, games[finished:], strict=True):
            yield sides, seats.game.pdn()

    with analysts.any_pool() as pool:
        for variant in dict.fromkeys(seats.game.variant for seats in games):
            analysts.prepare(pool, variant)
        for (found, text), (game, sides) in zip(
            journal.carry_on(games, key, search), games, strict=True
        ):
            finished += 1
            failed += sum(findings["failed"] for findings in found)
            pairs = zip(sides, found, strict=True)
            yield [Sitting(game.tags, game.variant, *pair) for pair in pairs], text
    if failed and failed == sum(counts):
        journal.remove()
        raise ProtocolError(f"{analysts.name} failed on every move")


def _as_entry(sitting: Sitting, slip: Slip, exercise: Exercise) -> dict[str, object]:
    return {**exercise, "game": sitting.title, "move": slip["move"], "player": sitting.player}


def _as_game(found: tuple[Sitting, Slip, Exercise], number: int) -> GameTree:
    """The variations are the moves that are as good, and the one played with its refutation."""
    sitting, slip, exercise = found
    tags = {
        "Event": f"Exercise {number}: {sitting.side} to play {Goal(exercise['goal']).task}",
        "Origin": sitting.origin(slip),
        "Difficulty": exercise["difficulty"],
    }
    game = GameTree(Position(exercise["fen"], sitting.variant), tags)
    turns = list(itertools.accumulate(exercise["solution"], Node.add, initial=game.root))[::2]
    for turn, (_, *others) in zip(turns, exercise["answers"], strict=True):
        for answer in others:
            first, *rest = answer["line"]
            if answer["good"]:
                turn.add(first, "As good.")
            elif turn is game.root and first == exercise["played"]:
                wrong = turn.add(first, "Played in the game.")
                wrong.nags = (_BAD_MOVE,)
                functools.reduce(Node.add, rest, wrong)
    return game
