#!/usr/bin/python3 -B
"""Takes the corpus's models from mid-action to their rest stance, and draws them.

`error` is the mean distance, in % of the model's size, from the stance that the same model reaches from the pose in
which it was modelled, with the artist's rig. `moved` is how far that stance is from the modelled pose. `volume` is the
enclosed volume against that of the model in action, in %.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np


def volume(rig: Any) -> float:
    a, b, c = ((rig.points - rig.points.mean(axis=0))[rig.triangles[:, k]] for k in range(3))
    return float(np.einsum("ij,ij", a, np.cross(b, c)))


def distance(one: Any, other: Any) -> float:
    """By triangles, since vertices may have been numbered otherwise. A shift of the whole does not count."""
    apart = one.points[one.triangles].mean(axis=1) - other.points[other.triangles].mean(axis=1)
    areas = other.areas()
    apart -= np.average(apart, axis=0, weights=areas)
    return float(100 * np.average(np.linalg.norm(apart, axis=1), weights=areas) / other.size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, help="from the corpus's rigged/ folder")
    parser.add_argument("--bench", type=Path, required=True, help="the scorer's folder")
    parser.add_argument("--work", type=Path, required=True, help="for models and sheets; rigs found there are reused")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--ours", action="store_true", help="strip the artist's rig in mid-action, and rig afresh")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.bench))
    from rigbench import gltf, sheet, variants

    def run(command: str, source: Path, output: Path, *options: str) -> Any:
        subprocess.run(
            [arguments.tool, command, source, "-o", output, "--quiet", "--threads", "1", *options],
            check=True,
            capture_output=True,
            text=True,
        )
        return gltf.Glb(output).rig()

    kind, rows, errors = "ours" if arguments.ours else "artist", [], []
    arguments.work.mkdir(parents=True, exist_ok=True)
    for model in arguments.models:
        action, rested = (arguments.work / f"{model.stem}.{kind}.{step}.glb" for step in ("action", "rest"))
        truth = gltf.read_truth(model)
        try:
            if not arguments.ours:
                run("pose", model, action, "--clip", "0")
            elif not action.exists():
                gltf.write(rested, variants.posed(truth, None), skin=False)
                run("rig", rested, action, "--plan", model.stem.split("-")[0])
            wanted = run("pose", model, rested)
            before, after = gltf.Glb(action).rig(), run("pose", action, rested)
        except subprocess.CalledProcessError as failure:
            print(model.stem, failure.stderr.strip())
            continue
        errors.append(distance(after, wanted))
        caption = (
            f"{model.stem} error {errors[-1]:.1f} moved {distance(wanted, truth):.1f} "
            f"volume {100 * volume(after) / volume(before):.0f}"
        )
        print(caption, flush=True)
        views = ("front", "side") if model.stem.startswith("biped") else ("above", "side")
        panels = [sheet.panel(before, "above", [(before, sheet.PREDICTED)])]
        rows.append((errors[-1], caption, panels + [sheet.panel(after, view, []) for view in views]))
    print(f"median error {np.median(errors):.1f}, worst {max(errors):.1f}")
    rows.sort(key=lambda row: -row[0])
    sheet.save(arguments.work / f"{kind}.png", [row[1:] for row in rows], across=3, down=7)


if __name__ == "__main__":
    main()
