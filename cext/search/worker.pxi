# The state of a search: what its threads share, what each owns, and when they stop.

cdef enum:
    MAX_PLY = 128
    DEEPEST = 99
    MAX_THREADS = 64
    KEPT_VERDICTS = 1 << 14
    PAST_PLIES = 256  # Positions before the root that repetition can see
    POLL_NODES = 1024
    FIRST_DEPTH_NODES = 20000  # No limit cuts depth 1 short before this.
    MAX_HISTORY = 16384

cdef struct Worker
cdef struct Endgames

cdef struct Shared:
    HashTable hash_table
    Tuning tuning
    Keeping keeping
    const Evaluation* evaluation
    int16_t reductions[64][64]  # By depth and moves tried, in hundredths of a ply
    Worker* workers[MAX_THREADS]
    int threads
    # The limits. Times are microseconds, and negative for none.
    int max_depth
    uint64_t max_nodes
    int64_t target
    int64_t deadline
    uint64_t node_rate  # Unless 0, a second is so many nodes, whatever the real time.
    int lines
    bint hurry
    bint finishes_depth  # Start no depth that the node limit would be likely to cut short.
    int noise  # Each root move's score is misjudged by up to so much.
    uint64_t seed
    uint64_t started
    # Written by other threads during a search.
    uint64_t clock_started  # 0 while pondering
    uint64_t stop

cdef struct Node:
    Accumulator accumulator
    Position position
    BitMove* moves  # Where this node's list goes; its children's follow it.
    int last_move  # The move_slot of the move that led here

cdef struct Variation:
    int length
    BitMove moves[MAX_PLY]

cdef struct RootMove:
    BitMove move
    int score
    int bound  # As in the hash table
    int bias
    int depth
    uint64_t nodes
    bint inferior  # The tables know a better move, so this is not for the first line.
    bint repeats  # It would win by the tables, but a reply draws by repetition.

cdef struct Probing:  # Set by consult_tables
    const Endgames* endgames
    int pieces  # The most that they hold, or 0
    int root_pieces  # 0 unless they hold the root
    int root_verdict
    # A large table is slow to read, so its latest answers are kept: a key, and verdict + 1 in
    # the two lowest bits. Each search has another salt for the keys, and so starts with none.
    uint64_t salt
    uint64_t verdicts[KEPT_VERDICTS]

cdef struct Worker:
    EvaluationState state
    Shared* shared
    const Tuning* tuning
    uint64_t nodes
    uint64_t next_poll
    uint64_t published_nodes  # What other threads may read
    bint stopped
    int number  # 0 is the thread that keeps time and answers.
    int root_depth
    int root_count
    Probing probing
    Node stack[MAX_PLY + 1]
    uint64_t keys[PAST_PLIES + MAX_PLY + 1]  # The root's is at PAST_PLIES.
    int16_t history[2][512]  # By colour and move_slot
    int16_t replies[2][512][512]  # By colour, the opponent's last move, and ours
    Variation variations[MAX_PLY + 1]  # The best line from each ply
    RootMove roots[MAX_MOVES]  # Best first
    Variation* root_lines  # For the first `lines` of roots
    BitMove* move_stack


cdef uint64_t total_nodes(const Worker* worker) noexcept nogil:
    cdef uint64_t total = worker.nodes
    cdef int number
    for number in range(worker.shared.threads):
        if number != worker.number:
            total += load_shared(&worker.shared.workers[number].published_nodes)
    return total


cdef int64_t time_since(const Worker* worker, uint64_t started) noexcept nogil:
    if worker.shared.node_rate:
        return worker.nodes * 1000000 // worker.shared.node_rate
    return microseconds() - started


cdef bint past(const Worker* worker, int64_t limit) noexcept nogil:
    """Tell whether so many microseconds of our own clock have gone."""
    cdef uint64_t started = load_shared(&worker.shared.clock_started)
    return limit >= 0 and started != 0 and time_since(worker, started) >= limit


cdef void poll(Worker* worker) noexcept nogil:
    cdef Shared* shared = worker.shared
    store_shared(&worker.published_nodes, worker.nodes)
    worker.next_poll = worker.nodes + POLL_NODES
    if worker.nodes < shared.max_nodes:
        worker.next_poll = min(worker.next_poll, shared.max_nodes)
    if worker.root_depth > 1 or worker.nodes >= FIRST_DEPTH_NODES:
        worker.stopped = (load_shared(&shared.stop) or past(worker, shared.deadline)
                          or (shared.max_nodes and total_nodes(worker) >= shared.max_nodes))


cdef inline uint64_t hash_key(const Worker* worker, int ply) noexcept nogil:
    return worker.keys[PAST_PLIES + ply] + worker.shared.keeping.salt


cdef inline int move_slot(const BitMove* move) noexcept nogil:
    """Number a move from 0 to 511, by its target and roughly where it came from."""
    return move.target << 3 | (move.origin - move.target) & 7


cdef inline void descend(Rules* rules, Worker* worker, Node* node, const BitMove* move,
                         int count) noexcept nogil:
    """Set up the next node with one of this node's `count` moves made."""
    cdef Node* child = node + 1
    play(rules, &node.position, move, &child.position)
    update(&worker.state, &node.position, move, &child.position, &node.accumulator,
           &child.accumulator)
    child.moves = node.moves + count
    child.last_move = move_slot(move)
    worker.nodes += 1


cdef inline int static_evaluation(Rules* rules, Worker* worker, Node* node, int alpha,
                                  int beta) noexcept nogil:
    """Evaluate a node, lazily if it is far outside the window."""
    cdef int bonus = keeping_bonus(&worker.shared.keeping, &node.position)
    cdef int margin = worker.tuning.lazy_margin
    cdef int score = evaluate(rules, &worker.state, &node.position, &node.accumulator,
                              alpha - bonus - margin, beta - bonus + margin)
    return clamp(score + bonus, -MAX_EVALUATION, MAX_EVALUATION)


cdef inline bint within_tables(const Worker* worker, const Position* position) noexcept nogil:
    return count_bits(position.own | position.other) <= worker.probing.pieces


cdef inline bint like_root(const Worker* worker, const Position* position) noexcept nogil:
    """Tell whether the tables hold the root, and nothing has been captured since."""
    return count_bits(position.own | position.other) == worker.probing.root_pieces


cdef inline int score_without_move(Rules* rules, int ply) noexcept nogil:
    return WIN_SCORE - ply if no_move_wins(rules) else ply - WIN_SCORE


cdef inline void extend_line(Variation* line, const BitMove* move,
                             const Variation* rest) noexcept nogil:
    line.moves[0] = move[0]
    line.length = 1 + rest.length
    memcpy(&line.moves[1], &rest.moves[0], rest.length * sizeof(BitMove))
