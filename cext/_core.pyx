"""The compiled core: one extension, so that C can inline across its files."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp, log, sqrtf
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memchr, memcpy, memset

import threading
from collections import namedtuple

# Plain C below the GIL, specialised for each variant.
include "bits.pxi"
include "rules.pxi"
include "geometry.pxi"
include "position.pxi"
include "captures.pxi"
include "movegen.pxi"
include "draws.pxi"
include "endgame_rules.pxi"
include "evaluation.pxi"
include "table.pxi"
include "tuning.pxi"
include "worker.pxi"
include "ordering.pxi"
include "quiescence.pxi"
include "search.pxi"

# Colder code, which reaches the specialisations through one function table a variant.
include "dispatch.pxi"
include "deepening.pxi"
include "endgame_index.pxi"
include "endgame_packing.pxi"
include "endgame_probe.pxi"
include "endgame_search.pxi"
include "endgame_slices.pxi"
include "endgame_unmoves.pxi"
include "endgame_retrograde.pxi"
include "endgame_review.pxi"

# The Python interface, described in dxp_engine/_core.pyi. It validates all that it is given.
include "routes.pxi"
include "board.pxi"
include "evaluator.pxi"
include "endgame_tables.pxi"
include "endgame_solver.pxi"
include "searcher.pxi"
include "selfplay.pxi"
include "fitting.pxi"
