# The tables in a search: the scores below the root.

cdef enum:
    NO_SCORE = -3 * INFINITE_SCORE
    DISTANCE_SCORE = 8950  # Less the plies to the end
    VERDICT_SCORE = 8840  # Less the plies so far and the work that is left, like the next
    UNCONFIRMED_SCORE = 8400  # A draw count may spoil it.
    SPOILT_SCORE = 2  # The opponent may yet slip, or not know the rule.
    DISK_DEPTH = 4  # Nearer the leaves, a database gives only what it has cached.
    MUCH_WORK = 1150  # Only endings of many men have more left.


cdef int steps_to_crown(const Endgames* endgames, const Position* position,
                        int colour) noexcept nogil:
    cdef int width = count_bits(endgames.variant.far_rows[WHITE])
    cdef Bitboard men = pieces_of(position, colour) & ~position.kings
    cdef int steps = 0
    while men:
        steps += endgames.ordinals[colour ^ 1][lowest(men)] // width
        men &= men - 1
    return steps


cdef int spread_of(const Position* position) noexcept nogil:
    """Return the mean distance from a piece to an opponent's, in twelfths of a step."""
    cdef Bitboard own = position.own
    cdef Bitboard other
    cdef int steps = 0
    while own:
        other = position.other
        while other:
            steps += steps_between(lowest(own), lowest(other))
            other &= other - 1
        own &= own - 1
    return 12 * steps // max(count_bits(position.own) * count_bits(position.other), 1)


cdef int work_left(Worker* worker, Node* node, int verdict) noexcept nogil:
    """Guess how far a win is. Whatever cannot be undone, and keeps the win, brings it nearer."""
    cdef const Endgames* endgames = worker.probing.endgames
    cdef const Position* position = &node.position
    cdef int winner = position.turn ^ (verdict < 0)
    cdef int opinion = verdict * endgames.variant.evaluate(NULL, &worker.state, position,
                                                           &node.accumulator, -ANY_SCORE, ANY_SCORE)
    cdef int steps = (8 * steps_to_crown(endgames, position, winner)
                      + 4 * steps_to_crown(endgames, position, winner ^ 1))
    if endgames.variant.flying_kings:  # These often win by a sacrifice, which looks bad.
        return (60 * max(count_bits(position.own | position.other) - 5, 0) + steps
                + 40 - clamp(opinion // 16, -40, 40))
    # Short kings must close in on the others to exchange, and a sacrifice leaves a far harder win.
    return max(820 - clamp(opinion, -200, 600) + steps + spread_of(position)
               + 124 * count_bits(pieces_of(position, winner ^ 1))
               - 64 * count_bits(pieces_of(position, winner)), 0)


cdef inline int searched_verdict(Worker* worker, const Position* position,
                                 int depth) noexcept nogil:
    """What a database excludes is searched on, unless the game itself is within it.

    There the leaves steer the winner, and one without a verdict would look like an escape.
    """
    cdef const Probing* probing = &worker.probing
    cdef int value = own_verdict(probing.endgames, position)
    cdef int effort = READING_EFFORT if probing.root_pieces else 0
    cdef Reading reading = Reading(probing.endgames, True, effort, False, False)
    if value == UNKNOWN:
        value = database_verdict(&reading, position)
    if value == UNKNOWN and reading.missed and (
            depth >= DISK_DEPTH or probing.root_pieces and probing.root_verdict):
        worker.next_poll = 0  # A disk is slow, so look at the clock.
        reading = Reading(probing.endgames, False, effort, False, False)
        value = database_verdict(&reading, position)
    return value


cdef inline bint recall_standing(Worker* worker, const Position* position, int depth,
                                 Standing* standing) noexcept nogil:
    """As find_standing, but without `needed`. A standing with a distance is not kept."""
    cdef Probing* probing = &worker.probing
    cdef uint64_t key = position_key(position) + probing.salt
    cdef uint64_t* kept = &probing.verdicts[(key >> 4) % KEPT_VERDICTS]
    cdef uint64_t counted_key = key + (counts_key(probing.endgames.variant, position) << 32)
    if (kept[0] ^ key) < 16 and kept[0] & 8 or (kept[0] ^ counted_key) < 16:
        standing[0] = Standing(<int>(kept[0] & 3) - 1, -1, -1, (kept[0] & 12) == 4,
                               (kept[0] & 12) == 12, False)
        return True
    if not fill_standing(probing.endgames, position, searched_verdict(worker, position, depth),
                         standing):
        return False
    if standing.distance >= 0:
        return True
    # Bit 3 marks a draw or an unconfirmed win, which is kept whatever the counts.
    if standing.verdict == 0 or standing.unconfirmed and standing.needed < 0:
        kept[0] = key >> 4 << 4 | 8 | 4 * standing.unconfirmed | (standing.verdict + 1)
    elif not standing.unconfirmed:
        kept[0] = counted_key >> 4 << 4 | 4 * standing.spoilt | (standing.verdict + 1)
    return True


cdef int table_score(Worker* worker, Node* node, int ply, int depth) noexcept nogil:
    """Score a position that has no capture, or return NO_SCORE to have it searched."""
    cdef Probing* probing = &worker.probing
    cdef const Position* position = &node.position
    cdef Standing standing
    cdef int work
    if not recall_standing(worker, position, depth, &standing):
        return NO_SCORE
    if standing.verdict == 0:
        # In a drawn game the evaluation still tells which draw is harder for the opponent.
        return NO_SCORE if like_root(worker, position) and probing.root_verdict == 0 else 0
    if standing.spoilt:
        return standing.verdict * SPOILT_SCORE
    if standing.distance >= 0 and not standing.unconfirmed:
        return standing.verdict * (DISTANCE_SCORE - ply - min(standing.distance, 100))
    if like_root(worker, position) and probing.root_verdict and depth > 0:
        return NO_SCORE  # Knowing that it is won does not win it.
    work = work_left(worker, node, standing.verdict)
    if standing.unconfirmed:
        if work > MUCH_WORK:  # Or all such wins would have the lowest score, and look alike.
            work = MUCH_WORK + (work - MUCH_WORK) // 4
        return standing.verdict * max(UNCONFIRMED_SCORE - ply - work, KNOWN_SCORE + MAX_PLY)
    if not probing.endgames.variant.flying_kings:
        work //= 4
    return standing.verdict * max(VERDICT_SCORE - ply - work, UNCONFIRMED_SCORE + MAX_PLY)


cdef inline uint64_t counts_salt(Rules* rules, const Position* position, int score,
                                 int ply) noexcept nogil:
    """Return what a certain win adds to its hash key, or 0 if no running count can spoil it."""
    cdef uint64_t idle = position.reversible_plies
    cdef uint64_t same = 0
    cdef uint64_t diagonal = max(position.diagonal_plies - 1, position.diagonal_total)
    cdef int length = WIN_SCORE - score - ply  # Of a forced win. A table's seems longer than any.
    if endings(rules) == FMJD64_ENDINGS and same_material_plies(position):
        same = position.material_plies
    if not no_progress_plies(rules) or not idle | same | diagonal:
        return 0
    if <int>max(idle, same) + length <= no_progress_plies(rules) and (
            not diagonal or <int>diagonal + length <= DIAGONAL_PLIES):
        return 0
    return mix(idle << 24 | same << 16 | position.diagonal_plies << 8 | position.diagonal_total)


cdef inline HashEntry probe_counted(Rules* rules, const HashTable* hash_table,
                                    const Position* position, uint64_t key, int ply) noexcept nogil:
    """As probe. A key leaves most counts out, so a win found under others is no longer certain."""
    cdef HashEntry entry = probe(hash_table, key, ply)
    cdef HashEntry counted
    cdef int size = max(entry.score, -entry.score)
    cdef uint64_t salt
    if size <= UNCONFIRMED_SCORE:
        return entry
    salt = counts_salt(rules, position, size, ply)
    if not salt:
        return entry
    counted = probe(hash_table, key + salt, ply)
    if counted.bound:
        return counted
    entry.bound &= 0 if size >= FORCED_SCORE else LOWER_BOUND if entry.score > 0 else UPPER_BOUND
    entry.score = UNCONFIRMED_SCORE - ply if entry.score > 0 else ply - UNCONFIRMED_SCORE
    return entry


cdef inline void record_counted(Rules* rules, HashTable* hash_table, const Position* position,
                                uint64_t key, int ply, int score, int move, int depth,
                                int bound) noexcept nogil:
    """As record. A certain win under running counts is stored with them as well."""
    cdef uint64_t salt
    record(hash_table, key, ply, score, move, depth, bound)
    if max(score, -score) > UNCONFIRMED_SCORE:
        salt = counts_salt(rules, position, max(score, -score), ply)
        if salt:
            record(hash_table, key + salt, ply, score, move, depth, bound)
