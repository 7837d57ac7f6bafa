# The variants as tag types, and their rules as traits. Each trait is a constant in each
# specialisation, so C drops the branches that do not apply. No other file of the core
# names a variant, and Python reads the traits from here.

cdef struct International:
    char tag

cdef struct English:
    char tag

cdef struct Turkish:
    char tag

cdef struct Brazilian:
    char tag

cdef struct Russian:
    char tag

cdef struct Italian:
    char tag

cdef struct Frisian:
    char tag

cdef struct Killer:
    char tag

cdef struct Breakthrough:
    char tag

cdef struct Losing:
    char tag

ctypedef fused Rules:
    International
    English
    Turkish
    Brazilian
    Russian
    Italian
    Frisian
    Killer
    Breakthrough
    Losing


cdef add_variants():
    add_variant(<International*>NULL, "international")
    add_variant(<English*>NULL, "english")
    add_variant(<Russian*>NULL, "russian")
    add_variant(<Brazilian*>NULL, "brazilian")
    add_variant(<Italian*>NULL, "italian")
    add_variant(<Turkish*>NULL, "turkish")
    add_variant(<Frisian*>NULL, "frisian")
    add_variant(<Killer*>NULL, "killer")
    add_variant(<Breakthrough*>NULL, "bt")
    add_variant(<Losing*>NULL, "losing")


cdef enum Precedence:
    FREE_CHOICE
    MOST_PIECES
    HIGHEST_VALUE  # A man counts 100 and a king 199; at equal value a king must capture.
    LADDER  # Most pieces, then with a king, then most kings, then the earliest king.

cdef enum Endings:  # Which draws by material apply.
    NO_ENDINGS
    FMJD_ENDINGS
    FMJD64_ENDINGS
    KING_ENDINGS
    ONE_PIECE_ENDING


cdef inline int board_size(Rules* rules) noexcept nogil:
    if Rules is English or Rules is Italian or Rules is Turkish:
        return 8
    elif Rules is Brazilian or Rules is Russian:
        return 8
    else:
        return 10


cdef inline bint orthogonal(Rules* rules) noexcept nogil:
    """Play is along ranks and files of the whole board, and men also go sideways."""
    return Rules is Turkish


cdef inline int full_board(Rules* rules) noexcept nogil:
    """Return the number of pieces at the start."""
    if orthogonal(rules):
        return 32
    return board_size(rules) * (board_size(rules) - 2) // 2


cdef inline bint mirrored(Rules* rules) noexcept nogil:
    """The bottom left corner is not played on. This changes the numbering alone."""
    return Rules is Italian


cdef inline bint algebraic(Rules* rules) noexcept nogil:
    return Rules is Brazilian or Rules is Russian or Rules is Turkish


cdef inline bint colon_captures(Rules* rules) noexcept nogil:
    return Rules is Russian


cdef inline bint black_starts(Rules* rules) noexcept nogil:
    return Rules is English


cdef inline bint flying_kings(Rules* rules) noexcept nogil:
    return not (Rules is English or Rules is Italian)


cdef inline bint men_capture_backwards(Rules* rules) noexcept nogil:
    return not (Rules is English or Rules is Italian or Rules is Turkish)


cdef inline bint men_capture_kings(Rules* rules) noexcept nogil:
    return Rules is not Italian


cdef inline int capture_directions(Rules* rules) noexcept nogil:
    return 8 if Rules is Frisian else 4


cdef inline bint crowned_in_passing(Rules* rules) noexcept nogil:
    return Rules is Russian


cdef inline bint victims_leave_at_once(Rules* rules) noexcept nogil:
    return Rules is Turkish


cdef inline bint halts_behind_king(Rules* rules) noexcept nogil:
    return Rules is Killer


cdef inline bint limits_king_runs(Rules* rules) noexcept nogil:
    """A side with a man may make only three quiet moves in a row with one king."""
    return Rules is Frisian


cdef inline bint crowning_wins(Rules* rules) noexcept nogil:
    return Rules is Breakthrough


cdef inline bint no_move_wins(Rules* rules) noexcept nogil:
    return Rules is Losing


cdef inline Precedence precedence(Rules* rules) noexcept nogil:
    if Rules is English or Rules is Russian:
        return FREE_CHOICE
    elif Rules is Frisian:
        return HIGHEST_VALUE
    elif Rules is Italian:
        return LADDER
    else:
        return MOST_PIECES


cdef inline int drawing_occurrence(Rules* rules) noexcept nogil:
    return 4 if Rules is Italian else 3


cdef inline int no_progress_plies(Rules* rules) noexcept nogil:
    """So many plies of king moves without a capture draw; 0 if none do."""
    if Rules is International or Rules is Killer:
        return 50
    elif Rules is English or Rules is Italian:
        return 80
    elif Rules is Brazilian or Rules is Russian:
        return 30
    else:
        return 0


cdef inline Endings endings(Rules* rules) noexcept nogil:
    if Rules is International:
        return FMJD_ENDINGS
    elif Rules is Brazilian or Rules is Russian:
        return FMJD64_ENDINGS
    elif Rules is Frisian:
        return KING_ENDINGS
    elif Rules is Turkish:
        return ONE_PIECE_ENDING
    else:
        return NO_ENDINGS
