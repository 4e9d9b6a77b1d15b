#!/usr/bin/python3 -B
"""Runs `repair --watertight`, and checks each written file with code that shares nothing with Sinew's.

`added` is the distance from the shell to the source, at the median and the 99th percentile. `lost` is the distance to
the shell from the source's visible surface: the points that lie in front in one of 26 views. Both are in % of the size.
"""

from __future__ import annotations

import argparse
import importlib
import itertools
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/e2e"))
solids, glb = importlib.import_module("solids"), importlib.import_module("glb")
PIXELS, SAMPLES = 64, 4000


def visible(corners: Any) -> Any:
    points = solids.scatter(corners, 100000)[0]
    seen = np.zeros(len(points), bool)
    for view in filter(any, itertools.product((-1, 0, 1), repeat=3)):
        turned = points @ np.linalg.svd([view])[2].T * np.sign(np.linalg.svd([view])[2][0] @ view)
        across = (turned[:, 1:] - turned[:, 1:].min(0)) * (PIXELS - 1) / np.ptp(turned[:, 1:], axis=0).max()
        pixels, front = across.astype(int) @ [PIXELS, 1], np.full(PIXELS**2, -np.inf)
        np.maximum.at(front, pixels, turned[:, 0])
        seen |= turned[:, 0] == front[pixels]
    return points[seen][:SAMPLES]


def corners_of(path: Path) -> Any:
    model = glb.Glb(path)
    return model.points()[model.triangles()].astype(float)


def measure(tool: str, model: Path, work: Path, crossings: bool) -> bool:
    source, output = work / "source.glb", work / f"{model.parent.name}_{model.stem}.glb"
    subprocess.run([tool, "convert", model, "-o", source], check=True, capture_output=True)
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command: list[str | Path] = [tool, "repair", source, "--watertight", "--threads", "1", "-o", output]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
    before, after = corners_of(source), corners_of(output)
    percent, fault = 100 / np.ptp(before, axis=(0, 1)).max(), solids.fault(after)
    added = np.quantile(solids.distances(solids.scatter(after, SAMPLES)[0], before), [0.5, 0.99]) * percent
    lost = np.quantile(solids.distances(visible(before), after), [0.5, 0.99]) * percent
    crossed = solids.crossings(after) if crossings else "some" if "pass through" in said else "none reported"
    print(
        f"{output.stem[:32]:32} {len(before):6} to {len(after):6} triangles, {seconds:.1f} s, {fault or 'closed'},",
        f"{len(solids.volumes(after))} pieces, added {added[0]:.3f} {added[1]:.2f}, lost {lost[0]:.3f} {lost[1]:.2f},",
        f"crossings {crossed}",
        flush=True,
    )
    return fault is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="for the shells")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--crossings", action="store_true", help="count them independently, which is slow")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    closed = [measure(given.tool, model, given.work, given.crossings) for model in given.models]
    print(f"closed manifolds: {sum(closed)} of {len(closed)}")


if __name__ == "__main__":
    main()
