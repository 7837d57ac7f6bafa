"""One pass over a PDN file, in two steps: cutting it into batches, and replaying them."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from dxp_engine.errors import DataFileError, PdnError, UnknownVariantError
from dxp_engine.game.pdn.frames import OURS
from dxp_engine.game.pdn.game_type import overruled_variant, replay_as, stated_variant
from dxp_engine.game.pdn.garbling import WatchedText
from dxp_engine.game.pdn.guess import Guess
from dxp_engine.game.pdn.guesser import Guesser
from dxp_engine.game.pdn.move_numbers import number_in
from dxp_engine.game.pdn.raw_games import NoGamesError, RawGame, read_records
from dxp_engine.game.pdn.replay import Replay
from dxp_engine.game.pdn.results import contradiction, settle_result
from dxp_engine.game.pdn.tag_names import translated_tags
from dxp_engine.game.pdn.tokens import Note, as_written, scan
from dxp_engine.game.pdn.tree import GameTree, Problem, ResultProblem
from dxp_engine.game.pdn.writer import comment_text, wrap
from dxp_engine.game.variant import Variant, get_variant

Source = str | os.PathLike[str] | IO[Any]

_BATCH_GAMES = 32
_BATCH_TOKENS = 50_000


@dataclass(frozen=True, slots=True)
class GameGroup:
    """One game of a stated variant, or neighbours whose variant is guessed together."""

    records: list[RawGame]
    variant: str | UnknownVariantError | None = None

    def digest(self) -> str:
        return hashlib.blake2b(repr(self.records).encode(), digest_size=8).hexdigest()


class PdnStream:
    """Replaying is the slow step. Given the ``memory`` of an earlier pass, it can start midway."""

    def __init__(
        self,
        source: Source,
        variant: str | Variant | None = None,
        encoding: str | None = None,
        strict: bool = False,
    ) -> None:
        if variant is not None:
            get_variant(variant)
        self._source, self._encoding, self._strict = source, encoding, strict
        self._default = None if variant is None else str(variant)
        self._name = ""
        self._guesser = Guesser()
        self._last_guess: str | None = None
        self._said: list[str] = []  # The warnings that are given once for a file

    @property
    def memory(self) -> list[Any]:
        """All that the batches replayed so far pass on to later ones, fit for JSON."""
        return [asdict(self._guesser), self._last_guess, list(self._said)]

    @memory.setter
    def memory(self, memory: list[Any]) -> None:
        learnt, self._last_guess, said = memory
        self._guesser, self._said = Guesser(**learnt), list(said)

    def batches(self) -> Iterator[GameGroup]:
        """Cut the file up, which needs no rules. Raise PdnError if it holds text but no game."""
        unstated: list[RawGame] = []
        for record in self._records():
            variant: str | UnknownVariantError | None
            try:
                variant = stated_variant(record, self._default)
            except UnknownVariantError as error:
                variant = error
            if variant is None:
                unstated.append(record)
            if unstated and (variant or _is_full(unstated)):
                yield GameGroup(unstated)
                unstated = []
            if variant:
                yield GameGroup([record], variant)
        if unstated:
            yield GameGroup(unstated)

    def trees(self, batch: GameGroup) -> Iterator[GameTree]:
        """Replay the next batch."""
        if batch.variant is None:
            replays = self._guesser.replay(batch.records)
            for record, replay in zip(batch.records, replays, strict=True):
                guess = None if isinstance(replay, str) else self._guesser.guess(replay)
                yield self._reported(record, replay, guess)
        elif isinstance(batch.variant, str):
            yield self._reported(batch.records[0], replay_as(batch.records[0], batch.variant))
        else:
            yield self._reported(batch.records[0], str(batch.variant))

    def _records(self) -> Iterator[RawGame]:
        with ExitStack() as stack:
            source = self._source
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            self._name = str(getattr(source, "name", "<text>"))
            try:
                text, warned = WatchedText(source, self._encoding), False
                for record in read_records(scan(text)):
                    if text.warning and not warned and text.warning[2] <= record.last_line:
                        record.notes.append(text.warning)
                        warned = True
                    yield record
            except NoGamesError as error:
                raise PdnError(f"{self._name} holds no PDN game: {error}") from None
            except DataFileError as error:
                raise PdnError(str(error)) from None

    def _reported(
        self, record: RawGame, replay: Replay | str, guess: Guess | None = None
    ) -> GameTree:
        file, strict = self._name, self._strict
        tree, notes = _tree(record, replay)
        tree.guess = guess if tree.playable else None
        if tree.guess and tree.variant.name != self._last_guess:
            self._last_guess = tree.variant.name
            # No tag is compulsory, so this is no error even when reading strictly.
            tree.warnings.append(Problem(file, record.line, record.number, str(guess)))
        if record.open_ended and "Result" in record.tags:
            # PDN lets the last terminator be left out, so this is no error either.
            message = "the file ends with no terminator: this game may be cut short"
            tree.warnings.append(Problem(file, record.last_line, record.number, message))
        for kind, message, line in sorted(notes, key=lambda note: note[2]):
            if kind == "habit" and not strict:
                if message in self._said:
                    continue
                self._said.append(message)
            problems = tree.errors if strict or kind == "error" else tree.warnings
            problem = ResultProblem if kind == "result" else Problem
            problems.append(problem(file, line, record.number, message))
        return tree


def _is_full(records: list[RawGame]) -> bool:
    return len(records) == _BATCH_GAMES or sum(len(r.body) for r in records) > _BATCH_TOKENS


def _tree(record: RawGame, replay: Replay | str) -> tuple[GameTree, list[Note]]:
    notes = record.notes + settle_result(record)
    record.tags.update(translated_tags(record.tags))
    if isinstance(replay, str):
        notes.append(("error", replay, record.tag_lines.get("GameType", record.line)))
    else:
        notes += replay.notes
        if "Variant" in record.tags and (warning := overruled_variant(record, replay.variant)):
            notes.append(("warning", warning, record.tag_lines["Variant"]))
    if isinstance(replay, str) or replay.root is None:
        words = (
            comment_text(t[1][1:-1]) if t[0] == "comment" else as_written([t]) for t in record.body
        )
        return GameTree._unplayable(record.tags, wrap(words), record.plies), notes
    tree = GameTree(replay.root.position, replay.frame.our_tags(record.tags))
    if replay.frame != OURS and len(fen := tree.tags.get("FEN", "").strip()) > 1:
        tree.tags["FEN"] = replay.frame.our_fen(fen, replay.variant.name)
    tree._root = replay.root
    opener = replay.variant.first_mover
    for name, color in ("P1", opener), ("P2", opener.opponent):  # As PlayStrategy calls them
        if name in tree.tags:
            tree.tags.setdefault(str(color), tree.tags[name])
    first = next((t for t in record.body if t[0] in ("number", "move", "open")), None)
    if first and first[0] == "number":
        number = number_in(first[1])
        if number > 1:  # Else the FEN's, if it has one.
            tree.first_move_number = number
    if record.terminator and any(note[0] == "result" for note in notes):
        tree.end().comments += (record.terminator[1],)
    if warning := contradiction(tree):
        notes.append(("result", warning, record.tag_lines.get("Result", record.last_line)))
    return tree, notes
