"""The learning loop: self-play, fit, a gating match, and again. It resumes from its folder."""

import json
import math
import random
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dxp_engine import _core
from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.engine.weights import Weights
from dxp_engine.errors import ConfigError, DataFileError
from dxp_engine.files.atomic import remove_leftovers, write_atomically
from dxp_engine.game import get_variant
from dxp_engine.training.duel import Side, Tally, play_pairs
from dxp_engine.training.fit import FitSettings, fit
from dxp_engine.training.games import GAMES_FORMAT, SelfPlay, Shard
from dxp_engine.training.layouts import hand_set_weights

STATE_FILE = "training.json"
STATE_VERSION = 1
_SHARD_GAMES = 250
_HELD_OUT_SHARE = 40  # One file in so many is never trained on.

# Called with the share of the round that is finished, and what is being done.
Progress = Callable[[float, str], None]
_FIT_STARTS, _GATE_STARTS = 0.9, 0.97


@dataclass(frozen=True, slots=True)
class RoundPlan:
    """What each further round does. It may change between runs on the same folder."""

    games: int
    nodes: int
    window: int  # The fit reads the games of so many rounds.
    gate_games: int
    seed: int
    threads: int
    fitting: FitSettings = field(default_factory=FitSettings)
    refit: bool = False  # The fit starts from the folder's first weights, not its latest.
    tables: _core.Tables | None = None  # They correct the games' results.
    fen: str | None = None  # Where the games start, if not as usual in the variant


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    games: int
    nodes: int
    seed: int
    positions: int
    loss_before: float
    loss_after: float
    wins: int
    draws: int
    losses: int
    accepted: bool


class Training:
    """A training folder: ``training.json``, ``games/`` and a weights file for each round."""

    def __init__(self, folder: Path, variant: str, start: Weights | None = None) -> None:
        self.folder = folder
        self.variant = variant
        self._state = folder / STATE_FILE
        self.rounds: list[Round] = []
        self._begun_with: str | None = None  # The flags of the unfinished round's games
        if self._state.exists():
            self._read_state()
        else:
            first = start or hand_set_weights(get_variant(variant))
            self._refuse_foreign_files(first)
            (folder / "games").mkdir(parents=True, exist_ok=True)
            first.save(self._weights_of(0))
            self._write_state()
        self._publish()

    @property
    def best_path(self) -> Path:
        return self.folder / "best.weights"

    def saved_share(self, plan: RoundPlan) -> float:
        """Return how much of the next round an interrupted run has finished."""
        shards = self._shards(len(self.rounds) + 1, plan)
        return _FIT_STARTS * sum(shard.path.exists() for shard in shards) / len(shards)

    def run_round(self, plan: RoundPlan, self_play: SelfPlay, progress: Progress) -> Round:
        number = len(self.rounds) + 1
        best = Weights.load(self.best_path, self.variant)
        self._begin(number, plan)
        self._play(number, plan, best, self_play, progress)

        # A candidate that lost its match is still the better start: it has seen more games.
        latest = Weights.load(self._weights_of(0 if plan.refit else number - 1), self.variant)
        rounds = range(max(1, number - plan.window + 1), number + 1)
        files = [path for n in rounds for i, path in self._files(n) if i % _HELD_OUT_SHARE]
        held_out = [path for i, path in self._files(number) if i % _HELD_OUT_SHARE == 0]
        seed = _seed(plan.seed, number, "fit")

        def fitted(share: float) -> None:
            progress(_FIT_STARTS + (_GATE_STARTS - _FIT_STARTS) * share, "fit")

        fitted(0)
        result = fit(latest, files, held_out, plan.fitting, seed, fitted, plan.tables)
        result.weights.save(self._weights_of(number))

        losses, draws, wins = self._gate(result.weights, best, plan, number, progress)
        finished = Round(
            number, plan.games, plan.nodes, plan.seed, result.positions, result.loss_before,
            result.loss_after, wins, draws, losses, accepted=wins >= losses,
        )  # fmt: skip
        self.rounds.append(finished)
        self._begun_with = None
        self._write_state()
        self._publish()
        return finished

    def _begin(self, number: int, plan: RoundPlan) -> None:
        flags = f"--games {plan.games} --nodes {plan.nodes} --seed {plan.seed}"
        if plan.fen:
            flags += f" (from {plan.fen})"
        if self._begun_with not in (None, flags) and self._files(number):
            raise ConfigError(
                f"round {number} was begun with {self._begun_with}: give those to finish it, "
                f"or delete {self.folder / 'games' / f'{number:03}-*.games'} to begin it again"
            )
        self._begun_with = flags
        self._write_state()

    def _shards(self, number: int, plan: RoundPlan) -> list[Shard]:
        count = max(2, math.ceil(plan.games / _SHARD_GAMES))
        return [
            Shard(
                self.folder / "games" / f"{number:03}-{index:05}.games",
                (plan.games + index) // count,
                plan.nodes,
                _seed(plan.seed, number, index),
                plan.fen,
            )
            for index in range(count)
        ]

    def _play(
        self,
        number: int,
        plan: RoundPlan,
        weights: Weights,
        self_play: SelfPlay,
        progress: Progress,
    ) -> None:
        shards = self._shards(number, plan)
        missing = [shard for shard in shards if not shard.path.exists()]
        remove_leftovers(self.folder / "games", {shard.path.name for shard in missing})
        remove_leftovers(
            self.folder, {self._state.name, self.best_path.name, self._weights_of(number).name}
        )
        done = len(shards) - len(missing)
        progress(_FIT_STARTS * done / len(shards), "self-play")
        with closing(self_play(weights, missing)) as records:
            for shard, record in records:
                GAMES_FORMAT.write(shard.path, self.variant, record)
                done += 1
                progress(_FIT_STARTS * done / len(shards), "self-play")

    def _gate(
        self, candidate: Weights, best: Weights, plan: RoundPlan, number: int, progress: Progress
    ) -> list[int]:
        limit = EngineLimit(nodes=plan.nodes)
        sides = [Side(weights.evaluator(), limit) for weights in (candidate, best)]
        pairs = math.ceil(plan.gate_games / 2)
        seed = _seed(plan.seed, number, "gate")
        tally = Tally()
        for pair in play_pairs(sides[0], sides[1], pairs, seed, plan.threads, plan.fen):
            tally.add(pair)
            progress(_GATE_STARTS + (1 - _GATE_STARTS) * sum(tally.pairs) / pairs, "gate")
        return tally.games

    def _refuse_foreign_files(self, first: Weights) -> None:
        """A run that was killed before it had a state has left only its first weights."""
        for pattern in "best.weights", "round-[0-9][0-9][0-9].weights", "games/[0-9]*-*.games":
            for path in self.folder.glob(pattern):
                with suppress(DataFileError):
                    if path == self._weights_of(0) and Weights.load(path, self.variant) == first:
                        continue
                raise ConfigError(
                    f"{path} is not from a training run in this folder, and would be replaced; "
                    "move it, or use another folder"
                )

    def _files(self, number: int) -> list[tuple[int, Path]]:
        return list(enumerate(sorted((self.folder / "games").glob(f"{number:03}-*.games"))))

    def _weights_of(self, number: int) -> Path:
        return self.folder / f"round-{number:03}.weights"

    def _publish(self) -> None:
        number = max((done.number for done in self.rounds if done.accepted), default=0)
        if self.best_path.exists():
            best, rounds = self.best_path.read_bytes(), self.folder.glob("round-*.weights")
            if best not in map(Path.read_bytes, sorted(rounds, reverse=True)):
                raise ConfigError(
                    f"{self.best_path} is from no round of this run, and would be replaced; move it"
                )
        write_atomically(self.best_path, self._weights_of(number).read_bytes())

    def _write_state(self) -> None:
        rounds = [asdict(done) for done in self.rounds]
        state = {"format_version": STATE_VERSION, "variant": self.variant, "rounds": rounds}
        if self._begun_with:
            state["begun_with"] = self._begun_with
        write_atomically(self._state, json.dumps(state, indent=1).encode())

    def _read_state(self) -> None:
        try:
            state = json.loads(self._state.read_bytes())
            version, variant = state["format_version"], state["variant"]
            if version != STATE_VERSION:
                raise DataFileError(
                    f"{self._state} has format version {version}; "
                    f"this release reads version {STATE_VERSION}"
                )
            if variant != self.variant:
                raise DataFileError(f"{self.folder} trains {variant}, not {self.variant}")
            self.rounds = [Round(**done) for done in state["rounds"]]
            self._begun_with = state.get("begun_with")
        except (ValueError, KeyError, TypeError) as error:
            raise DataFileError(f"{self._state} is damaged: {error}") from error


def _seed(*parts: object) -> int:
    return random.Random(repr(parts)).getrandbits(64)
