# The draw counts as the tables see them.
#
# A table follows one count of its material, the leading one, which is also the one that a FEN
# resumes. It is a countdown if there is one, else the same-material count if that applies, else
# the count of idle plies. The long diagonal's count is part of the index. That leaves the idle
# plies beside the same-material count, under which trial.pxi plays a long win out.

cdef enum:
    LONGEST_DISTANCE = 254


cdef inline bint led_by_material(const Variant* variant, const Position* position) noexcept nogil:
    return (variant.endgame.counts_same_material and position.countdown_rule == PLAYING
            and same_material_plies(position) != 0)


cdef inline int idle_plies_left(const Variant* variant, const Position* position) noexcept nogil:
    if not variant.endgame.no_progress_plies:
        return LONGEST_DISTANCE
    if variant.endgame.counts_same_material and position.one_count and (
            same_material_plies(position) or not kings_on_both_sides(position)):
        return LONGEST_DISTANCE
    return variant.endgame.no_progress_plies - <int>min(position.reversible_plies, 255U)


cdef inline int plies_left(const Variant* variant, const Position* position) noexcept nogil:
    """Return what the leading count has left. A countdown always ends before the others."""
    cdef int left, wait
    if position.countdown_rule != PLAYING:
        return position.countdown
    left = idle_plies_left(variant, position)
    if led_by_material(variant, position):
        if position.kings != position.own | position.other:  # A man's move restarts the other.
            left = LONGEST_DISTANCE
        return min(left, same_material_plies(position) - position.material_plies)
    if variant.endgame.countdown_awaits_diagonal and three_kings_against_one(position):
        # No index tells whether it has begun, so the three kings are taken to begin it at once.
        wait = 1 if count_bits(position.own) == 3 else 2
        if left >= wait:
            return wait + TWELVE_MOVES_PLIES
    return left


cdef bint is_counting(const Variant* variant, const Position* position) noexcept nogil:
    cdef Position fresh = position[0]
    variant.start_counts(NULL, &fresh)
    return (plies_left(variant, position) != plies_left(variant, &fresh)
            or idle_plies_left(variant, position) != idle_plies_left(variant, &fresh)
            or position.diagonal_plies != fresh.diagonal_plies or position.diagonal_total)


cdef inline bint idle_count_threatens(const Variant* variant, const Position* position,
                                      int needed) noexcept nogil:
    """Tell whether the idle plies, where they do not lead, may end a win that needs so many."""
    return led_by_material(variant, position) and needed > idle_plies_left(variant, position)


cdef inline bint count_runs_on(const Variant* variant, const Position* primed,
                               const Position* child) noexcept nogil:
    """Tell whether a move from a position with primed counts left the leading one running."""
    if child.reversible_plies or (child.countdown_rule != PLAYING and child.countdown == 0):
        return True
    return child.material_plies != 0 and led_by_material(variant, primed)


cdef inline uint64_t slack_of(const Variant* variant, const Position* position) noexcept nogil:
    """Pack how far each count is from its end into 24 bits."""
    cdef int left = (position.countdown if position.countdown_rule != PLAYING
                     else max(idle_plies_left(variant, position), 0))
    return (left << 16 | (255 - position.material_plies) << 8
            | max(15 - position.diagonal_plies, 0) << 4 | max(15 - position.diagonal_total, 0))


cdef inline bint covers(uint64_t slack, uint64_t other) noexcept nogil:
    """Tell whether every count has at least as much left as in the other."""
    return (slack >> 16 >= other >> 16 and slack & 0xFF00 >= other & 0xFF00
            and slack & 0xF0 >= other & 0xF0 and slack & 0xF >= other & 0xF)


cdef inline uint64_t counts_key(const Variant* variant, const Position* position) noexcept nogil:
    return mix(slack_of(variant, position) << 16 | position.countdown_rule << 8
               | position.one_count)
