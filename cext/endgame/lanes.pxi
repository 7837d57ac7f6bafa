# Taking all squares of one king at once.
#
# A row is the entries that differ only in the mover's kings. A lane is those of a row that differ
# only in one of them, so an entry lies in a lane for each king, and a bitboard covers a lane. The
# king's captures are worked out once for each line on which it can approach a victim, and its
# moves are taken back by whole sets. An entry then has one option for each king that can move.
# A side whose kings have a state has no lanes, since a move changes that too.

cdef enum:
    VALUE_BITS = 16  # A capture's key is its rank + 1, then its value + 2 * WON. 0 is no capture.

cdef struct Crossing:  # The other side's lanes from which a king's move leads into one row
    uint64_t start  # The row's entries
    uint64_t end
    Bitboard kings[MOST_TABLE_PIECES]  # Each king that may have moved
    uint64_t lanes[MOST_TABLE_PIECES]  # Its lane for the row's first entry


cdef inline int best_of_one_king(const Pair* pair, const Position* position,
                                 const Hunt* hunt) noexcept nogil:
    """As best_value, for a plain pair. Captures of the same pieces share most of an index."""
    cdef const Endgames* endgames = pair.endgames
    cdef int turn = position.turn
    cdef const Army* own = &pair.sides[turn].army
    cdef Bitboard rest = position.own & position.kings ^ bit(hunt.origin)
    cdef uint64_t own_men = rank_of(endgames, turn, position.own & ~position.kings)
    cdef Measure measure = pair.sides[turn].table.measure
    cdef const Endgame* table = NULL
    cdef Bitboard captured = 0
    cdef Bitboard men, kings, others
    cdef uint64_t place
    cdef uint64_t first = 0, last = 0
    cdef int best = -WON
    cdef int lone = 0  # 1 if a lone king of the other side is left against three, -1 if of ours
    cdef int index, value, held
    for index in range(hunt.count):
        if hunt.moves[index].captured == position.other:
            best = max(best, value_before(measure, value_without_move(endgames.variant), False))
            continue
        if hunt.moves[index].captured != captured:
            captured = hunt.moves[index].captured
            men = position.other & ~captured & ~position.kings
            kings = position.other & ~captured & position.kings
            table = endgames.tables[<int>measure][
                count_bits(men) << 9 | count_bits(kings) << 6 | own.men << 3 | own.kings]
            lone = table.armies[0].holds_diagonal - table.armies[1].holds_diagonal
            if not (table.by_squares or lone):
                return best_value(endgames, measure, position, hunt.moves, hunt.count)
            first = (rank_of(endgames, turn ^ 1, men) * own.men_ways + own_men) * own.king_ways
            last = rank_of(endgames, turn ^ 1, kings)
        kings = rest | bit(hunt.moves[index].target)
        place = first + rank_of(endgames, turn, kings)
        if lone:  # The diagonal's count begins, and its state is whether the king is there.
            others = position.other & ~captured
            held = is_held(pair, position.own & ~position.kings | kings | others,
                           others if lone > 0 else kings)
            place = place * table.armies[1].states + held * (lone < 0)
            place = place * table.armies[0].king_ways + last * table.armies[0].states
            place += held * (lone > 0)
        else:
            place = place * table.armies[0].king_ways + last
        value = cell_at(table, place)
        if needs_trial(table, value):
            return best_value(endgames, measure, position, hunt.moves, hunt.count)
        best = max(best, value_before(measure, value, False))
        if best >= WON - 1:
            break
    return best


cdef inline uint64_t capture_key(const Hunt* hunt, int value) noexcept nogil:
    return (<uint64_t>(hunt.best_rank + 1) << VALUE_BITS) + <uint64_t>(value + 2 * WON)


cdef inline int best_capture(const Pair* pair, const Position* position,
                             const Hunt* hunt) noexcept nogil:
    return best_value(pair.endgames, pair.sides[position.turn].table.measure, position, hunt.moves,
                      hunt.count)


cdef void start_lane(const Pair* pair, const Position* without, Lane* lane, uint64_t* keys,
                     uint8_t* options) noexcept nogil:
    """Enter one king's captures and options in its row. `without` has all other pieces."""
    cdef const Endgames* endgames = pair.endgames
    cdef const EndgameRules* rules = &endgames.variant.endgame
    cdef Bitboard rest = without.own & without.kings
    cdef Bitboard empty = endgames.variant.squares & ~(without.own | without.other)
    cdef Bitboard pending = rules.king_sources(NULL, empty, empty)
    cdef Bitboard squares = empty & ~pending
    cdef Position position = without[0]
    cdef int turn = without.turn
    cdef Jump jumps[8 * MOST_TABLE_PIECES]
    cdef BitMove moves[MAX_MOVES]
    cdef Hunt hunt
    cdef uint64_t key, rank
    cdef int count = rules.list_jumps(NULL, without, jumps)
    cdef int index
    while squares:
        options[rank_of(endgames, turn, rest | bit(lowest(squares)))] -= 1
        squares &= squares - 1
    for index in range(count):
        position.own = without.own | bit(jumps[index].nearest)
        position.kings = without.kings | bit(jumps[index].nearest)
        rules.follow_jump(NULL, &position, &jumps[index], moves, &hunt)
        key = capture_key(&hunt, best_of_one_king(pair, &position, &hunt) if pair.plain
                          else best_capture(pair, &position, &hunt))
        squares = jumps[index].sources
        pending &= ~squares
        while squares:
            rank = rank_of(endgames, turn, rest | bit(lowest(squares)))
            keys[rank] = max(keys[rank], key)
            squares &= squares - 1
    lane.empty = empty
    lane.unrefuted = empty
    lane.pending = pending
    lane.winning = 0


cdef bint start_lanes(Slice* part, const Position* kingless, uint64_t row,
                      uint64_t* keys) noexcept nogil:
    """Start a row's lanes, keys and options; tell whether a man may have a capture in it."""
    cdef int turn = kingless.turn
    cdef const Side* side = &part.pair.sides[turn]
    cdef uint8_t* options = part.options + turn * part.half + row * side.army.king_ways
    cdef Lane* lanes = part.lanes[turn] + row * side.rest_ways
    cdef Bitboard occupied = kingless.own | kingless.other
    cdef Position without = kingless[0]
    cdef BitMove moves[MAX_MOVES]
    cdef Hunt hunt
    cdef uint64_t rest
    memset(keys, 0, side.army.king_ways * sizeof(uint64_t))
    memset(options, side.army.kings, side.army.king_ways)
    for rest in range(side.rest_ways):
        if not side.rests[rest] & occupied:
            without.own = kingless.own | side.rests[rest]
            without.kings = kingless.kings | side.rests[rest]
            start_lane(part.pair, &without, lanes + rest, keys, options)
    return part.pair.endgames.variant.endgame.hunt_with_men(NULL, kingless, moves, &hunt)


cdef uint64_t with_captures_of_men(const Pair* pair, const Position* position,
                                   uint64_t key) noexcept nogil:
    cdef BitMove moves[MAX_MOVES]
    cdef Hunt hunt
    cdef uint64_t rival
    if not pair.endgames.variant.endgame.hunt_with_men(NULL, position, moves, &hunt):
        return key
    if <uint64_t>(hunt.best_rank + 1) < (key >> VALUE_BITS):
        return key
    rival = capture_key(&hunt, best_capture(pair, position, &hunt))
    return max(key, rival)


cdef void find_crossing(const Slice* part, int turn, uint64_t entry,
                        Crossing* crossing) noexcept nogil:
    cdef const Side* moved = &part.pair.sides[turn ^ 1]
    cdef uint64_t ways = part.pair.sides[turn].army.king_ways
    cdef uint64_t row = (entry - turn * part.half) // ways
    cdef uint64_t first = (row // moved.army.king_ways) * ways * moved.rest_ways
    cdef Bitboard kings = moved.kings[row % moved.army.king_ways]
    cdef Bitboard movers = kings
    cdef int index
    crossing.start = turn * part.half + row * ways
    crossing.end = crossing.start + ways
    for index in range(moved.army.kings):
        crossing.kings[index] = bit(lowest(movers))
        crossing.lanes[index] = first + rank_of(part.pair.endgames, turn ^ 1,
                                                kings ^ crossing.kings[index])
        movers &= movers - 1


cdef inline void tell_lanes(Slice* part, int turn, uint64_t entry,
                            Crossing* crossing) noexcept nogil:
    """Note in the other side's lanes what a move to this entry is worth. Entries come in order."""
    cdef const Side* moved = &part.pair.sides[turn ^ 1]
    cdef Lane* lanes = part.lanes[turn ^ 1]
    cdef uint8_t* touched = part.touched[turn ^ 1]
    cdef Bitboard wins = -<Bitboard>(part.values[entry] < 0)
    cdef uint64_t offset, number
    cdef int index
    if entry >= crossing.end:
        find_crossing(part, turn, entry, crossing)
    offset = (entry - crossing.start) * moved.rest_ways
    for index in range(moved.army.kings):
        number = crossing.lanes[index] + offset
        lanes[number].winning |= crossing.kings[index] & wins
        lanes[number].unrefuted &= ~crossing.kings[index] | wins
        touched[number] = 1


cdef inline void offer_to_squares(Slice* part, int mover, uint64_t first_entry, Bitboard rest,
                                  Bitboard squares, int value) noexcept nogil:
    while squares:
        offer(part, mover,
              first_entry + rank_of(part.pair.endgames, mover, rest | bit(lowest(squares))), value)
        squares &= squares - 1


cdef void offer_from_lanes(Slice* part, int mover, int due, uint64_t first_row,
                           uint64_t end_row) noexcept nogil:
    """Pass on what the lanes of these rows have been told by the entries that were due."""
    cdef const Side* side = &part.pair.sides[mover]
    cdef const EndgameRules* rules = &part.pair.endgames.variant.endgame
    cdef int win = value_before(side.table.measure, due - 1 - WON, True)
    cdef uint8_t* mark = part.touched[mover] + first_row * side.rest_ways
    cdef uint8_t* end = part.touched[mover] + end_row * side.rest_ways
    cdef uint64_t number, first_entry
    cdef Bitboard rest, won, lost
    cdef Lane* lane
    while mark < end:
        if not mark[0]:
            mark = <uint8_t*>memchr(mark, 1, end - mark)
            if mark == NULL:
                return
        number = mark - part.touched[mover]
        mark[0] = 0
        mark += 1
        lane = part.lanes[mover] + number
        if not lane.pending:
            continue
        won = 0
        if lane.winning:
            won = lane.pending & rules.king_sources(NULL, lane.winning, lane.empty)
        lost = lane.pending & ~rules.king_sources(NULL, lane.unrefuted, lane.empty)
        lane.winning = 0
        if won | lost:
            lane.pending &= ~(won | lost)
            first_entry = mover * part.half + (number // side.rest_ways) * side.army.king_ways
            rest = side.rests[number % side.rest_ways]
            offer_to_squares(part, mover, first_entry, rest, won, win)
            offer_to_squares(part, mover, first_entry, rest, lost, -win)
