"""A game made ready outside the transaction, so that other writers wait as little as can be."""

import hashlib
import re
import zlib
from dataclasses import dataclass

from dxp_engine.collection.header import Result
from dxp_engine.collection.identity import identity_of
from dxp_engine.collection.trail import Trail, trail_of
from dxp_engine.errors import ConfigError, DataFileError, PdnError
from dxp_engine.game import Game, Outcome
from dxp_engine.game.pdn import GameTree, parse_pdn
from dxp_engine.game.pdn.tag_names import translated_tags

_TAG = re.compile(r'\[(\w+) "(.*)"\]\n')
_ESCAPE = re.compile(r'\\(["\\])')
_UNREAD = re.compile(r"\{(Not replayed: [^}]{0,60})")  # As the reader keeps what it cannot play
_MAX_PROBLEM = 300


@dataclass(frozen=True, slots=True)
class GameEntry:
    identity: bytes
    variant: str
    tags: dict[str, str]
    result: Result
    problem: str  # What is wrong with a damaged game
    digest: bytes
    pdn: bytes
    trail: Trail


def tree_of(game: Game | GameTree) -> GameTree:
    if not isinstance(game, Game | GameTree):
        raise ConfigError(f"expected a Game or a GameTree, as read_pdn gives, not {game!r:.60}")
    return game.tree() if isinstance(game, Game) else game


def doubt_of(tree: GameTree) -> str:
    """Say why a bare position cannot be filed under any variant, if so."""
    if (guess := tree.guess) and guess.in_doubt and not (guess.from_moves or tree.root.children):
        return (
            f"{tree.root.position.fen()} has no GameType tag, and fits "
            f"{' or '.join(map(str, guess.variants))}: give the variant (--variant), or add the tag"
        )
    return ""


def entry_of(tree: GameTree, problem: str = "") -> GameEntry:
    if doubt := doubt_of(tree):
        raise PdnError(doubt)
    trail, text, variant = trail_of(tree), text_of(tree), tree.variant.name
    tags, moves = split_text(text)
    result = Result.of(Outcome.from_result(str(tree.tags.get("Result", "*")), tree.variant))
    problem = tree.errors[0].message[:_MAX_PROBLEM] if tree.errors else problem or unread(moves)
    identity = identity_of(tags, variant, result, trail.lanes, trail.kings, problem and moves)
    return GameEntry(identity, variant, tags, result, problem, digest_of(text), packed(text), trail)


def text_of(tree: GameTree) -> str:
    """Return the PDN, which must name the variant that the game is filed under."""
    guess, tree.guess = tree.guess, None
    try:
        return tree.pdn().encode(errors="replace").decode()
    finally:
        tree.guess = guess


def split_text(text: str) -> tuple[dict[str, str], str]:
    """Return the tags and the moves of a stored text, far more quickly than the reader can."""
    tags, start = {}, 0
    while found := _TAG.match(text, start):
        tags[found[1]] = _ESCAPE.sub(r"\1", found[2]) if "\\" in found[2] else found[2]
        start = found.end()
    return tags | translated_tags(tags), text[start:]


def unread(moves: str) -> str:
    """Return the start of what the reader could not play, if there is any."""
    found = _UNREAD.search(moves)
    return found[1] if found else ""


def digest_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def packed(text: str) -> bytes:
    return zlib.compress(text.encode(), 1)


def unpacked(pdn: bytes) -> str:
    try:
        return zlib.decompress(pdn).decode()
    except zlib.error:
        raise DataFileError("the collection is damaged: a game's text cannot be read") from None


def parse_stored(text: str) -> GameTree:
    return parse_pdn(text)[0]
