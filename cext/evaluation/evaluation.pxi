# An evaluation as the search knows it: refresh at the root, update with each move, and evaluate.

cdef enum:
    MAX_EVALUATION = 6000
    ANY_SCORE = 1 << 20

cdef struct Evaluation:
    Patterns patterns
    Network network
    int score_per_logit

cdef struct EvaluationState:  # One thread's use of an evaluation
    Sums sums
    const Evaluation* evaluation

cdef struct Accumulator:  # What is kept up to date from move to move
    Lanes lanes


cdef inline void refresh(EvaluationState* state, const Position* position,
                         Accumulator* accumulator) noexcept nogil:
    fill_lanes(&state.evaluation.patterns.lanes, position, &accumulator.lanes)
    clear_sums(&state.evaluation.network, &state.sums)


cdef inline void update(EvaluationState* state, const Position* before, const BitMove* move,
                        const Position* after, Accumulator* old, Accumulator* new) noexcept nogil:
    update_lanes(&state.evaluation.patterns.lanes, before, move, after, &old.lanes, &new.lanes)


cdef inline int to_score(Rules* rules, const Evaluation* evaluation, int64_t value,
                         int scale) noexcept nogil:
    value = value * scale * evaluation.score_per_logit // (UNITS * UNITS * full_board(rules))
    return clamp(<int>value, -MAX_EVALUATION, MAX_EVALUATION)


cdef int evaluate(Rules* rules, EvaluationState* state, const Position* position,
                  Accumulator* accumulator, int low, int high) noexcept nogil:
    """Return the score for the side to move, taking the position to be quiet.

    One below `low` or above `high` may be rough.
    """
    cdef const Evaluation* evaluation = state.evaluation
    cdef int value = sum_patterns(rules, &evaluation.patterns, position, &accumulator.lanes)
    cdef int scale = scale_of(&evaluation.patterns, position, value)
    cdef int score = to_score(rules, evaluation, value, scale)
    if evaluation.network.block_count == 0 or not low <= score <= high:
        return score
    value += full_board(rules) * run_network(&evaluation.network, &state.sums, position,
                                             phase_of(position, full_board(rules)))
    return to_score(rules, evaluation, value, scale)
