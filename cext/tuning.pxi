# The search's margins and reductions. benchmarks/tune.py plays one set against another.

cdef struct Tuning:
    int aspiration_window
    int probcut_depth  # The least depth at which it is tried
    int probcut_margin  # For each ply of depth
    int probcut_base
    int probcut_percent  # Of the depth, for the trial search
    int futility_depth
    int futility_margin  # For each ply of depth
    int singular_depth
    int singular_margin
    int reduction_base  # In hundredths of a ply, like the next two
    int reduction_growth  # Times ln(depth) * ln(moves tried)
    int reduction_history  # Taken off for the best history
    int full_moves  # Searched without reduction
    int late_depth  # Up to here, late quiet moves are skipped
    int late_moves  # For each ply of depth
    int evaluated_order_depth  # From here, moves are also ordered by the evaluation
    int evaluated_order_weight
    int answers_threats
    int tries_exchanges
    int extends_forced

DEFAULT_TUNING = {
    "aspiration_window": 12,
    "probcut_depth": 3,
    "probcut_margin": 10,
    "probcut_base": 0,
    "probcut_percent": 40,
    "futility_depth": 0,
    "futility_margin": 50,
    "singular_depth": 8,
    "singular_margin": 40,
    "reduction_base": 70,
    "reduction_growth": 35,
    "reduction_history": 0,
    "full_moves": 1,
    "late_depth": 0,
    "late_moves": 4,
    "evaluated_order_depth": 99,
    "evaluated_order_weight": 200,
    "answers_threats": 1,
    "tries_exchanges": 0,
    "extends_forced": 1,
}
