"""One game of a PDN file: tags, a tree of moves, and what was wrong with its text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dxp_engine._core import Move
from dxp_engine.errors import PdnError
from dxp_engine.game.outcome import Outcome, Reason
from dxp_engine.game.pdn.guess import Guess
from dxp_engine.game.pdn.node import Node
from dxp_engine.game.pdn.termination import UNRESOLVED, ending_of
from dxp_engine.game.pdn.writer import clean_tags, wrap, write_moves, write_tags
from dxp_engine.game.position import Position
from dxp_engine.game.variant import Variant


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with a PDN file. Lines and games count from 1."""

    file: str
    line: int
    game: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: game {self.game}: {self.message}"


class ResultProblem(Problem):
    """A reason to doubt who won, which no summary of a file's warnings may hide."""

    __slots__ = ()


class GameTree:
    """A game with its variations and annotations.

    The reader fills ``warnings`` and ``errors``. If it could not set the game up at all (an
    unsupported variant, a bad FEN), ``playable`` is False and ``text`` keeps the moves as written.
    ``guess`` is None unless the reader had to guess the variant.
    """

    guess: Guess | None = None

    def __init__(
        self, start: Position | None = None, tags: Mapping[str, str] | None = None
    ) -> None:
        self.tags = dict(tags or {})
        start = start or Position()
        self.first_move_number = start.move_number if start._board.is_set_up else 1
        self.warnings: list[Problem] = []
        self.errors: list[Problem] = []
        self.text = ""
        self._text_plies = 0
        self._root: Node | None = Node(None, None, start._board)

    @classmethod
    def _unplayable(cls, tags: Mapping[str, str], text: str, plies: int) -> "GameTree":
        tree = cls(None, tags)
        tree._root, tree.text, tree._text_plies = None, text, plies
        return tree

    @property
    def playable(self) -> bool:
        return self._root is not None

    @property
    def root(self) -> Node:
        """The node of the start position. Raise PdnError unless the game is ``playable``."""
        if self._root is None:
            raise PdnError(str(self.errors[0]) if self.errors else "the game cannot be replayed")
        return self._root

    @property
    def variant(self) -> Variant:
        return self.root.position.variant

    @property
    def plies(self) -> int:
        """The number of moves in the main line, by both sides."""
        return len(self.moves()) if self.playable else self._text_plies

    def mainline(self) -> Iterator[Node]:
        """Yield the nodes of the main line, without the root."""
        return self.root.mainline()

    def moves(self) -> list[Move]:
        return [node.move for node in self.mainline() if node.move is not None]

    def end(self) -> Node:
        """Return the last node of the main line."""
        node = self.root
        while node.children:
            node = node.children[0]
        return node

    def outcome(self) -> Outcome | None:
        """Return what the Result tag says, with the reason if the record shows it."""
        stated = Outcome.from_result(self.tags.get("Result", "*"), self.variant)
        if stated is None or stated.reason != Reason.UNKNOWN:
            return stated
        ending = ending_of(self.tags)
        if ending not in (Reason.UNKNOWN, UNRESOLVED) and (stated.winner or ending != "forfeit"):
            return Outcome(stated.winner, Reason(ending))
        by_rule = self.end().position.outcome()
        return by_rule if by_rule and by_rule.winner is stated.winner else stated

    def pdn(self) -> str:
        """Return the game as strict PDN 3.0, ending in ``*`` and a newline."""
        if self._root is None:
            return f"{write_tags(self.tags)}\n{wrap([self.text, '*'])}\n".lstrip()
        guess = self.guess
        known = not guess or (
            not (guess.failed or guess.tied) and (guess.from_moves or bool(self._root.children))
        )
        tags = clean_tags(self.tags, self._root, variant_known=known)
        return f"{write_tags(tags)}\n{write_moves(self._root, self.first_move_number)}\n"

    def __getstate__(self) -> dict[str, Any]:
        """Lay the nodes out flat, or pickle and deepcopy would recurse once for every ply."""
        nodes = list(self._root.walk()) if self._root else []
        places: dict[Node | None, int] = {node: place for place, node in enumerate(nodes)}
        flat = [
            (places.get(n.parent), n.move or n.position, n.comments, n.comments_before, n.nags)
            for n in nodes
        ]
        return self.__dict__ | {"_root": flat}

    def __setstate__(self, state: dict[str, Any]) -> None:
        nodes: list[Node] = []
        for place, step, *annotations in state["_root"]:
            parent = None if place is None else nodes[place]
            if parent and isinstance(step, Move):
                node = parent.add(step)
            else:
                node = Node(parent, None, step._board)
                if parent:
                    parent.children.append(node)
            node.comments, node.comments_before, node.nags = annotations
            nodes.append(node)
        self.__dict__.update(state, _root=nodes[0] if nodes else None)

    def __repr__(self) -> str:
        players = f"{self.tags.get('White', '?')} - {self.tags.get('Black', '?')}"
        return f"<GameTree {players}, {self.plies} plies>"
