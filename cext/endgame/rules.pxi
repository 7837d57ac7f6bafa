# What the endgame tables ask of a variant. Only these few functions are specialised: the rest
# of the table code spends its time in them or waiting for memory, and is compiled once.

cdef struct Jump:  # The start of a king's capture, which goes on alike from all its sources
    Bitboard sources
    Bitboard landings  # 0 if the capture may go on
    int nearest  # The source next to the victim
    int direction

ctypedef int (*CountKingMoves)(void*, const Position*) noexcept nogil
ctypedef Bitboard (*KingTargets)(void*, int, Bitboard) noexcept nogil
ctypedef Bitboard (*ManTargets)(void*, int, int) noexcept nogil
ctypedef Bitboard (*KingSources)(void*, Bitboard, Bitboard) noexcept nogil
ctypedef int (*ListJumps)(void*, const Position*, Jump*) noexcept nogil
ctypedef void (*FollowJump)(void*, const Position*, const Jump*, BitMove*, Hunt*) noexcept nogil
ctypedef bint (*HuntWithMen)(void*, const Position*, BitMove*, Hunt*) noexcept nogil

cdef struct EndgameRules:
    bint limits_king_runs
    bint crowning_wins
    bint no_move_wins
    bint one_piece_each_draws
    int kings_against_diagonal
    Bitboard long_diagonal
    bint countdown_awaits_diagonal
    bint has_counts
    bint counts_same_material
    bint differs_on_site
    int no_progress_plies
    CountKingMoves count_king_moves
    KingTargets king_targets
    ManTargets man_targets
    KingSources king_sources
    ListJumps list_jumps
    FollowJump follow_jump
    HuntWithMen hunt_with_men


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


cdef inline Bitboard sweep_from(Rules* rules, Bitboard front, Bitboard empty,
                                int direction) noexcept nogil:
    cdef Bitboard swept = 0
    cdef int steps = board_size(rules) - 1 if flying_kings(rules) else 1
    cdef int _
    for _ in range(steps):
        front = step(rules, front, direction) & empty
        swept |= front
    return swept


cdef Bitboard king_sources(Rules* rules, Bitboard targets, Bitboard empty) noexcept nogil:
    """Return the empty squares from which a king could move to any of the targets."""
    return (sweep_from(rules, targets, empty, 0) | sweep_from(rules, targets, empty, 1)
            | sweep_from(rules, targets, empty, 2) | sweep_from(rules, targets, empty, 3))


cdef int list_jumps(Rules* rules, const Position* position, Jump* jumps) noexcept nogil:
    """Write the jumps that one more king of the mover could make, and return their number."""
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    cdef Bitboard once = 0
    cdef Bitboard twice = 0
    cdef Bitboard victims, sources
    cdef int count = 0
    cdef int direction, victim, index
    for direction in range(capture_directions(rules)):
        victims = (position.other & step(rules, empty, direction)
                   & step(rules, empty, direction ^ 1))
        while victims:
            victim = lowest(victims)
            victims &= victims - 1
            sources = king_reach(rules, victim, ~empty, direction ^ 1) & empty
            twice |= once & sources
            once |= sources
            jumps[count].sources = sources
            jumps[count].landings = king_landings(rules, victim, empty, direction)
            jumps[count].nearest = victim - offset(rules, direction)
            jumps[count].direction = direction
            count += 1
    # A landing square is a source of the jump back. If it is of no other, the capture ends there.
    for index in range(count):
        if victims_leave_at_once(rules) or jumps[index].landings & twice:
            jumps[index].landings = 0
    return count


cdef void follow_jump(Rules* rules, const Position* position, const Jump* jump, BitMove* moves,
                      Hunt* hunt) noexcept nogil:
    """List the best-ranked captures that start with this jump. The king is on jump.nearest."""
    cdef Bitboard victim = bit(jump.nearest + offset(rules, jump.direction))
    cdef uint32_t trail = (victim & position.kings) != 0
    cdef Bitboard landings = jump.landings
    hunt_captures(rules, position, 0, moves, True, hunt)
    hunt.origin = jump.nearest
    hunt.by_king = True
    if landings:
        if halts_behind_king(rules) and trail:
            landings = step(rules, victim, jump.direction)
        hunt.best_rank = capture_rank(rules, hunt, victim, trail)
        hunt.count = count_bits(landings)
        while landings:
            add_quiet(moves, jump.nearest, lowest(landings))
            moves.captured = victim
            moves += 1
            landings &= landings - 1
        return
    hunt.empty = (all_squares(rules) & ~(position.own | position.other)) | bit(jump.nearest)
    hunt_with_king(rules, hunt, jump.nearest, 0, 0, 255 ^ (1 << jump.direction))


cdef bint hunt_with_men(Rules* rules, const Position* position, BitMove* moves,
                        Hunt* hunt) noexcept nogil:
    """List the best-ranked captures of men; tell whether there are any."""
    cdef Bitboard empty = all_squares(rules) & ~(position.own | position.other)
    cdef Bitboard hunters = men_with_jump(rules, position.turn, position.own & ~position.kings,
                                          man_prey(rules, position.other, position.kings), empty)
    if not hunters:
        return False
    hunt_captures(rules, position, hunters, moves, True, hunt)
    return True


cdef inline void fill_endgame_rules(Rules* rules, EndgameRules* endgame) noexcept:
    endgame.limits_king_runs = limits_king_runs(rules)
    endgame.crowning_wins = crowning_wins(rules)
    endgame.no_move_wins = no_move_wins(rules)
    endgame.one_piece_each_draws = endings(rules) == ONE_PIECE_ENDING
    endgame.kings_against_diagonal = kings_against_diagonal(rules)
    endgame.long_diagonal = long_diagonal(rules) if kings_against_diagonal(rules) else 0
    endgame.countdown_awaits_diagonal = endings(rules) == SPANISH_ENDINGS
    endgame.has_counts = no_progress_plies(rules) != 0 or endings(rules) == KING_ENDINGS
    endgame.counts_same_material = endings(rules) == FMJD64_ENDINGS
    endgame.differs_on_site = differs_on_site(rules)
    endgame.no_progress_plies = no_progress_plies(rules)
    endgame.count_king_moves = <CountKingMoves>count_king_moves[Rules]
    endgame.king_targets = <KingTargets>king_targets[Rules]
    endgame.man_targets = <ManTargets>man_targets[Rules]
    endgame.king_sources = <KingSources>king_sources[Rules]
    endgame.list_jumps = <ListJumps>list_jumps[Rules]
    endgame.follow_jump = <FollowJump>follow_jump[Rules]
    endgame.hunt_with_men = <HuntWithMen>hunt_with_men[Rules]
