"""Writes a network's layers as C, for src/math/layer.h."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np
from torch import Tensor

LEVELS = 127


def listing(values: list[str]) -> str:
    return textwrap.fill(", ".join(values), 120 * 5 // 4, initial_indent="", subsequent_indent="").replace(", ", ",")


def floats(values: np.ndarray) -> str:
    return listing([f"{value:#.4g}f" for value in values])


def write_layers(path: Path, script: str, layers: list[tuple[Tensor, Tensor]]) -> None:
    """Each input's weights become bytes with one scale. The result is the body of an array of `stored_layer_t`."""
    text = f"// Written by tools/fit/{script}.\n"
    for weight, bias in layers:
        rows = weight.detach().numpy().T
        scales = np.abs(rows).max(axis=1) / LEVELS + 1e-12
        steps = np.rint(rows / scales[:, None]).astype(int)
        text += f"{{{rows.shape[0]}, {rows.shape[1]}, (const float[]){{\n{floats(scales)}\n}}, (const float[]){{\n"
        text += f"{floats(bias.detach().numpy())}\n}}, (const int8_t[]){{\n"
        text += f"{listing(list(map(str, steps.ravel())))}\n}}}},\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
