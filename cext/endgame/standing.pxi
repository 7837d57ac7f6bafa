# All that the tables say of a position in a game, whose draw counts may be running.

cdef struct Standing:
    int verdict  # 1, 0 or -1 for the side to move, with the draw counts ignored
    int distance  # PLIES_TO_END, or -1 if it is not known
    int needed  # What the leading count must have left, or -1 if it is not known
    bint spoilt  # A draw count will run out first.
    bint unconfirmed  # One may. With neither, the verdict is the game's.
    bint from_database


cdef inline int find_distance(const Endgames* endgames, Measure measure,
                              const Position* position) noexcept nogil:
    """Return a distance, WON for a win that the table does not allow, or -1 if it is not known."""
    cdef int value = UNKNOWN
    if fits_tables(endgames, position):
        value = look_up(endgames, measure, position)
    return -1 if value == UNKNOWN else distance_of(value)


cdef inline void weigh_counts(const Endgames* endgames, const Position* position,
                              Standing* standing) noexcept nogil:
    """Tell what the counts do to a win in a game that is not over."""
    cdef const Variant* variant = endgames.variant
    cdef int left = plies_left(variant, position)
    if variant.endgame.countdown_awaits_diagonal and (position.countdown_rule != PLAYING
                                                      or three_kings_against_one(position)):
        standing.needed = standing.distance  # Once it has begun, it runs to the end of the game.
        if position.countdown_rule == PLAYING:
            standing.unconfirmed = not 0 <= standing.needed <= min(
                left, idle_plies_left(variant, position))
            return
    else:
        standing.needed = find_distance(
            endgames, PLIES_ON_SITE_COUNT if position.one_count else PLIES_ON_COUNT, position)
    standing.spoilt = standing.needed > left
    standing.unconfirmed = not standing.spoilt and (
        standing.needed < 0 or idle_count_threatens(variant, position, standing.needed))


cdef bint fill_standing(const Endgames* endgames, const Position* position, int value,
                        Standing* standing) noexcept nogil:
    """Add to a verdict whatever else our own tables know; tell whether there is a verdict."""
    cdef Ending ending
    standing[0] = Standing((value > 0) - (value < 0), -1, -1, False, False, False)
    if value == UNKNOWN or value == 0:
        return value == 0
    ending = endgames.variant.find_ending(NULL, position, 1)
    if result_of(ending):
        standing.distance = standing.needed = 0
        return True
    standing.distance = find_distance(endgames, PLIES_TO_END, position)
    if standing.distance == WON:  # Too long to be stored
        standing.distance = -1
    if ending != PLAYING:
        standing.spoilt = True
    elif endgames.variant.endgame.has_counts:
        weigh_counts(endgames, position, standing)
    return True


cdef bint find_standing(const Endgames* endgames, const Position* position,
                        Standing* standing) noexcept nogil:
    """Tell whether our own tables, or else a database, hold the position."""
    cdef Reading reading = Reading(endgames, False, READING_EFFORT, False, False)
    if fill_standing(endgames, position, own_verdict(endgames, position), standing):
        return True
    if not fill_standing(endgames, position, database_verdict(&reading, position), standing):
        return False
    standing.from_database = True
    return True
