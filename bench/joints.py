#!/usr/bin/python3 -B
"""Cuts joint loops and makes corrective shapes on rigged models, and sums up what the commands report.

    bench/joints.py SINEW MODEL...
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any


def call(sinew: str, *arguments: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        output = str(Path(folder, "out.glb"))
        return json.loads(subprocess.run([sinew, *arguments, "-o", output, "--json"], capture_output=True).stdout)


def main() -> None:
    sinew, *models = sys.argv[1:]
    passes: dict[str, list[bool]] = defaultdict(list)
    for model in models:
        misses = []
        for each in call(sinew, "retopo", model, "--joints-only")["loops"]:
            is_hinge = each["role"].endswith("[1]")
            ringed = each["loops"] >= (3 if is_hinge else 1)
            passes["elbows and knees with three loops" if is_hinge else "shoulders and hips with one"].append(ringed)
            misses += [] if ringed else [f"{each['role']}: {each['loops']}"]
        for shape in call(sinew, "correctives", model)["shapes"]:
            kind, share = shape["name"].split("_")[1].rstrip("0123456789"), shape["restored"] / shape["lost"]
            passes[f"{kind} shapes that restore 80%"].append(share >= 0.8)
            misses += [f"{shape['name']}: {share:.0%}"] if share < 0.8 and shape["role"].endswith("[1]") else []
        print(Path(model).stem, ", ".join(misses), flush=True)
    for name, results in sorted(passes.items()):
        print(f"{name}: {sum(results)} of {len(results)}")


if __name__ == "__main__":
    main()
