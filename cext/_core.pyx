"""The compiled core: one extension, so that C can inline across its files."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp, exp2f, log, sqrtf
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdio cimport fputs, stderr
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memchr, memcpy, memset

import os
import threading
from collections import namedtuple

from dxp_engine.errors import ConfigError, DataFileError

# Plain C below the GIL. What is hot is specialised for each variant, and colder code reaches it
# through the functions of a Variant.
include "rules/bits.pxi"
include "rules/traits.pxi"
include "rules/variants.pxi"
include "rules/questions.pxi"
include "rules/geometry.pxi"
include "rules/position.pxi"
include "rules/captures.pxi"
include "rules/movegen.pxi"
include "rules/draws.pxi"
include "evaluation/patterns.pxi"
include "evaluation/factors.pxi"
include "evaluation/network.pxi"
include "evaluation/evaluation.pxi"
include "endgame/rules.pxi"
include "search/hash_table.pxi"
include "search/tuning.pxi"
include "search/keeping.pxi"
include "search/worker.pxi"
include "search/ordering.pxi"
include "search/quiescence.pxi"
include "search/selectivity.pxi"
include "search/tree.pxi"
include "dispatch.pxi"
include "endgame/counts.pxi"
include "endgame/index.pxi"
include "endgame/blocks.pxi"
include "endgame/packing.pxi"
include "endgame/probe.pxi"
include "endgame/database.pxi"
include "endgame/standing.pxi"
include "endgame/trial.pxi"
include "endgame/slices.pxi"
include "endgame/unmoves.pxi"
include "endgame/lanes.pxi"
include "endgame/survey.pxi"
include "endgame/retrograde.pxi"
include "endgame/review.pxi"
include "endgame/faults.pxi"
include "search/deepening.pxi"
include "search/endgames.pxi"
include "search/table_root.pxi"
include "proof/counts.pxi"
include "proof/facts.pxi"
include "proof/judging.pxi"
include "proof/numbers.pxi"
include "proof/fortress.pxi"
include "training/samples.pxi"
include "training/selfplay.pxi"
include "training/fitting.pxi"

# The Python interface, described in dxp_engine/_core.pyi. It validates all that it is given.
include "bindings/variants.pxi"
include "bindings/routes.pxi"
include "bindings/board.pxi"
include "bindings/network.pxi"
include "bindings/evaluator.pxi"
include "bindings/tables.pxi"
include "bindings/solver.pxi"
include "bindings/searcher.pxi"
include "bindings/prover.pxi"
include "bindings/selfplay.pxi"
include "bindings/fitter.pxi"
