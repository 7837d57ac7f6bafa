# What the endgame tables ask of a variant. Only these few functions are specialised: the rest
# of the table code spends its time in them or waiting for memory, and is compiled once.

ctypedef int (*CountKingMoves)(void*, const Position*) noexcept nogil
ctypedef Bitboard (*KingTargets)(void*, int, Bitboard) noexcept nogil
ctypedef Bitboard (*ManTargets)(void*, int, int) noexcept nogil

cdef struct EndgameRules:
    bint limits_king_runs
    bint crowning_wins
    bint no_move_wins
    bint one_piece_each_draws
    bint counts_diagonal
    bint has_counts
    int no_progress_plies
    CountKingMoves count_king_moves
    KingTargets king_targets
    ManTargets man_targets


cdef int count_king_moves(Rules* rules, const Position* position) noexcept nogil:
    """Return the number of quiet moves of kings, or -1 if there is a capture."""
    return -1 if must_capture(rules, position) else count_king_steps(rules, position)


cdef Bitboard man_targets(Rules* rules, int colour, int square) noexcept nogil:
    cdef Bitboard targets = 0
    cdef int direction
    for direction in range(4):
        if man_steps(rules, colour, direction):
            targets |= step(rules, bit(square), direction)
    return targets & all_squares(rules)


cdef inline void fill_endgame_rules(Rules* rules, EndgameRules* endgame) noexcept:
    endgame.limits_king_runs = limits_king_runs(rules)
    endgame.crowning_wins = crowning_wins(rules)
    endgame.no_move_wins = no_move_wins(rules)
    endgame.one_piece_each_draws = endings(rules) == ONE_PIECE_ENDING
    endgame.counts_diagonal = endings(rules) == FMJD64_ENDINGS
    endgame.has_counts = no_progress_plies(rules) != 0 or endings(rules) == KING_ENDINGS
    endgame.no_progress_plies = no_progress_plies(rules)
    endgame.count_king_moves = <CountKingMoves>count_king_moves[Rules]
    endgame.king_targets = <KingTargets>king_targets[Rules]
    endgame.man_targets = <ManTargets>man_targets[Rules]
