# Depth-first proof-number search. The first guess at a number comes from the number of moves and,
# in a guided search, from the evaluation, which speeds most proofs but hides what it misjudges.
#
# The numbers only choose where to look next. An answer comes from the answers of the moves alone,
# and never from the line that led to a position, so it holds wherever that position arises.

cdef float OUT_OF_REACH = 1e30
cdef float LEAST_GROWTH = 1.07


cdef inline float patience(const Analyser* analyser, bint attacking) noexcept nogil:
    """A move is searched until its number is so many times the next best.

    A win needs one attack, so it pays to look for the easiest. It needs every defence in any case.
    """
    if not analyser.guided:
        return 1.5
    return 1.12 if attacking else 6


cdef inline int nearness_to_crown(const Variant* variant, Bitboard men, int colour) noexcept nogil:
    """Return 5 less the rows that the leading man has to go, or 0."""
    cdef int bits
    if not men:
        return 0
    bits = lowest(men) if colour == WHITE else highest(variant.squares) - highest(men)
    return max(5 - (bits // 8 if variant.orthogonal else (2 * bits + 1) // 13), 0)


cdef void weigh_by_score(Analyser* analyser, const Branch* parent, Branch* branch,
                         bint forcing) noexcept nogil:
    """Scale a first guess. Each term is in doublings of the work, fitted to won endings."""
    cdef const Position* position = &branch.question.position
    cdef int defender = branch.question.attacker ^ 1
    cdef Bitboard defenders = pieces_of(position, defender)
    cdef Bitboard attackers = pieces_of(position, defender ^ 1)
    cdef bint attacking = attacker_moves(&branch.question)
    cdef float size = (0.85 * count_bits(defenders) + 2.2 * count_bits(defenders & position.kings)
                       - 0.2 * count_bits(attackers))
    cdef float lead, work
    if forcing:  # The evaluation cannot judge a capture, which is also cheap to search.
        size -= 2.4 + 0.9 * attacking
    else:
        branch.score = score_after(analyser, &parent.question.position, branch)
    # A deficit counts for nothing, since a combination begins with one.
    lead = clamp(branch.score + 200 * (branch.source == HINTED_BY_TABLE), 0, 650) / 100.0
    work = size + 1.1 * attacking - 0.7 * lead - 0.35 * min(lead, 3.0)
    work -= 1.1 * min(count_bits(attackers & position.kings), 2)
    if defenders & position.kings:  # A king multiplies the defences, and so will a runaway man.
        work += 1.7
    else:
        work += 0.33 * nearness_to_crown(analyser.proving.variant, defenders, defender)
    branch.fact.proof *= exp2f(work)
    branch.fact.disproof *= exp2f(size + 2.1 * lead)


cdef void guess_numbers(Analyser* analyser, const Branch* parent, Branch* branch) noexcept nogil:
    cdef const Question* question = &branch.question
    cdef int choices = analyser.proving.variant.list_moves(NULL, &question.position,
                                                           analyser.moves, True)
    branch.fact.proof = branch.fact.disproof = 1
    if attacker_moves(question):
        branch.fact.disproof = max(choices, 1)
    else:  # What answered the defender's other moves often answers this one, and transposes.
        branch.fact.proof = max(choices, 1) / (
            1 + success_of(analyser, branch)[0] / (200.0 if analyser.guided else 85.0))
    if analyser.guided:
        weigh_by_score(analyser, parent, branch, analyser.moves[0].captured != 0)


cdef inline uint8_t* success_of(Analyser* analyser, const Branch* branch) noexcept nogil:
    return &analyser.successes[branch.question.attacker][branch.move.origin][branch.move.target]


cdef inline float own_number(const Fact* fact, bint attacking) noexcept nogil:
    """Return the number that the side which chooses among such facts wants to be low."""
    return fact.proof if attacking else fact.disproof


cdef inline float other_number(const Fact* fact, bint attacking) noexcept nogil:
    return fact.disproof if attacking else fact.proof


cdef bint conclude(Analyser* analyser, Branch* node, const Branch* branches,
                   int count) noexcept nogil:
    """Answer a node if the answers of its moves allow it, and tell whether they did."""
    cdef bint attacking = attacker_moves(&node.question)
    cdef Answer wanted = ATTACKER_WINS if attacking else DEFENDER_HOLDS
    cdef const Position* position = &node.question.position
    cdef const Branch* chosen = NULL
    cdef bint all_fail = True
    cdef Fact* fact = &node.fact
    cdef int index
    for index in range(count):
        all_fail &= branches[index].fact.answer != UNANSWERED
        if branches[index].fact.answer == wanted and (
                chosen == NULL or is_better(&branches[index].fact, &chosen.fact)):
            chosen = &branches[index]
    if chosen != NULL:
        branches, count = chosen, 1
    elif not all_fail:
        return False
    fact.answer, fact.distance = branches.fact.answer, 0
    if fact.answer == DEFENDER_HOLDS:
        fact.counts = all_counts(0)
        for index in range(count):
            raise_to_fit(&fact.counts, position, &branches[index].question.position,
                         branches[index].fact.counts)
        return True
    fact.counts = last_counts(analyser.proving.variant, position)
    for index in range(count):
        lower_to_fit(&fact.counts, position, &branches[index].question.position,
                     branches[index].fact.counts)
        fact.distance = max(fact.distance, branches[index].fact.distance + 1)
    return True


cdef inline bint is_better(const Fact* fact, const Fact* other) noexcept nogil:
    """Of two equal answers, prefer the quicker win, or the hold that leans less on a count."""
    if fact.answer == ATTACKER_WINS:
        return fact.distance < other.distance
    return not no_further(other.counts, fact.counts)


cdef void note_winning_move(Analyser* analyser, const Branch* branches, int count) noexcept nogil:
    cdef uint8_t* success
    cdef int index
    for index in range(count):
        success = success_of(analyser, &branches[index])
        if branches[index].fact.answer == ATTACKER_WINS:
            success[0] += (255 - success[0]) >> 1
        else:
            success[0] -= success[0] >> 3


cdef bint is_dead_end(const Analyser* analyser, const Position* position, int ply) noexcept nogil:
    """Tell whether this line is too long, or has come round to a position of its own."""
    cdef int back
    if ply >= analyser.horizon or position.reversible_plies > LONGEST_SHUFFLE:
        return True
    for back in range(4, min(<int>position.reversible_plies, ply) + 1, 2):
        if same_placement(position, analyser.line[ply - back]):
            return True
    return False


cdef Branch* weigh(const Analyser* analyser, Branch* node, Branch* branches, int count,
                   float* limits) noexcept nogil:
    """Set an undecided node's numbers. Unless they reach the limits, of proof and of disproof,
    return the move to search, and leave that move's limits in their place."""
    cdef bint attacking = attacker_moves(&node.question)
    cdef Branch* best = NULL
    cdef float least = 0, second = 4 * OUT_OF_REACH, other = 0
    cdef float number, own, own_limit, other_limit
    cdef int index
    for index in range(count):
        if branches[index].fact.answer == UNANSWERED:
            number = own_number(&branches[index].fact, attacking)
            if analyser.number and (index + analyser.number) % 3 == 0:
                number *= 0.25 if analyser.number & 1 else 4.0  # The threads take other paths.
            if best == NULL or number < least:
                second = second if best == NULL else least
                best, least = &branches[index], number
            else:
                second = min(second, number)
            other = min(other + other_number(&branches[index].fact, attacking), OUT_OF_REACH)
    own = own_number(&best.fact, attacking)
    node.fact.proof, node.fact.disproof = (own, other) if attacking else (other, own)
    if node.fact.proof >= limits[0] or node.fact.disproof >= limits[1]:
        return NULL
    own_limit = min(limits[not attacking], max(second, own) * patience(analyser, attacking))
    other_limit = other_number(&best.fact, attacking) + (limits[attacking] - other)
    # Each visit must raise a number by a share of itself, or the visits would never end.
    limits[not attacking] = max(own_limit, own * LEAST_GROWTH)
    limits[attacking] = max(other_limit, other_number(&best.fact, attacking) * LEAST_GROWTH)
    limits[0] = min(limits[0], OUT_OF_REACH)
    return best


cdef void search_proof(Analyser* analyser, Branch* node, Branch* branches, int ply,
                       float proof_limit, float disproof_limit) noexcept nogil:
    """Search until the node is answered, one of its numbers reaches its limit, or time is up."""
    cdef const Position* position = &node.question.position
    cdef uint64_t nodes_before = analyser.nodes
    cdef int count = 0
    cdef float limits[2]
    cdef Branch* best
    cdef int index
    if not is_dead_end(analyser, position, ply):
        count = branch_out(analyser, &node.question, branches)
    if count == 0:  # Send the search elsewhere. Nothing is proved by this, and nothing is stored.
        analyser.nodes += 1
        node.fact.proof = proof_limit
        return
    analyser.line[ply] = position
    if not conclude(analyser, node, branches, count):
        if analyser.guided:
            look_from(analyser, position)
            if not branches.move.captured:
                node.score = attackers_score(analyser, &node.question, &analyser.accumulator)
        for index in range(count):
            branches[index].score = node.score
            if branches[index].fact.answer == UNANSWERED and branches[index].fact.proof == 0:
                guess_numbers(analyser, node, &branches[index])
    while node.fact.answer == UNANSWERED:
        limits[0], limits[1] = proof_limit, disproof_limit
        best = weigh(analyser, node, branches, count, limits)
        if best == NULL or must_stop(analyser):
            break
        if not is_answered_since(analyser, best):
            search_proof(analyser, best, branches + count, ply + 1, limits[0], limits[1])
        if best.fact.answer != UNANSWERED:
            conclude(analyser, node, branches, count)
    if node.fact.answer == ATTACKER_WINS and attacker_moves(&node.question):
        note_winning_move(analyser, branches, count)
    keep_fact(&analyser.proving.facts, &node.question, analyser.guided, &node.fact,
              analyser.nodes - nodes_before)


cdef inline bint is_answered_since(const Analyser* analyser, Branch* branch) noexcept nogil:
    """Take up an answer that another line, or another thread, has found meanwhile."""
    cdef Fact fact = branch.fact
    recall_fact(&analyser.proving.facts, &branch.question, analyser.guided, &fact)
    if fact.answer != UNANSWERED:
        branch.fact = fact
    return fact.answer != UNANSWERED


cdef void prove(Analyser* analyser, Branch* root, Branch* branches) noexcept nogil:
    """Search a judged root with limits that double, until it is answered or looks hopeless."""
    root.score = 0
    while (root.fact.answer == UNANSWERED and root.fact.proof < OUT_OF_REACH
           and not must_stop(analyser)):
        search_proof(analyser, root, branches, 0,
                     min(2 * root.fact.proof + 1, OUT_OF_REACH), 4 * OUT_OF_REACH)


cdef Branch* winning_branch(Analyser* analyser, const Branch* node, Branch* branches,
                            int count) noexcept nogil:
    """Return a won node's quickest win. If the table has dropped them all, search it again."""
    cdef Branch again = node[0]
    cdef Branch* best = branches
    cdef int index
    memset(&again.fact, 0, sizeof(Fact))
    if not conclude(analyser, &again, branches, count):
        prove(analyser, &again, branches)  # This lists its moves where they are now.
    for index in range(count):
        if branches[index].fact.answer == ATTACKER_WINS and (
                best.fact.answer != ATTACKER_WINS or is_better(&branches[index].fact, &best.fact)):
            best = &branches[index]
    return best
