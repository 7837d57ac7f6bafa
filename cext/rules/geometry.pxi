# Where the squares lie in a bitboard, and how to step and slide over them.
#
# Diagonal boards give each two rows 13 bits, so that every step is one shift and a step off the
# side lands on a padding bit. 8x8 is the top left corner of 10x10:
#
#        0   1   2   3   4
#      6   7   8   9  10
#       13  14  15  16  17
#     19  20  21  22  23      ... and so on to 62
#
# The orthogonal board uses all 64 bits, a8 first, and masks its edges.
#
# Even directions go to lower bits, which is White's way; direction ^ 1 is the opposite one.
#
#     direction    0    1    2    3    4    5    6    7
#     diagonal    -7   +7   -6   +6  -13  +13   -1   +1    (4 to 7 only in frisian captures)
#     orthogonal  -8   +8   -1   +1

cdef enum:
    WHITE = 0
    BLACK = 1
    LAYOUTS = 3

# By layout, square and direction: the squares up to the edge. Filled once, at import.
cdef Bitboard RAYS[LAYOUTS][64][8]


cdef inline int layout(Rules* rules) noexcept nogil:
    return 2 if orthogonal(rules) else board_size(rules) == 8


cdef inline Bitboard all_squares(Rules* rules) noexcept nogil:
    if orthogonal(rules):
        return 0xFFFFFFFFFFFFFFFFULL
    return 0x7DF3EF9F7CFBE7DFULL if board_size(rules) == 10 else 0x0001E78F3C79E3CFULL


cdef inline int last_square(Rules* rules) noexcept nogil:
    """Turning the board takes a square to this one less itself."""
    return highest(all_squares(rules))


cdef inline Bitboard far_row(Rules* rules, int colour) noexcept nogil:
    cdef int width = row_width(rules)
    cdef Bitboard top = bit(width) - 1
    return top if colour == WHITE else top << (last_square(rules) + 1 - width)


cdef inline Bitboard long_diagonal(Rules* rules) noexcept nogil:
    return RAYS[layout(rules)][board_size(rules) // 2 - 1][3] | bit(board_size(rules) // 2 - 1)


cdef inline int steps_between(int first, int second) noexcept nogil:
    """Count single steps between two squares of a diagonal board."""
    cdef int rows = (2 * first + 1) // 13 - (2 * second + 1) // 13
    cdef int columns = (2 * first + 1) % 13 - (2 * second + 1) % 13
    return max(rows, -rows, columns, -columns)


cdef inline int stride(Rules* rules, int direction) noexcept nogil:
    """Return how many bits a step in this direction covers."""
    return ((0x18 if orthogonal(rules) else 0x1D67) >> (direction & 6) * 2) & 15


cdef inline int offset(Rules* rules, int direction) noexcept nogil:
    return stride(rules, direction) if direction & 1 else -stride(rules, direction)


cdef inline Bitboard step(Rules* rules, Bitboard squares, int direction) noexcept nogil:
    """Move all squares one step. The caller masks off any that left the board."""
    if orthogonal(rules):
        if direction == 2:
            squares &= 0xFEFEFEFEFEFEFEFEULL
        elif direction == 3:
            squares &= 0x7F7F7F7F7F7F7F7FULL
    if direction & 1:
        return squares << stride(rules, direction)
    return squares >> stride(rules, direction)


cdef inline Bitboard swap_wings(Bitboard squares) noexcept nogil:
    """Mirror the orthogonal board, which is the only one whose left and right are alike."""
    squares = squares >> 1 & 0x5555555555555555ULL | (squares & 0x5555555555555555ULL) << 1
    squares = squares >> 2 & 0x3333333333333333ULL | (squares & 0x3333333333333333ULL) << 2
    return squares >> 4 & 0x0F0F0F0F0F0F0F0FULL | (squares & 0x0F0F0F0F0F0F0F0FULL) << 4


cdef inline Bitboard slide(Bitboard ray, Bitboard occupied, int direction) noexcept nogil:
    """Return the ray up to and including its first occupied square."""
    cdef Bitboard blockers = ray & occupied
    if direction & 1:
        return ray & (blockers ^ (blockers - 1))
    return ray & (0xFFFFFFFFFFFFFFFFULL << highest(blockers | 1))


cdef inline Bitboard king_reach(Rules* rules, int square, Bitboard occupied,
                                int direction) noexcept nogil:
    """Return what a king sees this way, the first piece included."""
    if flying_kings(rules):
        return slide(RAYS[layout(rules)][square][direction], occupied, direction)
    return step(rules, bit(square), direction) & all_squares(rules)


cdef inline Bitboard king_targets(Rules* rules, int square, Bitboard occupied) noexcept nogil:
    cdef Bitboard targets = 0
    cdef int direction
    for direction in range(4):
        targets |= king_reach(rules, square, occupied, direction)
    return targets & ~occupied


cdef inline bint man_steps(Rules* rules, int colour, int direction) noexcept nogil:
    return (direction & 1) == colour or (orthogonal(rules) and direction >= 2)


cdef inline bint man_jumps(Rules* rules, int colour, int direction) noexcept nogil:
    return men_capture_backwards(rules) or man_steps(rules, colour, direction)


cdef void fill_rays(Rules* rules) noexcept nogil:
    cdef int square, direction
    cdef Bitboard walker
    for square in range(64):
        for direction in range(capture_directions(rules)):
            walker = bit(square) & all_squares(rules)
            while walker:
                walker = step(rules, walker, direction) & all_squares(rules)
                RAYS[layout(rules)][square][direction] |= walker
