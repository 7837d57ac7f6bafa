# The hash table. An entry is one word, so threads share it without locks:
#
#     bits 63-40 check   39-24 score   23-16 move   15-8 depth   7-2 generation   1-0 bound
#
# The move is an index into the generator's list. A false hit can therefore misorder a node,
# but never produce an illegal move.

cdef enum:
    BUCKET_SIZE = 4
    NO_MOVE = 255
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    EXACT_SCORE = LOWER_BOUND | UPPER_BOUND

    WIN_SCORE = 10000
    FORCED_SCORE = 9000
    KNOWN_SCORE = 7000  # From here up, a win is forced or comes from the endgame tables.
    INFINITE_SCORE = WIN_SCORE + 1

cdef struct HashTable:
    uint64_t* entries
    uint64_t mask  # Of a bucket's first index
    int generation

cdef struct HashEntry:
    int score
    int move
    int depth
    int bound  # 0 for a miss


cdef inline uint64_t* bucket_of(const HashTable* hash_table, uint64_t key) noexcept nogil:
    return hash_table.entries + (key & hash_table.mask)


cdef inline HashEntry probe(const HashTable* hash_table, uint64_t key, int ply) noexcept nogil:
    cdef uint64_t* bucket = bucket_of(hash_table, key)
    cdef uint64_t found = NO_MOVE << 16
    cdef uint64_t word
    cdef HashEntry entry
    cdef int slot
    for slot in range(BUCKET_SIZE):
        word = load_shared(bucket + slot)
        if (word ^ key) >> 40 == 0:
            found = word
    entry.score = <int16_t>(found >> 24)
    entry.move = found >> 16 & 255
    entry.depth = found >> 8 & 255
    entry.bound = found & 3
    if entry.score >= KNOWN_SCORE:  # Distances are stored from the node, not the root.
        entry.score -= ply
    elif entry.score <= -KNOWN_SCORE:
        entry.score += ply
    return entry


cdef inline void record(HashTable* hash_table, uint64_t key, int ply, int score, int move,
                        int depth, int bound) noexcept nogil:
    """Store a result over the same position's, or else over the bucket's least useful."""
    cdef uint64_t* bucket = bucket_of(hash_table, key)
    cdef uint64_t word
    cdef int slot, worth, age
    cdef int least = 1 << 30
    for slot in range(BUCKET_SIZE):
        word = load_shared(bucket + slot)
        age = (hash_table.generation - <int>(word >> 2 & 63)) & 63
        if (word ^ key) >> 40 == 0:
            if <int>(word >> 8 & 255) > depth + 2 and age == 0 and bound != EXACT_SCORE:
                return
            if move == NO_MOVE:
                move = word >> 16 & 255
            least = slot
            break
        worth = 1024 + <int>(word >> 8 & 255) - 8 * age if word else 0
        least = min(least, worth * BUCKET_SIZE + slot)
    if score >= KNOWN_SCORE:
        score += ply
    elif score <= -KNOWN_SCORE:
        score -= ply
    store_shared(bucket + (least & (BUCKET_SIZE - 1)),
                 key >> 40 << 40 | <uint64_t><uint16_t>score << 24
                 | <uint64_t>(move << 16 | depth << 8 | hash_table.generation << 2 | bound))
