# The root: iterative deepening, aspiration windows, several lines, and when to answer.

ctypedef void (*Report)(void* listener, Worker* worker, int rank) noexcept nogil


cdef void start_search(const Variant* variant, Worker* worker,
                       const Position* position) noexcept nogil:
    """Set up the root, which has a legal move. The caller fills in the earlier keys."""
    cdef Node* root = &worker.stack[0]
    cdef Shared* shared = worker.shared
    cdef uint64_t random = shared.seed ^ position_key(position)
    cdef RootMove* entry
    cdef int index, known
    root.position = position[0]
    root.moves = worker.move_stack
    refresh(&worker.state, position, &root.accumulator)
    worker.keys[PAST_PLIES] = position_key(position)
    worker.nodes = worker.published_nodes = worker.next_poll = 0
    worker.stopped = False
    worker.root_count = variant.list_moves(NULL, position, root.moves, True)
    known = probe(&shared.hash_table, hash_key(worker, 0), 0).move
    if known < worker.root_count:
        root.moves[0], root.moves[known] = root.moves[known], root.moves[0]
    for index in range(worker.root_count):
        entry = &worker.roots[index]
        entry.move = root.moves[index]
        entry.score = entry.depth = entry.nodes = 0
        entry.bound = EXACT_SCORE
        entry.inferior = entry.repeats = False
        entry.bias = <int>random_below(&random, 2 * shared.noise + 1) - shared.noise
    worker.roots[0].score = variant.evaluate(NULL, &worker.state, position, &root.accumulator,
                                             -ANY_SCORE, ANY_SCORE)
    worker.roots[0].score = clamp(worker.roots[0].score + keeping_bonus(&shared.keeping, position),
                                  -MAX_EVALUATION, MAX_EVALUATION)
    worker.root_lines[0].moves[0] = worker.roots[0].move
    worker.root_lines[0].length = 1


cdef void restrict_root(Worker* worker, const BitMove* moves, int count) noexcept nogil:
    """Keep only these root moves, of which at least one is legal."""
    cdef int kept = 0
    cdef int index, wanted
    for index in range(worker.root_count):
        for wanted in range(count):
            if same_move(&worker.roots[index].move, &moves[wanted]):
                worker.roots[kept] = worker.roots[index]
                kept += 1
                break
    worker.root_count = kept
    worker.root_lines[0].moves[0] = worker.roots[0].move


cdef void promote(Worker* worker, int index, int rank, int score, int depth) noexcept nogil:
    """Put the root move just searched at this rank, with its line."""
    cdef RootMove best = worker.roots[index]
    while index > rank:
        worker.roots[index] = worker.roots[index - 1]
        if index < worker.shared.lines:
            worker.root_lines[index] = worker.root_lines[index - 1]
        index -= 1
    best.score = score
    best.depth = depth
    worker.roots[rank] = best
    extend_line(&worker.root_lines[rank], &best.move, &worker.variations[1])


cdef int search_root(const Variant* variant, Worker* worker, int rank, int alpha, int beta,
                     int depth) noexcept nogil:
    """Find the best of the root moves from `rank` on. The window and result include the bias."""
    cdef int best = -2 * INFINITE_SCORE
    cdef int index, score, floor, ceiling, reduction
    cdef uint64_t nodes_before
    cdef RootMove* entry
    for index in range(rank, worker.root_count):
        entry = &worker.roots[index]
        if rank == 0 and entry.inferior:
            continue
        nodes_before = worker.nodes
        floor, ceiling = alpha - entry.bias, beta - entry.bias
        score = INFINITE_SCORE * 4
        if entry.repeats:
            score = worker.variations[1].length = 0
        elif index > rank:
            reduction = depth >= 3 and index - rank >= 3 and not entry.move.captured
            score = variant.search_root_move(NULL, worker, &entry.move, floor, floor + 1,
                                             depth - reduction)
        if score > floor and not (worker.stopped or entry.repeats):
            score = variant.search_root_move(NULL, worker, &entry.move, floor, ceiling, depth)
        entry.nodes += worker.nodes - nodes_before
        if worker.stopped:
            break
        best = max(best, score + entry.bias)
        if score > floor:
            alpha = score + entry.bias
            entry.bound = LOWER_BOUND if alpha >= beta else EXACT_SCORE
            promote(worker, index, rank, score, depth)
            if alpha >= beta:
                break
        elif index == rank and worker.shared.lines > 1 and score < entry.score:
            # If the search ends here, this line must not keep a score that has been refuted.
            entry.score, entry.bound = score, UPPER_BOUND
    return best


cdef void search_line(const Variant* variant, Worker* worker, int rank, int depth) noexcept nogil:
    """Search one rank to this depth, in a window round its last score that widens on a miss."""
    cdef int widest = 2 * INFINITE_SCORE - 1
    cdef int guess = worker.roots[rank].score + worker.roots[rank].bias
    cdef int width = worker.tuning.aspiration_window if depth >= 4 else 2 * widest
    cdef int alpha = max(guess - width, -widest)
    cdef int beta = min(guess + width, widest)
    cdef int score
    while True:
        score = search_root(variant, worker, rank, alpha, beta, depth)
        if worker.stopped or alpha < score < beta:
            return
        width *= 2
        if score <= alpha:
            alpha = max(score - width, -widest)
        else:
            beta = min(score + width, widest)


cdef bint settled(Worker* worker, int depth, int score_drop) noexcept nogil:
    """Tell whether to answer now, rather than start another depth."""
    cdef Shared* shared = worker.shared
    cdef RootMove* best = &worker.roots[0]
    cdef double share = <double>best.nodes / (worker.nodes + 1)
    cdef int alarming = worker.tuning.alarming_drop
    cdef double factor
    if shared.hurry:
        if worker.root_count == 1:
            return True
        if depth >= 2 * (WIN_SCORE - max(best.score, -best.score)) + 4:
            return True
    if shared.finishes_depth and worker.nodes * 5 >= shared.max_nodes * 2:
        return True
    if shared.target < 0:
        return False
    # A move that took most of the nodes has no close rival. A falling score means trouble.
    factor = (1.25 - 0.9 * share) * (1 + clamp(score_drop, 0, alarming) / <double>alarming)
    return past(worker, <int64_t>(shared.target * factor))


cdef void deepen(const Variant* variant, Worker* worker, Report report,
                 void* listener) noexcept nogil:
    """Search ever deeper until a limit is met. The answer is left in roots and root_lines."""
    cdef Shared* shared = worker.shared
    cdef int lines = min(shared.lines, worker.root_count) if worker.number == 0 else 1
    cdef int depth, rank, last_score
    for depth in range(1, shared.max_depth + 1):
        # Every other helper runs one depth ahead, to fill the hash table for the rest.
        worker.root_depth = min(depth + (worker.number & 1), <int>DEEPEST)
        last_score = worker.roots[0].score
        for rank in range(lines):
            search_line(variant, worker, rank, worker.root_depth)
            if worker.stopped:
                return
        sort_lines(worker, lines)
        if report != NULL:
            for rank in range(lines):
                report(listener, worker, rank)
        if worker.number == 0 and settled(worker, depth, last_score - worker.roots[0].score):
            return


cdef void sort_lines(Worker* worker, int lines) noexcept nogil:
    """A later line may come out above an earlier one, having searched a fuller hash table."""
    cdef RootMove* roots = worker.roots
    cdef Variation* variations = worker.root_lines
    cdef int end, at
    for end in range(1, lines):
        at = end
        while at > roots[at].inferior and (roots[at].score + roots[at].bias
                                           > roots[at - 1].score + roots[at - 1].bias):
            roots[at], roots[at - 1] = roots[at - 1], roots[at]
            variations[at], variations[at - 1] = variations[at - 1], variations[at]
            at -= 1
