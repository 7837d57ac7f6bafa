# Solving slices. After the survey, wins and losses spread backwards by un-moves, nearest first,
# and what they never reach is drawn.

cdef enum:
    BATCH_ENTRIES = 8192  # A thread claims small slices so many entries at a time.
    # A larger slice is passed over in bands of so many rows, whose lanes stay in the cache.
    CACHED_ENTRIES = 1 << 19
    BAND_ROWS = 64


cdef inline uint64_t take_due(uint8_t* marks, int count, uint8_t due) noexcept nogil:
    """Clear those of up to 64 marks that are due, and return a bit for each."""
    cdef uint64_t eights[8]
    cdef uint8_t* flags = <uint8_t*>eights
    cdef int index
    memset(eights, 0, sizeof(eights))
    for index in range(count):
        flags[index] = marks[index] == due
        marks[index] &= flags[index] - 1
    return bits_of_flags(eights)


cdef bint pass_entries(Slice* part, int turn, int due, uint64_t first,
                       uint64_t count) noexcept nogil:
    """Make final and un-move those of these entries that are due; tell whether there were any."""
    cdef uint8_t* mark = part.due + turn * part.half + first
    cdef uint8_t* end = mark + count
    cdef uint8_t* options = part.options
    cdef bint in_time = due <= part.pair.sides[turn ^ 1].table.longest
    cdef bint by_lanes = part.pair.sides[turn ^ 1].rest_ways != 0
    cdef bint singly = not by_lanes or part.count[turn ^ 1] > 1
    cdef bint found = False
    cdef bint wanted
    cdef uint64_t start, entry, bits, decided
    cdef Crossing crossing
    crossing.end = 0
    while mark < end and (part.undecided[turn] or part.undecided[turn ^ 1]):
        mark = <uint8_t*>memchr(mark, due, end - mark)
        if mark == NULL or load_shared(&part.pair.stop):
            break
        found, wanted = True, in_time and part.undecided[turn ^ 1] != 0
        start, decided = mark - part.due, 0
        bits = take_due(mark, 64, due) if end - mark >= 64 else take_due(mark, end - mark, due)
        mark += min(end - mark, 64)
        while bits:
            entry = start + lowest(bits)
            bits &= bits - 1
            decided += options[entry] != 0
            options[entry] = 0
            if wanted and by_lanes:
                tell_lanes(part, turn, entry, &crossing)
            if wanted and singly:
                unmove(part, turn, entry)
        part.undecided[turn] -= decided
    return found


cdef bint pass_band(Slice* part, int turn, int due, uint64_t first, uint64_t end) noexcept nogil:
    cdef uint64_t ways = part.pair.sides[turn].army.king_ways
    cdef uint64_t rows = part.pair.sides[turn ^ 1].army.king_ways
    cdef bint found = False
    cdef uint64_t row, ahead
    if end - first == ways:
        found = pass_entries(part, turn, due, 0, part.half)
        end *= <uint64_t>part.count[WHITE] * part.count[BLACK]
    else:
        for row in range(rows):
            ahead = turn * part.half + min(row + 8, rows - 1) * ways
            prefetch(part.due + ahead + first)
            prefetch(part.due + ahead + end - 1)
            found |= pass_entries(part, turn, due, row * ways + first, end - first)
    if found and part.pair.sides[turn ^ 1].rest_ways:
        offer_from_lanes(part, turn ^ 1, due, first, end)
    return found


cdef bint pass_on(Slice* part, int turn, int due, uint64_t first, uint64_t end) noexcept nogil:
    """Pass on the due entries whose mover's kings have a part from `first` to before `end`.

    That touches only the same range of the other side's rows, so threads can share the work. A
    range short of the whole is for a slice of one group.
    """
    cdef bint found = False
    if part.half > part.pair.king_ways or part.half <= CACHED_ENTRIES:
        return pass_band(part, turn, due, first, end)
    while first < end:
        found |= pass_band(part, turn, due, first, min(first + BAND_ROWS, end))
        first += BAND_ROWS
    return found


cdef inline uint64_t verdict_word(const int16_t* values, const uint8_t* options,
                                  uint64_t count) noexcept nogil:
    """Return up to 32 entries as cells. The first loop is one that compilers vectorise."""
    cdef uint64_t eights[4]
    cdef uint8_t* codes = <uint8_t*>eights
    cdef uint64_t word = 0
    cdef uint64_t index, bits
    memset(eights, 0, sizeof(eights))
    for index in range(count):
        codes[index] = ((values[index] > 0) + 2 * (values[index] < 0)) * (options[index] == 0)
    for index in range(4):
        bits = (eights[index] | eights[index] >> 6) & 0x000F000F000F000FULL
        word |= (bits * 0x0001001001001000ULL >> 48) << 16 * index
    return word


cdef void keep_values(const Slice* part, int turn, uint64_t group, uint64_t start,
                      uint64_t end) noexcept nogil:
    """Write a range of a group's entries into the table."""
    cdef const Pair* pair = part.pair
    cdef const Endgame* table = pair.sides[turn].table
    cdef uint64_t first = first_index(pair, turn, men_rank(part, turn, group),
                                      men_rank(part, turn ^ 1, group))
    cdef uint64_t entry = turn * part.half + group * pair.king_ways
    cdef BitWriter cells = BitWriter(table.cells, 0, 0)
    cdef uint64_t index, count
    if table.measure == VERDICT:
        while start < end:
            count = min(32 - (first + start) % 32, end - start)
            put_bits(&cells, 2 * (first + start),
                     verdict_word(part.values + entry + start, part.options + entry + start, count))
            start += count
        flush_bits(&cells)
        return
    cdef int16_t* distances = <int16_t*>table.cells + first
    cdef const int16_t* values = part.values + entry
    cdef const uint8_t* options = part.options + entry
    for index in range(start, end):
        distances[index] = values[index] & -<int16_t>(options[index] == 0)


cdef uint64_t solve_slice(Slice* part, uint64_t* keys) noexcept nogil:
    """Fill in a slice's cells, and return how many those are."""
    cdef Pair* pair = part.pair
    cdef uint64_t groups = <uint64_t>part.count[WHITE] * part.count[BLACK]
    cdef int turns = kept_turns(part)
    cdef int due = 1
    cdef int turn
    cdef bint found
    cdef uint64_t group
    part.undecided[WHITE] = part.undecided[BLACK] = part.last_due = 0
    for turn in range(2):
        for group in range(groups):
            survey(part, turn, group, 0, pair.sides[turn ^ 1].army.king_ways, keys)
    while due <= part.last_due and not load_shared(&pair.stop):
        found = False
        for turn in range(2):
            found |= pass_on(part, turn, due, 0, pair.sides[turn].army.king_ways)
        if not found:  # Verdicts have no distance, so what they decide is due at once.
            due += 1
    if not load_shared(&pair.stop):
        for turn in range(turns):
            for group in range(groups):
                keep_values(part, turn, group, 0, pair.king_ways)
    return turns * part.half


cdef void free_slice(Slice* part) noexcept nogil:
    unmap_pages(part.lanes[WHITE], part.mapped)
    part.lanes[WHITE] = NULL
    part.values = NULL
    part.room = 0


cdef bint make_room(Slice* part) noexcept nogil:
    cdef const Side* side
    cdef uint64_t lanes[2]
    cdef uint64_t entries
    cdef int colour
    part.half = part.pair.king_ways * part.count[WHITE] * part.count[BLACK]
    entries = 2 * part.half
    if entries > part.room:
        free_slice(part)
        for colour in range(2):
            side = &part.pair.sides[colour]
            lanes[colour] = (part.half // side.army.king_ways) * side.rest_ways + 1
        part.mapped = (lanes[WHITE] + lanes[BLACK]) * (sizeof(Lane) + 1) + 4 * entries
        part.lanes[WHITE] = <Lane*>map_pages(part.mapped)
        if part.lanes[WHITE] == NULL:
            return False
        part.lanes[BLACK] = part.lanes[WHITE] + lanes[WHITE]
        part.values = <int16_t*>(part.lanes[BLACK] + lanes[BLACK])
        part.touched[WHITE] = <uint8_t*>part.values + 4 * entries
        part.touched[BLACK] = part.touched[WHITE] + lanes[WHITE]
        part.room = entries
    part.options = <uint8_t*>(part.values + entries)
    part.due = part.options + entries
    return True


cdef bint solve_level(Pair* pair, int level, uint64_t* keys) noexcept nogil:
    """Solve slices of this level until all are claimed. Return False if memory ran out."""
    cdef const Side* white = &pair.sides[WHITE]
    cdef const Side* black = &pair.sides[BLACK]
    cdef uint64_t batch_size = BATCH_ENTRIES // pair.king_ways + 1
    cdef uint64_t batch_start = add_shared(&pair.next_batch, batch_size)
    cdef uint64_t number = 0
    cdef uint64_t solved = 0
    cdef int rest
    cdef Slice part
    memset(&part, 0, sizeof(Slice))
    part.pair = pair
    while part.first[WHITE] < white.army.men_ways and not load_shared(&pair.stop):
        part.count[WHITE] = group_size(pair, WHITE, part.first[WHITE])
        rest = level - <int>(white.order[part.first[WHITE]] >> 56)
        if 0 <= rest < LEVELS:
            part.first[BLACK] = max(black.level_starts[rest], part.first[WHITE] * pair.symmetric)
            while part.first[BLACK] < black.level_starts[rest + 1]:
                part.count[BLACK] = group_size(pair, BLACK, part.first[BLACK])
                if number >= batch_start:
                    if not make_room(&part):
                        free_slice(&part)
                        return False
                    solved += solve_slice(&part, keys)
                    if number + 1 == batch_start + batch_size:
                        add_shared(&pair.done, solved)
                        batch_start, solved = add_shared(&pair.next_batch, batch_size), 0
                number += 1
                part.first[BLACK] += part.count[BLACK]
        part.first[WHITE] += part.count[WHITE]
    add_shared(&pair.done, solved)
    free_slice(&part)
    return True
