"""Makes the examples that the body networks learn from: `examples.py SHARED OUT_FOLDER`."""

from __future__ import annotations

import argparse
import itertools
import pickle
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import corpus
import folds
import menagerie
import numpy as np
import probe
from figure import LANDMARKS, PAIRS, PLANS, TISSUES, Figure
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

DIRECTIONS = [sign * axis for axis in np.eye(3) for sign in (1, -1)]
# The 24 ways to stand, as rows of left, up and forward, in the order of `stance` in src/body/compass.c.
STANCES = np.array(
    [
        [np.cross(up, forward), up, forward]
        for up, forward in itertools.product(DIRECTIONS, repeat=2)
        if up @ forward == 0
    ]
)
MIRROR = np.diag([-1.0, 1, 1])
SWAPPED = [LANDMARKS.index(n.replace(".1.", ".x.").replace(".-1.", ".1.").replace(".x.", ".-1.")) for n in LANDMARKS]
COMPASS_VIEWS, BATCH = 4, 250


def node_tissues(
    f: Figure, points: np.ndarray, triangles: np.ndarray, graph: probe.Graph
) -> tuple[np.ndarray, np.ndarray]:
    """Each node takes after the surface that its ball touches: its tissues' shares, and which it may be."""
    corners = points[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) + 1e-12
    chosen, blend = f.random.choice(len(areas), 2500, p=areas / areas.sum()), f.random.dirichlet(np.ones(3), 2500)
    vertex = triangles[chosen, blend.argmax(1)]
    radii = graph.balls[:, 3:]
    miss = (
        (cdist(graph.balls[:, :3], np.einsum("sk,ska->sa", blend, corners[chosen])) - radii * 0.9)
        / (0.03 * graph.spread + 0.15 * radii)
    ) ** 2
    touch = np.maximum(1 - (miss - miss.min(1, keepdims=True)) / 2, 0)
    touch /= touch.sum(1, keepdims=True)
    bits = np.concatenate(f.allowed)[vertex, None] >> np.arange(len(TISSUES)) & 1
    return touch @ np.eye(len(TISSUES))[np.concatenate(f.tissues)[vertex]], touch @ bits > 0.3


def example(f: Figure, turned: np.ndarray, exact: bool = False) -> dict:
    """Two views to read the body in, the second mirrored, then some to find its stance from."""
    points, triangles, random = np.concatenate(f.points), np.concatenate(f.triangles), f.random
    stance = STANCES[np.einsum("sab,ba->s", STANCES, turned).argmax()]
    astray = [0 if exact or f.chance(0.55) else f.between(0, 1) for _ in range(2)]
    views = [
        Rotation.from_rotvec(random.normal(0, [0.08, 0.4, 0.08]) * amount).as_matrix() @ stance for amount in astray
    ]
    views[1] = MIRROR @ views[1]
    guesses = random.integers(len(STANCES), size=COMPASS_VIEWS)
    views += [STANCES[guess].T @ views[k % 2] for k, guess in enumerate(guesses)]
    graph = probe.describe(points, triangles, np.array(views))
    marks = np.array([f.landmarks.get(name, np.full(3, np.nan)) for name in LANDMARKS])
    shares, allowed = node_tissues(f, points, triangles, graph)
    first = graph.balls[0, :3]  # features begin with each node's place, so offsets from any node place the landmarks
    placed = [
        (each - first) @ view.T / graph.spread + graph.features[k, 0, :3]
        for k, (view, each) in enumerate(zip(views, (marks, marks[SWAPPED])))
    ]
    limbs = [name in f.pairs for name in PAIRS] + [np.nan if f.has_tail is None else f.has_tail]
    return {
        "features": graph.features.astype(np.float16),
        "mirrors": graph.mirrors.astype(np.uint8),
        "circles": np.rint(graph.circles / graph.circles.max(2, keepdims=True) * 255).astype(np.uint8),
        "landmarks": np.array(placed, np.float32),
        "shares": shares.astype(np.float16),
        "allowed": allowed,
        "plan": PLANS.index(f.plan),
        "limbs": np.array(limbs, np.float32),
        "stances": guesses,
        "percent": 100 * graph.spread / np.ptp(points, axis=0).max(),
    }


def make_invented(out: Path, batch: int) -> None:
    random = np.random.default_rng([1, batch])
    made = [example(menagerie.invent(random), np.eye(3)) for _ in range(BATCH)]
    (out / f"invented-{batch}.pickle").write_bytes(pickle.dumps(made))


def make_varied(out: Path, shared: Path, count: int, numbered: tuple[int, dict]) -> None:
    """The first example is the model as the artist made it."""
    number, case = numbered
    model, random = corpus.label(shared, case), np.random.default_rng([2, number])
    made = [
        example(*corpus.vary(model, random, 0 if k == 0 else 1 if k < count * 0.6 else 2), exact=k == 0)
        for k in range(count)
    ]
    (out / f"{case['id']}.pickle").write_bytes(pickle.dumps(made))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/ and corpus/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--invented", type=int, default=14000)
    parser.add_argument("--varied", type=int, default=80, help="for each of the artists' models")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    cases = [
        (n, case)
        for n, case in enumerate(folds.cases(given.shared))
        if not (given.out / f"{case['id']}.pickle").exists()
    ]
    batches = [
        batch for batch in range(given.invented // BATCH) if not (given.out / f"invented-{batch}.pickle").exists()
    ]
    with Pool() as pool:
        pool.map(partial(make_varied, given.out, given.shared, given.varied), cases, 1)
        pool.map(partial(make_invented, given.out), batches, 1)


if __name__ == "__main__":
    main()
