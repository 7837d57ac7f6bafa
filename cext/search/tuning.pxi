# The search's margins and reductions. `dxp-engine tune` finds their values.

# A margin's range, and its value for each family of rules: kings that fly, kings that step, and
# playing to lose.
Margin = namedtuple("Margin", "low high flying stepping losing", module="dxp_engine._core")

MARGINS = {
    "aspiration_window": Margin(1, 1000, 7, 7, 10),
    # So far outside the window, the static evaluation may leave out the network.
    "lazy_margin": Margin(0, 1000, 70, 40, 40),
    # Reverse futility pruning: the greatest depth, and the margin for each ply of depth.
    "futility_depth": Margin(0, 99, 6, 7, 5),
    "futility_margin": Margin(0, 1000, 9, 3, 5),
    # So much further above beta, it does not wait for the hash table.
    "hasty_margin": Margin(0, 1000, 20, 40, 40),
    # Futility pruning, to the same depth. Unless the margin is 0, a node that is so far below
    # alpha, and a third of that further for each ply, skips the late moves that change little.
    "hopeless_margin": Margin(0, 1000, 30, 0, 0),
    # ProbCut, beyond futility_depth: the percentage of the depth that the shallow search gets,
    # and by how much it must pass beta for each ten plies of depth.
    "probcut_share": Margin(0, 100, 40, 0, 0),
    "probcut_margin": Margin(0, 1000, 35, 35, 35),
    # The same for a stored result, for each ply that it lacks. 0 trusts none.
    "hash_margin": Margin(0, 1000, 10, 7, 0),
    # Internal iterative reduction: unless 0, a node this deep with no stored move loses a ply.
    "iir_depth": Margin(0, 99, 6, 0, 0),
    # Late move reductions. After full_moves, a move loses reduction_base + reduction_growth *
    # ln(depth) * ln(moves tried) hundredths of a ply, or sacrifice_share percent of that if it
    # offers a capture.
    "full_moves": Margin(0, 99, 2, 1, 2),
    "reduction_base": Margin(0, 1000, 123, 181, 0),
    "reduction_growth": Margin(0, 1000, 46, 65, 23),
    "sacrifice_share": Margin(0, 1000, 100, 100, 100),
    # A side that is far ahead is not trusted to stay so if its moves are at most this percentage
    # of its pieces. With two thirds of that, its move costs no depth.
    "cramped_share": Margin(0, 200, 0, 70, 0),
    # The unit of what a cutoff adds to a move's history
    "history_reward": Margin(0, 500, 51, 43, 38),
    # Unless 0, quiescence tries crownings.
    "horizon_crownings": Margin(0, 1, 1, 0, 0),
    # The fall in the score that doubles the time to aim at
    "alarming_drop": Margin(1, 1000, 30, 11, 30),
}

cdef struct Tuning:  # Filled from MARGINS by name
    int aspiration_window, lazy_margin, futility_depth, futility_margin, probcut_share
    int probcut_margin, hash_margin, iir_depth, full_moves, reduction_base, reduction_growth
    int sacrifice_share, history_reward, horizon_crownings, alarming_drop, hasty_margin
    int hopeless_margin, cramped_share
