"""Fits the network of src/skin/judge.c to the artists' weights, and writes it as C."""

from __future__ import annotations

import argparse
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

import corpus
import folds
import numpy as np
import probe
import torch
from descent import descend
from export import write_layers
from figure import TISSUES, Figure
from torch import Tensor, nn

HIDDEN, POINTS, POSES, BATCH = 24, 1200, 4, 512
WORST = 0.3  # the benchmark's cap on one model's error
# In standard deviations. Features of the whole bone or piece get most, as they tell the few models apart.
NOISE = torch.tensor([0.1] * 17 + [0.3] + [0.7] * 14 + [0.2] * 4 + [0.5] * 4)


class Judge(nn.Module):
    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0) + 1e-3
        self.take = nn.Linear(probe.BOND_FEATURES, HIDDEN)
        self.compare = nn.Linear(2 * HIDDEN, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1)
        nn.init.zeros_(self.score.weight)

    def forward(self, features: Tensor, real: Tensor) -> Tensor:
        scaled = (features - self.mean) / self.spread
        if self.training:
            scaled = scaled + NOISE * (torch.rand_like(scaled) - 0.5) * 12**0.5
        alone = self.take(scaled).relu()
        mean = (alone * features[..., 1:2]).sum(1, keepdim=True).expand_as(alone)
        scores = self.score(self.compare(torch.cat([alone, mean], -1)).relu())[..., 0]
        return (scores + features[..., 0]).masked_fill(~real, -1e4).softmax(-1)

    def layers(self) -> list[tuple[Tensor, Tensor]]:
        take = self.take.weight / self.spread
        return [
            (take, self.take.bias - take @ self.mean),
            (self.compare.weight, self.compare.bias),
            (self.score.weight, self.score.bias),
        ]


def bonds_of(shared: Path, rig: Any, random: np.random.Generator, with_tips: bool) -> dict[str, np.ndarray]:
    """`misses` is where each contender alone puts a point, less where the artist does, on the scale of `deform`."""
    tips = rig.joints.copy()
    for joint, tip in corpus.benchmark(shared, "tasks").leaf_tips(rig).items() if with_tips else ():
        tips[joint] = tip
    chosen = random.choice(len(rig.points), POINTS, p=rig.vertex_shares())
    contenders, features = probe.bonds(rig.points, rig.triangles, rig.joints, tips, rig.parents, chosen)
    points, weights = rig.points[chosen], rig.weights[chosen].toarray()
    moved = np.einsum("pjab,vb->vjpa", rig.poses[:, :, :3, :3], points) + rig.poses[:, :, :3, 3].transpose(1, 0, 2)
    targets = np.einsum("vj,vjpa->vpa", weights, moved)
    rigid = np.mean(
        [corpus.benchmark(shared, "metrics")._rigid_residual(points, targets[:, p]) for p in range(targets.shape[1])]
    )
    poses = np.array([random.choice(len(rig.poses), POSES, replace=False) for _ in chosen])
    misses = (
        np.take_along_axis(moved[np.arange(POINTS)[:, None], contenders] - targets[:, None], poses[:, None, :, None], 2)
        / rigid
    )
    return {
        "features": features,
        "real": contenders >= 0,
        "misses": misses.astype(np.float32),
        "wanted": (np.take_along_axis(weights, contenders, 1) * (contenders >= 0)).astype(np.float32),
    }


def examples_of(shared: Path, case: dict) -> list[dict[str, np.ndarray]]:
    """As made, then without leaf tips, fused, and with limbs against the body."""
    model, random = corpus.label(shared, case), np.random.default_rng(0)
    rig, variants = model.rig, corpus.benchmark(shared, "variants")
    turns = corpus.local_turns(rig, rig.poses[0]) * 0.7
    if model.plan == "biped":
        turns *= 0
        corpus.relax_arms(model, turns, Figure(random, "biped"), out=14)
    rest = corpus.build_pose(model, turns, np.ones((len(TISSUES), 3)))
    relaxed = variants.posed(replace(rig, poses=np.concatenate([rest[None], rig.poses])), random)
    rigs = [rig, rig, variants.fused(rig, random, 110), relaxed, variants.fused(relaxed, random, 100)]
    return [bonds_of(shared, each, random, k != 1) for k, each in enumerate(rigs)]


def errors(net: Judge, data: dict[str, Tensor], rows: Tensor | slice) -> tuple[Tensor, Tensor]:
    weights = net(data["features"][rows], data["real"][rows])
    deform = ((data["misses"][rows] * weights[..., None, None]).sum(1).square().sum(-1) + 1e-6).sqrt().mean(-1)
    return deform, (weights - data["wanted"][rows]).square().sum(-1)


def joined(examples: list[dict[str, np.ndarray]]) -> dict[str, Tensor]:
    return {key: torch.tensor(np.concatenate([each[key] for each in examples])) for key in examples[0]}


def fit(models: list[list[dict[str, np.ndarray]]], steps: int) -> Judge:
    data = joined([each for examples in models for each in [examples[0], *examples]])
    net = Judge(data["features"][data["real"]][::50])

    def loss() -> Tensor:
        deform, unlike = errors(net, data, torch.randint(len(data["real"]), (BATCH,)))
        return 10 * (torch.log1p(deform / (2 * WORST)) * 2 * WORST + 0.03 * unlike).mean()

    descend(net, loss, steps, 0.01, 0.15)
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/ and corpus/")
    parser.add_argument("examples", type=Path, help="a folder to keep the examples in")
    parser.add_argument("out", type=Path, help="the folder to write skin.inc in")
    parser.add_argument(
        "--leave-out", type=int, choices=range(folds.FOLDS), help="a fold of authors, to be reported on"
    )
    parser.add_argument("--steps", type=int, default=800)
    given = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cases, kept = folds.cases(given.shared), given.examples / "bonds.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps([examples_of(given.shared, case) for case in cases]))
    models = list(
        zip([folds.fold_of(case, cases) == given.leave_out for case in cases], pickle.loads(kept.read_bytes()))
    )
    net = fit([examples for left_out, examples in models if not left_out], given.steps)
    scores = [
        [min(errors(net, joined([each]), slice(None))[0].mean().item(), WORST) for each in examples]
        for left_out, examples in models
        if left_out
    ]
    if scores:
        print(
            len(scores),
            "left out; deform as made, without tips, fused, relaxed, both:",
            (100 * np.mean(scores, 0)).round(2),
        )
    write_layers(given.out / "skin.inc", "fit_skin.py", net.layers())


if __name__ == "__main__":
    main()
