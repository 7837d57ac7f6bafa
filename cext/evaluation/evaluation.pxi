# An evaluation as the search knows it: refresh at the root, update with each move, and evaluate.

cdef enum:
    MAX_EVALUATION = 6000
    DEAD_ENDING_DIVISOR = 8  # For three pieces or fewer against a king, on 10x10

cdef struct Evaluation:
    Patterns patterns
    int score_per_logit

cdef struct Accumulator:  # What an evaluation keeps up to date from move to move
    Lanes lanes


cdef inline void refresh(const Evaluation* evaluation, const Position* position,
                         Accumulator* accumulator) noexcept nogil:
    fill_lanes(&evaluation.patterns.lanes, position, &accumulator.lanes)


cdef inline void update(const Evaluation* evaluation, const Position* before, const BitMove* move,
                        const Position* after, Accumulator* old, Accumulator* new) noexcept nogil:
    update_lanes(&evaluation.patterns.lanes, before, move, after, &old.lanes, &new.lanes)


cdef int evaluate(Rules* rules, const Evaluation* evaluation, const Position* position,
                  Accumulator* accumulator) noexcept nogil:
    """Return the score for the side to move, taking the position to be quiet."""
    cdef int64_t value = sum_patterns(rules, &evaluation.patterns, position, &accumulator.lanes)
    value = value * evaluation.score_per_logit // (UNITS * UNITS * full_board(rules))
    # Games at a few thousand nodes a move win these often, and so overrate them.
    if endings(rules) == FMJD_ENDINGS and position.countdown_rule != PLAYING:
        value //= DEAD_ENDING_DIVISOR
    return clamp(<int>value, -MAX_EVALUATION, MAX_EVALUATION)
