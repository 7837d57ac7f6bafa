# One function table a variant, for the code that is not worth specialising.

cdef extern from *:
    const int VARIANT_MASK  # From setup.py: bit n is set to compile variant n.

# The first argument of each is the unused Rules pointer.
ctypedef int (*ListMoves)(void*, const Position*, Ply*, bint) noexcept nogil
ctypedef void (*Play)(void*, const Position*, const Ply*, Position*) noexcept nogil
ctypedef void (*StartCounts)(void*, Position*) noexcept nogil
ctypedef Ending (*FindEnding)(void*, const Position*, int) noexcept nogil
ctypedef uint64_t (*Perft)(void*, const Position*, int, Ply*) noexcept nogil
ctypedef int (*ListTerms)(void*, const Position*, int32_t*) noexcept nogil
ctypedef int (*Evaluate)(void*, const Model*, const Position*, const Lanes*) noexcept nogil
ctypedef int (*SearchRootMove)(void*, Worker*, const Ply*, int, int, int) noexcept nogil

cdef struct Variant:
    int number
    int layout
    int square_count
    int capture_directions
    int full_board
    bint flying_kings
    bint men_capture_backwards
    bint orthogonal
    bint crowned_in_passing
    bint victims_leave_at_once
    bint halts_behind_king
    bint colon_captures
    Bitboard squares
    Bitboard far_rows[2]
    uint8_t bit_of[65]  # By square number
    uint8_t number_of[64]  # By bit; 0 for padding
    Position start
    EndgameRules endgame
    ListMoves list_moves
    Play play
    StartCounts start_counts
    FindEnding find_ending
    Perft perft
    ListTerms list_terms
    Evaluate evaluate
    SearchRootMove search_root_move

cdef Variant VARIANT_TABLE[10]
cdef dict VARIANT_NUMBERS = {}
cdef dict VARIANT_NAMES = {}
cdef dict SQUARE_NAMES = {}  # By variant number


cdef tuple number_squares(Rules* rules, Variant* variant):
    """Fill the maps between numbers and bits, and return the squares' names."""
    cdef int size = board_size(rules)
    cdef int width = size if orthogonal(rules) else size // 2
    cdef int index, row, place, column, square
    variant.square_count = size * width
    names = []
    for index in range(variant.square_count):
        row, place = index // width, index % width
        if orthogonal(rules):
            square, column = index, place
        else:
            square = 13 * (row // 2) + 6 * (row % 2)
            square += width - 1 - place if mirrored(rules) else place
            column = 2 * place + 1 - row % 2
        variant.bit_of[index + 1] = square
        variant.number_of[square] = index + 1
        names.append(f"{chr(97 + column)}{size - row}" if algebraic(rules) else str(index + 1))
    return tuple(names)


cdef void set_start(Rules* rules, Variant* variant) noexcept:
    cdef int skipped = 8 if orthogonal(rules) else 0
    cdef Bitboard black = 0
    cdef Bitboard white = 0
    cdef int index
    for index in range(skipped, skipped + full_board(rules) // 2):
        black |= bit(variant.bit_of[1 + index])
        white |= bit(variant.bit_of[variant.square_count - index])
    variant.start.turn = BLACK if black_starts(rules) else WHITE
    variant.start.own = black if black_starts(rules) else white
    variant.start.other = (white | black) ^ variant.start.own


cdef inline add_variant(Rules* rules, int number, str name):
    cdef Variant* variant = &VARIANT_TABLE[number]
    if not VARIANT_MASK >> number & 1:
        return
    VARIANT_NUMBERS[name] = variant.number = number
    VARIANT_NAMES[number] = name
    SQUARE_NAMES[number] = number_squares(rules, variant)
    fill_rays(rules)
    set_start(rules, variant)
    fill_endgame_rules(rules, &variant.endgame)
    variant.layout = layout(rules)
    variant.capture_directions = capture_directions(rules)
    variant.full_board = full_board(rules)
    variant.flying_kings = flying_kings(rules)
    variant.men_capture_backwards = men_capture_backwards(rules)
    variant.orthogonal = orthogonal(rules)
    variant.crowned_in_passing = crowned_in_passing(rules)
    variant.victims_leave_at_once = victims_leave_at_once(rules)
    variant.halts_behind_king = halts_behind_king(rules)
    variant.colon_captures = colon_captures(rules)
    variant.squares = all_squares(rules)
    variant.far_rows[WHITE] = far_row(rules, WHITE)
    variant.far_rows[BLACK] = far_row(rules, BLACK)
    variant.list_moves = <ListMoves>list_moves[Rules]
    variant.play = <Play>play[Rules]
    variant.start_counts = <StartCounts>start_counts[Rules]
    variant.find_ending = <FindEnding>find_ending[Rules]
    variant.perft = <Perft>perft[Rules]
    variant.list_terms = <ListTerms>list_terms[Rules]
    variant.evaluate = <Evaluate>evaluate[Rules]
    variant.search_root_move = <SearchRootMove>search_root_move[Rules]


cdef add_variants():
    add_variant(<International*>NULL, 0, "international")
    add_variant(<English*>NULL, 1, "english")
    add_variant(<Turkish*>NULL, 2, "turkish")
    add_variant(<Brazilian*>NULL, 3, "brazilian")
    add_variant(<Russian*>NULL, 4, "russian")
    add_variant(<Italian*>NULL, 5, "italian")
    add_variant(<Frisian*>NULL, 6, "frisian")
    add_variant(<Killer*>NULL, 7, "killer")
    add_variant(<Breakthrough*>NULL, 8, "bt")
    add_variant(<Losing*>NULL, 9, "losing")


cdef const Variant* find_variant(str name) except NULL:
    if name not in VARIANT_NUMBERS:
        raise ValueError(f"unknown variant {name!r}")
    return &VARIANT_TABLE[<int>VARIANT_NUMBERS[name]]


def square_names(str variant not None):
    return SQUARE_NAMES[find_variant(variant).number]


add_variants()
VARIANTS = tuple(VARIANT_NUMBERS)
