#!/usr/bin/python3 -B
"""Stands the corpus's bipeds to attention, fuses each into one shell, and puts it in a T pose with and without freeing.

`web` is the share of the posed surface, in %, that lies in triangles with a side over twice as long as it was.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

CELLS = 160  # across the fused shell
# A limb's first and last joints, and how far outward it hangs for each unit down.
HANGS = [("Arm", "Hand", 0.1), ("UpLeg", "Foot", -0.03)]


def at_attention(rig: Any, landmarks: dict[str, str]) -> Any:
    pose, under = np.tile(np.eye(4), (len(rig.names), 1, 1)), rig.subtrees()
    for side, outward in (("Left", 1), ("Right", -1)):
        for first, last, lean in HANGS:
            if side + first not in landmarks or side + last not in landmarks:
                continue
            top, end = (rig.names.index(landmarks[side + name]) for name in (first, last))
            now, wanted = rig.joints[end] - rig.joints[top], np.array([outward * lean, -1, 0])
            axis = np.cross(now, wanted)
            angle = np.arctan2(np.linalg.norm(axis), now @ wanted)
            turn = np.eye(4)
            turn[:3, :3] = Rotation.from_rotvec(axis / np.linalg.norm(axis) * angle).as_matrix()
            turn[:3, 3] = rig.joints[top] - turn[:3, :3] @ rig.joints[top]
            pose[under[:, top] > 0] = turn
    return replace(rig, points=rig.posed(pose), joints=rig.posed_joints(pose), poses=rig.poses[:0])


def web(before: Any, after: Any) -> float:
    old, new = (rig.points[rig.triangles] for rig in (before, after))
    was, now = (np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1) for corners in (old, new))
    return float(100 * after.areas()[now > 2 * was].sum() / after.areas().sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="ids of bipeds in the corpus, or GLB files to take as they are")
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--bench", type=Path, required=True, help="the scorer's folder")
    parser.add_argument("--work", type=Path, required=True, help="for models and sheets; inputs found there are reused")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--action", action="store_true", help="fuse each in mid-action instead; any plan will do")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.bench))
    from rigbench import gltf, sheet, variants

    def run(command: str, source: Path, output: Path, *options: str) -> list[str]:
        line = [arguments.tool, command, source, "-o", output, "--json", "--threads", "1", *options]
        said = json.loads(subprocess.run(line, check=True, capture_output=True, text=True).stdout)
        return [finding["code"] for finding in said["findings"] if "limb" in finding["code"]]

    cases, rows = {case["id"]: case for case in json.loads((arguments.corpus / "manifest.json").read_text())}, []
    arguments.work.mkdir(parents=True, exist_ok=True)
    for model in arguments.models:
        name = Path(model).stem
        fused, webbed, freed, posed = (arguments.work / f"{name}.{step}.glb" for step in ("in", "web", "free", "t"))
        if model not in cases:
            fused = Path(model)
        elif not fused.exists():
            truth, random = gltf.read_truth(arguments.corpus / cases[model]["file"]), np.random.default_rng(0)
            stood = (
                variants.posed(truth, random) if arguments.action else at_attention(truth, cases[model]["landmarks"])
            )
            gltf.write(fused, variants.fused(stood, random, CELLS), skin=False)
        if not webbed.exists():
            run("pose", fused, webbed, "--rest", "auto")
        codes = run("repair", fused, freed, "--free-limbs")
        run("pose", freed, posed, "--rest", "auto")
        rigs = [gltf.Glb(path).rig() for path in (fused, webbed, freed, posed)]
        caption = f"{name}: web {web(*rigs[:2]):.2f} -> {web(*rigs[2:]):.2f} {' '.join(codes)}"
        print(caption, flush=True)
        views = [(2, "front"), (1, "front"), (3, "front"), (3, "side")]
        rows.append((caption, [sheet.panel(rigs[k], view, []) for k, view in views]))
    sheet.save(arguments.work / "sheet.png", rows)


if __name__ == "__main__":
    main()
