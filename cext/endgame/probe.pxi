# The value of a position: from its table, or from its successors.

cdef inline int distance_of(int value) noexcept nogil:
    return WON - max(value, -value)


cdef inline int value_before(Measure measure, int value, bint runs_on) noexcept nogil:
    """Return what a move is worth that leaves the opponent with this value."""
    cdef int sign = (value < 0) - (value > 0)
    if measure == VERDICT:
        return -value
    if measure == PLIES_TO_END or runs_on:
        return -value - sign
    return sign * (WON - 1)


cdef inline int within_limit(const Endgame* table, int value) noexcept nogil:
    return value if distance_of(value) <= table.longest else 0


cdef inline bint needs_trial(const Endgame* table, int value) noexcept nogil:
    """Tell whether a win in this table may be none, even with all counts at their start."""
    return (value != 0) & (max(value, -value) < table.surely_in_time)


cdef inline int on_site_diagonal(const Endgame* table, int total, int value) noexcept nogil:
    """Return the value where the lone king holds the long diagonal, after `total` plies there.

    The site then draws at an earlier point of the leading count, which must have more left.
    """
    cdef int drawn_at = DIAGONAL_PLIES if total >= DIAGONAL_PLIES else THREE_KINGS_PLIES
    cdef int most = WON - (table.longest - drawn_at + 1)
    return value if distance_of(value) == 0 else clamp(value, -most, most)


cdef inline int under_counts(const Endgame* table, const Position* position,
                             int value) noexcept nogil:
    """Turn the best of a position's moves into its value."""
    if table.measure == PLIES_ON_SITE_COUNT and position.diagonal_plies:
        value = on_site_diagonal(table, position.diagonal_total, value)
    return within_limit(table, value)


cdef inline void prime_counts(const Variant* variant, Measure measure,
                              Position* position) noexcept nogil:
    """Set the counts so that after a move they show whether they ran on or started afresh."""
    cdef int diagonal_plies = position.diagonal_plies
    if position.one_count != (measure == PLIES_ON_SITE_COUNT):
        position.one_count = measure == PLIES_ON_SITE_COUNT
        variant.start_counts(NULL, position)
        position.diagonal_plies = diagonal_plies
    position.reversible_plies = position.material_plies = 0
    if variant.endgame.countdown_awaits_diagonal:  # A table's values depend on the pieces alone.
        position.countdown_rule = TWELVE_MOVES if three_kings_against_one(position) else PLAYING
    position.countdown = position.countdown_rule != PLAYING


cdef inline int value_without_move(const Variant* variant) noexcept nogil:
    return WON if variant.endgame.no_move_wins else -WON


cdef inline int value_of_move(const Endgames* endgames, Measure measure, const Position* primed,
                              const BitMove* move) noexcept nogil:
    cdef Position child
    cdef int value
    endgames.variant.play(NULL, primed, move, &child)
    value = look_up(endgames, measure, &child)
    if value == UNKNOWN:
        return UNKNOWN
    if count_runs_on(endgames.variant, primed, &child):
        if measure == PLIES_ON_SITE_COUNT and child.countdown_rule != primed.countdown_rule:
            # The third king is crowned, and its countdown goes on from the same-material count.
            value += ((value < 0) - (value > 0)) * (same_material_plies(&child) - THREE_KINGS_PLIES)
        return value_before(measure, value, True)
    # A crowning on the long diagonal can start a countdown that is shorter than its table's.
    if measure == PLIES_ON_COUNT and 0 < child.countdown < distance_of(value):
        return 0
    if measure == PLIES_ON_COUNT:
        value = value_from_start(endgames, &child, value)
    return value if value == UNKNOWN else value_before(measure, value, False)


cdef inline int best_value(const Endgames* endgames, Measure measure, const Position* primed,
                           const BitMove* moves, int count) noexcept nogil:
    cdef int best = -WON
    cdef int index, value
    for index in range(count):
        value = value_of_move(endgames, measure, primed, &moves[index])
        if value == UNKNOWN:
            return UNKNOWN
        best = max(best, value)
        if best >= WON - 1:
            break
    return best


cdef int value_by_moves(const Endgames* endgames, const Endgame* table,
                        const Position* position) noexcept nogil:
    """Work out the value of a position of this table from those of its successors."""
    cdef const Variant* variant = endgames.variant
    cdef Position primed = position[0]
    cdef BitMove moves[MAX_MOVES]
    cdef int count = variant.list_moves(NULL, position, moves, True)
    cdef int best
    if count <= 0:
        return value_without_move(variant)
    if variant.endgame.one_piece_each_draws:
        if variant.find_ending(NULL, position, 1) == ONE_PIECE_EACH:
            return 0
    prime_counts(variant, table.measure, &primed)
    best = best_value(endgames, table.measure, &primed, moves, count)
    return best if best == UNKNOWN else under_counts(table, position, best)


cdef int look_up(const Endgames* endgames, Measure measure,
                 const Position* position) noexcept nogil:
    """Return a value, or UNKNOWN. The position passes fits_tables, or follows one that does."""
    cdef const Variant* variant = endgames.variant
    cdef const Endgame* table
    if variant.endgame.crowning_wins and position.kings:
        return -WON if position.other & position.kings else WON
    if not position.own:
        return value_without_move(variant)
    if measure >= PLIES_ON_COUNT and position.diagonal_plies > DIAGONAL_PLIES:
        return 0
    table = endgames.tables[<int>measure][material_of(position)]
    if table == NULL:
        return UNKNOWN
    if table.cells != NULL:
        return cell_at(table, index_of(endgames, table, position))
    if table.tokens == NULL:
        return UNKNOWN
    if variant.endgame.count_king_moves(NULL, position) < 0:
        return value_by_moves(endgames, table, position)
    return packed_at(table, index_of(endgames, table, position))


cdef inline bint can_arise(const Variant* variant, const Position* position) noexcept nogil:
    """A position that was set up may have a man on its crowning row, which no table holds."""
    return position.other != 0 and not ~position.kings & (
        position.own & variant.far_rows[position.turn]
        | position.other & variant.far_rows[position.turn ^ 1])


cdef inline bint fits_tables(const Endgames* endgames, const Position* position) noexcept nogil:
    return (count_bits(position.own | position.other) <= endgames.pieces
            and can_arise(endgames.variant, position))


cdef inline int own_verdict(const Endgames* endgames, const Position* position) noexcept nogil:
    """Return WON, 0, -WON or UNKNOWN, with the draw counts ignored."""
    return look_up(endgames, VERDICT, position) if fits_tables(endgames, position) else UNKNOWN


cdef bint find_quickest(const Endgames* endgames, const Position* position,
                        BitMove* move) noexcept nogil:
    """Find the next move of a won game, played quickly and defended slowly, if one is known."""
    cdef Position primed = position[0]
    cdef BitMove moves[MAX_MOVES]
    cdef int value, index
    if not fits_tables(endgames, position):
        return False
    value = look_up(endgames, PLIES_TO_END, position)
    if value == UNKNOWN or value == 0:
        return False
    prime_counts(endgames.variant, PLIES_TO_END, &primed)
    for index in range(endgames.variant.list_moves(NULL, position, moves, True)):
        if value_of_move(endgames, PLIES_TO_END, &primed, &moves[index]) == value:
            move[0] = moves[index]
            return True
    return False
