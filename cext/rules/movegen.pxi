# Quiet moves, the whole move list, and perft.

cdef inline bint broken_through(Rules* rules, const Position* position) noexcept nogil:
    return crowning_wins(rules) and position.kings != 0


cdef inline BitMove* add_quiet(BitMove* move, int origin, int target) noexcept nogil:
    move.captured = 0
    move.origin = origin
    move.target = target
    move.crowned_on_the_way = False
    return move + 1


cdef inline BitMove* add_steps(Rules* rules, BitMove* move, Bitboard targets,
                               int direction) noexcept nogil:
    cdef int target
    while targets:
        target = lowest(targets)
        targets &= targets - 1
        move = add_quiet(move, target - offset(rules, direction), target)
    return move


cdef inline BitMove* add_man_moves(Rules* rules, BitMove* move, int colour, Bitboard men,
                                   Bitboard targets) noexcept nogil:
    cdef int direction
    # Two loops, so that each is unrolled with constant shifts.
    if colour == WHITE:
        for direction in range(4):
            if man_steps(rules, WHITE, direction):
                move = add_steps(rules, move, step(rules, men, direction) & targets, direction)
    else:
        for direction in range(4):
            if man_steps(rules, BLACK, direction):
                move = add_steps(rules, move, step(rules, men, direction) & targets, direction)
    return move


cdef inline int add_quiet_moves(Rules* rules, const Position* position,
                                BitMove* moves) noexcept nogil:
    cdef Bitboard occupied = position.own | position.other
    cdef Bitboard kings = position.own & position.kings & ~barred_king(rules, position)
    cdef Bitboard targets
    cdef BitMove* move = add_man_moves(rules, moves, position.turn, position.own & ~position.kings,
                                       all_squares(rules) & ~occupied)
    while kings:
        targets = king_targets(rules, lowest(kings), occupied)
        while targets:
            move = add_quiet(move, lowest(kings), lowest(targets))
            targets &= targets - 1
        kings &= kings - 1
    return <int>(move - moves)


cdef inline int count_man_moves(Rules* rules, int colour, Bitboard men,
                                Bitboard empty) noexcept nogil:
    cdef int direction
    cdef int count = 0
    for direction in range(4):
        if man_steps(rules, colour, direction):
            count += count_bits(step(rules, men, direction) & empty)
    return count


cdef inline int count_king_steps(Rules* rules, const Position* position) noexcept nogil:
    cdef Bitboard kings = position.own & position.kings & ~barred_king(rules, position)
    cdef int count = 0
    while kings:
        count += count_bits(king_targets(rules, lowest(kings), position.own | position.other))
        kings &= kings - 1
    return count


cdef inline int count_quiet_moves(Rules* rules, const Position* position) noexcept nogil:
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    return (count_man_moves(rules, position.turn, position.own & ~position.kings, empty)
            + count_king_steps(rules, position))


cdef inline bint has_quiet_move(Rules* rules, const Position* position) noexcept nogil:
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    cdef Bitboard kings = position.kings & ~barred_king(rules, position)
    cdef Bitboard able = 0
    cdef int direction
    for direction in range(4):
        able |= step(rules, empty, direction ^ 1) & (
            ~position.kings | kings if man_steps(rules, position.turn, direction) else kings)
    return (able & position.own) != 0


cdef int list_moves(Rules* rules, const Position* position, BitMove* moves,
                    bint ranked) noexcept nogil:
    """Write the legal moves, in a fixed order; return their number, or -1 if they are too many."""
    cdef Bitboard hunters = must_capture(rules, position)
    cdef Hunt hunt
    if broken_through(rules, position):
        return 0
    if not hunters:
        return add_quiet_moves(rules, position, moves)
    hunt_captures(rules, position, hunters, moves, ranked, &hunt)
    return hunt.count if hunt.budget >= 0 else -1


cdef inline int count_single_jumps(Rules* rules, const Position* position) noexcept nogil:
    """Count the captures on a board without kings; or return -1 if any has a second jump."""
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    cdef Bitboard onward = 0
    cdef Bitboard landings
    cdef int direction
    cdef int count = 0
    for direction in range(capture_directions(rules)):
        if man_jumps(rules, position.turn, direction):
            landings = step(rules, step(rules, position.own, direction) & position.other,
                            direction) & empty
            count += count_bits(landings)
            if crowned_in_passing(rules):
                onward |= landings & far_row(rules, position.turn)
            # Straight back is no danger: the square that the man has left counts as occupied.
            onward |= men_with_jump(rules, position.turn, landings, position.other, empty)
    return -1 if onward else count


cdef inline int count_moves(Rules* rules, const Position* position,
                            BitMove* scratch) noexcept nogil:
    cdef Bitboard hunters
    cdef int jumps
    if broken_through(rules, position):
        return 0
    if not position.kings:  # Counting both kinds costs less than a branch that is hard to predict.
        jumps = count_single_jumps(rules, position)
        if jumps >= 0:
            return jumps + (jumps == 0) * count_quiet_moves(rules, position)
    hunters = must_capture(rules, position)
    if hunters:
        return add_captures(rules, position, hunters, scratch)
    return count_quiet_moves(rules, position)


cdef uint64_t perft(Rules* rules, const Position* position, int depth,
                    BitMove* moves) noexcept nogil:
    """Count the lines of `depth` plies, at least 2. `moves` has room for a list a ply."""
    cdef Bitboard hunters = must_capture(rules, position)
    cdef Position child
    cdef uint64_t total = 0
    cdef int count, index
    if broken_through(rules, position):
        return 0
    if hunters:
        count = add_captures(rules, position, hunters, moves)
    else:
        count = add_quiet_moves(rules, position, moves)
    if depth == 2:
        for index in range(count):
            move_pieces(rules, position, &moves[index], &child)
            total += count_moves(rules, &child, moves + count)
    else:
        for index in range(count):
            move_pieces(rules, position, &moves[index], &child)
            total += perft(rules, &child, depth - 1, moves + count)
    return total
