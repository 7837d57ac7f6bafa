# Going through a finished table: to unpack it, or to check it against its successors.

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
    unpack_block(table, block, values)
    for place in range(min(bit(table.block_bits), table.size - first)):
        if next_position(pair, turn, &cursor, &position):
            if pair.endgames.variant.endgame.count_king_moves(NULL, &position) < 0:
                values[place] = value_by_moves(pair.endgames, table, &position)
            put_cell(&cells, table, first + place, values[place])
    flush_bits(&cells)


cdef void check_cells(Pair* pair, int turn, uint64_t block, Tally* tally) noexcept nogil:
    """Check by forward moves alone, so that it shares no un-move or slice with the solver."""
    cdef const Endgame* table = pair.sides[turn].table
    cdef uint64_t first = block << table.block_bits
    cdef Cursor cursor = cursor_at(table, first)
    cdef Position position = pair.blank
    cdef uint64_t index
    cdef int value
    for index in range(first, min(first + bit(table.block_bits), table.size)):
        if not next_position(pair, turn, &cursor, &position):
            continue
        value = cell_at(table, index)
        if value != value_by_moves(pair.endgames, table, &position):
            if not tally.faults:
                tally.first_fault = position
            tally.faults += 1
        if not position.runs[WHITE] | position.runs[BLACK] and position.diagonal_plies <= 1:
            tally.wins += value > 0
            tally.draws += value == 0
            tally.losses += value < 0
            if value > 0:
                tally.longest_win = max(tally.longest_win, distance_of(value))
