"""Fitting the network with PyTorch. cext/evaluation/network.pxi describes its layers and units."""

from array import array
from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from dxp_engine import _core
from dxp_engine.engine.weights import Weights
from dxp_engine.game import VARIANTS

_VIEW, _HIDDEN, _PHASES = (_core.NETWORK_SHAPE[key] for key in ("view", "hidden", "phases"))
# The integer that stands for one, in each layer
_SUM, _WEIGHT, _BIAS, _OUTPUT, _OUTPUT_BIAS = 256, 64, 8192, 1024, 262144
_LARGEST_WEIGHT = 127 / _WEIGHT
_STEP_SAMPLES = 2048
_FIRST_RATE, _LATER_RATE = 0.008, 0.003  # For a new network, and for one that has learned
_DECAY = 0.02
_WARM_UP = 0.02  # The share of the work over which the rate rises


class Network:
    """The parameters as real numbers, in the order in which they are stored."""

    def __init__(self, squares: int, blocks: int, seed: int) -> None:
        random = torch.Generator().manual_seed(seed)
        self.squares = squares
        self.rows = 0.1 * torch.randn(blocks, 4 * squares, _VIEW, generator=random)
        self.biases = torch.full((blocks, 1, _VIEW), 0.4)
        self.weights = 0.15 * torch.randn(blocks, _VIEW, _HIDDEN, generator=random)
        self.hidden_biases = torch.full((_PHASES, _HIDDEN), 0.3)
        self.outputs = 0.1 * torch.randn(1, _HIDDEN, generator=random).repeat(_PHASES, 1)
        self.output_biases = torch.zeros(_PHASES, 1)

    @classmethod
    def restored(cls, squares: int, stored: "array[int]") -> "Network":
        integers = torch.tensor(stored, dtype=torch.float32)
        first, last = integers.tensor_split([-_PHASES * (2 * _HIDDEN + 1)])
        first = first.reshape(-1, (4 * squares + 1 + _HIDDEN) * _VIEW)
        network = cls(squares, len(first), 0)
        parts = (
            *first.split([4 * squares * _VIEW, _VIEW, _VIEW * _HIDDEN], 1),
            *last.reshape(_PHASES, -1).split([_HIDDEN, _HIDDEN, 1], 1),
        )
        for (tensor, one), part in zip(network.layers(), parts, strict=True):
            tensor.copy_(part.reshape(tensor.shape) / one)
        return network

    def layers(self) -> list[tuple[Tensor, int]]:
        return [
            (self.rows, _SUM),
            (self.biases, _SUM),
            (self.weights, _WEIGHT),
            (self.hidden_biases, _BIAS),
            (self.outputs, _OUTPUT),
            (self.output_biases, _OUTPUT_BIAS),
        ]

    def stored(self) -> "array[int]":
        parts = [(t.detach().cpu() * one).round().int().flatten(1) for t, one in self.layers()]
        flat = torch.cat([torch.cat(parts[:3], 1).flatten(), torch.cat(parts[3:], 1).flatten()])
        return array("i", flat.tolist())

    def __call__(self, planes: Tensor, phase: Tensor) -> Tensor:
        """Return the logits of positions, as ``Fitter.describe`` gives them."""
        # The other side sees the board turned, and the colours changed.
        turned = self.rows.unflatten(1, (2, 2, self.squares)).flip(1, 3).flatten(1, 3)
        first, second = (
            torch.addmm(_columns(biases, biases)[0], planes, _columns(own, other)).clamp(
                0, 255 / _SUM
            )
            for own, other, biases in zip(
                self.rows.chunk(2, 2), turned.chunk(2, 2), self.biases.chunk(2, 2), strict=True
            )
        )
        chosen = torch.nn.functional.one_hot(phase, _PHASES).float()
        hidden = torch.addmm(
            chosen @ self.hidden_biases, first * second, self.weights.flatten(0, 1)
        )
        logits = (hidden.clamp(0, 1) * (chosen @ self.outputs)).sum(1)
        return logits + (chosen @ self.output_biases)[:, 0]


def _columns(own: Tensor, other: Tensor) -> Tensor:
    """Put each block's two views side by side."""
    return torch.cat([own, other], 2).transpose(0, 1).flatten(1)


def fit_network(
    start: Weights,
    blocks: int,
    fitter: _core.Fitter,
    batches: Iterable[tuple[float, float]],
    seed: int,
    progress: Callable[[float], None],
) -> "array[int]":
    """Fit the start's network, or a new one of so many blocks, to what the patterns leave over."""
    squares = VARIANTS[start.variant].square_count
    network = Network(squares, blocks or 1, seed >> 1)
    if start.network:
        network = Network.restored(squares, start.network)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    for name, tensor in vars(network).items():
        if isinstance(tensor, Tensor):
            setattr(network, name, tensor.to(device).requires_grad_())
    torch.set_num_threads(1)  # Steps this small gain nothing from more, and sums keep one order.
    rate = _LATER_RATE if start.network else _FIRST_RATE
    optimiser = torch.optim.AdamW([t for t, _ in network.layers()], weight_decay=_DECAY, fused=True)
    planes, facts = torch.empty(_STEP_SAMPLES, 4 * squares), torch.empty(_STEP_SAMPLES, 4)
    for begun, ended in batches:
        for first in range(0, fitter.size, _STEP_SAMPLES):
            done = begun + (ended - begun) * first / fitter.size
            optimiser.param_groups[0]["lr"] = rate * min(0.1 + done / _WARM_UP, 1 - done)
            count = min(_STEP_SAMPLES, fitter.size - first)
            fitter.describe(first, planes[:count].numpy(), facts[:count].numpy())
            patterns, scale, phase, target = facts[:count].to(device).unbind(1)
            logits = (patterns + network(planes[:count].to(device), phase.long())) * scale
            optimiser.zero_grad()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, target)
            torch.autograd.backward(loss)
            optimiser.step()
            network.weights.data.clamp_(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
            progress(done)
    return network.stored()
