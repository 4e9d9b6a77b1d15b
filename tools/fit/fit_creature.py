"""Fits src/fitted/creature.inc, which tells creatures from things, and scores it with each author left out in turn.

Build the targets sinew-cli and sinew-probe first. A made-up thing's author is the function that made it.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from scipy.optimize import minimize

import things
from corpus import benchmark
from probe import ROOT, creature_cues

MADE_UP = 160
FUSED_CELLS = 96
DECAY = 0.004  # on the weights of standardised cues
# Each group's say. The rigger's networks were trained on the rigged models, so they flatter it; it never saw the raw.
SHARES = {"rigged": 0.15, "rigged posed": 0.1, "raw": 0.35, "props": 0.12, "props fused": 0.12, "made-up": 0.16}
CREATURES = ("rigged", "raw")
SIGNS = np.array([1, 1, -1, -1, -1, -1])  # which way each cue of creature.h may count


def shapes(shared: Path, work: Path) -> Iterator[tuple[str, str, str, np.ndarray, np.ndarray]]:
    """Each one's group, author, name, points and triangles."""
    gltf, variants, random = benchmark(shared, "gltf"), benchmark(shared, "variants"), np.random.default_rng(0)
    for case in json.loads((shared / "corpus/manifest.json").read_text()):
        group, path = case["set"], shared / "corpus" / case["file"]
        models: dict[str, Any] = {}
        if group == "rigged":
            models[group] = gltf.read_truth(path)
            models["rigged posed"] = variants.posed(models[group], random)
        elif group == "raw":
            subprocess.run([ROOT / "build/sinew", "convert", path, "-o", work / "raw.glb", "--quiet"], check=True)
            models[group] = gltf.Glb(work / "raw.glb").rig()
        elif group == "props":
            models[group] = gltf.Glb(path).rig()
            models["props fused"] = variants.fused(models[group], random, FUSED_CELLS)
        for name, model in models.items():
            yield name, case["author"], case["id"], model.points, model.triangles
    for number in range(MADE_UP):
        maker, points, triangles = things.invent(number)
        yield "made-up", maker, f"{maker}-{number}", points, triangles


def fit(cues: np.ndarray, truth: np.ndarray, says: np.ndarray) -> np.ndarray:
    """A weight a cue, and then the bias."""
    mean, spread = cues.mean(axis=0), cues.std(axis=0)
    rows = np.c_[(cues - mean) / spread * SIGNS, np.ones(len(cues))] * np.where(truth, 1, -1)[:, None]

    def loss(weights: np.ndarray) -> float:
        return float(says @ np.logaddexp(0, -rows @ weights) + DECAY * weights[:-1] @ weights[:-1])

    found = minimize(loss, np.zeros(len(SIGNS) + 1), bounds=[(0, None)] * len(SIGNS) + [(None, None)]).x
    weights = found[:-1] * SIGNS / spread
    return np.append(weights, found[-1] - weights @ mean)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds bench/ and corpus/")
    parser.add_argument("work", type=Path, help="keeps the cues; empty it after changing them")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    kept = given.work / "cues.json"
    if not kept.exists():
        rows = [[*shape[:3], creature_cues(*shape[3:]).tolist()] for shape in shapes(given.shared, given.work)]
        kept.write_text(json.dumps(rows))
    groups, authors, names, cues = (np.array(column) for column in zip(*json.loads(kept.read_text())))
    truth = np.array([group.startswith(CREATURES) for group in groups])
    says = np.array([SHARES[group] / (groups == group).sum() for group in groups])
    right = np.zeros(len(cues), bool)
    for author in set(authors):
        out = authors == author
        weights = fit(cues[~out], truth[~out], says[~out])
        right[out] = (cues[out] @ weights[:-1] + weights[-1] > 0) == truth[out]
    for group in SHARES:
        chosen = groups == group
        print(f"{group}: {right[chosen].sum()} of {chosen.sum()}", *names[chosen & ~right])
    numbers = ", ".join(f"{weight:.3f}f" for weight in fit(cues, truth, says))
    (ROOT / "src/fitted/creature.inc").write_text(f"// Written by tools/fit/fit_creature.py.\n{numbers},\n")


if __name__ == "__main__":
    main()
