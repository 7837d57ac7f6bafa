"""Evaluation weights, their file format, and the ones shipped for each variant."""

import json
import struct
import threading
import zlib
from array import array
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from dxp_engine import _core
from dxp_engine.errors import DataFileError
from dxp_engine.storage import BinaryFormat

WEIGHTS_FORMAT = BinaryFormat("weights", b"DXPEWGTS", 1)
SHIPPED = Path(__file__).parent.parent / "data" / "weights"
_LENGTH = struct.Struct("<I")
_CACHED_EVALUATORS = 3


class Factor(NamedTuple):
    """Entry i of a region gets parameter ``start + i // stride % size``."""

    stride: int
    size: int
    start: int
    by_turn: bool  # The next ``size`` parameters apply while the viewer waits.


class Region(NamedTuple):
    """A table whose index is a sum over the pieces, as White sees the board."""

    # By square: what a white man, white king, black man and black king add to the index.
    values: dict[int, tuple[int, ...]]
    by_turn: bool
    factors: tuple[Factor, ...]


@dataclass(frozen=True, slots=True)
class Weights:
    variant: str
    regions: tuple[Region, ...]
    parameters: "array[int]"  # Opening and endgame weights in turn, as int16.
    score_per_logit: int  # Chosen so that a man is worth about 100.

    def features(self) -> _core.Features:
        return _core.Features(self.variant, self.regions)

    def evaluator(self) -> _core.Evaluator:
        return _core.Evaluator(self.features(), self.parameters, self.score_per_logit)

    def save(self, path: Path) -> None:
        header = json.dumps({"regions": self.regions, "score_per_logit": self.score_per_logit})
        # Most weights are tiny, so the low and the high bytes compress better apart.
        data = self.parameters.tobytes()
        body = zlib.compress(data[0::2] + data[1::2], 6)
        WEIGHTS_FORMAT.write(path, self.variant, _LENGTH.pack(len(header)) + header.encode() + body)

    @classmethod
    def load(cls, path: Path, variant: str) -> Self:
        payload = WEIGHTS_FORMAT.read(path, variant)
        try:
            end = _LENGTH.size + _LENGTH.unpack_from(payload)[0]
            header = json.loads(bytes(payload[_LENGTH.size : end]))
            regions = tuple(
                Region(
                    {int(square): tuple(added) for square, added in values.items()},
                    by_turn,
                    tuple(Factor(*factor) for factor in factors),
                )
                for values, by_turn, factors in header["regions"]
            )
            count = 2 * _core.Features(variant, regions).parameter_count
            parameters = _inflate(payload[end:], count)
            score_per_logit = int(header["score_per_logit"])
            if not 1 <= score_per_logit <= 1000:
                raise ValueError("its score scale is out of range")
        except (
            ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError,
            struct.error, zlib.error,
        ) as error:  # fmt: skip
            raise DataFileError(f"weights file {path} is damaged: {error}") from error
        return cls(variant, regions, parameters, score_per_logit)


def _inflate(body: memoryview, count: int) -> "array[int]":
    stream = zlib.decompressobj()
    parameters = array("h", [0]) * count
    interleaved = memoryview(parameters).cast("B")
    rest: bytes | memoryview = body
    for byte in range(2):
        plane = stream.decompress(rest, count)
        if len(plane) != count:
            raise ValueError("it holds too few weights")
        interleaved[byte::2] = plane
        rest = stream.unconsumed_tail
    return parameters


def shipped_weights(variant: str) -> Path:
    return SHIPPED / f"{variant}.weights"


_cache: OrderedDict[tuple[str, Path, int], _core.Evaluator] = OrderedDict()
_cache_lock = threading.Lock()


def load_evaluator(variant: str, path: Path | None = None) -> _core.Evaluator:
    """Return the tables for a weights file, shared by all engines of the process."""
    path = path or shipped_weights(variant)
    try:
        key = (variant, path, path.stat().st_mtime_ns)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise DataFileError(f"cannot read weights file {path}: {cause}") from error
    with _cache_lock:
        if key not in _cache:
            _cache[key] = Weights.load(path, variant).evaluator()
        _cache.move_to_end(key)
        if len(_cache) > _CACHED_EVALUATORS:
            _cache.popitem(last=False)
        return _cache[key]
