# The search's margins and reductions. benchmarks/tune.py plays one set against another.

cdef struct Tuning:
    int aspiration_window
    int rough_margin  # So far outside the window, the evaluation may be rough.
    int futility_depth  # The most at which it is tried
    int futility_margin  # For each ply of depth
    int trial_share  # Beyond futility_depth, the percentage of the depth that a trial search gets
    int trial_margin  # By which it must pass beta, for each ten plies of depth
    int hash_margin  # The same for a stored result, for each ply that it lacks. 0 trusts none.
    int unguided_depth  # Unless 0, a node this deep with no stored move loses a ply.
    int full_moves  # Searched without reduction
    int reduction_base  # In hundredths of a ply, like the rest
    int reduction_growth  # Times ln(depth) * ln(moves tried)
    int sacrifice_share  # The percentage of its reduction for a move that offers a capture
    int history_reward  # The unit of what a cutoff adds to a move's history
    int horizon_crownings  # Unless 0, quiescence tries them.
    int alarming_drop  # The fall in the score that doubles the time to aim at
