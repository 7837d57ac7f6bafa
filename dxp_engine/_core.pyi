"""The compiled core. Private: use the names in ``dxp_engine.__all__``.

Squares are numbered from 1, by rows from the top left with White at the bottom: 1-50 on 10x10,
1-64 in turkish (1 is a8), and 1-32 on the other boards of 8x8. There 1 is b8, but a8 in italian,
h1 in spanish and portuguese, and g1 in thai.
Scores are hundredths of a man for the side to move. A forced win in n plies is ``WIN - n``.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from mmap import mmap
from threading import Event
from typing import Any, Final, NamedTuple, final

VARIANTS: Final[tuple[str, ...]]
TRAITS: Final[dict[str, dict[str, Any]]]  # By variant: see bindings/variants.pxi
CODE_PATH: Final[str]  # The instructions that a network runs on
WIN: Final[int]  # 10000
FORCED: Final[int]  # A score of at least this size is a forced result with a known distance.
DECIDED: Final[int]  # A score of at least this size is forced, or comes from an endgame table.
MAX_DEPTH: Final[int]
WEIGHT_UNITS: Final[int]  # In one logit
TERM_LAYOUT: Final[dict[str, int]]
NETWORK_SHAPE: Final[dict[str, int]]
UNCONFIRMED_WIN: Final[int]  # The highest score of a table win that a draw count may spoil
TABLE_PIECES: Final[int]  # The most that an endgame table can hold
DATABASE_PIECES: Final[int]  # The same, of another program's database
SILENT_CALLBACK: Final[int]  # The address of a C function that ignores its text
MARGINS: Final[dict[str, Margin]]  # Of the search, by name

class Margin(NamedTuple):
    """A range, and a value for each family of rules."""

    low: int
    high: int
    flying: int
    stepping: int
    losing: int

def square_names(variant: str) -> tuple[str, ...]:
    """Return the PDN name of each square; square n is at index n - 1."""

def start_squares(name: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return where a variant's white and black men start."""

@final
class Move:
    """A move. Equal moves have the same variant, origin, target and captured squares."""

    @property
    def origin(self) -> int: ...
    @property
    def target(self) -> int: ...
    @property
    def captured(self) -> frozenset[int]: ...
    @property
    def is_capture(self) -> bool: ...
    @property
    def crowns(self) -> bool: ...
    def routes(self) -> list[tuple[int, ...]]:
        """Return each way to make the move, as PDN writes it: origin, landings, target."""
    def jumps(self) -> list[tuple[tuple[int, int], ...]]:
        """Return each way to make the capture as (victim, landing) pairs, over every landing."""
    def __str__(self) -> str:
        """Return strict PDN, with the whole route if another capture shares both ends."""
    def __hash__(self) -> int: ...

@final
class Board:
    """An immutable position, with the draw counts and repetitions of the play that led to it.

    Equality and hash cover the variant, pieces, side to move and frisian king counts.
    A man may stand on its crowning row. Bad squares raise ValueError, and so does a contrived
    position with too many capture routes to list, from any method that needs its moves.
    """

    def __init__(
        self,
        variant: str,
        white_to_move: bool,
        white: Iterable[int],
        black: Iterable[int],
        kings: Iterable[int],
        counted: int = 0,
        king_runs: Iterable[tuple[int, int]] = (),
        ply: int = 0,
        one_count: bool = False,
    ) -> None: ...
    @property
    def is_set_up(self) -> bool:
        """It was made from its pieces, and not by a move."""
    @property
    def ply(self) -> int:
        """The ``ply`` that play was set up with, plus the moves since."""
    @property
    def counted(self) -> int:
        """The plies that the leading draw count has used, at most 255: a FEN's ``H`` field."""
    @property
    def king_runs(self) -> tuple[tuple[int, int], ...]:
        """In frisian, the square and the quiet moves in a row of each king that is on a run."""
    @property
    def one_count(self) -> bool:
        """One draw count runs at a time, as on lidraughts. Only in russian and brazilian."""
    def with_one_count(self, one_count: bool) -> Board:
        """Return the board that the same play gives under that reading."""
    @property
    def variant(self) -> str: ...
    @property
    def white_to_move(self) -> bool: ...
    @property
    def white(self) -> tuple[int, ...]: ...
    @property
    def black(self) -> tuple[int, ...]: ...
    @property
    def kings(self) -> tuple[int, ...]: ...
    @property
    def reversible_plies(self) -> int:
        """Plies since the last capture or forward move of a man."""
    @property
    def barred_king(self) -> int | None:
        """The mover's king that the frisian three-move rule keeps from a quiet move."""
    def moves(self) -> list[Move]:
        """Return the legal moves, whether or not a draw rule has ended the game."""
    def moves_between(self, origin: int, target: int) -> list[Move]: ...
    def all_captures(self) -> list[Move]:
        """Return every finished capture before precedence, to explain a refusal."""
    def play(self, move: Move) -> Board:
        """Return the position after a move. Raise ValueError unless it is legal here."""
    def outcome(self) -> tuple[int, str] | None:
        """Return (1 White won, -1 Black won or 0 drawn, reason), or None while play goes on.

        Wins: ``no-moves``, ``breakthrough``. Draws: ``repetition``, ``no-progress`` (kings only,
        no capture), ``sixteen-moves``, ``five-moves``, ``twelve-moves``, ``thirteen-moves``,
        ``three-kings`` (7.2.4), ``same-material``
        (7.2.6), ``long-diagonal`` (7.2.7), ``seven-moves``, ``king-against-king``,
        ``one-piece-each``.
        """
    def perft(self, depth: int) -> int: ...
    def __hash__(self) -> int: ...

@final
class Features:
    """The regions of an evaluation; ``dxp_engine.engine.weights.Region`` describes one."""

    def __init__(
        self,
        variant: str,
        regions: Iterable[tuple[dict[int, tuple[int, ...]], Sequence[tuple[int, int, bool]]]],
    ) -> None: ...
    @property
    def parameter_count(self) -> int:
        """Each parameter is two numbers: an opening and an endgame weight."""

@final
class Evaluator:
    """The evaluation of one variant, built by ``dxp_engine.engine.weights``."""

    def __init__(
        self,
        features: Features,
        read: Callable[[int], bytes],
        score_per_logit: int,
        network: array[int] | None = None,
    ) -> None:
        """``read`` gives the next so many bytes of the parameters, which are int16."""
    @property
    def variant(self) -> str: ...
    def evaluate(self, board: Board, moves: Iterable[Move] = ()) -> int:
        """Score the position after these moves, updated move by move as in a search."""

class TableStanding(NamedTuple):
    verdict: int  # 1, 0 or -1 for the side to move, with the draw counts ignored
    distance: int | None  # Plies to the end, if it is won or lost and they are known
    spoilt: bool  # A draw count will run out first.
    unconfirmed: bool  # One may. With neither, the verdict is the game's.
    counting: bool  # A count has begun.
    from_database: bool  # Our own tables lack it.

@final
class Tables:
    """The endgame tables of one variant. Any threads may read them once all are attached.

    ``dxp_engine.engine.tablebase.catalog`` describes measures and materials.
    """

    def __init__(self, variant: str) -> None: ...
    @property
    def has_counts(self) -> bool:
        """Whether a draw rule of the variant counts moves."""
    @property
    def variant(self) -> str: ...
    @property
    def counts_same_material(self) -> bool: ...
    @property
    def differs_on_site(self) -> bool:
        """Whether lidraughts counts the variant's draws in a way of its own."""
    @property
    def has_kings(self) -> bool: ...
    def extent(self, measure: int, material: Sequence[int]) -> tuple[int, int]:
        """Return a table's cells, and how many of them share a placement of the men."""
    def attach(
        self,
        measure: int,
        material: Sequence[int],
        sections: Iterable[bytes | memoryview],
        complaint: bytes | None = None,
    ) -> None:
        """Keep and use the packed table of each side to move, or raise ValueError.

        With a ``complaint`` the sections may change. They then give no value before ``trust``,
        each block is checked as it is read, and the first failure writes it to stderr.
        """
    def use_database(self, handle: int, most_a_side: bytes, owner: object) -> None:
        """Ask an open driver, whose ``owner`` is kept, for what the tables lack.

        ``most_a_side`` is by the number of pieces on the board. Other threads may be probing.
        """
    def block_sums(self, measure: int, material: Sequence[int]) -> bytes:
        """Return a checksum of each block of an attached file, as it is now."""
    def trust(self, measure: int, material: Sequence[int], sums: bytes | memoryview) -> None:
        """Check blocks against these sums from now on. Other threads may be probing."""
    def is_damaged(self, measure: int, material: Sequence[int]) -> bool:
        """Tell whether a block has failed its check."""
    def check_sample(
        self, measure: int, material: Sequence[int], count: int, seed: int
    ) -> TableTally:
        """Check so many random positions of an attached table against their successors."""
    def release(self, measure: int, material: Sequence[int]) -> None:
        """Free the cells that a Solver made. No thread may be using them."""
    def standing(self, board: Board, effort: int = 0) -> TableStanding | None:
        """Try so many positions to settle an unconfirmed win; far fewer without distances."""
    def line(self, board: Board) -> list[Move]:
        """Return the quickest win against the longest defence, as far as it is known."""

class TableTally(NamedTuple):
    wins: int
    draws: int
    losses: int
    longest_win: int
    faults: int  # Values that disagree with their successors
    first_fault: Board | None

@final
class MappingGuard:
    """While it lives, pages that are cut off this mapped file read as zeros, and do no harm."""

    def __init__(self, mapped: mmap) -> None: ...

@final
class Solver:
    """Gives both tables of a material their cells, which stay until the Tables release them.

    All that the material leads to must be in the Tables. ``turn`` is 0 for the material as given,
    and 1 for the other side to move. Any threads may work on different blocks, without the GIL.
    """

    def __init__(self, tables: Tables, measure: int, material: Sequence[int]) -> None: ...
    @property
    def done(self) -> int:
        """Cells solved, unpacked or checked so far."""
    def stop(self) -> None:
        """Make ``solve`` return soon, leaving the cells unfit for use."""
    def levels(self) -> Iterator[int]:
        """Yield each level, once every ``solve`` of the one before has returned."""
    def solve(self, level: int) -> None:
        """Solve slices of this level until none is left. Call it on many threads at once."""
    def open_slice(self) -> None:
        """Start on an ending of kings alone, for threads to share in place of ``solve``.

        Call ``survey``, ``pass_on`` and ``keep`` for every share, side by side, and let all return
        before the next step or turn.
        """
    def survey(self, turn: int, share: int, shares: int) -> None: ...
    @property
    def last_due(self) -> int: ...
    def pass_on(self, turn: int, due: int, share: int, shares: int) -> bool:
        """Take back the moves to what is decided at distance ``due - 1``; tell if there was any."""
    def keep(self, turn: int, share: int, shares: int) -> None: ...
    def close_slice(self) -> None: ...
    def blocks(self, turn: int) -> int: ...
    def choose_codes(self, turn: int) -> bytes:
        """Return the codes that ``pack`` will use for a solved table."""
    def pack(self, turn: int, start: int, end: int) -> tuple[bytes, memoryview]:
        """Return the tokens of these blocks, and how many each has."""
    def unpack(self, turn: int, start: int, end: int) -> None:
        """Fill the cells of these blocks from the attached table, in place of solving."""
    def check(self, turn: int, start: int, end: int) -> TableTally: ...
    def count(self, turn: int) -> tuple[int, int, int]:
        """Return the wins, draws and losses of a solved table of verdicts that has no states."""

def default_tuning(variant: str) -> dict[str, int]: ...

class Line(NamedTuple):
    rank: int  # 1 for the best line
    depth: int
    score: int
    nodes: int  # Of all threads; one a move made, quiescence included.
    seconds: float  # Since prepare()
    moves: tuple[Move, ...]  # Never empty
    bound: str  # "exact", or "lower" or "upper" if the search ended before it had the score

@final
class Searcher:
    """A hash table and the state of one search at a time, for one variant."""

    def __init__(
        self,
        evaluator: Evaluator,
        hash_bytes: int,
        threads: int = 1,
        tuning: dict[str, int] | None = None,
        tables: Tables | None = None,
        node_rate: int = 0,
    ) -> None:
        """With a ``node_rate``, a second is so many nodes, so that timed searches repeat."""
    def touch_table(self) -> None:
        """Have the system supply the table's pages now. Its entries stay as they are."""
    def clear(self) -> None:
        """Forget earlier searches. Raise RuntimeError while one runs."""
    def prepare(
        self,
        board: Board,
        *,
        depth: int = 0,
        nodes: int = 0,
        target: float = -1.0,
        deadline: float = -1.0,
        lines: int = 1,
        pondering: bool = False,
        hurry: bool = True,
        skill: int = 20,
        seed: int = 0,
        moves: Sequence[Move] | None = None,
        exchange_cost: int = 0,
    ) -> None:
        """Set up the next search, start its clock and lower the stop flag.

        Zero depth or nodes, and negative times, mean no limit. The search ends at ``deadline``
        seconds, or earlier around ``target``, by how settled the best move is. With ``hurry`` it
        answers a forced move at once. While ``pondering`` no time limit applies. With ``moves``
        only those are searched. An exchange costs the side to move ``exchange_cost`` hundredths of
        a man, or its opponent if that is negative, but the scores of the lines leave this out.
        Raise ValueError if there is no legal move, and RuntimeError while a search runs.
        """
    def run(
        self, report: Callable[[Line], object] | None = None, *, alone: bool = False
    ) -> list[Line]:
        """Search on this thread, without the GIL, and return the best lines, at least one.

        ``report`` is called on this thread with each line of each finished depth. The call
        returns early when nothing is left to search, even while pondering. With ``alone`` no
        helper thread is started.
        """
    def favour(self, move: Move, margin: int) -> None:
        """After ``prepare``: choose this move unless another is better by ``margin`` hundredths."""
    def stop(self) -> None:
        """End the prepared or running search. Safe from any thread, at any time."""
    def ponder_hit(self) -> None:
        """Start the clock of a pondering search. Safe from any thread, at any time."""

def play_games(
    evaluator: Evaluator,
    games: int,
    nodes: int,
    seed: int,
    stop: Event | None = None,
    start: Board | None = None,
) -> bytes:
    """Play games against itself, at most so many nodes a move, and return their record.

    Once ``stop`` is set, no further game begins. The openings grow from ``start``, which is by
    default the variant's own.
    """

@final
class Fitter:
    """Holds the parameters being fitted, and a batch of positions that is used and refilled."""

    def __init__(
        self, features: Features, start: array[int], rate_scales: array[float], capacity: int
    ) -> None: ...
    @property
    def size(self) -> int: ...
    def consult(self, tables: Tables, draw_trust: float) -> None:
        """Move the targets of games added later so far, from 0 to 1, towards the tables."""
    def empty(self, *, forget: bool) -> None:
        """Drop the batch. With ``forget``, positions seen before may be added again."""
    def add_games(self, games: bytes | memoryview, foresight: float) -> None:
        """Add each new quiet position. ``foresight`` is the share of the next one in its target."""
    def logit(self, board: Board) -> float: ...
    def loss(self) -> float:
        """Return the batch's mean squared error of expected result."""
    def shuffle(self, seed: int) -> None: ...
    def train(self, first_rate: float, last_rate: float, decay: float) -> None:
        """Take a step of the patterns for each position."""
    def hold_network(self, evaluator: Evaluator) -> None:
        """Add this evaluation's network to the batch's positions, for ``loss`` and ``train``."""
    def hold_patterns(self) -> None:
        """Work out the patterns of the batch's positions, for ``describe``."""
    def describe(self, start: int, facts: object, lists: object) -> int:
        """Fill two arrays from this position of the batch on, and return the number of inputs.

        ``facts`` has a float32 row for each position: the patterns' logit, the factor on it, the
        phase and the target. Each position has two views, the mover's first. The four int32 rows
        of ``lists`` get the network's inputs in each view, where each view's start, the views that
        have each input, and where each input's start.
        """
    def export(self, logits: array[float]) -> None: ...

UNTOLD: int  # The distance of a table's win whose length is not known

class ProofFinding(NamedTuple):
    wins: bool | None  # For the attacker; None if nothing is proved
    distance: int  # The plies of a win's longest line
    nodes: int
    exhausted: bool  # More nodes for the same method would not help.

class ProofStep(NamedTuple):
    move: Move | None  # None at the root
    ending: str | None  # Why the line ends here: "rule", "table" or "transposition"
    steps: list[ProofStep]  # The attacker's one move, or all of the defender's, longest first

@final
class Prover:
    """What is proved about one variant's positions, in ``memory`` bytes.

    Each method asks whether one side can force a win. Searches with different ``thread`` numbers
    may run at once. No line is searched beyond ``horizon`` plies, unless that is 0.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        memory: int,
        threads: int = 1,
        tables: Tables | None = None,
        horizon: int = 0,
    ) -> None: ...
    def known(self, board: Board, white_attacks: bool) -> ProofFinding:
        """Look the question up. No search may be running."""
    def search(
        self, board: Board, white_attacks: bool, nodes: int, thread: int = 0, guided: bool = True
    ) -> ProofFinding:
        """Carry on the proof-number search, with or without the evaluation as its guide."""
    def fortify(
        self, board: Board, white_attacks: bool, nodes: int, thread: int = 0
    ) -> ProofFinding:
        """Look afresh for a set of positions that the attacker cannot leave."""
    def proof(self, board: Board, white_attacks: bool, nodes: int) -> ProofStep:
        """Return a win with every defence. Raise OverflowError if it takes more nodes."""
    @property
    def used_database(self) -> bool:
        """Whether another program's database has decided any position so far."""
    def stop(self) -> None:
        """End every search, and each later one at once, until ``resume``."""
    def resume(self) -> None: ...
