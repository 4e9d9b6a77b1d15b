"""Gradient descent for the small networks: Muon (Jordan et al. 2024) for matrices, and Adam for the rest."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn


def orthogonalised(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.T if tall else x


def descend(net: nn.Module, loss_of: Callable[[], Tensor], steps: int, rate: float = 0.02, decay: float = 0.03) -> None:
    matrices = {each: torch.zeros_like(each) for each in net.parameters() if each.ndim == 2}
    adam = torch.optim.Adam([each for each in net.parameters() if each.ndim != 2])
    running = 0.0
    net.train()
    for step in range(steps):
        pace = min((step + 1) / 50, 1 - step / steps)
        net.zero_grad()
        loss = loss_of()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1)
        adam.param_groups[0]["lr"] = 0.004 * pace
        adam.step()
        with torch.no_grad():
            for matrix, momentum in matrices.items():
                if matrix.grad is not None:
                    momentum.lerp_(matrix.grad, 0.08)
                    matrix.mul_(1 - rate * pace * decay).sub_(
                        orthogonalised(matrix.grad.lerp(momentum, 0.92)), alpha=rate * pace
                    )
        running += (loss.item() - running) / min(step + 1, 200)
        if step % 500 == 499:
            print(f"step {step + 1}: loss {running:.3f}", flush=True)
    net.eval()
