"""The network of src/body/graph_net.c, for training."""

from __future__ import annotations

import torch
from torch import Tensor, nn

GROUPS = 6  # three circles, the mirror image, and the whole graph's mean and maximum


def normalised(state: Tensor) -> Tensor:
    return state * torch.rsqrt(state.square().mean(-1, keepdim=True) + 1e-6)


def pooled(first: Tensor, second: Tensor, real: Tensor) -> Tensor:
    """The mean of one and the maximum of the other, which is not negative, over the nodes that are not padding."""
    return torch.cat([(first * real).sum(1) / real.sum(1), (second * real).amax(1)], -1)


class Round(nn.Module):
    """Each node speaks to its circles, and thinks over what it hears."""

    def __init__(self, width: int, voice: int, hidden: int) -> None:
        super().__init__()
        self.speak = nn.Linear(width, GROUPS * voice)
        self.think = nn.Linear(width + GROUPS * voice, hidden)
        self.update = nn.Linear(hidden, width)
        nn.init.zeros_(self.update.weight)

    def forward(self, state: Tensor, circles: list[Tensor], mirrors: Tensor, real: Tensor) -> Tensor:
        own = normalised(state)
        said = self.speak(own).relu().chunk(GROUPS, -1)
        heard = [circle @ words for circle, words in zip(circles, said)]
        heard.append(said[3].gather(1, mirrors[..., None].expand_as(said[3])))
        heard.append(pooled(said[4], said[5], real)[:, None].expand(-1, state.shape[1], -1))
        return state + self.update(self.think(torch.cat([own, *heard], -1)).relu())


class GraphNet(nn.Module):
    def __init__(
        self, features: Tensor, width: int, voice: int, rounds: int, node_outputs: int, whole_outputs: int
    ) -> None:
        """`features` is a sample of nodes, to scale the input by."""
        super().__init__()
        self.mean, self.spread = features.mean(0), features.std(0) + 1e-3
        self.take = nn.Linear(features.shape[1], width)
        self.rounds = nn.ModuleList(Round(width, voice, width * 5 // 4) for _ in range(rounds))
        self.node = nn.Linear(width, max(node_outputs, 1))
        self.gather = nn.Linear(width, width)
        self.whole = nn.Linear(width, whole_outputs)
        nn.init.zeros_(self.node.weight)

    def forward(self, features: Tensor, circles: list[Tensor], mirrors: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        scaled = (features - self.mean) / self.spread
        if self.training:
            scaled = scaled + 0.1 * torch.randn(len(scaled), 1, scaled.shape[2])
        state = self.take(scaled)
        for each in self.rounds:
            state = each(state, circles, mirrors, real)
        state = normalised(state)
        first, second = self.gather(state).relu().chunk(2, -1)
        return self.node(state), self.whole(pooled(first, second, real))

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        """Weights and biases in the order that they are used, with the input's scaling folded in."""
        linear = [each for each in self.modules() if isinstance(each, nn.Linear)]
        take = self.take.weight / self.spread
        return [(take, self.take.bias - take @ self.mean)] + [(each.weight, each.bias) for each in linear[1:]]
