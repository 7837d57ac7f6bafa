# Principal variation search. There is no null move: draughts is full of zugzwang.

cdef inline bint repeats(const Worker* worker, const Position* position, int ply) noexcept nogil:
    cdef const uint64_t* key = &worker.keys[PAST_PLIES + ply]
    cdef int back
    for back in range(4, <int>min(position.reversible_plies, <uint32_t>PAST_PLIES) + 1, 2):
        if key[-back] == key[0]:
            return True
    return False


cdef int score_at_draw_count(Rules* rules, Worker* worker, Node* node, int ply, int alpha,
                             int beta, int depth) noexcept nogil:
    """Score a draw, give or take 1: not every opponent knows the rule, and some will play on."""
    cdef Position drawn = node.position
    cdef int score = 0
    if must_capture(rules, &drawn):
        return 1
    if not has_quiet_move(rules, &drawn):
        return score_without_move(rules, ply)
    if depth <= 0 or endings(rules) == ONE_PIECE_ENDING:
        return 0
    start_counts(rules, &node.position)
    if alpha <= 0 < beta:
        score = search(rules, worker, node, ply, MAX_EVALUATION, MAX_EVALUATION + 1,
                       depth) > MAX_EVALUATION
    if score == 0 and alpha < 0 <= beta:
        score -= search(rules, worker, node, ply, -MAX_EVALUATION - 1, -MAX_EVALUATION,
                        depth) < -MAX_EVALUATION
    node.position = drawn
    return score


cdef inline int discounted(int score, int margin) noexcept nogil:
    """Take a margin off an estimate. A proven win stands."""
    return score if score > MAX_EVALUATION else score - margin


cdef inline int probcut(Rules* rules, Worker* worker, Node* node, int ply, int beta, int depth,
                        HashEntry entry) noexcept nogil:
    """Return beta or more if a shallower search is so far above it that this one is needless."""
    cdef const Tuning* tuning = worker.tuning
    cdef int shortfall = depth - entry.depth
    cdef int margin = tuning.hash_margin * (shortfall + 1)
    if (entry.bound & LOWER_BOUND and tuning.hash_margin and 0 < shortfall <= 4
            and entry.score >= beta + margin):
        return discounted(entry.score, margin)

    margin = tuning.probcut_margin * depth // 10
    depth = min(depth * tuning.probcut_share // 100, depth - 1)
    if depth == 0 or beta + margin >= MAX_EVALUATION:
        return -INFINITE_SCORE
    if entry.bound & UPPER_BOUND and entry.depth >= depth and entry.score < beta + margin:
        return -INFINITE_SCORE
    if static_evaluation(rules, worker, node, beta - 1, beta) < beta:
        return -INFINITE_SCORE
    return discounted(search_moves(rules, worker, node, ply, beta + margin - 1, beta + margin,
                                   depth, True), margin)


cdef int search(Rules* rules, Worker* worker, Node* node, int ply, int alpha, int beta,
                int depth) noexcept nogil:
    """Return the score of a node below the root; it means nothing once the worker has stopped."""
    cdef const Position* position = &node.position
    worker.variations[ply].length = 0
    if position.reversible_plies or counts_every_move(rules, position):
        if draw_by_count(rules, position) != PLAYING:
            return score_at_draw_count(rules, worker, node, ply, alpha, beta, depth)
    if depth <= 0 and position.reversible_plies < 4:
        return quiesce(rules, worker, node, ply, alpha, beta)
    worker.keys[PAST_PLIES + ply] = position_key(position)
    if repeats(worker, position, ply):
        return 0
    if depth <= 0 or ply >= MAX_PLY - 1 or broken_through(rules, position):
        return quiesce(rules, worker, node, ply, alpha, beta)
    return search_moves(rules, worker, node, ply, alpha, beta, depth, False)


cdef int search_moves(Rules* rules, Worker* worker, Node* node, int ply, int alpha, int beta,
                      int depth, bint in_probcut) noexcept nogil:
    cdef const Position* position = &node.position
    cdef const Tuning* tuning = worker.tuning
    cdef HashTable* hash_table = &worker.shared.hash_table
    # The same pieces are another problem with fewer moves left to win in, or other draw rules.
    cdef uint64_t key = hash_key(worker, ply) + 0x9E3779B97F4A7C15ULL * (
        position.countdown + 256 * runs_one_count(rules, position))
    cdef bint principal = beta - alpha > 1
    cdef bint prunable = not (principal or in_probcut) and -MAX_EVALUATION < beta < MAX_EVALUATION
    cdef int best = -INFINITE_SCORE
    cdef int best_index = NO_MOVE
    cdef int count, tried, index, score, margin, reduction, below
    cdef int futility_score = beta - 1  # The static evaluation less the margin, where it is tried
    cdef int hope = beta  # The most that a calm move is expected to give
    cdef bint tabled = False  # The endgame tables will answer, so nothing else need be looked up.
    cdef Bitboard hunters
    cdef HashEntry entry
    cdef BitMove* move

    if worker.nodes >= worker.next_poll:
        poll(worker)
    if worker.stopped:
        return 0
    if alpha >= WIN_SCORE - ply:  # A shorter win is known.
        return alpha

    # Evaluate and list the moves while the hash table's bucket arrives. Most captures are forced,
    # and need no bucket.
    hunters = must_capture(rules, position)
    if hunters:
        count = add_captures(rules, position, hunters, node.moves)
    elif within_tables(worker, position) and not like_root(worker, position):
        tabled = True
        count = add_quiet_moves(rules, position, node.moves)
    else:
        prefetch(bucket_of(hash_table, key))
        if prunable and depth <= tuning.futility_depth:
            margin = tuning.futility_margin * depth
            score = static_evaluation(rules, worker, node, alpha + margin, beta + margin)
            if score - margin >= beta and is_calm(rules, worker, position):
                futility_score = score - margin
                if futility_score >= beta + tuning.hasty_margin and goes_on(rules, worker, node):
                    return futility_score
            elif 0 < tuning.hopeless_margin * (3 + depth) < 3 * (beta - score):
                hope = score + tuning.hopeless_margin
        count = add_quiet_moves(rules, position, node.moves)
    if count == 0:
        return score_without_move(rules, ply)
    if endings(rules) == ONE_PIECE_ENDING and draw_by_count(rules, position) != PLAYING:
        return 0

    # A forced move costs no depth, and is not worth an entry.
    if count == 1:
        descend(rules, worker, node, node.moves, count)
        score = -search(rules, worker, node + 1, ply + 1, -beta, -alpha, depth)
        if principal:
            extend_line(&worker.variations[ply], node.moves, &worker.variations[ply + 1])
        return score

    if tabled:
        score = table_score(worker, node, ply, depth)
        if score != NO_SCORE:
            return score

    # Use an earlier result.
    entry = probe_counted(rules, hash_table, position, key, ply)
    if not principal and entry.depth >= depth:
        if entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND):
            return entry.score
    if like_root(worker, position) and not hunters:
        score = table_score(worker, node, ply, depth)
        if score != NO_SCORE:
            return score

    # Reverse futility: near the horizon, a calm position far above beta stays there.
    if futility_score >= beta:
        return futility_score

    if prunable and depth > tuning.futility_depth and not hunters:
        score = probcut(rules, worker, node, ply, beta, depth, entry)
        if worker.stopped:
            return 0
        if score >= beta:
            return score

    if entry.move >= count:
        entry.move = NO_MOVE
    # Internal iterative reduction: with no move to guide it the search is costly, and the next
    # depth will have one.
    if entry.move == NO_MOVE and 0 < tuning.iir_depth <= depth:
        depth -= 1
    below = depth - 1
    if not hunters and is_cramped(rules, position, tuning.cramped_share * 2 // 3):
        below = depth

    for tried in range(count):
        # The hash table's move often cuts off, and then the others need no ordering.
        if tried == 0 and entry.move != NO_MOVE:
            index = entry.move
        else:
            if tried == (entry.move != NO_MOVE):
                order_moves(rules, worker, node, count, entry.move)
            index = take_best(node.moves, count)
        move = &node.moves[index]
        if hope < beta and tried and changes_little(rules, worker, node, move):
            best = max(best, hope)
            continue
        descend(rules, worker, node, move, count)

        if tried == 0:
            score = -search(rules, worker, node + 1, ply + 1, -beta, -alpha, below)
        else:
            reduction = 0 if hunters else late_move_reduction(rules, worker, &node[1].position,
                                                              depth, tried, principal)
            score = -search(rules, worker, node + 1, ply + 1, -alpha - 1, -alpha,
                            below - reduction)
            if score > alpha and reduction:
                score = -search(rules, worker, node + 1, ply + 1, -alpha - 1, -alpha, below)
            if alpha < score < beta:
                score = -search(rules, worker, node + 1, ply + 1, -beta, -alpha, below)
        if worker.stopped:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha = score
            best_index = index
            if principal:
                extend_line(&worker.variations[ply], move, &worker.variations[ply + 1])
            if score >= beta:
                if tried or entry.move == NO_MOVE:
                    update_history(worker, node, count, index, depth)
                break

    record_counted(
        rules, hash_table, position, key, ply, best, min(best_index, <int>NO_MOVE), depth,
        LOWER_BOUND if best >= beta else UPPER_BOUND if best_index == NO_MOVE else EXACT_SCORE)
    return best


cdef int search_root_move(Rules* rules, Worker* worker, const BitMove* move, int alpha, int beta,
                          int depth) noexcept nogil:
    descend(rules, worker, &worker.stack[0], move, 0)
    return -search(rules, worker, &worker.stack[1], 1, -beta, -alpha, depth - 1)
