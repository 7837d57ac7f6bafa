"""The PDN file that a command works on."""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from dxp_engine.errors import PdnError
from dxp_engine.game import Variant, get_variant
from dxp_engine.game.pdn import GameTree, read_pdn
from dxp_engine.settings import Settings, shared
from dxp_engine.settings.common import ENCODING, VARIANT


@dataclass(frozen=True, slots=True)
class PdnSettings(Settings):
    """How to read a file of games."""

    variant: str | None = shared(
        VARIANT, default=None, help=f"for games with no GameType tag: {VARIANT.help}"
    )
    encoding: str | None = shared(ENCODING)

    def read(self, file: str, strict: bool = False) -> Iterator[GameTree]:
        return read_pdn(
            source_of(file), variant=self.variant, encoding=self.encoding, strict=strict
        )


def source_of(file: str) -> str | BinaryIO:
    return sys.stdin.buffer if file == "-" else file


def read_games(file: str, settings: PdnSettings) -> Iterator[GameTree]:
    """Yield the games of the file, and say on stderr where one cannot be followed."""
    for game in settings.read(file):
        for problem in game.errors:
            print(f"warning: {problem}", file=sys.stderr)
        yield game


def games_of_one_variant(file: str, settings: PdnSettings) -> tuple[Variant, Iterator[GameTree]]:
    """Return the variant that is set, or else that of the first game, and its games."""
    games = (game for game in read_games(file, settings) if game.playable)
    first = next(games, None)
    if first is None:
        raise PdnError(f"{file} holds no game that can be replayed")
    variant = get_variant(settings.variant or first.variant)

    def matching() -> Iterator[GameTree]:
        others = 0
        for game in itertools.chain([first], games):
            if game.variant == variant:
                yield game
            else:
                others += 1
        if others:
            print(f"warning: games passed over as not {variant}: {others}", file=sys.stderr)

    return variant, matching()
