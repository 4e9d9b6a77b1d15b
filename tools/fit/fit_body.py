"""Fits the compass or the anatomy network to the examples, and writes it as C."""

from __future__ import annotations

import argparse
import pickle
from collections.abc import Iterator
from pathlib import Path

import folds
import numpy as np
import torch
from descent import descend
from examples import COMPASS_VIEWS, STANCES
from export import write_layers
from figure import LANDMARKS, PAIRS, PLANS, TISSUES
from graph_net import GraphNet
from torch import Tensor
from torch.nn import functional

BATCH, REAL_SHARE = 24, 0.37
OFFSET_UNIT = 0.25  # as in src/body/reading.c
TIPS = torch.tensor([name.endswith(("tip", ".3", ".4")) for name in LANDMARKS])


class Batch:
    """One view of each example, padded to the same number of nodes."""

    def __init__(self, chosen: list[dict], views: list[int]) -> None:
        count = max(len(each["shares"]) for each in chosen)

        def padded(arrays: list[np.ndarray], kind: type = np.float32) -> Tensor:
            out: np.ndarray = np.zeros((len(arrays), count, *arrays[0].shape[1:]), kind)
            for row, array in zip(out, arrays):
                row[: len(array)] = array
            return torch.from_numpy(out)

        circles = np.zeros((3, len(chosen), count, count), np.float32)
        for k, each in enumerate(chosen):
            circles[:, k, : len(each["shares"]), : len(each["shares"])] = each["circles"]
        circles /= circles.sum(3, keepdims=True) + 1e-6
        self.features = padded([each["features"][view] for each, view in zip(chosen, views)])
        self.real = padded([np.ones((len(each["shares"]), 1)) for each in chosen])
        mirrors = padded([each["mirrors"][view] for each, view in zip(chosen, views)], np.int64)
        self.inputs = self.features, list(torch.from_numpy(circles)), mirrors, self.real
        self.shares, self.allowed = (padded([each[key] for each in chosen]) for key in ("shares", "allowed"))
        self.plans, self.limbs = (torch.tensor(np.array([each[key] for each in chosen])) for key in ("plan", "limbs"))
        self.landmarks = torch.tensor(np.array([each["landmarks"][view % 2] for each, view in zip(chosen, views)]))
        self.stances = torch.tensor([each["stances"][view - 2] for each, view in zip(chosen, views)])


def batches(real: list[dict], invented: list[dict], views: range) -> Iterator[Batch]:
    """Examples of like size go together, to save padding."""
    random = np.random.default_rng(0)
    while True:
        drawn = [
            pool[random.integers(len(pool))]
            for _ in range(BATCH * 6)
            for pool in [real if random.random() < REAL_SHARE else invented]
        ]
        drawn.sort(key=lambda each: len(each["shares"]) + random.normal(0, 8))
        for start in random.permutation(6) * BATCH:
            yield Batch(drawn[start : start + BATCH], list(random.choice(views, BATCH)))


def votes_of(nodes: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Where each node puts each landmark (B, 3, L, N), and its say in the matter (B, 1, L, N)."""
    ballots = nodes[..., len(TISSUES) :].transpose(1, 2).unflatten(1, (4, len(LANDMARKS)))
    says = (2 * ballots[:, 3:] + (batch.real.transpose(1, 2)[:, None] - 1) * 1e4).softmax(-1)
    return batch.features[..., :3].transpose(1, 2)[:, :, None] + OFFSET_UNIT * ballots[:, :3], says


def anatomy_loss(net: GraphNet, batch: Batch) -> Tensor:
    nodes, whole = net(*batch.inputs)
    votes, says = votes_of(nodes, batch)
    known = batch.landmarks[..., 0].isfinite() * (1 - 0.5 * TIPS)
    misses = votes - batch.landmarks.nan_to_num().transpose(1, 2)[..., None]
    together = ((misses * says).sum(-1).square().sum(1) + 1e-5).sqrt()
    apart = ((misses.square().sum(1, keepdim=True) + 1e-5).sqrt() * says).sum(-1)[:, 0]
    placing = ((together + 0.3 * apart) * known).sum() / (known.sum() + 1)
    odds, real = nodes[..., : len(TISSUES)].log_softmax(-1), batch.real[..., 0]
    surprise = -((odds.exp() * batch.allowed).sum(-1) + 1e-6).log() - 0.3 * (odds * batch.shares).sum(-1)
    plan = functional.cross_entropy(whole[:, : len(PLANS)], batch.plans, label_smoothing=0.02)
    limbs = functional.binary_cross_entropy_with_logits(
        whole[:, len(PLANS) :], batch.limbs.nan_to_num(), batch.limbs.isfinite().float()
    )
    return 7 * placing + (surprise * real).sum() / real.sum() + 0.35 * plan + 0.3 * limbs


def compass_loss(net: GraphNet, batch: Batch) -> Tensor:
    surprise = functional.cross_entropy(net(*batch.inputs)[1], batch.stances, reduction="none", label_smoothing=0.02)
    return (surprise * (batch.plans != PLANS.index("none"))).mean()


@torch.no_grad()
def report(net: GraphNet, network: str, held_out: dict[str, list[dict]]) -> None:
    """For each model left out: as the artist made it, and over all its variations."""
    rows = []
    for name, examples in held_out.items():
        batch = Batch(examples, [2 if network == "compass" else 0] * len(examples))
        nodes, whole = net(*batch.inputs)
        if network == "compass":
            figures = {"stance": 100.0 * (whole.argmax(1) == batch.stances)}
        else:
            votes, says = votes_of(nodes, batch)
            misses = ((votes * says).sum(-1).transpose(1, 2) - batch.landmarks).norm(dim=-1)[:, ~TIPS]
            right = batch.allowed.gather(2, nodes[..., : len(TISSUES)].argmax(-1, keepdim=True))
            figures = {
                "plan": 100.0 * (whole[:, : len(PLANS)].argmax(1) == batch.plans),
                "tissue": 100 * right.sum((1, 2)) / batch.real.sum((1, 2)),
                "miss": misses.nanmean(1) * torch.tensor([each["percent"] for each in examples]),
            }
        rows.append([(values[0].item(), values.mean().item()) for values in figures.values()])
        print(
            f"{name:42}",
            *(f"{key} {first:5.1f} {mean:5.1f}" for key, (first, mean) in zip(figures, rows[-1])),
            sep="  ",
        )
    if rows:
        print("mean", np.nanmean(rows, axis=0).round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["compass", "anatomy"])
    parser.add_argument("shared", type=Path, help="the folder that holds bench/ and corpus/")
    parser.add_argument("examples", type=Path, help="what examples.py made")
    parser.add_argument("out", type=Path, help="the folder to write NETWORK.inc in")
    parser.add_argument(
        "--leave-out", type=int, choices=range(folds.FOLDS), help="a fold of authors, to be reported on"
    )
    parser.add_argument("--steps", type=int, default=13000)
    given = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cases = folds.cases(given.shared)
    models = {case["id"]: pickle.loads((given.examples / f"{case['id']}.pickle").read_bytes()) for case in cases}
    held_out = {case["id"]: models.pop(case["id"]) for case in cases if folds.fold_of(case, cases) == given.leave_out}
    real = [each for examples in models.values() for each in examples + examples[:1] * (len(examples) // 16)]
    invented = [each for path in sorted(given.examples.glob("invented-*")) for each in pickle.loads(path.read_bytes())]
    sample = torch.tensor(
        np.concatenate([each["features"][2 if given.network == "compass" else 0] for each in invented[:1000]])
    ).float()
    if given.network == "compass":
        net, loss, views = GraphNet(sample, 32, 8, 3, 0, len(STANCES)), compass_loss, range(2, 2 + COMPASS_VIEWS)
    else:
        net = GraphNet(sample, 64, 12, 4, len(TISSUES) + 4 * len(LANDMARKS), len(PLANS) + len(PAIRS) + 1)
        loss, views = anatomy_loss, range(2)
    source = batches(real, invented, views)
    descend(net, lambda: loss(net, next(source)), given.steps)
    report(net, given.network, held_out)
    write_layers(given.out / f"{given.network}.inc", "fit_body.py", net.layers())


if __name__ == "__main__":
    main()
