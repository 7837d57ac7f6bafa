# The search at the horizon: all captures, which are compulsory, and then crownings.

cdef inline int add_crownings(Rules* rules, const Position* position,
                              BitMove* moves) noexcept nogil:
    cdef Bitboard row = far_row(rules, position.turn)
    if no_move_wins(rules):
        return 0
    return <int>(add_man_moves(rules, moves, position.turn, position.own & ~position.kings & ~row,
                               row & ~(position.own | position.other)) - moves)


cdef int quiesce(Rules* rules, Worker* worker, Node* node, int ply, int alpha,
                 int beta) noexcept nogil:
    """Return the score once the position is quiet."""
    cdef const Position* position = &node.position
    cdef Bitboard hunters
    cdef int best = -INFINITE_SCORE
    cdef int count, index, score
    if broken_through(rules, position):
        return ply - WIN_SCORE
    if counts_every_move(rules, position) and draw_by_count(rules, position) != PLAYING:
        return score_at_draw_count(rules, worker, node, ply, alpha, beta, 0)
    if ply >= MAX_PLY - 1:
        return static_evaluation(rules, worker, node, alpha, beta)

    hunters = must_capture(rules, position)
    if hunters:
        count = add_captures(rules, position, hunters, node.moves)
        if count > 1 and worker.nodes >= worker.next_poll:
            poll(worker)
    else:
        if not has_quiet_move(rules, position):
            return score_without_move(rules, ply)
        if endings(rules) == ONE_PIECE_ENDING and draw_by_count(rules, position) != PLAYING:
            return 0
        if within_tables(worker, position):
            score = table_score(worker, node, ply, 0)
            if score != NO_SCORE:
                return score
        best = static_evaluation(rules, worker, node, alpha, beta)
        if best >= beta:
            return best
        if not worker.tuning.horizon_crownings:
            return best
        count = add_crownings(rules, position, node.moves)

    for index in range(count):
        descend(rules, worker, node, &node.moves[index], count)
        score = -quiesce(rules, worker, node + 1, ply + 1, -beta, -max(alpha, best))
        best = max(best, score)
        if best >= beta or worker.stopped:
            break
    return best
