# Playing for a win: the side that keeps pieces on the board gives its opponent longer to go wrong.

cdef enum:
    SIMPLE_PIECES = 8  # With so few, one more exchange makes no difference.

cdef struct Keeping:
    int16_t bonuses[2][65]  # By the colour to move, and the pieces on the board
    uint64_t salt  # Of the hash keys, so that no other search takes these scores for its own


cdef void set_keeping(Keeping* keeping, int colour, int exchange_cost) noexcept nogil:
    cdef int pieces
    for pieces in range(65):
        keeping.bonuses[colour][pieces] = exchange_cost * max(pieces - SIMPLE_PIECES, 0) // 2
        keeping.bonuses[colour ^ 1][pieces] = -keeping.bonuses[colour][pieces]
    keeping.salt = mix(<uint64_t>(2 * exchange_cost + colour)) if exchange_cost else 0


cdef inline int keeping_bonus(const Keeping* keeping, const Position* position) noexcept nogil:
    return keeping.bonuses[position.turn][count_bits(position.own | position.other)]


cdef int without_bonus(const Keeping* keeping, int score, int colour,
                       const Position* end) noexcept nogil:
    """Return the true score of a line for the side that begins it. No known result has a bonus."""
    cdef int size = max(score, -score)
    if size >= MAX_EVALUATION or size <= 1 and end.reversible_plies >= 4:  # A draw by shuffling
        return score
    return score - keeping.bonuses[colour][count_bits(end.own | end.other)]
