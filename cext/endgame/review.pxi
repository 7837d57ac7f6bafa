# Going through a finished table: to unpack it, count it, or check it against its successors.

cdef struct Tally:  # Of the positions as a FEN gives them, with no king's run or count begun
    uint64_t wins
    uint64_t draws
    uint64_t losses
    int longest_win
    uint64_t faults  # Of all positions
    Position first_fault

cdef struct Cursor:  # The parts of an index
    uint64_t own_men
    uint64_t other_men
    uint64_t other_kings
    uint64_t own_kings


cdef inline Cursor cursor_at(const Endgame* table, uint64_t index) noexcept nogil:
    cdef const Army* other = &table.armies[1]
    cdef uint64_t row = index // table.armies[0].king_ways
    cdef uint64_t men = row // other.king_ways
    return Cursor(men // other.men_ways, men % other.men_ways, row % other.king_ways,
                  index % table.armies[0].king_ways)


cdef inline bint next_position(const Pair* pair, int turn, Cursor* cursor,
                               Position* position) noexcept nogil:
    """Set up the position at the cursor and move on; tell whether it is one, not a hole."""
    cdef const Side* own = &pair.sides[turn]
    cdef const Side* other = &pair.sides[turn ^ 1]
    cdef bint found = set_up(pair, turn, own.men[cursor.own_men], other.men[cursor.other_men],
                             cursor.own_kings, cursor.other_kings, position)
    cursor.own_kings += 1
    if cursor.own_kings == own.army.king_ways:
        cursor.own_kings = 0
        cursor.other_kings += 1
        if cursor.other_kings == other.army.king_ways:
            cursor.other_kings = 0
            cursor.other_men += 1
            if cursor.other_men == other.army.men_ways:
                cursor.other_men = 0
                cursor.own_men += 1
    return found


cdef void unpack_cells(Pair* pair, int turn, uint64_t block) noexcept nogil:
    """Fill a block's cells from the file, and from smaller tables where there is a capture."""
    cdef const Endgame* table = pair.sides[turn].table
    cdef uint64_t first = block << table.block_bits
    cdef Cursor cursor = cursor_at(table, first)
    cdef BitWriter cells = BitWriter(table.cells, 0, 0)
    cdef Position position = pair.blank
    cdef int16_t values[1024]
    cdef uint64_t place
    if not unpack_block(table, block, values):
        return
    for place in range(min(bit(table.block_bits), table.size - first)):
        if next_position(pair, turn, &cursor, &position):
            if pair.endgames.variant.endgame.count_king_moves(NULL, &position) < 0:
                values[place] = value_by_moves(pair.endgames, table, &position)
            put_cell(&cells, table, first + place, values[place])
    flush_bits(&cells)


cdef inline void check_value(const Endgames* endgames, const Endgame* table,
                             const Position* position, int value, Tally* tally) noexcept nogil:
    """Check by forward moves alone, so that it shares no un-move or slice with the solver."""
    if value == UNKNOWN or value != value_by_moves(endgames, table, position):
        if not tally.faults:
            tally.first_fault = position[0]
        tally.faults += 1
    if position.diagonal_plies <= 1 and not (position.runs[WHITE] | position.runs[BLACK]
                                             | position.diagonal_total):
        tally.wins += value > 0
        tally.draws += value == 0
        tally.losses += value < 0
        if value > 0:
            tally.longest_win = max(tally.longest_win, distance_of(value))


cdef void check_cells(Pair* pair, int turn, uint64_t block, Tally* tally) noexcept nogil:
    cdef const Endgame* table = pair.sides[turn].table
    cdef uint64_t first = block << table.block_bits
    cdef Cursor cursor = cursor_at(table, first)
    cdef Position position = pair.blank
    cdef uint64_t index
    for index in range(first, min(first + bit(table.block_bits), table.size)):
        if next_position(pair, turn, &cursor, &position):
            check_value(pair.endgames, table, &position, cell_at(table, index), tally)


cdef void check_sample(const Endgames* endgames, const Endgame* table, uint64_t count,
                       uint64_t random, Tally* tally) noexcept nogil:
    """Check random positions of a packed table, all equally likely."""
    cdef const Variant* variant = endgames.variant
    cdef Position position
    cdef Bitboard sets[4]  # The mover's men and kings, then the other side's
    cdef Bitboard allowed
    cdef int kind, pieces, wanted, _
    while count:
        memset(&position, 0, sizeof(Position))
        position.turn = random_below(&random, 2)
        pieces = 0
        for kind in range(4):
            allowed = variant.squares
            wanted = table.armies[kind >> 1].kings
            if not kind & 1:
                allowed &= ~variant.far_rows[position.turn ^ kind >> 1]
                wanted = table.armies[kind >> 1].men
            sets[kind] = 0
            for _ in range(wanted):
                sets[kind] |= random_member(&random, allowed & ~sets[kind])
            pieces += wanted
        position.own, position.other = sets[0] | sets[1], sets[2] | sets[3]
        position.kings = sets[1] | sets[3]
        if count_bits(position.own | position.other) == pieces:
            position.one_count = table.measure == PLIES_ON_SITE_COUNT
            variant.start_counts(NULL, &position)
            check_value(endgames, table, &position, look_up(endgames, table.measure, &position),
                        tally)
            count -= 1


cdef void count_verdicts(const Pair* pair, int turn, Tally* tally) noexcept nogil:
    cdef const Side* own = &pair.sides[turn]
    cdef const Side* other = &pair.sides[turn ^ 1]
    cdef uint64_t positions = 0
    cdef uint64_t own_men, other_men, other_kings, index
    cdef Bitboard occupied
    for own_men in range(own.army.men_ways):
        for other_men in range(other.army.men_ways):
            for other_kings in range(other.army.king_ways):
                occupied = own.men[own_men] | other.men[other_men] | other.kings[other_kings]
                if count_bits(occupied) + own.army.kings == pair.pieces:
                    for index in range(own.army.king_ways):
                        positions += (own.kings[index] & occupied) == 0
    tally.wins = tally.losses = 0
    for index in range((own.table.size + 31) // 32):  # A hole's cell is 0, as a draw's is.
        tally.wins += count_bits(own.table.cells[index] & 0x5555555555555555ULL)
        tally.losses += count_bits(own.table.cells[index] & 0xAAAAAAAAAAAAAAAAULL)
    tally.draws = positions - tally.wins - tally.losses
