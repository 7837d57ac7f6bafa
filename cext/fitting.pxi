# Fitting the parameters to self-play games: logistic loss, by stochastic gradient with AdaGrad.

cdef struct Sample:
    Bitboard own
    Bitboard other
    Bitboard kings
    int32_t turn
    float target  # The expected result for the side to move, from 0 to 1

cdef struct Parameter:  # In logits
    float opening
    float endgame
    float squared_gradients
    float pace  # Scales the learning rate.

cdef struct Active:
    # The parameters that one position sums: those before `positive` add, the others subtract.
    int count
    int positive
    int32_t index[MAX_TERMS + LANES * MAX_FACTORS]

cdef enum:
    SEEN_BITS = 30


cdef inline double logistic(double logit) noexcept nogil:
    return 1 / (1 + exp(-logit))


cdef inline int divide(int number, double reciprocal) noexcept nogil:
    return <int>((number + 0.5) * reciprocal)


@cython.final
cdef class Fitter:
    """Holds the parameters being fitted, and a batch of positions that is used and refilled."""

    cdef Features features
    cdef const Variant* rules
    cdef Parameter* parameters
    cdef Sample* samples
    cdef uint8_t* seen
    cdef size_t capacity
    cdef readonly size_t size
    cdef double reciprocals[PAIRS][MAX_FACTORS][2]
    cdef object lock

    def __cinit__(self, Features features not None, const int16_t[::1] start not None,
                  const float[::1] paces not None, uint32_t capacity):
        cdef const Factor* factor
        cdef int index, number
        if not start.shape[0] == 2 * paces.shape[0] == 2 * features.parameter_count:
            raise ValueError("the parameters do not fit the features")
        self.features = features
        self.rules = features.rules
        self.capacity = capacity
        self.lock = threading.Lock()
        self.parameters = <Parameter*>map_pages(features.parameter_count * sizeof(Parameter))
        self.samples = <Sample*>map_pages((self.capacity + 1) * sizeof(Sample))
        self.seen = <uint8_t*>map_pages(bit(SEEN_BITS - 3))
        if self.parameters == NULL or self.samples == NULL or self.seen == NULL:
            raise MemoryError("no memory for fitting")
        for index in range(features.parameter_count):
            self.parameters[index] = Parameter(<float>start[2 * index] / <float>UNITS,
                                               <float>start[2 * index + 1] / <float>UNITS, 1,
                                               paces[index])
        for index in range(features.region_count):
            for number in range(features.regions[index].factor_count):
                factor = &features.regions[index].factors[number]
                self.reciprocals[index][number][0] = 1.0 / factor.stride
                self.reciprocals[index][number][1] = 1.0 / factor.size

    def __dealloc__(self):
        if self.features is not None:
            unmap_pages(self.parameters, self.features.parameter_count * sizeof(Parameter))
        unmap_pages(self.samples, (self.capacity + 1) * sizeof(Sample))
        unmap_pages(self.seen, bit(SEEN_BITS - 3))

    def empty(self, *, bint forget):
        with self.lock:
            self.size = 0
            if forget:
                memset(self.seen, 0, bit(SEEN_BITS - 3))

    def add_games(self, const uint8_t[::1] games not None, double foresight):
        cdef const uint8_t* at = &games[0] if games.shape[0] else NULL
        cdef const uint8_t* end = at + games.shape[0]
        cdef const GameHeader* header
        with self.lock, nogil:
            while end - at >= <Py_ssize_t>sizeof(GameHeader):
                header = <const GameHeader*>at
                at += sizeof(GameHeader)
                if (end - at < <Py_ssize_t>(header.plies * sizeof(GamePly))
                        or not self.add_game(header, <const GamePly*>at, foresight)):
                    at = NULL
                    break
                at += header.plies * sizeof(GamePly)
        if at != end:
            raise ValueError("a game does not replay")

    cdef bint add_game(self, const GameHeader* header, const GamePly* plies,
                       double foresight) noexcept nogil:
        cdef Position positions[LONGEST_GAME + 1]
        cdef bint quiet[LONGEST_GAME]
        cdef Ply moves[MAX_MOVES]
        cdef Bitboard occupied = header.own | header.other
        cdef double target = header.result / 2.0
        cdef double score
        cdef int ply, count, index, code
        if (header.plies > LONGEST_GAME or header.turn > 1 or header.result > 2
                or header.own & header.other or header.kings & ~occupied
                or occupied & ~self.rules.squares):
            return False
        memset(&positions[0], 0, sizeof(Position))
        positions[0].own, positions[0].other = header.own, header.other
        positions[0].kings, positions[0].turn = header.kings, header.turn
        for ply in range(header.plies):
            count = self.rules.list_moves(NULL, &positions[ply], moves, True)
            code = plies[ply].move
            for index in range(count):
                if (moves[index].origin | moves[index].target << 6 == code & 4095
                        and twin_rank(moves, count, &moves[index]) == code >> 12 & 7):
                    break
            else:
                return False
            quiet[ply] = not moves[index].captured
            self.rules.play(NULL, &positions[ply], &moves[index], &positions[ply + 1])
        # A position's target is its own score, blended with the next position's target, and so
        # with the result. Nothing that follows a random move says anything about what preceded it.
        for ply in range(header.plies - 1, -1, -1):
            score = logistic(<double>plies[ply].score / <double>UNITS)
            if plies[ply].move & RANDOM_MOVE:
                target = score
            elif quiet[ply]:
                target = foresight * (1 - target) + (1 - foresight) * score
            else:
                target = 1 - target
            if quiet[ply]:
                self.add_sample(&positions[ply], target)
        return True

    cdef void add_sample(self, const Position* position, double target) noexcept nogil:
        cdef uint64_t slot = position_key(position) >> (64 - SEEN_BITS)
        if self.size < self.capacity and not self.seen[slot >> 3] >> (slot & 7) & 1:
            self.seen[slot >> 3] |= 1 << (slot & 7)
            self.samples[self.size] = Sample(position.own, position.other, position.kings,
                                             position.turn, target)
            self.size += 1

    cdef void activate(self, const Sample* sample, Position* position,
                       Active* active) noexcept nogil:
        """List the parameters of a sample, and start fetching them."""
        cdef const Region* region
        cdef const Factor* factor
        cdef Lanes lanes
        cdef int waiting, pair, number, entry, digits, index, count
        position.own, position.other, position.kings = sample.own, sample.other, sample.kings
        position.turn = sample.turn
        fill_lanes(&self.features.lanes, position, &lanes)
        count = self.rules.list_terms(NULL, position, active.index)
        for waiting in range(2):
            active.positive = count
            for pair in range(self.features.region_count):
                region = &self.features.regions[pair]
                entry = (lanes.index[(sample.turn ^ waiting) * PAIRS + pair] - region.start
                         - waiting * region.by_turn * region.size)
                for number in range(region.factor_count):
                    factor = &region.factors[number]
                    digits = divide(entry, self.reciprocals[pair][number][0])
                    digits -= factor.size * divide(digits, self.reciprocals[pair][number][1])
                    index = factor.start + digits + waiting * factor.turn_offset
                    prefetch(&self.parameters[index])
                    active.index[count] = index
                    count += 1
        active.count = count

    cdef double visit(self, const Position* position, const Active* active, float target,
                      float rate, float decay) noexcept nogil:
        """Return the sample's squared error, after which take a step if `rate` is not 0."""
        cdef Parameter* parameter
        cdef float phase = min(<float>count_bits(position.own | position.other)
                               / self.rules.full_board, <float>1)
        cdef float late = 1 - phase
        cdef float opening = 0, endgame = 0
        cdef float value, error, gradient, size, squared, shrink
        cdef float* scale
        cdef int index
        for index in range(active.positive):
            opening += self.parameters[active.index[index]].opening
            endgame += self.parameters[active.index[index]].endgame
        for index in range(active.positive, active.count):
            opening -= self.parameters[active.index[index]].opening
            endgame -= self.parameters[active.index[index]].endgame
        value = opening * phase + endgame * late
        parameter = &self.parameters[scale_term(position, value >= 0)]
        scale = &parameter.opening if value >= 0 else &parameter.endgame
        error = logistic(value * (1 + scale[0])) - target
        if rate == 0:
            return error * error
        gradient = error * value
        parameter.squared_gradients += gradient * gradient
        gradient = rate * parameter.pace * gradient / sqrtf(parameter.squared_gradients)
        scale[0] = min(max(scale[0] - gradient, -0.98), 0.75)
        gradient = error * (1 + scale[0])
        squared = gradient * gradient
        for index in range(active.count):
            if index == active.positive:
                gradient = -gradient
            parameter = &self.parameters[active.index[index]]
            parameter.squared_gradients += squared
            size = rate * parameter.pace / sqrtf(parameter.squared_gradients)
            # Only the slowest parameters, which see the least data, are pulled towards zero.
            shrink = decay if parameter.pace < 1 else 0
            parameter.opening -= size * (gradient * phase + shrink * parameter.opening)
            parameter.endgame -= size * (gradient * late + shrink * parameter.endgame)
        return error * error

    cdef double sweep(self, double first_rate, double last_rate, float decay) noexcept nogil:
        cdef Position positions[2]
        cdef Active active[2]
        cdef double total = 0
        cdef size_t index
        self.activate(&self.samples[0], &positions[0], &active[0])
        for index in range(self.size):
            self.activate(&self.samples[index + 1], &positions[~index & 1], &active[~index & 1])
            total += self.visit(&positions[index & 1], &active[index & 1],
                                self.samples[index].target,
                                first_rate + (last_rate - first_rate) * index / self.size, decay)
        return total / max(self.size, <size_t>1)

    def loss(self):
        cdef double result
        with self.lock, nogil:
            result = self.sweep(0, 0, 0)
        return result

    def train(self, double first_rate, double last_rate, double decay, uint64_t seed):
        cdef size_t index, other
        cdef double result
        with self.lock, nogil:
            for index in range(1, self.size):
                other = random_below(&seed, index + 1)
                self.samples[index], self.samples[other] = self.samples[other], self.samples[index]
            result = self.sweep(first_rate, last_rate, decay)
        return result

    def export(self, float[::1] logits not None):
        cdef int index
        if logits.shape[0] != 2 * self.features.parameter_count:
            raise ValueError("the array does not fit the parameters")
        for index in range(self.features.parameter_count):
            logits[2 * index] = self.parameters[index].opening
            logits[2 * index + 1] = self.parameters[index].endgame
