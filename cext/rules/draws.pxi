# The draw counts, and how a game ends. Repetition needs the history, so its callers check it.

cdef enum Ending:  # In the order of ENDING_NAMES
    PLAYING
    LOST_WITHOUT_MOVE  # For the side to move, like the next three.
    WON_WITHOUT_MOVE
    LOST_BY_CROWNING
    WON_BY_CROWNING
    REPETITION
    NO_PROGRESS
    SIXTEEN_MOVES
    FIVE_MOVES
    THREE_KINGS
    SAME_MATERIAL
    LONG_DIAGONAL
    SEVEN_MOVES
    KING_AGAINST_KING
    ONE_PIECE_EACH
    TWELVE_MOVES
    THIRTEEN_MOVES

cdef enum:
    TWELVE_MOVES_PLIES = 24
    THREE_KINGS_PLIES = 30
    DIAGONAL_PLIES = 10


cdef inline int result_of(Ending ending) noexcept nogil:
    """Return 1 if the side to move has won, -1 if it has lost, else 0."""
    return ((ending == WON_WITHOUT_MOVE or ending == WON_BY_CROWNING)
            - (ending == LOST_WITHOUT_MOVE or ending == LOST_BY_CROWNING))


cdef inline bint kings_on_both_sides(const Position* position) noexcept nogil:
    return position.own & position.kings != 0 and position.other & position.kings != 0


cdef inline Bitboard facing_lone_king(const Position* position) noexcept nogil:
    """Return the pieces that face a lone king, if there is one and they include a king."""
    if not kings_on_both_sides(position):
        return 0
    if count_bits(position.own) == 1:
        return position.other
    return position.own if count_bits(position.other) == 1 else 0


cdef inline bint three_kings_against_one(const Position* position) noexcept nogil:
    return count_bits(facing_lone_king(position)) == 3 and count_bits(position.kings) == 4


cdef inline bint differs_on_site(Rules* rules) noexcept nogil:
    """Tell whether lidraughts counts this variant's draws in a way of its own."""
    return endings(rules) == FMJD_ENDINGS or endings(rules) == FMJD64_ENDINGS


cdef inline bint runs_one_count(Rules* rules, const Position* position) noexcept nogil:
    return differs_on_site(rules) and position.one_count


cdef inline int same_material_plies(const Position* position) noexcept nogil:
    """Under FMJD64_ENDINGS, so many plies with no capture or crowning draw; 0 if none do."""
    cdef int pieces = count_bits(position.own | position.other)
    if 4 <= pieces <= 7 and kings_on_both_sides(position):
        return 60 if pieces <= 5 else 120
    return 0


cdef inline bint has_five_move_rule(Rules* rules) noexcept nogil:
    return (endings(rules) == FMJD_ENDINGS or endings(rules) == FMJD64_ENDINGS
            or endings(rules) == POOL_ENDINGS or endings(rules) == CZECH_ENDINGS)


cdef inline int kings_against_diagonal(Rules* rules) noexcept nogil:
    """A lone king on the long diagonal draws against three pieces with so many kings; 0: never."""
    return 1 if endings(rules) == FMJD64_ENDINGS else 3 if endings(rules) == CZECH_ENDINGS else 0


cdef inline void restart_countdown(Rules* rules, Position* position) noexcept nogil:
    """Bring the countdown in line with the pieces, after a change that bears on it."""
    cdef Bitboard stronger = facing_lone_king(position)
    cdef int pieces = count_bits(stronger)
    cdef int kings = count_bits(stronger & position.kings)
    cdef Ending rule = PLAYING
    cdef int plies = 0
    if stronger:
        if endings(rules) == KING_ENDINGS and pieces == kings <= 2:
            position.countdown_rule = PLAYING
            rule, plies = (SEVEN_MOVES, 14) if kings == 2 else (KING_AGAINST_KING, 4)
        elif has_five_move_rule(rules) and pieces <= 2:
            rule, plies = FIVE_MOVES, 10
        elif endings(rules) == FMJD_ENDINGS and pieces == 3:
            rule, plies = SIXTEEN_MOVES, 32
        elif endings(rules) == FMJD64_ENDINGS and kings >= 3:
            if kings == pieces or not runs_one_count(rules, position):
                rule, plies = THREE_KINGS, max(THREE_KINGS_PLIES - position.material_plies, 0)
        elif endings(rules) == CZECH_ENDINGS and pieces == kings == 3:
            rule, plies = THREE_KINGS, THREE_KINGS_PLIES
        elif endings(rules) == POOL_ENDINGS and pieces == kings == 3:
            rule, plies = THIRTEEN_MOVES, 25 + (stronger == position.own)  # The lone king's 13th
        elif endings(rules) == SPANISH_ENDINGS and pieces == kings == 3:
            if stronger & long_diagonal(rules):
                rule, plies = TWELVE_MOVES, TWELVE_MOVES_PLIES
    if runs_one_count(rules, position) and (position.countdown_rule != rule or rule == THREE_KINGS):
        position.countdown_rule = PLAYING
    if position.countdown_rule == PLAYING or plies < position.countdown or rule == PLAYING:
        position.countdown_rule = rule
        position.countdown = plies


cdef inline bint holds_long_diagonal(Rules* rules, const Position* position) noexcept nogil:
    cdef Bitboard stronger = facing_lone_king(position)
    cdef Bitboard occupied = position.own | position.other
    if endings(rules) == CZECH_ENDINGS:  # It need not be alone there.
        return (three_kings_against_one(position)
                and (occupied ^ stronger) & long_diagonal(rules) != 0)
    return (endings(rules) == FMJD64_ENDINGS and count_bits(stronger) == 3
            and occupied & long_diagonal(rules) == occupied ^ stronger)


cdef void start_counts(Rules* rules, Position* position) noexcept nogil:
    position.reversible_plies = position.material_plies = position.diagonal_total = 0
    position.countdown_rule = PLAYING
    restart_countdown(rules, position)
    position.diagonal_plies = holds_long_diagonal(rules, position)


cdef inline int counted_plies(const Position* position, const Position* fresh, bint by_material,
                              int no_progress_plies) noexcept nogil:
    """Return what the leading count has used. `fresh` is the position after start_counts."""
    if position.countdown_rule != PLAYING:
        # A countdown that the pieces no longer show is given as the count that ends with it.
        return (fresh.countdown or no_progress_plies) - position.countdown
    if by_material and same_material_plies(position):
        return position.material_plies
    return min(position.reversible_plies, 255U)


cdef inline void resume_count(Position* fresh, int plies, bint by_material) noexcept nogil:
    """Make counted_plies give `plies`, at most 255. The other counts stay at their start."""
    if fresh.countdown_rule != PLAYING:
        fresh.countdown = max(fresh.countdown - plies, 0)
        if by_material and fresh.one_count:
            fresh.material_plies = plies
    elif by_material and same_material_plies(fresh):
        fresh.material_plies = plies
    elif fresh.kings:
        fresh.reversible_plies = plies


cdef inline void play(Rules* rules, const Position* before, const BitMove* move,
                      Position* after) noexcept nogil:
    """Make a legal move and advance the draw counts."""
    cdef bint by_king = (before.kings & bit(move.origin)) != 0
    cdef bint sideways = orthogonal(rules) and move.origin >> 3 == move.target >> 3
    cdef bint same_material
    move_pieces(rules, before, move, after)
    after.reversible_plies = (
        before.reversible_plies + 1 if (by_king or sideways) and not move.captured else 0)
    after.countdown_rule = PLAYING
    after.countdown = after.diagonal_plies = after.diagonal_total = after.material_plies = 0
    after.one_count = runs_one_count(rules, before)
    if endings(rules) == NO_ENDINGS or endings(rules) == ONE_PIECE_ENDING or not after.kings:
        return
    after.countdown_rule = before.countdown_rule
    after.countdown = max(before.countdown - 1, 0)
    same_material = not move.captured and (by_king or after.kings == before.kings)
    if kings_against_diagonal(rules) and holds_long_diagonal(rules, after):
        after.diagonal_plies = min(before.diagonal_plies + 1, 255)
    if endings(rules) == FMJD64_ENDINGS:
        if after.one_count and not move.captured:
            after.diagonal_total = min(before.diagonal_total + (after.diagonal_plies != 0), 255)
        elif after.one_count:
            after.diagonal_total = after.diagonal_plies != 0
        # On lidraughts a crowning restarts nothing while a lone king is held on the diagonal.
        if same_material or (after.one_count and after.diagonal_plies and not move.captured
                             and kings_on_both_sides(before)):
            after.material_plies = min(before.material_plies + 1, 255)
    if endings(rules) == SPANISH_ENDINGS:  # A king's move can start it, and nothing stops it.
        if after.countdown_rule == PLAYING and count_bits(after.kings) == 4:
            restart_countdown(rules, after)
    elif not same_material:
        restart_countdown(rules, after)


cdef inline bint counts_every_move(Rules* rules, const Position* position) noexcept nogil:
    """Tell whether a count is running that a man's move or a capture may have completed."""
    if endings(rules) == NO_ENDINGS or endings(rules) == ONE_PIECE_ENDING:
        return False
    return position.countdown_rule != PLAYING or (
        endings(rules) == FMJD64_ENDINGS and position.material_plies | position.diagonal_plies != 0)


cdef inline Ending draw_by_count(Rules* rules, const Position* position) noexcept nogil:
    """Return the count that has run out, if any. A win on the same move outranks it."""
    cdef int pieces = count_bits(position.own | position.other)
    if endings(rules) == ONE_PIECE_ENDING:
        if pieces == 2 and position.own and position.other and not must_capture(rules, position):
            return ONE_PIECE_EACH
    elif position.countdown_rule != PLAYING and position.countdown == 0:
        return <Ending>position.countdown_rule
    if endings(rules) == SPANISH_ENDINGS and position.countdown_rule != PLAYING:
        return PLAYING
    if kings_against_diagonal(rules) and position.diagonal_plies > DIAGONAL_PLIES:
        return LONG_DIAGONAL
    if endings(rules) == FMJD64_ENDINGS:
        if position.material_plies >= 60 and (
                0 < same_material_plies(position) <= position.material_plies):
            return SAME_MATERIAL
        if position.one_count:
            if position.diagonal_plies and position.material_plies >= (
                    DIAGONAL_PLIES if position.diagonal_total >= DIAGONAL_PLIES
                    else THREE_KINGS_PLIES):
                return LONG_DIAGONAL
            if pieces <= 7 or not kings_on_both_sides(position):
                return PLAYING
    if no_progress_plies(rules) and position.reversible_plies >= <uint32_t>no_progress_plies(rules):
        return NO_PROGRESS
    return PLAYING


cdef Ending find_ending(Rules* rules, const Position* position, int occurrence) noexcept nogil:
    """Tell how the game stands in a position that has now occurred so many times."""
    if broken_through(rules, position):
        return LOST_BY_CROWNING if position.other & position.kings else WON_BY_CROWNING
    if not must_capture(rules, position) and not has_quiet_move(rules, position):
        return WON_WITHOUT_MOVE if no_move_wins(rules) else LOST_WITHOUT_MOVE
    if occurrence >= drawing_occurrence(rules):
        return REPETITION
    return draw_by_count(rules, position)
