# The compact record of self-play games, and the samples that a fit draws from it.
#
# A game is a GameHeader and then a RecordedMove for each move, little-endian and unpadded.

cdef packed struct GameHeader:
    Bitboard own
    Bitboard other
    Bitboard kings
    uint8_t turn
    uint8_t result  # 0, 1 or 2 points for the side to move in the last position
    uint16_t plies

cdef packed struct RecordedMove:
    uint16_t move  # Origin bit, target bit << 6, twin_rank << 12, and RANDOM_MOVE
    int16_t score  # Of the search, for the mover, in weight units

cdef enum:
    RANDOM_MOVE = 1 << 15
    MAX_TWINS = 8
    LONGEST_GAME = 300
    SEEN_BITS = 30
    SURE_SCORE = 12 * UNITS  # The most that is recorded

cdef struct Sample:
    Bitboard own
    Bitboard other
    Bitboard kings
    int16_t turn
    int16_t held  # In UNITS: the part of the evaluation that is not being fitted
    float target  # The expected result for the side to move, from 0 to 1

cdef struct Batch:
    Sample* samples
    uint8_t* seen  # A bit for each position key's top SEEN_BITS
    size_t size
    size_t capacity
    const Endgames* endgames  # NULL for none
    double draw_trust  # How far the tables' draws overrule the games, from 0 to 1


cdef inline double logistic(double logit) noexcept nogil:
    return 1 / (1 + exp(-logit))


cdef int table_verdict(const Endgames* endgames, const Position* position) noexcept nogil:
    """Return 1, 0 or -1, with the draw counts started afresh; or UNKNOWN."""
    cdef Position fresh = position[0]
    cdef Standing standing
    if endgames == NULL or not fits_tables(endgames, position):
        return UNKNOWN
    endgames.variant.start_counts(NULL, &fresh)
    if not find_standing(endgames, &fresh, &standing):
        return UNKNOWN
    return 0 if standing.spoilt else standing.verdict


cdef inline void place_sample(const Sample* sample, Position* position) noexcept nogil:
    position.own, position.other, position.kings = sample.own, sample.other, sample.kings
    position.turn = sample.turn


cdef int twin_rank(const BitMove* moves, int count, const BitMove* move) noexcept nogil:
    """Number the captures that share both ends, whatever order the generator has."""
    cdef int index
    cdef int rank = 0
    for index in range(count):
        rank += (moves[index].origin == move.origin and moves[index].target == move.target
                 and moves[index].captured < move.captured)
    return rank


cdef bint add_game(const Variant* variant, Batch* batch, const GameHeader* header,
                   const RecordedMove* plies, double foresight) noexcept nogil:
    cdef Position positions[LONGEST_GAME + 1]
    cdef Position image
    cdef bint quiet[LONGEST_GAME]
    cdef BitMove moves[MAX_MOVES]
    cdef Bitboard occupied = header.own | header.other
    cdef double target = header.result / 2.0
    cdef double score
    cdef int ply, count, index, code, verdict
    if (header.plies > LONGEST_GAME or header.turn > 1 or header.result > 2
            or header.own & header.other or header.kings & ~occupied
            or occupied & ~variant.squares):
        return False
    memset(&positions[0], 0, sizeof(Position))
    positions[0].own, positions[0].other = header.own, header.other
    positions[0].kings, positions[0].turn = header.kings, header.turn
    for ply in range(header.plies):
        count = variant.list_moves(NULL, &positions[ply], moves, True)
        code = plies[ply].move
        for index in range(count):
            if (moves[index].origin | moves[index].target << 6 == code & 4095
                    and twin_rank(moves, count, &moves[index]) == code >> 12 & 7):
                break
        else:
            return False
        quiet[ply] = not moves[index].captured
        variant.play(NULL, &positions[ply], &moves[index], &positions[ply + 1])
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
        verdict = table_verdict(batch.endgames, &positions[ply])
        if verdict == 0:
            target += batch.draw_trust * (0.5 - target)
        elif verdict != UNKNOWN and plies[ply].score * verdict >= SURE_SCORE:
            continue  # A search finds this win. It would only make the draws near it look good.
        if not quiet[ply]:
            continue
        add_sample(batch, &positions[ply], target)
        if variant.orthogonal:
            image = positions[ply]
            image.own, image.other = swap_wings(image.own), swap_wings(image.other)
            image.kings = swap_wings(image.kings)
            add_sample(batch, &image, target)
    return True


cdef void add_sample(Batch* batch, const Position* position, double target) noexcept nogil:
    cdef uint64_t slot = position_key(position) >> (64 - SEEN_BITS)
    if batch.size < batch.capacity and not batch.seen[slot >> 3] >> (slot & 7) & 1:
        batch.seen[slot >> 3] |= 1 << (slot & 7)
        batch.samples[batch.size] = Sample(position.own, position.other, position.kings,
                                           position.turn, 0, target)
        batch.size += 1


cdef void shuffle(Batch* batch, uint64_t seed) noexcept nogil:
    cdef Sample* samples = batch.samples
    cdef size_t index, other
    for index in range(1, batch.size):
        other = random_below(&seed, index + 1)
        samples[index], samples[other] = samples[other], samples[index]


cdef int32_t* list_inputs(const Variant* variant, const Sample* sample, int viewer,
                          int32_t* inputs) noexcept nogil:
    """Write the network's rows for the viewer's men and kings and the other's; return their end."""
    cdef Bitboard pieces = sample.own | sample.other
    cdef Bitboard theirs = sample.other if viewer == sample.turn else sample.own
    cdef int square, kind, number
    while pieces:
        square = lowest(pieces)
        pieces &= pieces - 1
        kind = 2 * (theirs >> square & 1) + (sample.kings >> square & 1)
        number = variant.number_of[square]
        inputs[0] = kind * variant.square_count + (
            number - 1 if viewer == WHITE else variant.square_count - number)
        inputs += 1
    inputs[0] = 4 * variant.square_count  # The biases
    return inputs + 1


cdef void invert_lists(const int32_t* items, const int32_t* starts, int lists, int kinds,
                       int32_t* holders, int32_t* holder_starts) noexcept nogil:
    """From the items of each list, write the lists that hold each kind of item."""
    cdef int number, at
    memset(holder_starts, 0, (kinds + 1) * sizeof(int32_t))
    for at in range(starts[lists]):
        holder_starts[items[at]] += 1
    for number in range(kinds):
        holder_starts[number + 1] += holder_starts[number]
    for number in range(lists - 1, -1, -1):
        for at in range(starts[number], starts[number + 1]):
            holder_starts[items[at]] -= 1
            holders[holder_starts[items[at]]] = number
