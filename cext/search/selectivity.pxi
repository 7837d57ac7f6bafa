# Which lines are searched less deeply than the rest, and which more.

cdef enum:
    CRAMPED_LEAD = 4


cdef inline bint is_cramped(Rules* rules, const Position* position, int share) noexcept nogil:
    """Tell whether the side to move is far ahead, but has few moves for so many pieces.

    It may be about to be blocked, and then its lead is worth nothing.
    """
    cdef int pieces = count_bits(position.own)
    return (share != 0 and pieces >= count_bits(position.other) + CRAMPED_LEAD
            and 100 * count_quiet_moves(rules, position) <= share * pieces)


cdef inline bint is_calm(Rules* rules, const Worker* worker,
                         const Position* position) noexcept nogil:
    """Tell whether a lead in a position with no capture can be taken at its face value."""
    return not (threatened(rules, position)
                or is_cramped(rules, position, worker.tuning.cramped_share))


cdef inline bint goes_on(Rules* rules, const Worker* worker, const Node* node) noexcept nogil:
    """Tell whether neither the rules nor the tables know the result of a node with no capture."""
    if endings(rules) == ONE_PIECE_ENDING and draw_by_count(rules, &node.position) != PLAYING:
        return False
    return has_quiet_move(rules, &node.position) and not like_root(worker, &node.position)


cdef inline bint changes_little(Rules* rules, Worker* worker, const Node* node,
                                const BitMove* move) noexcept nogil:
    """Make a quiet move, and tell whether it neither offers, threatens nor crowns anything."""
    cdef Position after
    move_pieces(rules, &node.position, move, &after)
    if (must_capture(rules, &after) or not is_calm(rules, worker, &after)
            or count_bits(after.kings) != count_bits(node.position.kings)):
        return False
    worker.nodes += 1  # Any other move is made again, and counted then.
    return True


cdef inline int late_move_reduction(Rules* rules, const Worker* worker, const Position* after,
                                    int depth, int tried, bint principal) noexcept nogil:
    """Return the plies to take off a late quiet move."""
    cdef const Tuning* tuning = worker.tuning
    cdef int hundredths = worker.shared.reductions[min(depth, 63)][min(tried, 63)]
    if depth < 2 or tried < tuning.full_moves + 2 * principal:
        return 0
    if is_cramped(rules, after, tuning.cramped_share):
        return 0
    if tuning.sacrifice_share != 100 and must_capture(rules, after):
        hundredths = hundredths * tuning.sacrifice_share // 100
    return clamp(hundredths // 100 - principal, 0, depth - 1)
