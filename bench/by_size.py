#!/usr/bin/python3 -B
"""Shows the time and memory of `sinew rig` on one sample creature at growing sizes."""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"


def measure(model: Path) -> tuple[float, float]:
    """Seconds and peak MiB."""
    start = time.perf_counter()
    process = subprocess.Popen([BUILD / "sinew", "rig", model, "-o", model.with_name("out.glb"), "--quiet"])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"sinew could not rig {model}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triangles", type=int, nargs="*", default=[10_000, 100_000, 1_000_000, 5_400_000])
    for triangles in parser.parse_args().triangles:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                [BUILD / "sinew-samples", folder, "biped", "--set", f"triangles={triangles}"],
                check=True,
                capture_output=True,
            )
            model = Path(folder) / "biped.glb"
            seconds, memory = sorted(measure(model) for _ in range(3))[1]
            print(
                f"{triangles:>9} triangles, {model.stat().st_size / 1e6:5.1f} MB: {seconds:5.2f} s, {memory:4.0f} MiB"
            )


if __name__ == "__main__":
    main()
