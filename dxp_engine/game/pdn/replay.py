"""Playing the tokens of one game under one variant's rules, to build its tree."""

import re
from functools import lru_cache, partial
from itertools import islice

from dxp_engine._core import Board, Move
from dxp_engine.errors import DraughtsError, InvalidPositionError
from dxp_engine.game.notation import Form, Written
from dxp_engine.game.pdn.brackets import BROKEN_MOVE, Brackets
from dxp_engine.game.pdn.frames import OURS, Frame
from dxp_engine.game.pdn.move_numbers import MoveNumbers, number_in
from dxp_engine.game.pdn.node import Node
from dxp_engine.game.pdn.raw_games import RawGame
from dxp_engine.game.pdn.remarks import NodeRemarks, Remarks
from dxp_engine.game.pdn.setups import set_up, start_of
from dxp_engine.game.pdn.tokens import Note, Token, as_written
from dxp_engine.game.pdn.writer import STRENGTHS, NumberedNag
from dxp_engine.game.variant import get_variant

_NAGS = {text: nag for nag, text in STRENGTHS.items()}
_LIKE_A_MOVE = re.compile(r"[0-9]\W[0-9]|\b[a-z][0-9]")
_HABITS = {
    Form.SHORT: "moves are in short notation, such as cd4",
    Form.DIGITS: "moves have no sign between their squares, such as 3228",
}
_REMEMBERED_MOVES = 1 << 14
_MAX_BRANCHES = 256
_MAX_LOOK_AHEAD = 300  # Plies
_IN_A_SENTENCE = ("junk", "close", "ellipsis", "unknown", "number")


@lru_cache(maxsize=_REMEMBERED_MOVES)
def _read(text: str, name: str, frame: Frame) -> Written:
    return frame.read_move(text, get_variant(name))


class _PlainMoves(dict[str, tuple[int, int, bool] | None]):
    """The ends of each move that is just two squares and a sign, and whether that says capture."""

    def __init__(self, name: str, frame: Frame) -> None:
        self._name, self._frame = name, frame

    def __missing__(self, text: str) -> tuple[int, int, bool] | None:
        try:
            (route, *others), form, capture = _read(text, self._name, self._frame)
        except ValueError:
            return None
        if others or len(route) != 2 or form is not Form.FULL or capture is None:
            return None
        if len(self) >= _REMEMBERED_MOVES:
            self.clear()
        ends = self[text] = route[0], route[1], capture
        return ends


_plain_moves = lru_cache(maxsize=32)(_PlainMoves)


def _fits(name: str, frame: Frame, board: Board, text: str | None) -> list[Move]:
    try:
        return _read(text, name, frame).moves(board) if text else []
    except ValueError:
        return []


class Replay:
    """The tree of a record. A line that goes wrong keeps the rest of its text as a comment."""

    def __init__(self, record: RawGame, variant: str, frame: Frame = OURS) -> None:
        self.variant = get_variant(variant)
        self.doubts: list[str] = []  # The warnings after which a move may be wrong or missing.
        self.notes: list[Note] = []
        self.root: Node | None = None  # None if the FEN is refused.
        self.plies = 0
        self.complete = False  # The main line has no error.
        self._body = record.body
        self.frame = frame
        self._fits = partial(_fits, self.variant.name, frame)
        self._forms = [Form.FULL]  # Those that need no further warning.
        self._remarks = NodeRemarks()
        self._from_the_start = "FEN" not in record.tags
        self._waiting: list[tuple[Node, int]] = []  # Variations: the node before, and the "(".
        try:
            start, self.notes = start_of(record, variant, frame)
        except InvalidPositionError as error:
            self._note("error", str(error), record.tag_lines.get("FEN", record.line))
            return
        self.root = Node(None, None, start._board)
        self._brackets = Brackets(self._body, self._fits)
        for opening in self._brackets.unclosed[:1]:
            self._note("error", "this variation is never closed", self._body[opening][2])
        self.complete = self._play_line(self.root, 0, len(self._body), main=True)
        while self._waiting:
            self._play_variation(*self._waiting.pop())
        for node, remarks in self._remarks.items():
            node.comments = remarks.texts()
        if self.complete and not self.root.children:
            self._refuse_unread_game()

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """The higher, the better this reading of the record is."""
        return self.complete, self.root is not None, self.plies

    def _refuse_unread_game(self) -> None:
        """Words alone may go with a position, but what looks like play must not vanish."""
        numbered = False
        for kind, text, line, _ in self._body:
            stray = kind == "junk" and (numbered or _LIKE_A_MOVE.search(text))
            if stray or kind in ("move", "digits"):
                message = f"no move could be read, so all became a comment, from {text[:60]!r} on"
                self._note("error", message, line)
                self.complete = False
                return
            numbered = kind == "number"

    def _doubt(self, message: str, line: int) -> None:
        self._note("warning", message, line)
        if len(self.doubts) < 100:
            self.doubts.append(message)

    def _note(self, kind: str, message: str, line: int) -> None:
        if len(self.notes) < (200 if kind == "error" else 100):
            self.notes.append((kind, message, line))

    def _play_line(self, node: Node, index: int, end: int, *, main: bool = False) -> bool:
        """Add the tokens from ``index`` up to ``end`` after the node. Return False on an error."""
        body, base, brackets = self._body, node, self._brackets
        variations: list[tuple[Node, int]] = []
        before = None if main else Remarks()  # Comments that precede the next move.
        numbers, ply = MoveNumbers(from_the_start=main and self._from_the_start), 0
        words_end = reply_end = -1  # The places after a run of words, and of a reply's ")"
        sound = True
        while index < end:
            if before is None and words_end != index and reply_end < index:
                node, index, played = self._play_plainly(node, index, end, numbers, ply)
                self.plies += played * main
                ply += played
                if index == end:
                    continue
            kind, text, line, _ = token = body[index]
            index += 1
            if kind == "digits":
                kind = "move" if self._fits(node._board, text) else "junk"
            in_sentence = words_end == index - 1 and kind in _IN_A_SENTENCE
            if kind == "number":
                step = index + (index < end and body[index][0] == "ellipsis")
                before_move = step < end and body[step][0] == "move"
                if before_move and (not in_sentence or numbers.fits(number_in(text), ply)):
                    if fault := numbers.take(number_in(text), ply):
                        self._doubt(fault, line)
                    continue
                if not in_sentence:
                    continue
            if index - 1 == reply_end:
                continue
            if in_sentence and not (kind == "junk" and BROKEN_MOVE.match(text)):
                (before or self._remarks[node]).carry_on(token)
                words_end = index
                continue
            if kind == "move":
                if not (move := self._move(node._board, token, index, end)):
                    sound = self._refuse(node, text, line)
                    break
                child = Node(node, move, node._board.play(move))
                self.plies += main
                ply += 1
            elif kind == "setup":
                try:
                    child = Node(node, None, set_up(node.position, text, self.frame)._board)
                except InvalidPositionError as error:
                    self._note("error", str(error), line)
                    sound = False
                    break
                numbers = MoveNumbers(from_the_start=False)
            elif kind == "open":
                if (ply or main) and brackets.is_reply(index - 1, node._board, end, first=ply == 1):
                    self._note("habit", "one side's moves stand in round brackets", line)
                    reply_end = brackets.ends[index - 1]
                    continue
                variations.append((node, index - 1))
                index = brackets.ends[index - 1] + 1
                before = before or Remarks()
                continue
            elif kind == "unknown":
                self._doubt("a move is unknown, so the replay stops here", line)
                if any(t[0] in ("move", "setup", "junk", "digits") for t in body[index:end]):
                    break
                before = before or Remarks()
                for remark in (t[1][1:-1] for t in body[index:end] if t[0] == "comment"):
                    before.add(remark)
                index = end
                continue
            elif kind == "junk" and BROKEN_MOVE.match(text):
                self._note("error", f"invalid move {text[:60]!r}", line)
                sound = False
                break
            else:
                own = main or node is not base
                if self._annotate(node, before, (kind, *token[1:]), own):
                    words_end = index
                continue
            if before:
                child.comments_before = before.texts()
            before = None
            node.children.append(child)
            node = child
        else:
            index = end + 1
        for comment in before.texts() if before else ():
            self._remarks[node].add(comment)
        if index <= end:
            self._keep_unread(node, index - 1, end)
        self._waiting += reversed(variations)
        return sound

    def _play_plainly(
        self, node: Node, index: int, end: int, numbers: MoveNumbers, ply: int
    ) -> tuple[Node, int, int]:
        """Play the run of moves and numbers that need no remark, which is most of any game.

        Return the last node, the place of the next token, and the plies played.
        """
        body, board, first = self._body, node._board, ply
        plain_moves = _plain_moves(self.variant.name, self.frame)
        while index < end:
            kind, text, line, _ = body[index]
            if kind == "move" and (ends := plain_moves[text]):
                moves = board.moves_between(ends[0], ends[1])
                if len(moves) != 1 or moves[0].is_capture != ends[2]:
                    break
                board = board.play(moves[0])
                node.children.append(child := Node(node, moves[0], board))
                node = child
                ply += 1
            elif kind == "number" and index + 1 < end and body[index + 1][0] == "move":
                if fault := numbers.take(number_in(text), ply):
                    self._doubt(fault, line)
            else:
                break
            index += 1
        return node, index, ply - first

    def _move(self, board: Board, token: Token, index: int, end: int) -> Move | None:
        _, text, line, _ = token
        try:
            written = _read(text, self.variant.name, self.frame)
            moves = written.moves(board)
        except ValueError:
            return None
        if not moves:
            return None
        move = moves[0] if len(moves) == 1 else self._settle(board, moves, index, end)
        if written.form not in self._forms:
            self._forms.append(written.form)
            self._note("habit", _HABITS[written.form], line)
        # Where a capture has no sign of its own, as in thai, a dash says nothing.
        if written.capture is (not move.is_capture) and (written.capture or "-" not in str(move)):
            self._note("warning", f"{text} has the wrong sign; read as {move}", line)
        return move

    def _annotate(self, node: Node, before: Remarks | None, token: Token, own: bool) -> bool:
        """Attach a token that is not a move, and return whether it begins a run of words.

        ``own``: the node belongs to the line in hand.
        """
        kind, text, line, _ = token
        nag = NumberedNag(text[1:]) if kind == "nag" else _NAGS.get(text.strip("()"))
        if nag is not None and own and len(node.nags) < 100:
            node.nags += (nag,)
            return False
        if kind in ("junk", "close"):
            self._doubt(f"unexpected text {text[:60]!r}", line)
        if kind == "ellipsis" or (kind != "comment" and not text.strip(".,;)}")):
            return False
        comment = text[1:-1].strip() if kind == "comment" else text
        (before or self._remarks[node]).add(comment, goes_on=kind == "junk")
        return kind == "junk"

    def _refuse(self, node: Node, text: str, line: int) -> bool:
        where = ""
        try:
            if self.frame.applies_to(text):
                route = _read(text, self.variant.name, self.frame).likeliest_route(node._board)
                where, text = f"{text}: ", "-".join(map(str, route))
            node.position.parse_move(text)
        except DraughtsError as error:
            self._note("error", f"{where}{error}", line)
        return False

    def _keep_unread(self, node: Node, index: int, end: int) -> None:
        index -= index > 0 and self._body[index - 1][0] == "number"
        self._remarks[node].add(f"Not replayed: {as_written(self._body[index:end])}")

    def _settle(self, board: Board, moves: list[Move], index: int, end: int) -> Move:
        """Choose among the moves that a text fits: the one after which the line stays legal."""
        moves = sorted(moves, key=str)
        branches = [(move, board.play(move)) for move in moves]
        reply = next(self._brackets.steps(index, end), None)
        unanswered = not any(self._fits(after, reply and reply[1]) for _, after in branches)
        steps = self._brackets.steps(index, end, replies=unanswered)
        for kind, text, _, _ in islice(steps, _MAX_LOOK_AHEAD):
            following = dict.fromkeys(
                (first, after.play(move))
                for first, after in branches
                for move in (self._fits(after, text) if kind == "move" else [])
            )
            if not following or len(following) > _MAX_BRANCHES:
                break
            branches = list(following)
            if branches[0][0] == branches[-1][0] or len({after for _, after in branches}) == 1:
                break
        left = list(dict.fromkeys(first for first, _ in branches))
        if len(left) > 1:
            _, text, line, _ = self._body[index - 1]
            choices = " or ".join(map(str, left))
            self._doubt(f"{text} is ambiguous: {choices}; took the first", line)
        return left[0]

    def _play_variation(self, node: Node, opening: int) -> None:
        """A variation replaces the move before it. Some writers mean the move after it."""
        start, end = opening + 1, self._brackets.ends[opening]
        step = next(self._brackets.steps(start, end), None)
        base = node.parent or node
        if self._brackets.is_prose(opening, (base._board, node._board)):
            self._note("habit", "remarks stand in round brackets", self._body[opening][2])
            self._remarks[node].add(as_written(self._body[start:end]))
            return
        if step and not self._fits(base._board, step[1]) and self._fits(node._board, step[1]):
            base = node
            message = f"the variation from {step[1]} stands before the move that it replaces"
            self._note("warning", message, step[2])
        if step is None or base.children:
            self._play_line(base if step else node, start, end)
        else:  # As a first child it would pass for moves that were played.
            self._keep_unread(node, start, end)
