# Trying an unconfirmed win: playing it out under the game's own counts, against every defence,
# until each line reaches a position whose standing is certain.

cdef enum Fate:  # Of a win. The winner wants the highest.
    SPOILT
    UNCONFIRMED
    CONFIRMED

cdef enum:
    FATE_BITS = 2
    FATES_FROM_START = 1 << 18
    KEY_SHIFT = 26  # An entry is a key, the slack with which its Fate was found, and that Fate.

cdef struct Trial:
    const Endgames* endgames
    uint64_t* fates  # A hash table
    uint64_t mask
    uint64_t salt
    int64_t effort  # Positions whose moves may still be tried
    bint building  # Only the tables of the count are there.


cdef inline Fate fate_of(const Standing* standing) noexcept nogil:
    return SPOILT if standing.spoilt else UNCONFIRMED if standing.unconfirmed else CONFIRMED


cdef inline Fate better_fate(bint winning, Fate one, Fate other) noexcept nogil:
    return one if (one > other) == winning else other


cdef inline bint counted_standing(const Endgames* endgames, const Position* position,
                                  Standing* standing) noexcept nogil:
    """As find_standing, one move after a position that is led by the same-material count."""
    cdef int value = look_up(endgames, PLIES_ON_COUNT, position)
    cdef int idle = idle_plies_left(endgames.variant, position)
    cdef int needed = distance_of(value)
    if value != UNKNOWN and not position.material_plies:
        value = value_from_start(endgames, position, value)
    standing[0] = Standing((value > 0) - (value < 0), -1, needed, False, False, False)
    if position.material_plies:
        standing.spoilt = needed > (plies_left(endgames.variant, position) if idle else 0)
        standing.unconfirmed = needed > idle and not standing.spoilt
    return value != UNKNOWN


cdef Fate try_moves(Trial* trial, const Position* position, bint winning, BitMove* moves, int ply,
                    int depth) noexcept nogil:
    """Only the moves for which no table gives a distance use up depth."""
    cdef const Variant* variant = trial.endgames.variant
    cdef Fate goal = CONFIRMED if winning else SPOILT
    cdef Fate best = SPOILT if winning else CONFIRMED
    cdef int count = variant.list_moves(NULL, position, moves, True)
    cdef int open_moves = 0
    cdef int index, other, plies
    cdef Position child
    cdef Standing standing
    if count < 0:
        return UNCONFIRMED
    for index in range(count):
        variant.play(NULL, position, &moves[index], &child)
        if not (counted_standing(trial.endgames, &child, &standing) if trial.building
                else find_standing(trial.endgames, &child, &standing)):
            best = better_fate(winning, best, UNCONFIRMED)
        elif standing.verdict != (-1 if winning else 1):
            continue
        elif not standing.unconfirmed:
            if fate_of(&standing) == goal:
                return goal
        else:
            plies = standing.needed if standing.needed >= 0 else standing.distance
            if plies >= 0 and winning and not child.reversible_plies and child.material_plies:
                plies = max(plies - 4, 0)  # A man's move wins time on the idle count.
            moves[open_moves] = moves[index]
            moves[open_moves].order = plies
            open_moves += 1
    for index in range(open_moves):  # The quickest win, or the longest defence, first
        for other in range(index + 1, open_moves):
            if moves[other].order != moves[index].order and (
                    moves[other].order < moves[index].order) == winning:
                moves[index], moves[other] = moves[other], moves[index]
        variant.play(NULL, position, &moves[index], &child)
        best = better_fate(winning, best, try_win(
            trial, &child, not winning, moves + open_moves, ply + 1,
            depth - (moves[index].order < 0)))
        if best == goal:
            break
    return best


cdef Fate try_win(Trial* trial, const Position* position, bint winning, BitMove* moves, int ply,
                  int depth) noexcept nogil:
    """A win that is confirmed is so with more slack too, and one that is spoilt with less."""
    cdef uint64_t slack = slack_of(trial.endgames.variant, position)
    cdef uint64_t key = position_key(position) + trial.salt + mix(position.countdown_rule)
    cdef uint64_t keys[3]  # By Fate. A deeper try may settle what is unconfirmed.
    cdef uint64_t kept, found
    cdef int index
    cdef Fate fate
    keys[<int>SPOILT], keys[<int>CONFIRMED] = key, key ^ 1
    keys[<int>UNCONFIRMED] = mix(key + (slack << 8) + <uint64_t>depth)
    for index in range(3):
        kept = load_shared(&trial.fates[keys[index] & trial.mask])
        if (kept ^ keys[index]) >> KEY_SHIFT == 0 and <int>(kept & 3) == index:
            found = (kept & (bit(KEY_SHIFT) - 1)) >> FATE_BITS
            if covers(slack, found) if index == <int>CONFIRMED else covers(found, slack):
                return <Fate>index
    if depth <= 0 or ply >= MAX_PLY or trial.effort <= 0:
        return UNCONFIRMED
    trial.effort -= 1
    fate = try_moves(trial, position, winning, moves, ply, depth)
    key = keys[<int>fate]
    store_shared(&trial.fates[key & trial.mask],
                 key >> KEY_SHIFT << KEY_SHIFT | slack << FATE_BITS | <uint64_t>fate)
    return fate


cdef int try_from_start(const Endgames* endgames, const Position* position,
                        int value) noexcept nogil:
    cdef BitMove moves[MAX_MOVES + 64 * 60]  # Five pieces have fewer quiet moves, for 60 plies.
    cdef Trial trial = Trial(endgames, endgames.fates, FATES_FROM_START - 1, 0, bit(62), True)
    cdef Fate fate = try_win(&trial, position, value > 0, moves, 0, 1)
    return value if fate == CONFIRMED else 0 if fate == SPOILT else UNKNOWN


cdef inline int value_from_start(const Endgames* endgames, const Position* position,
                                 int value) noexcept nogil:
    """Return 0 in place of a table's win that the idle plies end, all counts having just begun.

    A table takes this value for a capture or a crowning, so its wins hold in later endings too.
    """
    if value == 0 or not idle_count_threatens(endgames.variant, position, distance_of(value)):
        return value
    return try_from_start(endgames, position, value)


cdef void try_standing(Trial* trial, const Position* position, BitMove* moves,
                       Standing* standing) noexcept nogil:
    """Settle an unconfirmed win if the effort allows. `moves` has room for MAX_PLY lists."""
    cdef Fate fate
    cdef int depth
    for depth in range(1, MAX_PLY if standing.unconfirmed else 0):
        fate = try_win(trial, position, standing.verdict > 0, moves, 0, depth)
        standing.spoilt, standing.unconfirmed = fate == SPOILT, fate == UNCONFIRMED
        if not standing.unconfirmed or trial.effort <= 0:
            return
