#!/usr/bin/python3 -B
"""Retargets every fitting clip of a corpus onto each of its models as Sinew rigs them, and measures the skin.

`slide`, `hover` and `sinking` are in % of the model's size; `seam` is a share of the clip's largest step. `limbs` is
the mean angle, in degrees, between the source's limbs and the target's: bone by bone for a biped, and else from each
limb's root to its last joint. `copy` is the furthest that a vertex strays, in % of the size, when a file's clips go
onto its own rig with scrambled names and joint frames. `speed` is CPU time as a share of `rig`'s.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from skinned_motion import Clip, Figure, seam

TARGETS = {"slide": 0.5, "sinking": 0.5, "hover": 1, "seam": 1, "limbs": 10, "copy": 0.1, "speed": 1}
Scores = dict[str, list[tuple[float, str]]]


def run(tool: str, *arguments: Any) -> Any:
    done = subprocess.run([tool, *map(str, arguments), "--json", "--threads", "1"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def cpu_seconds(tool: str, *arguments: Any) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(tool, *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def limb_directions(figure: Figure, clip: Clip, by_bone: bool) -> dict[str, Any]:
    """In the body's axes at rest."""
    axes = np.array([np.cross([0, 1, 0], figure.forward()), [0, 1, 0], figure.forward()])
    directions = {}
    for limb in (role[:-3] for role in figure.roles if role.endswith(("left[0]", "right[0]"))):
        joints = [figure.roles[role] for i in range(32) if (role := f"{limb}[{i}]") in figure.roles]
        spans = list(zip(joints, joints[1:3])) if by_bone else [(joints[0], joints[-1])][: len(joints) - 1]
        for index, (one, other) in enumerate(spans):
            span = (clip.worlds[:, other, :3, 3] - clip.worlds[:, one, :3, 3]) @ axes.T
            directions[f"{limb}[{index}]"] = span / np.linalg.norm(span, axis=1, keepdims=True).clip(1e-9)
    return directions


def limb_angle(theirs: dict[str, Any], ours: dict[str, Any]) -> float | None:
    """Once the clips face alike. They end together, since a T pose may have been cut from the source's start."""
    shared = [role for role in ours if role in theirs]
    if not shared:
        return None
    one, other = (np.stack([side[role] for role in shared], axis=1) for side in (theirs, ours))
    one, other = (side[::-1][: min(len(one), len(other))] for side in (one, other))
    yaw = np.angle(((other[..., 2] + 1j * other[..., 0]) * (one[..., 2] - 1j * one[..., 0])).sum())
    turned = one @ Rotation.from_rotvec([0, yaw, 0]).as_matrix().T
    return float(np.degrees(np.arccos((turned * other).sum(axis=-1).clip(-1, 1))).mean())


class Motion:
    """A file of clips, with its limbs' directions in each."""

    def __init__(self, tool: str, path: Path, work: Path) -> None:
        self.path, converted = path, work / f"{path.stem}.source.glb"
        self.plan = run(tool, "convert", path, "-o", converted)["plan"]
        self.figure = Figure(converted)

    def directions(self, index: int, rate: float) -> dict[str, Any]:
        animation = self.figure.json["animations"][index]
        end = max(self.figure.array(sampler["input"]).max() for sampler in animation["samplers"])
        clip = self.figure.play(animation, np.linspace(0, end, round(end * rate) + 1))
        return limb_directions(self.figure, clip, self.plan == "biped")


def score_model(tool: str, rigged: Path, motions: list[Motion], output: Path, scores: Scores, *options: str) -> None:
    said = run(tool, "retarget", rigged, "-o", output, *options, "--motion", *(motion.path for motion in motions))
    figure, first = Figure(output), -len(said["clips"])
    sources = [(motion, index) for motion in motions for index in range(len(motion.figure.json["animations"]))]
    for animation, told, (motion, index) in zip(figure.json["animations"][first:], said["clips"], sources):
        clip = figure.play(animation, np.arange(told["frames"]) / told["fps"])
        angle = limb_angle(motion.directions(index, told["fps"]), limb_directions(figure, clip, motion.plan == "biped"))
        figures = {
            "slide": figure.slides(clip),
            "hover": figure.hovers(clip),
            "sinking": [] if clip.terms.get("airborne") else [figure.sinking(clip)],
            "seam": [seam(clip)] if clip.terms.get("loop") else [],
            f"limbs {motion.plan}": [] if angle is None else [angle],
        }
        for name, values in figures.items():
            scores[name] += [(value, f"{rigged.stem} {clip.name}") for value in values]


def score_copy(tool: str, path: Path, work: Path, scores: Scores) -> None:
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "e2e"))
    copy, output, plain = (work / f"{path.stem}.{step}.glb" for step in ("copy", "copied", "source"))
    __import__("scramble").scrambled(__import__("glb").Glb(plain)).save(copy)
    said = run(tool, "retarget", copy, "--motion", path, "--no-contacts", "-o", output)
    source, made = Figure(plain), Figure(output)
    for theirs, ours, told in zip(source.json["animations"], made.json["animations"], said["clips"]):
        times = np.arange(told["frames"]) / told["fps"]
        apart = np.linalg.norm(source.play(theirs, times).points - made.play(ours, times).points, axis=-1)
        scores["copy"].append((float(100 * apart.max() / source.size), f"{path.stem} {told['name']}"))


def minute_of(path: Path, output: Path) -> Path:
    """A BVH played forwards and backwards for a minute."""
    lines = path.read_text().splitlines()
    at = next(i for i, line in enumerate(lines) if line.startswith("Frames:"))
    frames, count = [line for line in lines[at:][3:] if line.strip()], round(60 / float(lines[at + 1].split()[-1]))
    rows = ((frames + frames[::-1]) * (count // len(frames) + 1))[:count]
    output.write_text("\n".join(lines[:at] + [f"Frames: {count}", lines[at + 1]] + rows) + "\n")
    return output


def report(scores: Scores, listed: int) -> None:
    for name, rows in sorted(scores.items()):
        values, target = np.array([value for value, _ in rows] or [0]), TARGETS[name.split()[0]]
        print(f"{name}: mean {values.mean():.3f}, worst {values.max():.3f}; ", end="")
        print(f"{(values > target).sum()} of {len(rows)} over {target}")
        worst = {where: value for value, where in sorted(rows) if value > target}
        for where in sorted(worst, key=lambda where: -worst[where])[:listed]:
            print(f"    {worst[where]:.2f} {where}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="from the corpus's rigged/ folder")
    parser.add_argument("--motion", type=Path, required=True, help="the corpus's motion/ folder")
    parser.add_argument(
        "--rigs", type=Path, required=True, help="for models as Sinew rigs them; those there are reused"
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--fps", help="instead of each source's, to measure sooner")
    parser.add_argument("--root-motion", action="store_true")
    parser.add_argument("--copies", action="store_true", help="also measure `copy`")
    parser.add_argument("--minute", type=Path, help="a BVH: also measure `speed`, on the bipeds")
    parser.add_argument("--worst", type=int, default=5, help="how many cases to list")
    arguments = parser.parse_args()
    tool, work = arguments.tool, arguments.work
    for folder in (work, arguments.rigs):
        folder.mkdir(parents=True, exist_ok=True)
    motions = [Motion(tool, path, work) for path in sorted(arguments.motion.iterdir())]
    options = ["--root-motion"] * arguments.root_motion + (["--fps", arguments.fps] if arguments.fps else [])
    scores: Scores = defaultdict(list)
    for model in arguments.models:
        plan, rigged, output = model.stem.split("-")[0], arguments.rigs / model.name, work / model.name
        if not rigged.exists():
            run(tool, "rig", model, "--plan", plan, "--no-clips", "-o", rigged)
        if fitting := [motion for motion in motions if motion.plan == plan]:
            score_model(tool, rigged, fitting, output, scores, *options)
        if arguments.minute and plan == "biped":
            minute, spare = minute_of(arguments.minute, work / "minute.bvh"), work / "timed.glb"
            ours = cpu_seconds(tool, "retarget", rigged, "--motion", minute, "-o", spare, *options)
            scores["speed"].append((ours / cpu_seconds(tool, "rig", model, "--no-clips", "-o", spare), model.stem))
    for motion in motions * arguments.copies:
        if len(motion.figure.owners):
            score_copy(tool, motion.path, work, scores)
    report(scores, arguments.worst)


if __name__ == "__main__":
    main()
