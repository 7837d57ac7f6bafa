# Which table holds a position, and where. Stored files depend on all of this: do not change it.
#
# Each side numbers the squares from its own back row, so one table serves both colours. From
# the most significant part, an index is: the mover's men, the other men, the other kings, the
# mover's kings. Each part is the rank of a set of squares, whatever the other parts hold. That
# leaves holes where two pieces collide, but a move changes just one part, and holes take no room
# in a file. The part for a side's kings also holds its state: see state_of.

cdef enum:
    MOST_TABLE_PIECES = 8
    MOST_DATABASE_PIECES = 10
    MATERIALS = 4096  # Four octal digits: the mover's men and kings, then the other side's

    # A table's value for the side to move is WON - n for a win, n - WON for a loss, or 0.
    WON = 1000
    UNKNOWN = -2000

cdef enum Measure:  # What n is
    VERDICT  # Always 0
    PLIES_TO_END  # With the draw counts ignored
    PLIES_ON_COUNT  # What the leading draw count must have left. A win that none allows is 0.
    PLIES_ON_SITE_COUNT  # The same, as lidraughts counts
    MEASURES

cdef struct Army:
    int men
    int kings
    int states
    bint holds_diagonal  # Its state is the long diagonal's count, not a king's run.
    uint64_t men_ways
    uint64_t king_ways  # Times the states

cdef struct Code:
    int16_t value
    uint16_t length

cdef struct Endgame:
    Army armies[2]  # The mover's first
    Measure measure
    uint64_t size
    int longest  # A longer distance is a draw.
    int surely_in_time  # A smaller value takes so long that the idle plies may run out first.
    bint by_squares  # A fresh position's value is in the cell that its squares alone decide.
    # Unpacked, while it is being built, built on or checked
    uint64_t* cells
    int cell_bits
    # Packed, in a file. It leaves out the positions with a capture.
    int block_bits
    const Code* codes
    const uint32_t* offsets
    const uint8_t* tokens
    uint32_t token_count
    # A mapped file may change at any time, so each block is checked whenever it is read.
    const char* complaint  # What to say if one fails. NULL for a table that is held in memory.
    uint64_t sums  # The address of a uint32 for each block, or 0 until they are known
    uint64_t seed  # Of the sums
    uint64_t damaged

cdef struct Database:  # Another program's. It may be set once, while searches run.
    uint64_t handle  # The driver's, or 0
    int pieces
    uint8_t most_a_side[MOST_DATABASE_PIECES + 1]  # By the pieces on the board

cdef struct Endgames:
    const Variant* variant
    int pieces  # The most in any packed table
    Database database
    uint64_t* fates  # What try_from_start has found, on any thread
    uint8_t ordinals[2][64]  # By colour and bit
    uint32_t terms[2][MOST_TABLE_PIECES][MOST_TABLE_PIECES * 64]  # See rank_of.
    Endgame* tables[<int>MEASURES][MATERIALS]


cdef uint64_t choose(int items, int taken) noexcept nogil:
    cdef uint64_t ways = 1
    cdef int index
    for index in range(taken):
        ways = ways * max(items - index, 0) // (index + 1)
    return ways


cdef void fill_terms(Endgames* endgames) noexcept nogil:
    cdef Bitboard squares = endgames.variant.squares
    cdef int square, count, index, below, above
    for square in range(64):
        below = count_bits(squares & (bit(square) - 1))
        above = count_bits(squares >> square >> 1)
        endgames.ordinals[BLACK][square] = below
        endgames.ordinals[WHITE][square] = above
        for count in range(MOST_TABLE_PIECES):
            for index in range(count):
                endgames.terms[BLACK][count][64 * index + square] = choose(below, index + 1)
                endgames.terms[WHITE][count][64 * index + square] = choose(above, count - index)


cdef inline uint64_t rank_of(const Endgames* endgames, int colour, Bitboard pieces) noexcept nogil:
    """Number a set of squares among those of its size, in the combinatorial number system."""
    cdef const uint32_t* terms = &endgames.terms[colour][count_bits(pieces)][0]
    cdef uint64_t rank = 0
    while pieces:
        rank += terms[lowest(pieces)]
        terms += 64
        pieces &= pieces - 1
    return rank


cdef inline int run_state(int colour, Bitboard kings, int run) noexcept nogil:
    """Number a run from 1, by which of the kings made it and by its length."""
    cdef int square = run & 63
    cdef Bitboard earlier = kings & (bit(square) - 1) if colour == BLACK else kings >> square >> 1
    return LONGEST_KING_RUN * count_bits(earlier) + (run >> 6) if run else 0


cdef inline int state_of(const Army* army, const Position* position, int colour,
                         Bitboard kings) noexcept nogil:
    """Return what a value depends on apart from the pieces, for a side that has states."""
    if army.holds_diagonal and position.one_count:  # The site adds up the stays.
        return min(<int>position.diagonal_total, <int>DIAGONAL_PLIES)
    if army.holds_diagonal:
        return position.diagonal_plies
    return run_state(colour, kings, position.runs[colour])


cdef inline uint64_t king_part(const Endgames* endgames, const Army* army,
                               const Position* position, int colour, Bitboard kings) noexcept nogil:
    cdef uint64_t rank = rank_of(endgames, colour, kings)
    if army.states == 1:
        return rank
    return rank * army.states + state_of(army, position, colour, kings)


cdef inline uint64_t index_of(const Endgames* endgames, const Endgame* table,
                              const Position* position) noexcept nogil:
    cdef const Army* own = &table.armies[0]
    cdef const Army* other = &table.armies[1]
    cdef int turn = position.turn
    cdef uint64_t index = rank_of(endgames, turn, position.own & ~position.kings)
    index = index * other.men_ways + rank_of(endgames, turn ^ 1, position.other & ~position.kings)
    index = index * other.king_ways + king_part(endgames, other, position, turn ^ 1,
                                                position.other & position.kings)
    return index * own.king_ways + king_part(endgames, own, position, turn,
                                             position.own & position.kings)


cdef inline int material_of(const Position* position) noexcept nogil:
    """Both sides have a piece, and together at most MOST_TABLE_PIECES."""
    return (count_bits(position.own & ~position.kings) << 9
            | count_bits(position.own & position.kings) << 6
            | count_bits(position.other & ~position.kings) << 3
            | count_bits(position.other & position.kings))


cdef inline int turned(int material) noexcept nogil:
    """Return the same material with the other side to move."""
    return material >> 6 | (material & 63) << 6


cdef void describe_army(const Variant* variant, Measure measure, int material,
                        Army* army) noexcept nogil:
    cdef int other_men = material >> 3 & 7
    cdef int other_kings = material & 7
    army.men = material >> 9
    army.kings = material >> 6 & 7
    army.states = 1
    army.holds_diagonal = (measure >= PLIES_ON_COUNT and army.men == 0 and army.kings == 1
                           and 0 < variant.endgame.kings_against_diagonal <= other_kings
                           and other_men + other_kings == 3)
    if army.holds_diagonal:
        army.states += DIAGONAL_PLIES
    elif variant.endgame.limits_king_runs and army.men:
        army.states += LONGEST_KING_RUN * army.kings
    army.men_ways = choose(count_bits(variant.squares & ~variant.far_rows[WHITE]), army.men)
    army.king_ways = choose(variant.square_count, army.kings) * army.states


cdef void start_material(const Variant* variant, const Endgame* table,
                         Position* position) noexcept nogil:
    """Give a position the draw counts with which this material starts."""
    memset(position, 0, sizeof(Position))
    position.own = bit(table.armies[0].men + table.armies[0].kings) - 1
    position.other = (bit(table.armies[1].men + table.armies[1].kings) - 1) << 32
    position.kings = (bit(table.armies[0].kings) - 1) | (bit(table.armies[1].kings) - 1) << 32
    position.one_count = table.measure == PLIES_ON_SITE_COUNT
    variant.start_counts(NULL, position)
    position.diagonal_plies = 0
    if variant.endgame.countdown_awaits_diagonal:
        position.countdown_rule = PLAYING


cdef void describe_endgame(const Variant* variant, Measure measure, int material,
                           Endgame* table) noexcept nogil:
    cdef Position position
    describe_army(variant, measure, material, &table.armies[0])
    describe_army(variant, measure, turned(material), &table.armies[1])
    table.measure = measure
    table.size = (table.armies[0].men_ways * table.armies[0].king_ways
                  * table.armies[1].men_ways * table.armies[1].king_ways)
    table.cell_bits = 2 if measure == VERDICT else 16
    table.block_bits = 10 if measure == VERDICT else 8
    start_material(variant, table, &position)
    table.longest = (plies_left(variant, &position) if measure >= PLIES_ON_COUNT
                     else LONGEST_DISTANCE)
    table.surely_in_time = 0
    if measure == PLIES_ON_COUNT and led_by_material(variant, &position):
        table.surely_in_time = WON - variant.endgame.no_progress_plies
    table.by_squares = table.armies[0].states * table.armies[1].states == 1 and not (
        measure == PLIES_ON_COUNT and variant.endgame.countdown_awaits_diagonal
        and three_kings_against_one(&position))
