#!/usr/bin/python3 -B
"""Times `sinew make` on sample creatures of 100,000 triangles, rebuilt at 5,000 faces and baked at 1024 pixels, beside
Blender's QuadriFlow and then its automatic weights on that mesh. Blender's start, import and voxel remesh are not
counted."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path


def run(*words: object) -> None:
    path = {"PATH": "/usr/bin:" + os.environ["PATH"]}
    subprocess.run(list(map(str, words)), check=True, capture_output=True, env=os.environ | path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plans", nargs="*", default=["biped", "quadruped", "hexapod"])
    parser.add_argument("--tool", type=Path, default=Path("build/sinew"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for plan in given.plans:
            model = work / f"{plan}.glb"
            run(given.tool.with_name("sinew-samples"), work, plan, "--set", "triangles=100000")
            began = time.monotonic()
            run(given.tool, "make", model, "--target=unity", "--faces=5000", "--texture-size=1024")
            ours = time.monotonic() - began
            run(given.tool, "rig", model, "-o", work / "rig.glb")
            run(
                "blender",
                "-b",
                "-P",
                Path(__file__).with_name("make_blender.py"),
                "--",
                work / "rig.glb",
                work / "said",
            )
            peer = json.loads((work / "said").read_text())
            print(f"{plan}: make {ours:.1f} s; Blender {peer[0]:.1f} + {peer[1]:.2f} s; {ours / sum(peer):.2f}")


if __name__ == "__main__":
    main()
