# The variants by name, and their traits for Python.

cdef extern from "platform.h":
    bint has_search "dxp_has_search"(const char* variant)

cdef dict VARIANT_MEMORY = {}  # By name: the bytes of its Variant
cdef list SQUARE_NAMES = []  # By variant number
TRAITS = {}


cdef inline add_variant(Rules* rules, const char* c_name):
    cdef bytearray memory = bytearray(sizeof(Variant))
    cdef Variant* variant = <Variant*><char*>memory
    cdef int size = board_size(rules)
    fill_variant(rules, variant, has_search(c_name))
    variant.number = len(VARIANT_MEMORY)
    name = c_name.decode("ascii")
    VARIANT_MEMORY[name] = memory
    SQUARE_NAMES.append(name_squares(size, variant.square_count // size, algebraic(rules)))
    TRAITS[name] = {
        "size": size,
        "black_starts": black_starts(rules),
        "algebraic": algebraic(rules),
        "mirrored": mirrored(rules),
        "orthogonal": orthogonal(rules),
        "precedence": precedence(rules),
        "flying_kings": flying_kings(rules),
        "men_capture_backward": men_capture_backwards(rules),
        "men_capture_kings": men_capture_kings(rules),
        "king_halts_behind_king": halts_behind_king(rules),
        "limits_king_runs": limits_king_runs(rules),
        "counts_same_material": endings(rules) == FMJD64_ENDINGS,
    }


cdef tuple name_squares(size, width, bint by_letter):
    names = []
    for index in range(size * width):
        row, place = divmod(index, width)
        column = place if width == size else 2 * place + 1 - row % 2
        names.append(f"{chr(97 + column)}{size - row}" if by_letter else str(index + 1))
    return tuple(names)


cdef const Variant* find_variant(str name) except NULL:
    if name not in VARIANT_MEMORY:
        raise ValueError(f"unknown variant {name!r}")
    return <const Variant*><char*><bytearray>VARIANT_MEMORY[name]


def square_names(str variant not None):
    return SQUARE_NAMES[find_variant(variant).number]


def start_squares(str name not None):
    cdef const Variant* variant = find_variant(name)
    return describe(variant, &variant.start)[2:4]


add_variants()
VARIANTS = tuple(TRAITS)
