# Tables: the endgame tables of one variant, over buffers that Python has mapped.

TABLE_PIECES = MOST_TABLE_PIECES
DATABASE_PIECES = MOST_DATABASE_PIECES
UNCONFIRMED_WIN = UNCONFIRMED_SCORE
TableStanding = namedtuple("TableStanding",
                           "verdict distance spoilt unconfirmed counting from_database",
                           module="dxp_engine._core")
TableTally = namedtuple("TableTally", "wins draws losses longest_win faults first_fault",
                        module="dxp_engine._core")


cdef void ignore_message(char* _message) noexcept nogil:
    """A driver may call this on a search's thread, which must not wait for the GIL."""


SILENT_CALLBACK = <size_t>ignore_message


cdef new_tally(const Variant* variant, const Tally* tally):
    fault = Board(*describe(variant, &tally.first_fault)) if tally.faults else None
    return TableTally(tally.wins, tally.draws, tally.losses, tally.longest_win, tally.faults, fault)


cdef size_t cell_bytes(const Endgame* table) noexcept:
    return (block_count(table) << table.block_bits) * table.cell_bits // 8


cdef bytes checked_codes(const Endgame* table, const uint8_t[::1] data):
    """Return a copy of the codes. Refuse a table that is not whole, or a value that cannot be."""
    cdef uint64_t blocks = block_count(table)
    cdef uint64_t start = CODES * sizeof(Code) + (blocks + 1) * sizeof(uint32_t)
    cdef int index, distance
    if <uint64_t>data.shape[0] < start or <size_t>&data[0] % sizeof(uint32_t):
        raise ValueError("a table is cut short or out of place")
    cdef bytes copy = (<const char*>&data[0])[:CODES * sizeof(Code)]
    cdef const Code* codes = <const Code*><const char*>copy
    for index in range(CODES):
        distance = distance_of(codes[index].value)
        if codes[index].value and not 0 <= distance <= table.longest * (table.measure != VERDICT):
            raise ValueError("a value is out of range")
    if (<const uint32_t*>&data[CODES * sizeof(Code)])[blocks] > data.shape[0] - start:
        raise ValueError("its blocks run past its end")
    return copy


cdef list sides_of(material):
    return list(dict.fromkeys([tuple(material), (*material[2:], *material[:2])]))


@cython.final
cdef class MappingGuard:
    cdef void* guard

    def __cinit__(self, const uint8_t[::1] mapped not None):
        if mapped.shape[0]:
            self.guard = guard_mapping(&mapped[0], mapped.shape[0])

    def __dealloc__(self):
        drop_guard(self.guard)


@cython.final
cdef class Tables:
    """The endgame tables of one variant. Any threads may read them once all are attached."""

    cdef Endgames endgames
    cdef list buffers

    def __cinit__(self, str variant not None):
        self.endgames.variant = find_variant(variant)
        self.buffers = []
        fill_terms(&self.endgames)
        if self.endgames.variant.endgame.counts_same_material:
            self.endgames.fates = <uint64_t*>map_pages(FATES_FROM_START * sizeof(uint64_t))
            if self.endgames.fates == NULL:
                raise MemoryError()

    def __dealloc__(self):
        cdef Endgame* table
        cdef int measure, material
        unmap_pages(self.endgames.fates, FATES_FROM_START * sizeof(uint64_t))
        for measure in range(<int>MEASURES):
            for material in range(MATERIALS):
                table = self.endgames.tables[measure][material]
                if table != NULL:
                    unmap_pages(table.cells, cell_bytes(table))
                    free(table)

    @property
    def variant(self):
        return VARIANTS[self.endgames.variant.number]

    @property
    def has_counts(self):
        return self.endgames.variant.endgame.has_counts

    @property
    def counts_same_material(self):
        return self.endgames.variant.endgame.counts_same_material

    @property
    def differs_on_site(self):
        return self.endgames.variant.endgame.differs_on_site

    @property
    def has_kings(self):
        return not self.endgames.variant.endgame.crowning_wins

    cdef Endgame* table(self, int measure, material) except NULL:
        own_men, own_kings, other_men, other_kings = material
        if not (0 <= measure < <int>MEASURES and min(material) >= 0
                and own_men + own_kings > 0 and other_men + other_kings > 0
                and sum(material) <= MOST_TABLE_PIECES):
            raise ValueError(f"there is no table {measure} of material {material}")
        cdef int code = own_men << 9 | own_kings << 6 | other_men << 3 | other_kings
        cdef Endgame** slot = &self.endgames.tables[measure][code]
        if slot[0] == NULL:
            slot[0] = <Endgame*>calloc(1, sizeof(Endgame))
            if slot[0] == NULL:
                raise MemoryError()
            describe_endgame(self.endgames.variant, <Measure>measure, code, slot[0])
        return slot[0]

    def extent(self, int measure, material):
        cdef const Endgame* table = self.table(measure, material)
        return table.size, table.armies[0].king_ways * table.armies[1].king_ways

    def attach(self, int measure, material, sections, bytes complaint=None):
        cdef const uint8_t[::1] data
        cdef uint64_t words[CODE_WORDS]
        cdef Endgame* table
        sides, views = sides_of(material), [memoryview(section) for section in sections]
        if len(views) != len(sides):
            raise ValueError("it has the wrong number of tables")
        copies = [checked_codes(self.table(measure, s), view) for s, view in zip(sides, views)]
        for side, view, codes in zip(sides, views, copies):
            table, data = self.table(measure, side), view
            self.buffers += view, codes, complaint
            table.codes = <const Code*><const char*>codes
            table.offsets = <const uint32_t*>&data[CODES * sizeof(Code)]
            table.tokens = <const uint8_t*>(table.offsets + block_count(table) + 1)
            table.token_count = min(<uint64_t>table.offsets[block_count(table)],
                                    <uint64_t>(&data[0] + data.shape[0] - table.tokens))
            memcpy(words, table.codes, sizeof(words))
            table.seed = sum_words(0, words, CODE_WORDS)
            table.sums = table.damaged = 0
            table.complaint = NULL
            if complaint is not None:
                table.complaint = complaint
        self.endgames.pieces = max(self.endgames.pieces, sum(material))

    def use_database(self, size_t handle, bytes most_a_side not None, owner):
        cdef Database* database = &self.endgames.database
        if self.endgames.variant.square_count != 32 or self.endgames.variant.flying_kings:
            raise ValueError("no driver has databases of this variant")
        if database.handle or not handle or not 0 < len(most_a_side) <= MOST_DATABASE_PIECES + 1:
            raise ValueError("there is a database already, or this is none")
        self.buffers.append(owner)
        memcpy(database.most_a_side, <const char*>most_a_side, len(most_a_side))
        database.pieces = len(most_a_side) - 1
        store_shared(&database.handle, handle)

    def block_sums(self, int measure, material):
        cdef const Endgame* table
        cdef uint32_t* first
        parts = []
        for side in sides_of(material):
            table = self.table(measure, side)
            if table.tokens == NULL:
                raise ValueError("the table has no file")
            part = bytearray(block_count(table) * sizeof(uint32_t))
            first = <uint32_t*><char*>part
            with nogil:
                sum_blocks(table, first)
            parts.append(part)
        return b"".join(parts)

    def trust(self, int measure, material, sums):
        cdef const uint8_t[::1] data = sums
        cdef Endgame* table
        cdef uint64_t place = 0
        sides = sides_of(material)
        sizes = [block_count(self.table(measure, side)) * sizeof(uint32_t) for side in sides]
        if data.shape[0] != sum(sizes) or <size_t>&data[0] % sizeof(uint32_t):
            raise ValueError("these are not the sums of this table")
        self.buffers.append(memoryview(sums))
        for side, size in zip(sides, sizes):
            table = self.table(measure, side)
            store_shared(&table.sums, <uint64_t>&data[place])
            place += size

    def is_damaged(self, int measure, material):
        return any([self.table(measure, side).damaged for side in sides_of(material)])

    def check_sample(self, int measure, material, uint64_t count, uint64_t seed):
        cdef const Endgame* table = self.table(measure, material)
        cdef Tally tally
        if table.tokens == NULL:
            raise ValueError("the table has no file")
        memset(&tally, 0, sizeof(Tally))
        with nogil:
            check_sample(&self.endgames, table, count, mix(seed + 1), &tally)
        return new_tally(self.endgames.variant, &tally)

    def release(self, int measure, material):
        cdef Endgame* table
        for side in sides_of(material):
            table = self.table(measure, side)
            unmap_pages(table.cells, cell_bytes(table))
            table.cells = NULL

    cdef check(self, const Variant* variant):
        if variant != self.endgames.variant:
            raise ValueError("the tables are of another variant")

    def standing(self, Board board not None, int effort=0):
        cdef Standing standing
        cdef bint found
        self.check(board.rules)
        if database_pieces(&self.endgames):
            with nogil:
                found = find_standing(&self.endgames, &board.position, &standing)
        else:
            found = find_standing(&self.endgames, &board.position, &standing)
        if not found:
            return None
        if standing.needed < 0 and standing.distance < 0:  # With no guide, effort buys little.
            effort //= 64
        if standing.unconfirmed and effort > 0:
            self.settle(&board.position, effort, &standing)
        return TableStanding(standing.verdict, standing.distance if standing.distance >= 0
                             else None, standing.spoilt, standing.unconfirmed,
                             is_counting(board.rules, &board.position), standing.from_database)

    cdef settle(self, const Position* position, int effort, Standing* standing):
        cdef uint64_t fates = bit(highest(effort) + 2)
        cdef size_t size = fates * sizeof(uint64_t) + MAX_PLY * MAX_MOVES * sizeof(BitMove)
        cdef Trial trial = Trial(&self.endgames, <uint64_t*>calloc(size, 1), fates - 1, 0, effort,
                                 False)
        if trial.fates == NULL:
            raise MemoryError()
        with nogil:
            try_standing(&trial, position, <BitMove*>(trial.fates + fates), standing)
        free(trial.fates)

    cdef list quickest_moves(self, Position position):
        cdef Position before
        cdef BitMove move
        moves = []
        while len(moves) < LONGEST_DISTANCE and find_quickest(&self.endgames, &position, &move):
            before = position
            moves.append(new_move(self.endgames.variant, &before, &move))
            self.endgames.variant.play(NULL, &before, &move, &position)
        return moves

    def line(self, Board board not None):
        self.check(board.rules)
        return self.quickest_moves(board.position)
