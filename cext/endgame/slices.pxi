# How the positions of one material, with either side to move, fall into slices.
#
# A slice has the men on fixed squares; where men go sideways, on fixed rows. Every move that can
# be undone stays in its slice, and every other leads to other material or to a slice of a higher
# level, the level being how far all men have come. So the slices of one level can be solved side
# by side, and most are small enough for the processor's cache.

cdef enum:
    LEVELS = 64  # Of one side's men

cdef struct Side:
    Army army
    Endgame* table  # With this side to move
    uint64_t* wanted  # A bit for each position that a file must hold
    Bitboard* men  # By rank
    Bitboard* kings  # By king_part, like the next
    uint8_t* marks  # The run or the diagonal's count, as a Position has it
    Bitboard* rests  # By rank: all its kings but one
    uint64_t rest_ways  # 0 for a side that has no lanes
    uint64_t* order  # Of the men: level << 56 | their rows << 32 | rank, sorted
    uint32_t* places  # By rank: where in the order
    uint32_t level_starts[LEVELS + 1]

cdef struct Pair:
    const Endgames* endgames
    Side sides[2]  # By colour
    int pieces
    bint symmetric  # Both sides have the same table.
    bint has_diagonal
    bint plain  # No index has a state in it, and no count outlasts a capture or a crowning.
    bint steps_count  # The leading count runs on through a man's move.
    uint64_t king_ways  # Of both sides together
    Position blank  # With primed counts
    # Shared by the threads.
    uint64_t next_batch
    uint64_t done
    uint64_t stop

cdef struct Lane:  # See lanes.pxi. Each set is of squares for the one king.
    Bitboard empty
    Bitboard pending  # From here its moves are still an option of the entry.
    Bitboard unrefuted  # A move to here is not known to lose.
    Bitboard winning  # A move to here has just been found to win.

cdef struct Slice:
    Pair* pair
    uint32_t first[2]  # By colour: a range of the side's order
    uint32_t count[2]
    uint64_t half  # The entries with White to move; Black's follow.
    # By entry
    int16_t* values  # The best found so far
    uint8_t* options  # Moves not yet known to lose; 0 once the value is final
    uint8_t* due  # 1 + the distance at which to pass the value on, or 0
    uint64_t undecided[2]  # By colour: entries with options
    int last_due
    # By colour, then by row and rest
    Lane* lanes[2]
    uint8_t* touched[2]  # Whether a lane has news to pass on
    uint64_t room  # The most entries that these arrays can hold
    size_t mapped  # Their bytes. They are one block, from White's lanes on.


cdef void list_placements(const Endgames* endgames, int colour, int pieces, uint64_t ways,
                          int repeats, Bitboard* placements) noexcept nogil:
    """Write the sets of so many squares in order of rank, each `repeats` times."""
    cdef Bitboard squares = endgames.variant.squares
    cdef uint64_t ordinals = bit(pieces) - 1
    cdef uint64_t index, rest, carried
    cdef Bitboard placement
    cdef Bitboard square_of[64]
    while squares:
        square_of[endgames.ordinals[colour][lowest(squares)]] = bit(lowest(squares))
        squares &= squares - 1
    for index in range(ways):
        if index and index % repeats == 0:  # The next larger word with as many bits
            carried = ordinals + bit(lowest(ordinals))
            ordinals = carried | (ordinals ^ carried) >> 2 >> lowest(ordinals)
        placement, rest = 0, ordinals
        while rest:
            placement |= square_of[lowest(rest)]
            rest &= rest - 1
        placements[index] = placement


cdef void list_marks(int colour, Side* side) noexcept nogil:
    cdef uint64_t index
    cdef Bitboard kings
    cdef int state, run
    for index in range(side.army.king_ways):
        state = index % side.army.states
        side.marks[index] = state
        kings = side.kings[index] if state and not side.army.holds_diagonal else 0
        while kings:
            run = 64 * ((state - 1) % LONGEST_KING_RUN + 1) + lowest(kings)
            if run_state(colour, side.kings[index], run) == state:
                side.marks[index] = run
            kings &= kings - 1


cdef int compare_words(const void* a, const void* b) noexcept nogil:
    cdef uint64_t first = (<const uint64_t*>a)[0]
    cdef uint64_t second = (<const uint64_t*>b)[0]
    return (first > second) - (first < second)


cdef void order_men(const Endgames* endgames, int colour, Side* side) noexcept nogil:
    cdef int width = count_bits(endgames.variant.far_rows[WHITE])
    cdef uint64_t index
    cdef Bitboard men
    cdef int row, level
    for index in range(side.army.men_ways):
        side.order[index] = index
        men = side.men[index]
        while men:
            row = endgames.ordinals[colour][lowest(men)] // width
            side.order[index] += <uint64_t>row << 56
            if endgames.variant.orthogonal:
                side.order[index] += bit(32 + 3 * row)
            men &= men - 1
        side.level_starts[(side.order[index] >> 56) + 1] += 1
    qsort(side.order, side.army.men_ways, sizeof(uint64_t), compare_words)
    for index in range(side.army.men_ways):
        side.places[<uint32_t>side.order[index]] = index
    for level in range(LEVELS):
        side.level_starts[level + 1] += side.level_starts[level]


cdef inline uint32_t group_size(const Pair* pair, int colour, uint32_t first) noexcept nogil:
    """Count the placements of a side's men, from this one in the order, that share slices."""
    cdef const Side* side = &pair.sides[colour]
    cdef uint32_t end = first + 1
    if pair.endgames.variant.orthogonal:
        while end < side.army.men_ways and side.order[end] >> 32 == side.order[first] >> 32:
            end += 1
    return end - first


cdef inline bint drawn_by_rule(const Pair* pair) noexcept nogil:
    return pair.endgames.variant.endgame.one_piece_each_draws and pair.pieces == 2


cdef inline int kept_turns(const Slice* part) noexcept nogil:
    """A slice that is its own mirror image has the same positions for both sides."""
    return 1 if part.pair.symmetric and part.first[WHITE] == part.first[BLACK] else 2


cdef inline uint64_t men_rank(const Slice* part, int colour, uint64_t group) noexcept nogil:
    """A group is one placement of both sides' men, numbered within the slice."""
    cdef uint64_t place = group // part.count[BLACK] if colour == WHITE else (
        group % part.count[BLACK])
    return <uint32_t>part.pair.sides[colour].order[part.first[colour] + place]


cdef inline uint64_t first_index(const Pair* pair, int turn, uint64_t own_men,
                                 uint64_t other_men) noexcept nogil:
    """Return where the positions with these ranks of men start in the mover's table."""
    return (own_men * pair.sides[turn ^ 1].army.men_ways + other_men) * pair.king_ways


cdef inline bint is_held(const Pair* pair, Bitboard occupied, Bitboard lone_king) noexcept nogil:
    """As holds_long_diagonal, for pieces whose table has that count in its index."""
    cdef const EndgameRules* rules = &pair.endgames.variant.endgame
    cdef Bitboard counted = occupied if rules.counts_same_material else lone_king
    return counted & rules.long_diagonal == lone_king


cdef inline bint set_up(const Pair* pair, int turn, Bitboard own_men, Bitboard other_men,
                        uint64_t own_kings, uint64_t other_kings,
                        Position* position) noexcept nogil:
    """Put pieces on a copy of the pair's blank; tell whether that is a position, not a hole."""
    cdef const Side* own = &pair.sides[turn]
    cdef const Side* other = &pair.sides[turn ^ 1]
    cdef int mark = own.marks[own_kings] + other.marks[other_kings]
    cdef bint held
    position.turn = turn
    position.own = own_men | own.kings[own_kings]
    position.other = other_men | other.kings[other_kings]
    position.kings = own.kings[own_kings] | other.kings[other_kings]
    if count_bits(position.own | position.other) != pair.pieces:
        return False
    if not pair.has_diagonal:
        position.runs[turn] = own.marks[own_kings]
        position.runs[turn ^ 1] = other.marks[other_kings]
        return True
    held = is_held(pair, position.own | position.other,
                   position.own if own.army.holds_diagonal else position.other)
    if position.one_count:
        position.diagonal_plies, position.diagonal_total = held, mark
        return True
    position.diagonal_plies = mark
    return held == (mark != 0)
