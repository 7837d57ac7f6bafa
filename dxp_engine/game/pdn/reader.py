"""Reading PDN files as a stream of game trees."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

from dxp_engine._core import Move
from dxp_engine.errors import DataFileError, MoveError, PdnError, UnknownVariantError
from dxp_engine.files.text import TextStream
from dxp_engine.game.outcome import Outcome
from dxp_engine.game.pdn.game_type import Guesser, overruled_variant, replay_as, stated_variant
from dxp_engine.game.pdn.guess import Guess
from dxp_engine.game.pdn.records import NoGamesError, Record, read_records
from dxp_engine.game.pdn.replay import Replay
from dxp_engine.game.pdn.tokens import Token, scan
from dxp_engine.game.pdn.tree import GameTree, Problem
from dxp_engine.game.pdn.writer import comment_text, wrap
from dxp_engine.game.position import Position
from dxp_engine.game.spelling import QUOTES, plain_result
from dxp_engine.game.variant import Variant, get_variant

_BATCH_GAMES = 32
_BATCH_TOKENS = 50_000


def read_pdn(
    source: str | os.PathLike[str] | IO[Any],
    *,
    variant: str | Variant | None = None,
    encoding: str | None = None,
    strict: bool = False,
) -> Iterator[GameTree]:
    """Yield the games of a file, given by path or open, in constant memory.

    ``variant`` is for games with no GameType tag, and ``encoding`` for text that is not Unicode.
    A bad game is yielded too, with its ``errors``; ``strict`` counts every departure from PDN 3.0
    among them. Raise PdnError if the file holds text but no game.
    """
    if variant is not None:
        get_variant(variant)
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(Path(source).open("rb"))
        name = str(getattr(source, "name", "<text>"))
        text = TextStream(source, encoding)
        try:
            yield from _trees(text, name, None if variant is None else str(variant), strict)
        except NoGamesError as error:
            raise PdnError(f"{name} holds no PDN game: {error}") from None
        except DataFileError as error:
            raise PdnError(f"{error}; if it is PDN, give its encoding") from None


def parse_pdn(
    text: str, *, variant: str | Variant | None = None, strict: bool = False
) -> list[GameTree]:
    """Return the games in a string, as ``read_pdn`` reads a file."""
    return list(read_pdn(io.StringIO(text), variant=variant, strict=strict))


def parse_moves(text: str, start: Position) -> list[Move]:
    """Return the moves of a line that a person typed. Raise MoveError rather than guess at any."""
    tag = "tag", f'[FEN "{start.fen(counts=True)}"]', 1
    record, *others = read_records(chain([tag], scan([text.strip().strip(QUOTES)])))
    replay = replay_as(record, start.variant.name)
    faults = [message for kind, message, _ in record.notes + replay.notes if kind == "error"]
    faults += [doubt.removesuffix("; took the first") for doubt in replay.doubts]
    if others or any(message.startswith("skipped") for _, message, _ in record.notes):
        faults.append("the moves go on after a result")
    if faults or replay.root is None:
        raise MoveError(faults[0])
    return [node.move for node in replay.root.mainline() if node.move]


def _trees(text: TextStream, file: str, variant: str | None, strict: bool) -> Iterator[GameTree]:
    last_guess, doubted = None, False
    habits: set[str] = set()
    for record, replay, guess in _replays(read_records(scan(text)), variant):
        tree, notes = _tree(record, replay)
        tree.guess = guess if tree.playable else None
        if text.doubt and not doubted and text.doubt[0] <= record.last_line:
            notes.append(("warning", text.doubt[1], text.doubt[0]))
            doubted = True
        if tree.guess and tree.variant != last_guess:
            last_guess = tree.variant
            # No tag is compulsory, so this is no error even when reading strictly.
            tree.warnings.append(Problem(file, record.line, record.number, str(guess)))
        if record.open_ended and "Result" in record.tags:
            # PDN lets the last terminator be left out, so this is no error either.
            message = "the file ends with no terminator: this game may be cut short"
            tree.warnings.append(Problem(file, record.last_line, record.number, message))
        for kind, message, line in sorted(notes, key=lambda note: note[2]):
            if kind == "habit" and not strict:  # Once for a file is enough.
                if message in habits:
                    continue
                habits.add(message)
            problems = tree.errors if strict or kind == "error" else tree.warnings
            problems.append(Problem(file, line, record.number, message))
        yield tree


def _replays(
    records: Iterator[Record], default: str | None
) -> Iterator[tuple[Record, Replay | str, Guess | None]]:
    """Yield each record, its replay or why there is none, and any guess at its variant."""
    guesser = Guesser()
    batch: list[Record] = []

    def guessed() -> Iterator[tuple[Record, Replay | str, Guess | None]]:
        for record, replay in zip(batch, guesser.replay(batch), strict=True):
            yield record, replay, None if isinstance(replay, str) else guesser.guess(replay)
        batch.clear()

    for record in records:
        replay: Replay | str | None
        try:
            variant = stated_variant(record, default)
        except UnknownVariantError as error:
            replay = str(error)
        else:
            replay = replay_as(record, variant) if variant else None
        if replay is None:
            batch.append(record)
            if len(batch) == _BATCH_GAMES or sum(len(r.body) for r in batch) > _BATCH_TOKENS:
                yield from guessed()
        else:
            yield from guessed() if batch else ()
            yield record, replay, None
    yield from guessed()


def _tree(record: Record, replay: Replay | str) -> tuple[GameTree, list[Token]]:
    notes = record.notes + _settle_result(record)
    if isinstance(replay, str):
        notes.append(("error", replay, record.tag_lines.get("GameType", record.line)))
    else:
        notes += replay.notes
        if "Variant" in record.tags and (warning := overruled_variant(record, replay.variant)):
            notes.append(("warning", warning, record.tag_lines["Variant"]))
    if isinstance(replay, str) or replay.root is None:
        words = (comment_text(t[1:-1]) if kind == "comment" else t for kind, t, _ in record.body)
        return GameTree._unplayable(record.tags, wrap(words), record.plies), notes
    tree = GameTree(replay.root.position, record.tags)
    tree._root = replay.root
    opener = replay.variant.first_mover
    for name, color in ("P1", opener), ("P2", opener.opponent):  # As PlayStrategy calls them
        if name in tree.tags:
            tree.tags.setdefault(str(color), tree.tags[name])
    first = next((t for t in record.body if t[0] in ("number", "move", "open")), None)
    if first and first[0] == "number":
        number = int(first[1].rstrip(".\u2026"))
        if number > 1:  # Else the FEN's, if it has one.
            tree.first_move_number = number
    return tree, notes


def _settle_result(record: Record) -> list[Token]:
    """Let the terminator stand in for a missing Result tag, and warn if the two disagree."""
    tag = record.tags.get("Result", "").strip()
    if Outcome.from_result(tag, "international"):
        record.tags["Result"] = plain_result(tag)
    if record.terminator is None or record.terminator[1] == "*":
        return []
    ending, line = plain_result(record.terminator[1]), record.terminator[2]
    if tag in ("", "*", "?"):
        record.tags["Result"] = ending
    elif Outcome.from_result(tag, "international") != Outcome.from_result(ending, "international"):
        message = f"the Result tag says {tag[:20]!r} but the game ends with {ending}; kept the tag"
        return [("warning", message, line)]
    return []
