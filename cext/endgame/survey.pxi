# The first pass over a slice. Each position gets the best of its moves that leave the slice, and a
# count of its options that stay.

cdef int[4] STEP_VERDICTS = [0, -WON, WON, -WON]  # By the code that it leads to, or 3 if blocked

cdef struct Step:  # A man's move, to a square that a king may yet turn out to hold
    BitMove move
    bint sideways
    bint direct  # It changes only the men's part of the index, which then starts at `index`.
    uint64_t index

cdef struct Steps:
    int count
    Step steps[3 * MOST_TABLE_PIECES]

cdef struct Row:  # The entries that differ only in the mover's kings
    int turn
    Bitboard own_men
    Bitboard other_men
    uint64_t other_kings
    uint64_t number  # Among the slice's rows with this side to move
    uint64_t entry  # The first
    uint64_t index  # Of that entry, in the table
    bint kept  # Otherwise the table has it already, with the colours exchanged.
    BitWriter wanted
    Steps steps


cdef void list_steps(const Pair* pair, int turn, Bitboard own_men, uint64_t other_rank,
                     Steps* steps) noexcept nogil:
    cdef const Variant* variant = pair.endgames.variant
    cdef Bitboard occupied = own_men | pair.sides[turn ^ 1].men[other_rank]
    cdef Bitboard men = own_men
    cdef Bitboard targets, target
    cdef Step* found
    steps.count = 0
    while men:
        targets = variant.endgame.man_targets(NULL, turn, lowest(men)) & ~occupied
        while targets:
            target = bit(lowest(targets))
            found = &steps.steps[steps.count]
            steps.count += 1
            add_quiet(&found.move, lowest(men), lowest(target))
            found.sideways = (sidesteps(variant, turn, lowest(men)) & target) != 0
            found.direct = not (target & variant.far_rows[turn] or pair.has_diagonal)
            found.index = first_index(pair, turn ^ 1, other_rank, rank_of(
                pair.endgames, turn, own_men ^ bit(lowest(men)) ^ target))
            targets ^= target
        men &= men - 1


cdef inline int best_step(const Pair* pair, const Steps* steps, const Position* position,
                          uint64_t kings_after, int* options) noexcept nogil:
    """Return the best value of a forward step, or -WON; count the sideways ones as options."""
    cdef const Endgame* table = pair.sides[position.turn ^ 1].table
    cdef const Step* found
    cdef int best = -WON
    cdef int index
    for index in range(steps.count):
        found = &steps.steps[index]
        if position.kings & bit(found.move.target):
            continue
        if found.sideways:
            options[0] += 1
        elif found.direct:
            best = max(best, value_before(table.measure, cell_at(table, found.index + kings_after),
                                          pair.steps_count))
        else:
            best = max(best, value_of_move(pair.endgames, table.measure, position, &found.move))
        if best >= WON - 1:
            options[0] = 0
            break
    return best


cdef inline int start_entry(Slice* part, uint64_t entry, int value, int options) noexcept nogil:
    """Return when the entry is due. There is no branch, since none could be predicted."""
    cdef int closed = options == 0
    cdef int winning = value > 0
    cdef int losing = value < 0
    cdef int due = (distance_of(value) + 1) * (winning | (losing & closed))
    part.values[entry] = value
    part.options[entry] = options + 1 - (closed | losing)  # With a draw in hand it cannot lose.
    part.due[entry] = due
    return due


cdef inline void survey_singly(Slice* part, Row* row) noexcept nogil:
    cdef const Pair* pair = part.pair
    cdef const EndgameRules* rules = &pair.endgames.variant.endgame
    cdef const Side* own = &pair.sides[row.turn]
    cdef uint64_t other_ways = pair.sides[row.turn ^ 1].army.king_ways
    cdef Position position = pair.blank
    cdef uint64_t own_kings, rested
    cdef int options, value, due
    for own_kings in range(own.army.king_ways):
        options = value = 0
        if set_up(pair, row.turn, row.own_men, row.other_men, own_kings, row.other_kings,
                  &position):
            options = rules.count_king_moves(NULL, &position)
            if options >= 0 and row.kept:
                put_bits(&row.wanted, row.index + own_kings, 1)
            if options < 0 or drawn_by_rule(pair):
                options, value = 0, value_by_moves(pair.endgames, own.table, &position)
            else:
                rested = own_kings  # A man's move ends the run of a king.
                if own.army.states > 1:
                    rested -= own_kings % own.army.states
                value = best_step(pair, &row.steps, &position,
                                  rested * other_ways + row.other_kings, &options)
                if rules.no_move_wins and value == -WON and not options:
                    value = value_by_moves(pair.endgames, own.table, &position)
                value = under_counts(own.table, &position, value)
        due = start_entry(part, row.entry + own_kings, value, options)
        part.last_due = max(part.last_due, due)
        part.undecided[row.turn] += options != 0


cdef inline const Endgame* crowned_table(const Pair* pair, int turn) noexcept nogil:
    cdef const Army* own = &pair.sides[turn].army
    cdef const Army* other = &pair.sides[turn ^ 1].army
    return pair.endgames.tables[<int>pair.sides[turn].table.measure][
        other.men << 9 | other.kings << 6 | (own.men - 1) << 3 | (own.kings + 1)]


cdef int value_of_step(const Pair* pair, const Row* row, const Step* found,
                       uint64_t rank) noexcept nogil:
    """Return what a man's move is worth in one entry of a row, or -WON for a hole."""
    cdef Position position = pair.blank
    if not set_up(pair, row.turn, row.own_men, row.other_men, rank, row.other_kings, &position):
        return -WON
    return value_of_move(pair.endgames, pair.sides[row.turn].table.measure, &position, &found.move)


cdef void crown_in_row(Slice* part, const Row* row, const Step* found,
                       const uint64_t* keys) noexcept nogil:
    """Enter a crowning, where only the squares decide the index that it leads to."""
    cdef const Pair* pair = part.pair
    cdef const Endgames* endgames = pair.endgames
    cdef const Side* own = &pair.sides[row.turn]
    cdef const Army* other = &pair.sides[row.turn ^ 1].army
    cdef Endgame table = crowned_table(pair, row.turn)[0]
    cdef Bitboard target = bit(found.move.target)
    cdef int16_t* values = part.values + row.entry
    cdef uint64_t first = (rank_of(endgames, row.turn ^ 1, row.other_men) * table.armies[1].men_ways
                           + rank_of(endgames, row.turn, row.own_men ^ bit(found.move.origin)))
    cdef uint64_t rank, kings
    cdef int best, value
    first *= table.armies[1].king_ways
    for rank in range(own.army.king_ways):
        best = values[rank]
        if not (keys[rank] or best >= WON - 1 or own.kings[rank] & target):
            kings = rank_of(endgames, row.turn, own.kings[rank] | target)
            value = cell_at(&table, (first + kings) * other.king_ways + row.other_kings)
            value = (value_of_step(pair, row, found, rank) if needs_trial(&table, value)
                     else value_before(table.measure, value, False))
            values[rank] = max(best, value)


cdef void step_by_distances(int16_t* values, const int16_t* cells, uint64_t stride,
                            const Bitboard* kings, Bitboard target, uint64_t ways,
                            bint runs_on) noexcept nogil:
    """As value_before for each entry. Fetching comes first, so that the rest is vectorised."""
    cdef int16_t fetched[64]
    cdef int16_t kept = -runs_on
    cdef int16_t unit = -1 if runs_on else WON - 1
    cdef int16_t after, sign, worth, blocked, best
    cdef int count, index
    while ways:
        count = min(ways, <uint64_t>64)
        for index in range(count):
            fetched[index] = cells[index * stride] + 3 * WON * ((kings[index] & target) != 0)
        for index in range(count):
            after, best = fetched[index], values[index]
            sign, blocked = (after < 0) - (after > 0), after > WON
            worth = (-after & kept) + sign * unit - 2 * WON * blocked
            values[index] = max(best, worth)
        values, kings, cells = values + count, kings + count, cells + count * stride
        ways -= count


cdef void step_in_row(Slice* part, const Row* row, const Step* found,
                      const uint64_t* keys) noexcept nogil:
    """Enter one man's move in all entries of a row that has lanes."""
    cdef const Pair* pair = part.pair
    cdef const Bitboard* kings = pair.sides[row.turn].kings
    cdef uint64_t ways = pair.sides[row.turn].army.king_ways
    cdef uint64_t other_ways = pair.sides[row.turn ^ 1].army.king_ways
    cdef Endgame table = pair.sides[row.turn ^ 1].table[0]  # A copy, which no store can alias
    cdef int16_t* values = part.values + row.entry
    cdef Bitboard target = bit(found.move.target)
    cdef uint64_t first = found.index + row.other_kings
    cdef uint64_t rank
    cdef int value, blocked, best
    if found.sideways:
        for rank in range(ways):
            part.options[row.entry + rank] += (kings[rank] & target) == 0
    elif found.direct and table.measure == VERDICT:
        for rank in range(ways):
            blocked = 3 * ((kings[rank] & target) != 0)
            value = STEP_VERDICTS[code_at(table.cells, first + rank * other_ways) | blocked]
            best = values[rank]
            values[rank] = max(best, value)
    elif found.direct:
        step_by_distances(values, <const int16_t*>table.cells + first, other_ways, kings, target,
                          ways, pair.steps_count or table.measure == PLIES_TO_END)
    elif pair.plain and crowned_table(pair, row.turn).by_squares:
        crown_in_row(part, row, found, keys)
    else:
        for rank in range(ways):
            best = values[rank]
            if not (keys[rank] or best >= WON - 1 or kings[rank] & target):
                value = value_of_step(pair, row, found, rank)
                values[rank] = max(best, value)


cdef inline void close_entries(Slice* part, uint64_t entry, int count, const uint8_t* quiet,
                               const uint16_t* captures, int turn) noexcept nogil:
    """As start_entry for each, in arithmetic so narrow that compilers vectorise it."""
    cdef int16_t* values = part.values + entry
    cdef uint8_t* options = part.options + entry
    cdef uint8_t* dues = part.due + entry
    cdef int16_t longest = part.pair.sides[turn].table.longest
    cdef int16_t value, of_capture, distance, negated
    cdef uint8_t left, closed, winning, losing, due
    cdef uint8_t last_due = 0, undecided = 0
    cdef int index
    for index in range(count):
        of_capture = (captures[index] - 2 * WON) & -<int16_t>(captures[index] != 0)
        value = values[index] & -<int16_t>quiet[index] | of_capture
        left = options[index] & -(quiet[index] & (value < WON - 1))
        negated = -value
        distance = WON - max(value, negated)
        value &= -<int16_t>(distance <= longest)
        closed, winning, losing = left == 0, value > 0, value < 0
        due = (distance + 1) & -(winning | (losing & closed))
        values[index] = value
        options[index] = left + 1 - (closed | losing)
        dues[index] = due
        last_due = max(last_due, due)
        undecided += closed ^ 1
    part.last_due = max(part.last_due, <int>last_due)
    part.undecided[turn] += undecided


cdef inline uint64_t bits_of_flags(const uint64_t* eights) noexcept nogil:
    """Gather 64 bytes that are each 0 or 1."""
    cdef uint64_t bits = 0
    cdef int index
    for index in range(8):
        bits |= (eights[index] * 0x0102040810204080ULL >> 56) << 8 * index
    return bits


cdef void close_row(Slice* part, Row* row, const uint64_t* keys, Bitboard occupied) noexcept nogil:
    """Start each entry of a row that has lanes, from its capture or else from its other moves."""
    cdef const Pair* pair = part.pair
    cdef const Side* own = &pair.sides[row.turn]
    cdef const Bitboard* kings = own.kings
    cdef Position position = pair.blank
    cdef uint64_t eights[8]
    cdef uint8_t* quiet = <uint8_t*>eights
    cdef uint16_t captures[64]
    cdef uint64_t first = 0
    cdef uint64_t bits, entry, place
    cdef int count, index
    while first < own.army.king_ways:
        count = min(own.army.king_ways - first, <uint64_t>64)
        entry, place = row.entry + first, row.index + first
        memset(eights, 0, sizeof(eights))
        for index in range(count):
            quiet[index] = (kings[first + index] & occupied | keys[first + index]) == 0
            captures[index] = <uint16_t>keys[first + index]
        if pair.endgames.variant.endgame.no_move_wins:
            for index in range(count):
                if (quiet[index] and part.values[entry + index] == -WON
                        and not part.options[entry + index]):
                    set_up(pair, row.turn, row.own_men, row.other_men, first + index,
                           row.other_kings, &position)
                    part.values[entry + index] = value_by_moves(pair.endgames, own.table, &position)
        close_entries(part, entry, count, quiet, captures, row.turn)
        if row.kept:
            bits = bits_of_flags(eights)
            put_bits(&row.wanted, place, bits)
            if (place & 63) + count > 64:
                put_bits(&row.wanted, (place | 63) + 1, bits >> (64 - (place & 63)))
        first += count


cdef void survey_by_lanes(Slice* part, Row* row, uint64_t* keys) noexcept nogil:
    cdef const Pair* pair = part.pair
    cdef const Side* own = &pair.sides[row.turn]
    cdef const Side* other = &pair.sides[row.turn ^ 1]
    cdef uint64_t ways = own.army.king_ways
    cdef int16_t* values = part.values + row.entry
    cdef Position position = pair.blank
    cdef Bitboard occupied = row.own_men | row.other_men | other.kings[row.other_kings]
    cdef uint64_t rank
    cdef int index
    if count_bits(occupied) + own.army.kings != pair.pieces:  # All are holes.
        for rank in range(ways):
            start_entry(part, row.entry + rank, 0, 0)
        return
    position.turn = row.turn
    position.own = row.own_men
    position.other = occupied ^ row.own_men
    position.kings = other.kings[row.other_kings]
    position.runs[row.turn ^ 1] = other.marks[row.other_kings]
    if start_lanes(part, &position, row.number, keys):
        for rank in range(ways):
            if set_up(pair, row.turn, row.own_men, row.other_men, rank, row.other_kings, &position):
                keys[rank] = with_captures_of_men(pair, &position, keys[rank])
    for rank in range(ways):
        values[rank] = -WON
    for index in range(row.steps.count):
        if not occupied & bit(row.steps.steps[index].move.target):
            step_in_row(part, row, &row.steps.steps[index], keys)
    close_row(part, row, keys, occupied)


cdef void survey(Slice* part, int turn, uint64_t group, uint64_t first_row, uint64_t end_row,
                 uint64_t* keys) noexcept nogil:
    """Start some rows of one placement of the men and one side to move. `keys` is scratch."""
    cdef Pair* pair = part.pair
    cdef const Side* own = &pair.sides[turn]
    cdef const Side* other = &pair.sides[turn ^ 1]
    cdef uint64_t own_rank = men_rank(part, turn, group)
    cdef uint64_t other_rank = men_rank(part, turn ^ 1, group)
    cdef uint64_t first = first_index(pair, turn, own_rank, other_rank)
    cdef uint64_t other_kings
    cdef Row row
    row.turn = turn
    row.own_men = own.men[own_rank]
    row.other_men = other.men[other_rank]
    row.kept = turn < kept_turns(part)
    row.wanted = BitWriter(own.wanted, 0, 0)
    list_steps(pair, turn, row.own_men, other_rank, &row.steps)
    for other_kings in range(first_row, end_row):
        if load_shared(&pair.stop):
            return
        row.other_kings = other_kings
        row.number = group * other.army.king_ways + other_kings
        row.entry = turn * part.half + row.number * own.army.king_ways
        row.index = first + other_kings * own.army.king_ways
        if own.rest_ways:
            survey_by_lanes(part, &row, keys)
        else:
            survey_singly(part, &row)
    flush_bits(&row.wanted)
