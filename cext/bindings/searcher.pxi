# Searcher: owns a hash table and the workers, and runs them without the GIL.

WIN = WIN_SCORE
FORCED = FORCED_SCORE
DECIDED = KNOWN_SCORE
MAX_DEPTH = DEEPEST
Line = namedtuple("Line", "rank depth score nodes seconds moves bound",
                  module="dxp_engine._core")
BOUND_NAMES = {LOWER_BOUND: "lower", UPPER_BOUND: "upper", EXACT_SCORE: "exact"}

cdef enum:
    MAX_LINES = 64
    FULL_SKILL = 20
    PAGE_BYTES = 4096  # Or more


cdef int64_t to_microseconds(double seconds) except? -2:
    if seconds != seconds:
        raise ValueError("a time limit is not a number")
    return -1 if seconds < 0 else <int64_t>(min(seconds, 1e9) * 1e6)


def default_tuning(str variant not None):
    cdef const Variant* rules = find_variant(variant)
    family = ("losing" if rules.endgame.no_move_wins
              else "flying" if rules.flying_kings else "stepping")
    return {name: getattr(margin, family) for name, margin in MARGINS.items()}


cdef void report_line(void* listener, Worker* worker, int rank) noexcept with gil:
    cdef Searcher searcher = <Searcher>listener
    try:
        searcher.report(searcher.line(rank))
    except BaseException as error:
        searcher.report_error = error
        worker.stopped = True


@cython.final
cdef class Searcher:
    """A hash table and the state of one search at a time, for one variant."""

    cdef const Variant* rules
    cdef Evaluator evaluator
    cdef Tables tables
    cdef Shared shared
    cdef size_t hash_bytes
    cdef bint prepared
    cdef bint running
    cdef bint used
    cdef bint touched
    cdef object report
    cdef object report_error

    def __cinit__(self, Evaluator evaluator not None, size_t hash_bytes, int threads=1,
                  tuning=None, Tables tables=None, uint64_t node_rate=0):
        cdef int number
        if not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        self.evaluator = evaluator
        self.rules = evaluator.rules
        if self.rules.search_root_move == NULL:
            raise ConfigError(f"DXP_ENGINE_VARIANTS left the search of {evaluator.variant} "
                              "out of this build")
        if tables is not None:
            tables.check(self.rules)
        self.tables = tables
        self.shared.evaluation = &evaluator.evaluation
        self.shared.node_rate = node_rate
        self.tune(default_tuning(evaluator.variant) | (tuning or {}))
        self.hash_bytes = bit(highest(max(hash_bytes, <size_t>4096)))
        self.shared.hash_table.mask = self.hash_bytes // sizeof(uint64_t) - BUCKET_SIZE
        self.shared.hash_table.entries = <uint64_t*>map_pages(self.hash_bytes)
        if self.shared.hash_table.entries == NULL:
            raise MemoryError(f"no memory for a hash table of {self.hash_bytes >> 20} MiB")
        for number in range(threads):
            self.add_worker(number)

    cdef tune(self, dict tuning):
        cdef int depth, tried
        for name, value in tuning.items():
            if name not in MARGINS:
                raise ValueError(f"the search has no margin {name!r}")
            low, high = MARGINS[name][:2]
            if not low <= value <= high:
                raise ValueError(f"{name} must be from {low} to {high}, not {value}")
        self.shared.tuning = tuning
        for depth in range(1, 64):
            for tried in range(1, 64):
                self.shared.reductions[depth][tried] = <int16_t>(
                    self.shared.tuning.reduction_base
                    + self.shared.tuning.reduction_growth * log(depth) * log(tried + 1))

    cdef add_worker(self, int number):
        cdef Worker* worker = <Worker*>map_pages(sizeof(Worker))  # Aligned, for the vectors
        if worker == NULL:
            raise MemoryError()
        self.shared.workers[number] = worker
        self.shared.threads = number + 1
        worker.shared = &self.shared
        worker.state.evaluation = self.shared.evaluation
        worker.tuning = &self.shared.tuning
        worker.number = number
        worker.root_lines = <Variation*>calloc(MAX_LINES, sizeof(Variation))
        worker.move_stack = <BitMove*>calloc((MAX_PLY + 1) * MAX_MOVES, sizeof(BitMove))
        if worker.root_lines == NULL or worker.move_stack == NULL:
            raise MemoryError()

    def __dealloc__(self):
        cdef int number
        for number in range(self.shared.threads):
            free(self.shared.workers[number].root_lines)
            free(self.shared.workers[number].move_stack)
            unmap_pages(self.shared.workers[number], sizeof(Worker))
        unmap_pages(self.shared.hash_table.entries, self.hash_bytes)

    cdef check_idle(self):
        if self.running:
            raise RuntimeError("a search is running")

    def touch_table(self):
        cdef uint64_t* entries = self.shared.hash_table.entries
        cdef size_t page
        if self.touched:
            return
        self.touched = True
        with nogil:
            for page in range(self.hash_bytes // PAGE_BYTES):
                add_shared(entries + page * (PAGE_BYTES // sizeof(uint64_t)), 0)

    def clear(self):
        cdef Worker* worker
        cdef int number
        self.check_idle()
        if not self.used:
            return
        self.running = True
        with nogil:
            memset(self.shared.hash_table.entries, 0, self.hash_bytes)
            for number in range(self.shared.threads):
                worker = self.shared.workers[number]
                memset(worker.history, 0, sizeof(worker.history))
                memset(worker.replies, 0, sizeof(worker.replies))
        self.shared.hash_table.generation = 0
        self.running = self.used = False

    def prepare(self, Board board not None, *, int depth=0, uint64_t nodes=0, double target=-1.0,
                double deadline=-1.0, int lines=1, bint pondering=False, bint hurry=True,
                int skill=FULL_SKILL, uint64_t seed=0, moves=None, int exchange_cost=0):
        cdef Shared* shared = &self.shared
        cdef int weakness = FULL_SKILL - clamp(skill, 1, FULL_SKILL)
        cdef Position root = board.position
        cdef BitMove chosen[MAX_MOVES]
        cdef int count = 0
        cdef int number
        self.evaluator.check(board)
        for move in board.moves():
            if moves is None or move in moves:
                chosen[count] = (<Move>move).bits
                count += 1
        if not count:
            raise ValueError("there is no legal move")
        self.check_idle()
        shared.target = to_microseconds(target)
        shared.deadline = to_microseconds(deadline)
        shared.started = microseconds()
        shared.clock_started = 0 if pondering else shared.started
        shared.stop = False
        shared.max_depth = min(depth, <int>DEEPEST) if depth > 0 else DEEPEST
        shared.max_nodes = nodes
        shared.lines = clamp(lines, 1, MAX_LINES)
        shared.hurry = hurry
        # A weaker player looks less far ahead, and misjudges its moves by up to a man and a half.
        shared.noise = weakness * weakness * 150 // ((FULL_SKILL - 1) * (FULL_SKILL - 1))
        if weakness:
            shared.max_depth = min(shared.max_depth, 1 + (FULL_SKILL - 1 - weakness) * 2 // 3)
        shared.seed = seed
        set_keeping(&shared.keeping, root.turn ^ (exchange_cost < 0), min(abs(exchange_cost), 100))
        shared.hash_table.generation = (shared.hash_table.generation + 1) & 63
        if self.rules.find_ending(NULL, &root, 1) != PLAYING:
            # The opponent plays on past a rule draw. If every move scored 0, any would do.
            self.rules.start_counts(NULL, &root)
        for number in range(shared.threads):
            start_search(self.rules, shared.workers[number], &root)
            if moves is not None:
                restrict_root(shared.workers[number], chosen, count)
            self.recall(shared.workers[number], board)
            consult_tables(shared.workers[number],
                           NULL if self.tables is None or weakness else &self.tables.endgames)
        self.prepared = self.used = True

    def favour(self, Move move not None, int margin):
        cdef Worker* worker
        cdef int number, index
        self.check_idle()
        for number in range(self.shared.threads):
            worker = self.shared.workers[number]
            for index in range(worker.root_count):
                if same_move(&worker.roots[index].move, &move.bits):
                    worker.roots[index].bias += clamp(margin, 0, 100)

    cdef void recall(self, Worker* worker, Board board) noexcept:
        cdef int back = 1
        while board.position.reversible_plies and back <= PAST_PLIES:
            board = board.previous
            worker.keys[PAST_PLIES - back] = position_key(&board.position)
            back += 1

    def run(self, report=None, *, bint alone=False):
        cdef Worker* worker = self.shared.workers[0]
        cdef Report callback = NULL
        self.check_idle()
        if not self.prepared:
            raise RuntimeError("no search is prepared")
        if report is not None:
            callback = <Report>report_line
        self.prepared, self.running = False, True
        self.report, self.report_error = report, None
        helpers = []
        try:
            for number in range(1, 1 if alone else self.shared.threads):
                helper = threading.Thread(target=run_helper, args=(self, number), daemon=True)
                helper.start()
                helpers.append(helper)
            with nogil:
                deepen(self.rules, worker, callback, <void*>self)
        finally:
            self.stop()
            for helper in helpers:
                helper.join()
            self.running, self.report = False, None
        if self.report_error is not None:
            raise self.report_error
        return self.final_lines()

    cdef list final_lines(self):
        cdef Worker* worker = self.shared.workers[0]
        cdef int rank
        lines = [self.line(0)]
        for rank in range(1, min(self.shared.lines, worker.root_count)):
            if not worker.roots[rank].depth:  # Even depth 1 was cut short.
                break
            line = self.line(rank)
            # A line from the depth before may look better than the one that has overtaken it.
            if line.score > lines[rank - 1].score and not self.shared.noise:
                line = line._replace(score=lines[rank - 1].score, bound="upper")
            lines.append(line)
        return lines

    cdef line(self, int rank):
        cdef Worker* worker = self.shared.workers[0]
        cdef Variation* variation = &worker.root_lines[rank]
        cdef Position position = worker.stack[0].position
        cdef Position before
        cdef int index
        moves = []
        for index in range(variation.length):
            before = position
            moves.append(new_move(self.rules, &before, &variation.moves[index]))
            self.rules.play(NULL, &before, &variation.moves[index], &position)
        cdef int score = shown_score(worker, without_bonus(
            &self.shared.keeping, worker.roots[rank].score, worker.stack[0].position.turn,
            &position))
        if worker.probing.pieces and KNOWN_SCORE <= abs(score) < FORCED_SCORE:
            moves += self.tables.quickest_moves(position)
        return Line(rank + 1, worker.roots[rank].depth, score, total_nodes(worker),
                    time_since(worker, self.shared.started) / 1e6, tuple(moves),
                    BOUND_NAMES[worker.roots[rank].bound])

    def stop(self):
        store_shared(&self.shared.stop, True)

    def ponder_hit(self):
        if not load_shared(&self.shared.clock_started):
            store_shared(&self.shared.clock_started, microseconds())


cdef run_helper(Searcher searcher, int number):
    with nogil:
        deepen(searcher.rules, searcher.shared.workers[number], NULL, NULL)
