# Solving slices. Each position first gets the best of its moves that leave the slice, and a count
# of those that stay. Wins and losses then spread backwards by un-moves, nearest first, and what
# they never reach is drawn.

cdef enum:
    BATCH_ENTRIES = 8192  # A thread claims small slices so many entries at a time.

cdef struct Step:  # A man's move, to a square that a king may yet turn out to hold
    BitMove move
    bint sideways
    bint direct  # It changes only the men's part of the index, which then starts at `index`.
    uint64_t index

cdef struct Steps:
    int count
    Step steps[3 * MOST_TABLE_PIECES]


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
                                          position.countdown_rule != PLAYING))
        else:
            best = max(best, value_of_move(pair.endgames, table.measure, position, &found.move))
        if best >= WON - 1:
            options[0] = 0
            break
    return best


cdef void survey(Slice* part, int turn, uint64_t group, bint kept) noexcept nogil:
    """Start the entries of one placement of the men and one side to move."""
    cdef Pair* pair = part.pair
    cdef const EndgameRules* rules = &pair.endgames.variant.endgame
    cdef const Side* own = &pair.sides[turn]
    cdef const Side* other = &pair.sides[turn ^ 1]
    cdef uint64_t own_rank = men_rank(part, turn, group)
    cdef uint64_t other_rank = men_rank(part, turn ^ 1, group)
    cdef Bitboard own_men = own.men[own_rank]
    cdef Bitboard other_men = other.men[other_rank]
    cdef uint64_t entry = turn * part.half + group * pair.king_ways
    cdef uint64_t to_index = first_index(pair, turn, own_rank, other_rank) - entry
    cdef bint by_rule = rules.one_piece_each_draws and pair.pieces == 2
    cdef BitWriter wanted = BitWriter(own.wanted, 0, 0)
    cdef Position position = pair.blank
    cdef uint64_t own_kings, other_kings, rested
    cdef int options, value
    cdef Steps steps
    list_steps(pair, turn, own_men, other_rank, &steps)
    for other_kings in range(other.army.king_ways):
        if load_shared(&pair.stop):
            return
        for own_kings in range(own.army.king_ways):
            options = value = 0
            if set_up(pair, turn, own_men, other_men, own_kings, other_kings, &position):
                options = rules.count_king_moves(NULL, &position)
                if options >= 0 and kept:
                    put_bits(&wanted, entry + to_index, 1)
                if options < 0 or by_rule:
                    options, value = 0, value_by_moves(pair.endgames, own.table, &position)
                else:
                    rested = own_kings  # A man's move ends the run of a king.
                    if own.army.states > 1:
                        rested -= own_kings % own.army.states
                    value = best_step(pair, &steps, &position,
                                      rested * other.army.king_ways + other_kings, &options)
                    if value == -WON and not options and rules.no_move_wins:
                        value = value_by_moves(pair.endgames, own.table, &position)
                    value = within_limit(own.table, value)
            part.values[entry] = value
            part.options[entry] = options + (options != 0 and value >= 0)  # Then it cannot lose.
            part.undecided[turn] += options != 0
            part.due[entry] = 0
            if value > 0 or (value < 0 and not options):
                schedule(part, entry, value)
            entry += 1
    flush_bits(&wanted)


cdef bint pass_on(Slice* part, int turn, int due) noexcept nogil:
    """Make final and un-move the entries that are due; tell whether there were any."""
    cdef uint8_t* end = part.due + (turn + 1) * part.half
    cdef uint8_t* mark = end - part.half
    cdef bint in_time = due <= part.pair.sides[turn].table.longest
    cdef bint found = False
    cdef uint64_t entry
    while mark < end and (part.undecided[turn] or part.undecided[turn ^ 1]):
        if mark[0] != due:
            mark = <uint8_t*>memchr(mark, due, end - mark)
            if mark == NULL or load_shared(&part.pair.stop):
                break
        found = True
        entry = mark - part.due
        mark[0] = 0
        mark += 1
        if part.options[entry]:
            part.options[entry] = 0
            part.undecided[turn] -= 1
        if in_time and part.undecided[turn ^ 1]:
            unmove(part, turn, entry)
    return found


cdef void keep_values(const Slice* part, int turn, uint64_t group) noexcept nogil:
    cdef const Pair* pair = part.pair
    cdef const Endgame* table = pair.sides[turn].table
    cdef uint64_t first = first_index(pair, turn, men_rank(part, turn, group),
                                      men_rank(part, turn ^ 1, group))
    cdef uint64_t entry = turn * part.half + group * pair.king_ways
    cdef BitWriter cells = BitWriter(table.cells, 0, 0)
    cdef uint64_t index
    for index in range(pair.king_ways):
        put_cell(&cells, table, first + index,
                 part.values[entry + index] * (part.options[entry + index] == 0))
    flush_bits(&cells)


cdef uint64_t solve_slice(Slice* part) noexcept nogil:
    """Fill in a slice's cells, and return how many those are."""
    cdef Pair* pair = part.pair
    cdef uint64_t groups = <uint64_t>part.count[WHITE] * part.count[BLACK]
    # A slice that is its own mirror image has the same positions for both sides.
    cdef int turns = 1 if pair.symmetric and part.first[WHITE] == part.first[BLACK] else 2
    cdef int due = 1
    cdef int turn
    cdef uint64_t group
    part.undecided[WHITE] = part.undecided[BLACK] = part.last_due = 0
    for turn in range(2):
        for group in range(groups):
            survey(part, turn, group, turn < turns)
    while due <= part.last_due and not load_shared(&pair.stop):
        # Verdicts have no distance, so what they decide is due at once.
        if not pass_on(part, WHITE, due) | pass_on(part, BLACK, due):
            due += 1
    if not load_shared(&pair.stop):
        for turn in range(turns):
            for group in range(groups):
                keep_values(part, turn, group)
    return turns * part.half


cdef bint make_room(Slice* part, uint64_t* room) noexcept nogil:
    cdef uint64_t entries
    part.half = part.pair.king_ways * part.count[WHITE] * part.count[BLACK]
    entries = 2 * part.half
    if entries > room[0]:
        free(part.values)
        part.values = <int16_t*>calloc(entries, 4)
        room[0] = entries
    if part.values == NULL:
        return False
    part.options = <uint8_t*>(part.values + entries)
    part.due = part.options + entries
    return True


cdef bint solve_level(Pair* pair, int level) noexcept nogil:
    """Solve slices of this level until all are claimed. Return False if memory ran out."""
    cdef const Side* white = &pair.sides[WHITE]
    cdef const Side* black = &pair.sides[BLACK]
    cdef uint64_t batch_size = BATCH_ENTRIES // pair.king_ways + 1
    cdef uint64_t batch_start = add_shared(&pair.next_batch, batch_size)
    cdef uint64_t number = 0
    cdef uint64_t room = 0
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
                    if not make_room(&part, &room):
                        return False
                    solved += solve_slice(&part)
                    if number + 1 == batch_start + batch_size:
                        add_shared(&pair.done, solved)
                        batch_start, solved = add_shared(&pair.next_batch, batch_size), 0
                number += 1
                part.first[BLACK] += part.count[BLACK]
        part.first[WHITE] += part.count[WHITE]
    add_shared(&pair.done, solved)
    free(part.values)
    return True
