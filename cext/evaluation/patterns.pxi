# Patterns: a sum of learned weights, each an opening and an endgame weight.
#
# A lane is an index into the weights that is linear in the pieces: each piece on each square
# adds a constant to it. That covers a board region read as a base-3 number, and left-right
# balance too. A move updates all lanes with a few vector additions. Lanes come in pairs: the
# first half sees the board as White does and counts for White, the second sees it turned and
# counts for Black. What each lane means is data: see dxp_engine/training/layouts.py.
#
# Terms are the entries that are not lanes: material, and the kings' squares and mobility. They
# lie at the start of the weights and count for the side to move.

cdef enum:
    PAIRS = 12
    LANES = 2 * PAIRS
    UNITS = 256  # Of a weight, in one logit of expected result

    MAX_MEN = 20
    MAX_KINGS = 5
    ARMIES = (MAX_MEN + 1) * (MAX_KINGS + 1)
    MAX_MOBILITY = 15
    COUNTED_KINGS = 10  # A side's further kings get no terms.
    MAX_TERMS = 4 + 2 * 3 * COUNTED_KINGS

    # By the leader's army, then the trailer's: a factor on the whole sum, less one, that pulls
    # drawish endings to zero. The first weight applies with the leader to move.
    SCALE_TERMS = 0
    ARMY_TERMS = SCALE_TERMS + ARMIES * ARMIES
    MEN_LEAD_TERMS = ARMY_TERMS + ARMIES * ARMIES
    KINGS_TERMS = MEN_LEAD_TERMS + 2 * MAX_MEN + 1
    KING_SQUARE_TERMS = KINGS_TERMS + (MAX_KINGS + 1) * (MAX_KINGS + 1)
    SAFE_MOBILITY_TERMS = KING_SQUARE_TERMS + 2 * 64
    UNSAFE_MOBILITY_TERMS = SAFE_MOBILITY_TERMS + 2 * (MAX_MOBILITY + 1)
    FREE_STEP_TERMS = UNSAFE_MOBILITY_TERMS + 2 * (MAX_MOBILITY + 1)
    TERM_COUNT = FREE_STEP_TERMS + (MAX_MOBILITY + 1) * (MAX_MOBILITY + 1)

cdef struct Lanes:
    int32_t index[LANES]

cdef struct LaneMap:
    Lanes piece[4][64]  # By 2 * colour + is a king, then square
    Lanes empty_board  # With White to move
    Lanes turn[2]  # Added when this colour has moved

cdef struct Patterns:
    LaneMap lanes
    # Opening weight + 65536 * endgame weight, so that one addition sums both.
    uint32_t* weights


cdef inline int opening_part(uint32_t packed) noexcept nogil:
    return <int16_t>packed


cdef inline int endgame_part(uint32_t packed) noexcept nogil:
    return <int16_t>((packed + 0x8000u) >> 16)


cdef inline int army(Bitboard side, Bitboard kings) noexcept nogil:
    return (min(count_bits(side & ~kings), <int>MAX_MEN) * (MAX_KINGS + 1)
            + min(count_bits(side & kings), <int>MAX_KINGS))


cdef void fill_lanes(const LaneMap* lane_map, const Position* position,
                     Lanes* result) noexcept nogil:
    cdef Lanes lanes = lane_map.empty_board
    cdef Bitboard pieces = position.own | position.other
    cdef Bitboard black = pieces_of(position, BLACK)
    cdef const Lanes* added
    cdef int lane, square
    if position.turn == BLACK:
        for lane in range(LANES):
            lanes.index[lane] += lane_map.turn[WHITE].index[lane]
    while pieces:
        square = lowest(pieces)
        pieces &= pieces - 1
        added = &lane_map.piece[2 * (black >> square & 1) + (position.kings >> square & 1)][square]
        for lane in range(LANES):
            lanes.index[lane] += added.index[lane]
    result[0] = lanes


cdef inline void update_lanes(const LaneMap* lane_map, const Position* before, const BitMove* move,
                              const Position* after, const Lanes* old, Lanes* new) noexcept nogil:
    cdef int kind = 2 * before.turn
    cdef const Lanes* left = &lane_map.piece[kind + (before.kings >> move.origin & 1)][move.origin]
    cdef const Lanes* came = &lane_map.piece[kind + (after.kings >> move.target & 1)][move.target]
    cdef const Lanes* turn = &lane_map.turn[before.turn]
    cdef Bitboard captured = move.captured
    cdef Lanes lanes  # A local cannot alias the tables, so the loops are vectorised.
    cdef int lane, square
    for lane in range(LANES):
        lanes.index[lane] = old.index[lane] - left.index[lane] + came.index[lane] + turn.index[lane]
    while captured:
        square = lowest(captured)
        captured &= captured - 1
        left = &lane_map.piece[(kind ^ 2) + (before.kings >> square & 1)][square]
        for lane in range(LANES):
            lanes.index[lane] -= left.index[lane]
    new[0] = lanes


cdef inline int32_t* add_king_terms(Rules* rules, const Position* position, int waiting,
                                    int32_t* term) noexcept nogil:
    """Append the terms of the mover's kings, or of the `waiting` side's."""
    cdef int colour = position.turn ^ waiting
    cdef Bitboard kings = (position.other if waiting else position.own) & position.kings
    cdef Bitboard hunters = (position.own if waiting else position.other) & ~position.kings
    cdef Bitboard occupied = position.own | position.other
    cdef Bitboard landings = all_squares(rules) & ~occupied | kings
    cdef Bitboard unsafe = 0
    cdef Bitboard targets
    cdef int direction, square
    cdef int counted = 0
    if not kings:
        return term
    for direction in range(capture_directions(rules)):
        if men_capture_kings(rules) and man_jumps(rules, colour ^ 1, direction):
            unsafe |= step(rules, hunters, direction) & step(rules, landings, direction ^ 1)
    while kings and counted < COUNTED_KINGS:
        square = lowest(kings)
        kings &= kings - 1
        counted += 1
        targets = king_targets(rules, square, occupied)
        term[0] = KING_SQUARE_TERMS + 64 * waiting + (
            square if colour == WHITE else last_square(rules) - square)
        term[1] = SAFE_MOBILITY_TERMS + (MAX_MOBILITY + 1) * waiting + min(
            count_bits(targets & ~unsafe), <int>MAX_MOBILITY)
        term[2] = UNSAFE_MOBILITY_TERMS + (MAX_MOBILITY + 1) * waiting + min(
            count_bits(targets & unsafe), <int>MAX_MOBILITY)
        term += 3
    return term


cdef inline int count_free_steps(Rules* rules, int colour, Bitboard men, Bitboard hunters,
                                 Bitboard empty) noexcept nogil:
    """Count the forward steps that do not put a man where another can jump it."""
    cdef Bitboard unsafe = 0
    cdef int direction
    cdef int count = 0
    for direction in range(4):
        if man_jumps(rules, colour ^ 1, direction):
            unsafe |= step(rules, hunters, direction) & step(rules, empty, direction ^ 1)
    for direction in range(2 if orthogonal(rules) else 4):
        if man_steps(rules, colour, direction):
            count += count_bits(step(rules, men, direction) & empty & ~unsafe
                                & ~step(rules, hunters, direction ^ 1))
    return min(count, <int>MAX_MOBILITY)


cdef inline int free_step_term(Rules* rules, const Position* position) noexcept nogil:
    """A side that is running out of free steps is near zugzwang, which no region can see."""
    cdef Bitboard white = pieces_of(position, WHITE) & ~position.kings
    cdef Bitboard black = pieces_of(position, BLACK) & ~position.kings
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    cdef int whites = count_free_steps(rules, WHITE, white, black, empty)
    cdef int blacks = count_free_steps(rules, BLACK, black, white, empty)
    if position.turn == BLACK:
        whites, blacks = blacks, whites
    return FREE_STEP_TERMS + whites * (MAX_MOBILITY + 1) + blacks


cdef inline int list_terms(Rules* rules, const Position* position, int32_t* terms) noexcept nogil:
    cdef int own = army(position.own, position.kings)
    cdef int other = army(position.other, position.kings)
    cdef int32_t* end
    terms[0] = ARMY_TERMS + own * ARMIES + other
    terms[1] = MEN_LEAD_TERMS + MAX_MEN + own // (MAX_KINGS + 1) - other // (MAX_KINGS + 1)
    terms[2] = free_step_term(rules, position)
    if not position.kings:
        return 3
    terms[3] = KINGS_TERMS + own % (MAX_KINGS + 1) * (MAX_KINGS + 1) + other % (MAX_KINGS + 1)
    end = add_king_terms(rules, position, 0, terms + 4)
    return <int>(add_king_terms(rules, position, 1, end) - terms)


cdef inline int scale_term(const Position* position, bint mover_leads) noexcept nogil:
    cdef int own = army(position.own, position.kings)
    cdef int other = army(position.other, position.kings)
    return SCALE_TERMS + (own * ARMIES + other if mover_leads else other * ARMIES + own)


cdef inline int scale_of(const Patterns* patterns, const Position* position,
                         int value) noexcept nogil:
    """Return the factor on the sum of the patterns and the network, in UNITS."""
    cdef uint32_t packed = patterns.weights[scale_term(position, value >= 0)]
    return UNITS + (opening_part(packed) if value >= 0 else endgame_part(packed))


cdef inline int sum_patterns(Rules* rules, const Patterns* patterns, const Position* position,
                             const Lanes* lanes) noexcept nogil:
    """Return the sum for the side to move, in UNITS times the full board's pieces."""
    cdef const uint32_t* weights = patterns.weights
    cdef int32_t terms[MAX_TERMS]
    cdef int phase = min(count_bits(position.own | position.other), full_board(rules))
    cdef uint32_t total = 0
    cdef int index
    for index in range(PAIRS):
        total += weights[lanes.index[index]] - weights[lanes.index[PAIRS + index]]
    if position.turn == BLACK:
        total = ~total + 1
    for index in range(list_terms(rules, position, terms)):
        total += weights[terms[index]]
    return opening_part(total) * phase + endgame_part(total) * (full_board(rules) - phase)
