#!/usr/bin/python3 -B
"""Polishes clips, and measures slide, sinking and seams on skinned vertices before and after.

    bench/polish.py SINEW MODEL... [-- OPTION...]
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from skinned_motion import Figure, seam

STEPS = ("contacts", "balance", "pops", "noise", "seam", "limits", "keys")
LIMITS = {"slide": 0.5, "sinking": 0.5, "seam": 1.0}


def polish(sinew: str, model: str, output: Path, options: list[str]) -> Any:
    done = subprocess.run([sinew, "polish", model, "-o", output, "--json", *options], capture_output=True, check=True)
    return json.loads(done.stdout)


def measure(path: Path) -> dict[str, list[tuple[float, str]]]:
    figure = Figure(path)
    found: dict[str, list[tuple[float, str]]] = {key: [] for key in LIMITS}
    for clip in figure.clips() if len(figure.owners) else ():
        if clip.terms.get("loop"):
            found["seam"].append((seam(clip), clip.name))
        if not clip.terms.get("airborne"):
            found["slide"] += [(slide, clip.name) for slide in figure.slides(clip)]
            found["sinking"].append((figure.sinking(clip), clip.name))
    return found


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    (sinew, *models), options = sys.argv[1:split], sys.argv[split:][1:]
    untouched = [word for step in STEPS for word in ("--skip", step)]
    totals: dict[tuple[str, str], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            print(Path(model).name)
            sizes = []
            for when, extra in (("before", untouched), ("after", list[str]())):
                output = Path(folder, when + ".glb")
                sizes.append(
                    sum(c["after"]["key_bytes"] for c in polish(sinew, model, output, [*options, *extra])["clips"])
                )
                for key, found in measure(output).items():
                    totals.setdefault((key, when), []).extend(value for value, _ in found)
                    over = {name: round(value, 2) for value, name in sorted(found) if value > LIMITS[key]}
                    if over and when == "after":
                        print(f"  {key}: {over}")
            print(f"  keys {sizes[0] / sizes[1]:.1f} times smaller than floats at every frame", flush=True)
    for (key, when), values in sorted(totals.items()):
        if values:
            within = sum(value <= LIMITS[key] for value in values)
            print(
                f"{key} {when}: mean {np.mean(values):.2f}, worst {max(values):.2f}, {within} of {len(values)} within"
            )


if __name__ == "__main__":
    main()
