# Evaluator: learned parameters, folded into the tables that the search reads.

TERM_LAYOUT = {
    "count": TERM_COUNT,
    "scales": ARMY_TERMS,
    "men_lead": MEN_LEAD_TERMS + MAX_MEN,
    "max_men": MAX_MEN,
    "safe_mobility": SAFE_MOBILITY_TERMS,
    "max_mobility": MAX_MOBILITY,
}
WEIGHT_UNITS = UNITS


@cython.final
cdef class Features:
    """The regions of one variant's evaluation, checked so that no position reads out of bounds."""

    cdef const Variant* rules
    cdef Layout layout
    cdef int weight_count
    cdef readonly int parameter_count

    def __cinit__(self, str variant not None, regions):
        self.rules = find_variant(variant)
        self.parameter_count = self.weight_count = TERM_COUNT
        for values, factors in regions:
            if self.layout.region_count == PAIRS:
                raise ValueError(f"there are more than {PAIRS} regions")
            self.add_region(values, any([by_turn for _, _, by_turn in factors]), factors)
        # The lanes that are left stay at index 0, and each pair cancels out.

    cdef add_region(self, dict values, bint by_turn, factors):
        """`values` gives, by square, what a white man, white king, black man and black king add."""
        cdef int pair = self.layout.region_count
        cdef Region* region = &self.layout.regions[pair]
        cdef LaneMap* lanes = &self.layout.lanes
        cdef int square, turned, kind
        low = high = 0
        for number, added in values.items():
            square = lowest(square_set(self.rules, (number,)))
            turned = self.rules.bit_of[self.rules.square_count + 1 - <int>number]
            added = [int(value) for value in added]
            if len(added) != 4 or max(0, *added) - min(0, *added) > MAX_WEIGHTS:
                raise ValueError("a square needs four values of moderate size")
            low += min(0, *added)
            high += max(0, *added)
            for kind in range(4):
                lanes.piece[kind][square].index[pair] = added[kind]
                lanes.piece[kind ^ 2][turned].index[PAIRS + pair] = added[kind]
        if self.weight_count + 2 * (high - low + 1) > MAX_WEIGHTS:
            raise ValueError("the regions are too large")
        region.start = self.weight_count
        region.size = high - low + 1
        region.by_turn = by_turn
        cdef int waiting = region.size * by_turn
        self.weight_count += region.size + waiting
        lanes.empty_board.index[pair] = region.start - low
        lanes.empty_board.index[PAIRS + pair] = region.start - low + waiting
        lanes.turn[WHITE].index[pair] = lanes.turn[BLACK].index[PAIRS + pair] = waiting
        lanes.turn[BLACK].index[pair] = lanes.turn[WHITE].index[PAIRS + pair] = -waiting
        for stride, size, factor_by_turn in factors:
            self.add_factor(region, stride, size, factor_by_turn)
        self.layout.region_count += 1

    cdef add_factor(self, Region* region, int stride, int size, bint by_turn):
        if (region.factor_count == MAX_FACTORS or stride < 1 or size < 1
                or region.size % (<int64_t>stride * size) or self.parameter_count > MAX_WEIGHTS):
            raise ValueError("a factor does not fit its region")
        region.factors[region.factor_count] = Factor(stride, size, self.parameter_count,
                                                     size * by_turn)
        region.factor_count += 1
        self.parameter_count += size * (1 + by_turn)


@cython.final
cdef class Evaluator:
    """The evaluation of one variant."""

    cdef const Variant* rules
    cdef Evaluation evaluation
    cdef uint32_t* weights
    cdef size_t size

    def __cinit__(self, Features features not None, read, int score_per_logit,
                  const int32_t[::1] network=None):
        cdef const Region* region
        cdef Factor terms = Factor(1, TERM_COUNT, 0, 0)
        cdef int index, number
        if not 1 <= score_per_logit <= 1000:
            raise ValueError(f"a score of {score_per_logit} a logit is out of range")
        self.rules = features.rules
        self.evaluation.patterns.lanes = features.layout.lanes
        self.evaluation.score_per_logit = score_per_logit
        self.size = features.weight_count * sizeof(uint32_t)
        self.weights = <uint32_t*>map_pages(self.size)
        if self.weights == NULL:
            raise MemoryError("no memory for the evaluation tables")
        self.evaluation.patterns.weights = self.weights
        if network is not None:
            fill_network(&self.evaluation.network, self.rules, network)
        self.fold_in(0, TERM_COUNT, False, &terms, read)
        for index in range(features.layout.region_count):
            region = &features.layout.regions[index]
            for number in range(region.factor_count):
                self.fold_in(region.start, region.size, region.by_turn, &region.factors[number],
                             read)

    cdef fold_in(self, int start, int size, bint by_turn, const Factor* factor, read):
        """Read one factor at a time, so that all parameters are never in memory at once."""
        cdef Py_ssize_t length = 2 * sizeof(int16_t) * (factor.size + factor.turn_offset)
        cdef bytes data = read(length)
        if data is None or len(data) != length:
            raise ValueError("there are too few weights")
        cdef const int16_t* parameters = <const int16_t*><const char*>data
        with nogil:
            fold(self.weights + start, size, factor, parameters)
            if by_turn:
                fold(self.weights + start + size, size, factor,
                     parameters + 2 * factor.turn_offset)

    def __dealloc__(self):
        unmap_pages(self.weights, self.size)
        unmap_pages(self.evaluation.network.blocks,
                    self.evaluation.network.block_count * sizeof(Block))

    @property
    def variant(self):
        return VARIANTS[self.rules.number]

    cdef check(self, Board board):
        if board.rules != self.rules:
            raise ValueError(f"the position is {board.variant}, not {self.variant}")

    def evaluate(self, Board board not None, moves=()):
        cdef Accumulator accumulators[MAX_PLY + 1]
        cdef Accumulator* accumulator = accumulators
        cdef EvaluationState state
        cdef Board after
        state.evaluation = &self.evaluation
        self.check(board)
        refresh(&state, &board.position, accumulator)
        for move in moves:
            if accumulator == accumulators + MAX_PLY:
                raise ValueError(f"a line has at most {MAX_PLY} plies")
            after = board.play(move)
            self.score(&state, board, accumulator)
            update(&state, &board.position, &after.last_move, &after.position,
                   accumulator, accumulator + 1)
            board = after
            accumulator += 1
        return self.score(&state, board, accumulator)

    cdef int score(self, EvaluationState* state, Board board, Accumulator* accumulator) noexcept:
        return self.rules.evaluate(NULL, state, &board.position, accumulator, -ANY_SCORE, ANY_SCORE)
