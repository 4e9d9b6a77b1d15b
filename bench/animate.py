#!/usr/bin/python3 -B
"""Animates rigged models, and measures each clip on its skinned vertices.

`slide` is the furthest that a planted sole strays in one contact, against the clip's stated speed. `hover` is how high
it gets, and `sinking` how far the lowest vertex goes below the ground. All three are in % of the model's size. `seam`
is a loop's jump as a share of its largest ordinary step. `idle legs` have no footstep in a clip that walks.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from skinned_motion import Clip, Figure, seam

LIMITS = {"slide": 0.5, "hover": 0.5, "sinking": 0.5, "seam": 1.001, "idle legs": 0}
WALKING = ("walk", "run", "turn")


def idle_legs(figure: Figure, clip: Clip) -> int:
    legs = {role.rpartition("[")[0] for role in figure.roles if role.startswith("leg") and role.count(".") == 1}
    stepping = {event.get("joint", "").rpartition("[")[0] for event in clip.terms["events"]}
    return len({leg for leg in legs if leg.endswith(("left", "right"))} - stepping)


def figures_of(figure: Figure, clip: Clip) -> dict[str, list[float]]:
    figures = {"seam": [seam(clip)]} if clip.terms["loop"] else {}
    if not clip.terms.get("airborne"):
        figures |= {"slide": figure.slides(clip), "hover": figure.hovers(clip), "sinking": [figure.sinking(clip)]}
        if clip.name.startswith(WALKING):
            figures["idle legs"] = [idle_legs(figure, clip)]
    return figures


def animate(tool: str, model: Path, clips: list[str], options: list[str], output: Path) -> None:
    """Makes those of the clips that the body can do."""
    while clips:
        command = [tool, "animate", str(model), "--clips", ",".join(clips), "-o", str(output), *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        refused = [name for name in clips if f"cannot do '{name.partition('_')[0]}'" in done.stderr]
        if done.returncode == 0:
            return
        if not refused:
            break
        clips = [name for name in clips if name not in refused]
    print(f"{model.stem}: {done.stderr.strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options are passed to sinew animate.")
    parser.add_argument("models", nargs="+", type=Path, help="GLB files as `sinew rig` leaves them")
    parser.add_argument("--clips", default="idle,walk,run,turn,fly,swim,slither,jump,attack,hit,defeat,wave,dance")
    parser.add_argument("--tool", default="build/sinew")
    arguments, options = parser.parse_known_args()

    table: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for model in arguments.models:
            output = Path(folder, model.name)
            animate(arguments.tool, model, arguments.clips.split(","), options, output)
            if not output.exists():
                continue
            figure = Figure(output)
            for clip in (clip for clip in figure.clips() if clip.name in arguments.clips.split(",")):
                figures = figures_of(figure, clip)
                for name, values in figures.items():
                    table[clip.name, name] += [(value, model.stem) for value in values]
                misses = [f"{name} {max(v):.2f}" for name, v in figures.items() if v and max(v) > LIMITS[name]]
                if misses:
                    print(f"{model.stem} {clip.name}: {', '.join(misses)}")
            output.unlink()

    print(f"\n{'clip':16}{'figure':10}{'mean':>6}{'worst':>7}  models within the limit")
    for (clip_name, name), rows in sorted(item for item in table.items() if item[1]):
        models, over = {stem for _, stem in rows}, {stem for value, stem in rows if value > LIMITS[name]}
        mean, (worst, stem) = np.mean([value for value, _ in rows]), max(rows)
        print(f"{clip_name:16}{name:10}{mean:6.2f}{worst:7.2f}  {len(models - over)} of {len(models)}; worst {stem}")


if __name__ == "__main__":
    main()
