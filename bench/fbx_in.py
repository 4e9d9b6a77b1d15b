#!/usr/bin/python3 -B
"""Converts each FBX of a corpus, and compares it with the manifest, its reference OBJ and the Autodesk SDK.

Usage: fbx_in.py SINEW CORPUS

Gaps are the farthest that a point is from its counterpart, as a share of the model's longest side.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / "tests" / name) for name in ("readers", "e2e")]

import posed  # noqa: E402
from glb import Glb  # type: ignore[import]  # noqa: E402

Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
OBJ_TO_METRES = {"centimetres, Y up": np.eye(3) / 100, "inches, Z up": Z_UP * 0.0254, "in metres, Y up": np.eye(3)}
RATE = 30  # of the frames compared


def joint_paths(path: Path, names: list[str]) -> Any:
    """Frames by joints by axes, of the first clip."""
    model: Any = Glb(path)
    clip = model.json["animations"][0]
    tracks = [
        (each["target"], *(model.array(clip["samplers"][each["sampler"]][end]) for end in ("input", "output")))
        for each in clip["channels"]
    ]
    frames = []
    for time in np.arange(0, max(times.max() for _, times, _ in tracks) + 1e-4, 1 / RATE):
        for target, times, values in tracks:
            model.nodes[target["node"]][target["path"]] = [np.interp(time, times[:, 0], row) for row in values.T]
        frames.append(model.world()[[model.node(name) for name in names], :3, 3])
    return np.array(frames)


def joint_gap(ours: Path, theirs: Path, names: list[str]) -> float:
    """The SDK's converter keeps keys from before the clip's start, so ours is slid along it to the best fit."""
    a, b = joint_paths(ours, names), joint_paths(theirs, names)
    gaps = [np.linalg.norm(a - b[at : at + len(a)], axis=2).max() for at in range(len(b) - len(a) + 1)]
    return float(min(gaps) / np.ptp(b[0], axis=0).max())


def measure(sinew: str, source: Path, entry: dict[str, Any], folder: Path) -> str:
    glb = folder / "ours.glb"
    done = subprocess.run([sinew, "convert", source, "-o", glb], capture_output=True, text=True)
    if done.returncode:
        return "refused"
    model: Any = Glb(glb)
    theirs, figures = posed.sdk_convert(Path(shutil.copy(source, folder))), []
    if model.primitives():
        figures.append(f"triangles {len(model.triangles())} of {entry.get('triangles')}")
        (answer,) = posed.in_three([{"file": theirs, "moments": [{"clip": None}]}])
        points = np.array(answer["moments"][0], float)  # not numbers, for a skin with no weights
        figures.append(f"SDK {posed.gap(model.points(), points):.1e}" if np.isfinite(points).all() else "SDK fails")
    for words, matrix in OBJ_TO_METRES.items():
        if words in entry.get("notes", ""):
            lines = next(source.parent.glob("*.obj")).read_text().splitlines()
            points = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
            # One way only, since a reference may leave an object out.
            farthest = cKDTree(model.points()).query(points @ matrix)[0].max()
            figures.append(f"OBJ {farthest / np.ptp(points @ matrix, axis=0).max():.1e}")
    if "animations" in model.json:
        figures.append(f"paths of {len(model.names)} joints {joint_gap(glb, theirs, model.names):.1e}")
    return ", ".join(figures)


def main() -> None:
    sinew, corpus = sys.argv[1], Path(sys.argv[2])
    manifest = json.loads((corpus / "manifest.json").read_text())
    for entry in manifest:
        if entry["file"].lower().endswith(".fbx"):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{entry['id']:28} {measure(sinew, corpus / entry['file'], entry, Path(folder))}")


if __name__ == "__main__":
    main()
