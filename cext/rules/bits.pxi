# Bit sets, hashing and seeded random numbers.

ctypedef uint64_t Bitboard

cdef extern from "platform.h" nogil:
    int count_bits "dxp_count"(Bitboard bits) noexcept
    int lowest "dxp_lowest"(Bitboard bits) noexcept  # Undefined for 0, like highest.
    int highest "dxp_highest"(Bitboard bits) noexcept
    void prefetch "dxp_prefetch"(const void* address) noexcept
    uint64_t load_shared "dxp_load"(uint64_t* word) noexcept
    void store_shared "dxp_store"(uint64_t* word, uint64_t value) noexcept
    uint64_t add_shared "dxp_add"(uint64_t* word, uint64_t value) noexcept  # Gives the old value.
    uint64_t microseconds "dxp_microseconds"() noexcept
    void* map_pages "dxp_map"(size_t size) noexcept
    void unmap_pages "dxp_unmap"(void* memory, size_t size) noexcept


cdef inline Bitboard bit(int square) noexcept nogil:
    return (<Bitboard>1) << square


cdef inline int clamp(int value, int low, int high) noexcept nogil:
    return min(max(value, low), high)


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """Scramble a word, one to one."""
    value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15ULL
    value = (value ^ (value >> 29)) * 0xBF58476D1CE4E5B9ULL
    return value ^ (value >> 32)


cdef inline uint32_t random_below(uint64_t* state, uint32_t limit) noexcept nogil:
    state[0] += 0xD1B54A32D192ED03ULL
    return <uint32_t>(((mix(state[0]) >> 32) * limit) >> 32)


cdef inline Bitboard random_member(uint64_t* state, Bitboard bits) noexcept nogil:
    """Return one of the bits, or 0 if there is none."""
    cdef uint32_t skipped = random_below(state, count_bits(bits))
    while skipped:
        bits &= bits - 1
        skipped -= 1
    return bits & (~bits + 1)
