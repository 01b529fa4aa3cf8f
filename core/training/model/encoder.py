"""A RoBERTa or XLM-R encoder that reads windows of any lengths together."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefmap.core.document.vectors import WORD_WIDTH
from corefmap.core.model.weights import (
    ATTENTION_WIDTH,
    FIRST_POSITION,
    LINEAR_LAYERS,
    Arrays,
)
from corefmap.core.model.windows import Window

_RANK, _ADAPTER_SCALE = 16, 2.0
_MASK_SIZE = 1 << 23
_ROUND_LENGTH = 16  # PyTorch compiles code for each size of matrix, so there should be few


@cache
def _mask(rate: float, dtype: torch.dtype) -> Tensor:
    return ((torch.rand(_MASK_SIZE) >= rate) / (1 - rate)).to(dtype)


def dropout(values: Tensor, rate: float) -> Tensor:
    """Cuts its mask from a long one, since drawing it anew takes a tenth of a training step."""
    if not rate or values.numel() >= _MASK_SIZE:
        return functional.dropout(values, rate)
    start = int(torch.randint(_MASK_SIZE - values.numel(), ()))
    return values * _mask(rate, values.dtype)[start : start + values.numel()].view(values.shape)


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus a product of two thin matrices that is trained."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight.bfloat16(), persistent=False)
        self.register_buffer("bias", bias.bfloat16(), persistent=False)
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(_RANK, inputs) * (3 * inputs) ** -0.5)
        self.up = nn.Parameter(torch.zeros(outputs, _RANK))

    def forward(self, values: Tensor) -> Tensor:
        values = values.bfloat16()
        frozen = functional.linear(values, self.weight, self.bias)
        return frozen.addmm_(values @ self.down.bfloat16().T, self.scaled_up.bfloat16().T)

    @property
    def scaled_up(self) -> Tensor:
        return self.up * _ADAPTER_SCALE


def _loaded(module: nn.Module, arrays: Mapping[str, Tensor], name: str) -> nn.Module:
    module.load_state_dict({part: arrays[f"{name}.{part}"] for part in ("weight", "bias")})
    return module


def _attended(projected: Tensor) -> Tensor:
    """In bfloat16 on a processor, this is several times as fast as PyTorch's fused attention."""
    queries, keys, values = projected.view(len(projected), 3, -1, ATTENTION_WIDTH).permute(
        1, 2, 0, 3
    )
    scores = (queries * ATTENTION_WIDTH**-0.5).contiguous() @ keys.contiguous().mT
    return (scores.softmax(2) @ values.contiguous()).transpose(0, 1).flatten(1)


class EncoderLayer(nn.ModuleDict):
    """Attention and a feed-forward network. The last of `lengths` is that of the padding."""

    def __init__(self, arrays: Mapping[str, Tensor], number: int, adapted: bool) -> None:
        super().__init__()
        for name in LINEAR_LAYERS:
            weight, bias = (arrays[f"{number}.{name}.{part}"] for part in ("weight", "bias"))
            self[name] = (
                AdaptedLinear(weight, bias)
                if adapted
                else _loaded(nn.Linear(*weight.shape[::-1]), arrays, f"{number}.{name}")
            )
        for name in ("attention_norm", "output_norm"):
            norm = _loaded(nn.LayerNorm(len(bias)), arrays, f"{number}.{name}")
            self[name] = norm.requires_grad_(not adapted)

    def forward(self, states: Tensor, lengths: list[int], rate: float) -> Tensor:
        *windows, padding = self["qkv"](states).split(lengths)
        attended = [*map(_attended, windows), padding[:, : states.shape[1]]]
        attention = self["attention"](torch.cat(attended))
        states = self["attention_norm"](states + dropout(attention, rate))
        output = self["output"](functional.gelu(self["intermediate"](states)))
        return self["output_norm"](states + dropout(output, rate))


class TrainableEncoder(nn.Module):
    """Gives one vector a word. Its embeddings are frozen, and so are its layers if `adapted`."""

    def __init__(self, weights: Arrays, adapted: bool) -> None:
        super().__init__()
        arrays = {name: torch.from_numpy(np.array(array)) for name, array in weights.items()}
        self.frozen = {name: array for name, array in arrays.items() if not name[0].isdigit()}
        count = sum(name.endswith("qkv.weight") for name in arrays)
        self.layers = nn.ModuleList(EncoderLayer(arrays, n, adapted) for n in range(count))
        self.projection = nn.Linear(arrays["positions"].shape[1], WORD_WIDTH)

    def forward(self, windows: Sequence[Window], rate: float = 0) -> list[Tensor]:
        """`rate` is that of dropout."""
        projected = map(self.projection, self.states(windows, rate))
        return [functional.layer_norm(each, [WORD_WIDTH]) for each in projected]

    def states(self, windows: Sequence[Window], rate: float = 0) -> list[Tensor]:
        """For each word, the mean of the last layer's states of its first and last piece."""
        lengths, frozen = [len(window.ids) for window in windows], self.frozen
        ids = torch.from_numpy(np.concatenate([window.ids for window in windows]))
        positions = torch.cat([torch.arange(length) for length in lengths]) + FIRST_POSITION
        states = frozen["pieces"][ids] + frozen["positions"][positions]
        states = functional.layer_norm(
            states, states.shape[1:], frozen["norm.weight"], frozen["norm.bias"]
        )
        lengths.append(-len(states) % _ROUND_LENGTH)
        states = functional.pad(dropout(states, rate), (0, 0, 0, lengths[-1]))
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.layers:
                states = layer(states, lengths, rate)
        return [
            (each[window.first_pieces] + each[window.last_pieces]) / 2
            for window, each in zip(windows, states.float().split(lengths)[:-1], strict=True)
        ]

    def trained_arrays(self) -> Arrays:
        """By the names of `corefmap.core.model.weights`: the adapters, or else whole layers."""
        found: dict[str, Tensor] = {
            name.removeprefix("layers."): each for name, each in self.named_parameters()
        }
        for name, module in self.layers.named_modules():
            if isinstance(module, AdaptedLinear):
                found[f"{name}.up"] = module.scaled_up
        return {name: each.detach().numpy() for name, each in found.items() if each.requires_grad}
