# The tables at the root of a search: which moves it may choose from.

cdef enum:
    ROOT_EFFORT = 2000  # Of all trials, which then take a few milliseconds


cdef int occurrences(const Worker* worker, uint64_t key, int first, int last) noexcept nogil:
    """Count a position among those from `first` to `last` plies before the root."""
    cdef int count = 0
    cdef int back
    for back in range(first, min(last, <int>PAST_PLIES) + 1):
        count += worker.keys[PAST_PLIES - back] == key
    return count


cdef bint has_circled(const Worker* worker) noexcept nogil:
    cdef int plies = min(worker.stack[0].position.reversible_plies, <uint32_t>PAST_PLIES)
    cdef int back
    for back in range(plies):
        if occurrences(worker, worker.keys[PAST_PLIES - back], back + 1, plies):
            return True
    return False


cdef bint allows_repetition(Worker* worker, const Position* child) noexcept nogil:
    """Tell whether a reply to a root move can bring a position about for the third time."""
    cdef const Variant* variant = worker.probing.endgames.variant
    cdef BitMove* replies = worker.move_stack + MAX_MOVES
    cdef Position after
    cdef int index, seen
    for index in range(variant.list_moves(NULL, child, replies, True)):
        variant.play(NULL, child, &replies[index], &after)
        seen = occurrences(worker, position_key(&after), 0, <int>after.reversible_plies - 2)
        if seen >= 2 and variant.find_ending(NULL, &after, seen + 1) >= REPETITION:
            return True
    return False


cdef int merit_of(Worker* worker, RootMove* entry, bint circled, Trial* trial) noexcept nogil:
    """Rank a root move: wins by their Fate, draws, and so on, then by distance. Or NO_SCORE."""
    cdef const Endgames* endgames = worker.probing.endgames
    cdef Position child
    cdef Standing standing
    cdef int seen, distance
    cdef bint in_doubt
    endgames.variant.play(NULL, &worker.stack[0].position, &entry.move, &child)
    if not find_standing(endgames, &child, &standing):
        return NO_SCORE
    seen = occurrences(worker, position_key(&child), 0, <int>child.reversible_plies - 1)
    entry.repeats = circled and standing.verdict < 0 and allows_repetition(worker, &child)
    if entry.repeats or endgames.variant.find_ending(NULL, &child, seen + 1) >= REPETITION:
        standing.spoilt, standing.unconfirmed = True, False
    in_doubt = standing.unconfirmed and standing.needed >= 0
    if in_doubt and standing.verdict == -worker.probing.root_verdict:
        try_standing(trial, &child, worker.move_stack + MAX_MOVES, &standing)
    distance = standing.distance
    if in_doubt and (standing.unconfirmed or distance < 0):
        distance = standing.needed if entry.move.captured == 0 and child.material_plies else 0
    # The quickest of the wins that the counts allow can lead in a circle. This cannot.
    elif circled and standing.verdict < 0 and standing.needed >= 0 and not standing.spoilt:
        distance = standing.needed if child.reversible_plies else 0
    return -standing.verdict * ((<int>fate_of(&standing) + 1) * WON - distance)


cdef void try_root_moves(Worker* worker, int* merits, bint circled, Trial* trial) noexcept nogil:
    """Rank the moves again with some effort, until one is a confirmed win.

    The best go first: a slow win may be confirmed too, but such wins can lead in a circle.
    """
    cdef int left = ROOT_EFFORT
    cdef int first, index
    for first in range(worker.root_count):
        for index in range(first + 1, worker.root_count):
            if merits[index] > merits[first]:
                merits[first], merits[index] = merits[index], merits[first]
                worker.roots[first], worker.roots[index] = worker.roots[index], worker.roots[first]
        trial.effort = left // 2
        left -= trial.effort
        merits[first] = merit_of(worker, &worker.roots[first], circled, trial)
        left += trial.effort
        if merits[first] > (<int>UNCONFIRMED + 1) * WON + 1:
            return


cdef void consult_tables(Worker* worker, const Endgames* endgames) noexcept nogil:
    """Let a search that has been set up use these tables, or none."""
    cdef Probing* probing = &worker.probing
    cdef const Position* root = &worker.stack[0].position
    cdef int merits[MAX_MOVES]
    cdef int best = NO_SCORE
    cdef int kept = 0
    cdef int index
    cdef bint circled
    cdef Standing standing
    cdef Trial trial
    probing.endgames = endgames
    probing.pieces = max(endgames.pieces, database_pieces(endgames)) if endgames != NULL else 0
    probing.root_pieces = 0
    probing.salt += 0x9E3779B97F4A7C15ULL
    if endgames == NULL or not find_standing(endgames, root, &standing):
        return
    circled = has_circled(worker)
    probing.root_verdict = standing.verdict
    trial = Trial(endgames, &probing.verdicts[0], KEPT_VERDICTS - 1, ~probing.salt, 0, False)
    for index in range(worker.root_count):
        merits[index] = merit_of(worker, &worker.roots[index], circled, &trial)
        if merits[index] == NO_SCORE:
            return
    if worker.number == 0 and standing.verdict:
        try_root_moves(worker, merits, circled, &trial)
    for index in range(worker.root_count):
        best = max(best, merits[index])
    probing.root_pieces = count_bits(root.own | root.other)
    if standing.distance >= 0:
        worker.shared.max_depth = min(worker.shared.max_depth, 2)  # No search adds to that.
    # The best go first, and are the only ones unless more lines were asked for.
    for index in range(worker.root_count):
        worker.roots[index].inferior = merits[index] != best
        if merits[index] == best:
            worker.roots[kept], worker.roots[index] = worker.roots[index], worker.roots[kept]
            kept += 1
    if worker.shared.lines == 1:
        worker.root_count = kept
    worker.root_lines[0].moves[0] = worker.roots[0].move


cdef int shown_score(const Worker* worker, int score) noexcept nogil:
    """A known draw is reported as one, whatever the evaluation hopes for."""
    if worker.probing.root_pieces and worker.probing.root_verdict == 0:
        return score if max(score, -score) >= KNOWN_SCORE else 0
    return score
