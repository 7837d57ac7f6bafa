# Passing a final value back to the positions of the slice that lead to it.

cdef inline void schedule(Slice* part, uint64_t entry, int value) noexcept nogil:
    cdef int due = distance_of(value) + 1
    part.values[entry] = value
    part.due[entry] = due
    part.last_due = max(part.last_due, due)


cdef inline void offer(Slice* part, int mover, uint64_t entry, int value) noexcept nogil:
    """Tell an entry what one of its moves is worth. Offers come in order of distance."""
    if not part.options[entry]:  # As for holes, and where a capture rules the move out
        return
    part.options[entry] = 0 if value > 0 else part.options[entry] - 1
    if not part.options[entry]:
        part.undecided[mover] -= 1
        schedule(part, entry, max(value, <int>part.values[entry]))


cdef void offer_with_runs(Slice* part, int mover, uint64_t entry, Bitboard kings, int origin,
                          int run, int value) noexcept nogil:
    """Offer to each state from which the move of the king on `origin` makes this run."""
    cdef int first = run_state(mover, kings, 64 + origin)
    cdef int state
    if run >> 6 > 1:
        offer(part, mover, entry + first + (run >> 6) - 2, value)
        return
    for state in range(part.pair.sides[mover].army.states):
        if not first <= state < first + LONGEST_KING_RUN:
            offer(part, mover, entry + state, value)


cdef void offer_with_diagonal(Slice* part, int mover, uint64_t entry, int plies,
                              int value) noexcept nogil:
    """Offer to each state from which a move brings the long diagonal's count to `plies`."""
    cdef const Army* army = &part.pair.sides[mover].army
    cdef uint64_t stride = 1 if army.holds_diagonal else army.king_ways
    cdef int state
    if not army.holds_diagonal:
        entry -= plies * stride
    if plies:
        offer(part, mover, entry + (plies - 1) * stride, value)
        return
    for state in range(DIAGONAL_PLIES + 1):
        offer(part, mover, entry + state * stride, value)


cdef void unmove_on_site(Slice* part, int mover, uint64_t row, Bitboard kings, Bitboard occupied,
                         Bitboard lone_king, int total, int value) noexcept nogil:
    """As unmove_kings, where the state is the plies in all for which the diagonal was held."""
    cdef const Pair* pair = part.pair
    cdef const Side* side = &pair.sides[mover]
    cdef uint64_t stride = 1 if side.army.holds_diagonal else side.army.king_ways
    cdef int least = total - is_held(pair, occupied, lone_king)
    cdef int most = total if total == DIAGONAL_PLIES else least
    cdef Bitboard movers = kings if least >= 0 else 0
    cdef Bitboard origins, moved
    cdef uint64_t entry
    cdef int state
    cdef bint held
    if not side.army.holds_diagonal:
        row -= total * stride
    while movers:
        origins = pair.endgames.variant.endgame.king_targets(NULL, lowest(movers), occupied)
        while origins:
            moved = bit(lowest(movers)) | bit(lowest(origins))
            entry = row + rank_of(pair.endgames, mover, kings ^ moved) * side.army.states
            held = is_held(pair, occupied ^ moved,
                           kings ^ moved if side.army.holds_diagonal else lone_king)
            for state in range(least, most + 1):
                offer(part, mover, entry + state * stride,
                      on_site_diagonal(side.table, state, value) if held else value)
            origins &= origins - 1
        movers &= movers - 1


cdef inline void unmove_kings(Slice* part, int mover, uint64_t row, Bitboard kings,
                              Bitboard occupied, int mark, int value) noexcept nogil:
    """Take back each king move. `row` is the first entry that differs only in these kings."""
    cdef const Endgames* endgames = part.pair.endgames
    cdef int states = part.pair.sides[mover].army.states
    cdef bint has_diagonal = part.pair.has_diagonal
    cdef Bitboard movers = kings
    cdef Bitboard origins, others, before
    cdef uint64_t rank
    if states > 1 and not has_diagonal:
        movers = bit(mark & 63) if mark else 0
    while movers:
        origins = endgames.variant.endgame.king_targets(NULL, lowest(movers), occupied)
        others = kings ^ bit(lowest(movers))
        movers &= movers - 1
        while origins:
            before = others | bit(lowest(origins))
            rank = rank_of(endgames, mover, before)
            if has_diagonal:
                offer_with_diagonal(part, mover, row + rank * states, mark, value)
            elif states > 1:
                offer_with_runs(part, mover, row + rank * states, before, lowest(origins), mark,
                                value)
            else:
                offer(part, mover, row + rank, value)
            origins &= origins - 1


cdef inline Bitboard sidesteps(const Variant* variant, int colour, int square) noexcept nogil:
    if not variant.orthogonal:
        return 0
    return variant.endgame.man_targets(NULL, colour, square) & (<Bitboard>255) << (square & 56)


cdef void unmove_men(Slice* part, int mover, uint64_t entry, uint64_t rank, Bitboard occupied,
                     int value) noexcept nogil:
    """Take back each sideways step. `entry` has the same pieces, with the mover to move."""
    cdef const Pair* pair = part.pair
    cdef const Side* side = &pair.sides[mover]
    cdef uint64_t stride = pair.king_ways * (part.count[BLACK] if mover == WHITE else 1)
    cdef Bitboard men = side.men[rank]
    cdef Bitboard movers = men
    cdef Bitboard origins
    cdef uint64_t earlier
    entry -= (side.places[rank] - part.first[mover]) * stride
    while movers:
        origins = sidesteps(pair.endgames.variant, mover, lowest(movers)) & ~occupied
        while origins:
            earlier = rank_of(pair.endgames, mover,
                              men ^ bit(lowest(movers)) ^ bit(lowest(origins)))
            offer(part, mover, entry + (side.places[earlier] - part.first[mover]) * stride, value)
            origins &= origins - 1
        movers &= movers - 1


cdef inline void unmove(Slice* part, int turn, uint64_t entry) noexcept nogil:
    """Offer the value of an entry to all that reach it by a move that no lane covers."""
    cdef const Pair* pair = part.pair
    cdef int mover = turn ^ 1
    cdef const Side* moved = &pair.sides[mover]
    cdef const Side* waiting = &pair.sides[turn]
    cdef int value = value_before(moved.table.measure, part.values[entry], True)
    cdef uint64_t rest = entry - turn * part.half
    cdef uint64_t group = 0
    cdef uint64_t moved_men = <uint32_t>moved.order[part.first[mover]]
    cdef uint64_t waiting_men = <uint32_t>waiting.order[part.first[turn]]
    cdef uint64_t moved_kings, waiting_kings, row
    cdef Bitboard occupied
    if part.half > pair.king_ways:
        group, rest = rest // pair.king_ways, rest % pair.king_ways
        moved_men, waiting_men = men_rank(part, mover, group), men_rank(part, turn, group)
    moved_kings, waiting_kings = rest // waiting.army.king_ways, rest % waiting.army.king_ways
    occupied = (moved.men[moved_men] | moved.kings[moved_kings]
                | waiting.men[waiting_men] | waiting.kings[waiting_kings])
    row = mover * part.half + group * pair.king_ways + waiting_kings * moved.army.king_ways
    if pair.has_diagonal and pair.blank.one_count:
        unmove_on_site(part, mover, row, moved.kings[moved_kings], occupied,
                       moved.kings[moved_kings] if moved.army.holds_diagonal
                       else waiting.kings[waiting_kings],
                       moved.marks[moved_kings] + waiting.marks[waiting_kings], value)
    elif not moved.rest_ways:
        unmove_kings(part, mover, row, moved.kings[moved_kings], occupied, moved.marks[moved_kings]
                     + (waiting.marks[waiting_kings] if pair.has_diagonal else 0), value)
    if part.count[mover] > 1:
        unmove_men(part, mover, row + moved_kings, moved_men, occupied, value)
