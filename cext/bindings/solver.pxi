# Solver: the work on one material, in pieces that Python's threads share out.

TableTally = namedtuple("TableTally", "wins draws losses longest_win faults first_fault",
                        module="dxp_engine._core")


@cython.final
cdef class Solver:
    """Gives both tables of a material their cells, which stay until the Tables release them."""

    cdef Tables tables
    cdef Pair pair
    cdef Packer packers[2]
    cdef list memory

    def __cinit__(self, Tables tables not None, int measure, material):
        cdef Pair* pair = &self.pair
        self.tables = tables
        self.memory = []
        tables.release(measure, material)
        pair.endgames = &tables.endgames
        pair.pieces = sum(material)
        pair.sides[WHITE].table = tables.table(measure, material)
        pair.sides[BLACK].table = tables.table(measure, (*material[2:], *material[:2]))
        pair.symmetric = pair.sides[WHITE].table == pair.sides[BLACK].table
        self.add_side(WHITE)
        self.add_side(BLACK)
        pair.king_ways = pair.sides[WHITE].army.king_ways * pair.sides[BLACK].army.king_ways
        pair.has_diagonal = (pair.sides[WHITE].army.holds_diagonal
                             or pair.sides[BLACK].army.holds_diagonal)
        start_material(pair.endgames.variant, pair.sides[WHITE].table, &pair.blank)
        prime_counts(&pair.blank)

    cdef void* allocate(self, uint64_t size) except NULL:
        cdef bytearray block = bytearray(size)
        self.memory.append(block)
        return <char*>block

    cdef add_side(self, int colour):
        cdef Side* side = &self.pair.sides[colour]
        cdef Army army = side.table.armies[0]
        side.army = army
        if colour == BLACK and self.pair.symmetric:
            side.wanted = self.pair.sides[WHITE].wanted
        else:
            side.wanted = <uint64_t*>self.allocate(cell_bytes(side.table) // side.table.cell_bits)
            side.table.cells = <uint64_t*>map_pages(cell_bytes(side.table))
            if side.table.cells == NULL:
                raise MemoryError()
        side.men = <Bitboard*>self.allocate(army.men_ways * sizeof(Bitboard))
        side.order = <uint64_t*>self.allocate(army.men_ways * sizeof(uint64_t))
        side.places = <uint32_t*>self.allocate(army.men_ways * sizeof(uint32_t))
        side.kings = <Bitboard*>self.allocate(army.king_ways * sizeof(Bitboard))
        side.marks = <uint8_t*>self.allocate(army.king_ways)
        with nogil:
            list_placements(self.pair.endgames, colour, army.men, army.men_ways, 1, side.men)
            list_placements(self.pair.endgames, colour, army.kings, army.king_ways, army.states,
                            side.kings)
            list_marks(colour, side)
            order_men(self.pair.endgames, colour, side)

    cdef Endgame* table(self, int turn, uint64_t end=0) except NULL:
        if not 0 <= turn <= 1 or end > block_count(self.pair.sides[turn].table):
            raise ValueError("no such side or block")
        if self.pair.sides[turn].table.cells == NULL:
            raise ValueError("the table has been released")
        return self.pair.sides[turn].table

    @property
    def done(self):
        return load_shared(&self.pair.done)

    def stop(self):
        store_shared(&self.pair.stop, True)

    def levels(self):
        cdef const Side* white = &self.pair.sides[WHITE]
        cdef const Side* black = &self.pair.sides[BLACK]
        top = (white.order[white.army.men_ways - 1] >> 56) + (
            black.order[black.army.men_ways - 1] >> 56)
        for level in reversed(range(top + 1)):
            self.pair.next_batch = 0
            yield level

    def solve(self, int level):
        cdef bint had_memory
        self.table(WHITE)
        with nogil:
            had_memory = solve_level(&self.pair, level)
        if not had_memory:
            raise MemoryError()

    def blocks(self, int turn):
        return block_count(self.table(turn))

    def choose_codes(self, int turn):
        cdef const Endgame* table = self.table(turn)
        with nogil:
            choose_codes(table, &self.packers[turn])
        return (<char*>self.packers[turn].codes)[:CODES * sizeof(Code)]

    def pack(self, int turn, uint64_t start, uint64_t end):
        cdef const Endgame* table = self.table(turn, end)
        if start > end or not self.packers[turn].codes[0].length:
            raise ValueError("no such blocks, or no codes have been chosen")
        cdef bytearray tokens = bytearray((end - start) << table.block_bits)
        cdef bytearray sizes = bytearray((end - start) * sizeof(uint16_t))
        cdef uint8_t* first = <uint8_t*><char*>tokens
        cdef uint16_t* size = <uint16_t*><char*>sizes
        cdef uint8_t* token = first
        cdef uint64_t block
        with nogil:
            for block in range(start, end):
                size[block - start] = pack_block(table, &self.packers[turn],
                                                 self.pair.sides[turn].wanted, block, token) - token
                token += size[block - start]
        return (<char*>first)[:token - first], memoryview(sizes).cast("H")

    def unpack(self, int turn, uint64_t start, uint64_t end):
        cdef uint64_t block
        if self.table(turn, end).tokens == NULL:
            raise ValueError("the table has no file")
        with nogil:
            for block in range(start, end):
                unpack_cells(&self.pair, turn, block)
        self.count_done(turn, start, end)

    def check(self, int turn, uint64_t start, uint64_t end):
        cdef uint64_t block
        cdef Tally tally
        self.table(turn, end)
        memset(&tally, 0, sizeof(Tally))
        with nogil:
            for block in range(start, end):
                check_cells(&self.pair, turn, block, &tally)
        self.count_done(turn, start, end)
        fault = None
        if tally.faults:
            fault = Board(*describe(self.pair.endgames.variant, &tally.first_fault))
        return TableTally(tally.wins, tally.draws, tally.losses, tally.longest_win, tally.faults,
                          fault)

    cdef void count_done(self, int turn, uint64_t start, uint64_t end) noexcept:
        cdef const Endgame* table = self.pair.sides[turn].table
        add_shared(&self.pair.done,
                   min(end << table.block_bits, table.size) - (start << table.block_bits))
