#!/usr/bin/python3 -B
"""Runs `unwrap` beside Blender's Smart UV Project, on each model brought down to 5,000 faces, and measures both files
with code that shares nothing with Sinew's. Pictures of the atlases are left in the work folder.
"""

from __future__ import annotations

import argparse
import importlib
import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/e2e"))
atlases, glb, images = (importlib.import_module(name) for name in ("atlases", "glb", "PIL.Image"))


def read_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("models", nargs="+", type=Path, help="files, or folders that hold one OBJ each")
    parser.add_argument("--work", type=Path, required=True, help="for results; inputs made there are used again")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--retopo", action="store_true", help="bring them down with retopo, not Blender's Decimate")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    return given


def timed(*command: str | Path) -> float:
    """CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        command, check=True, capture_output=True, env={**os.environ, "PATH": "/usr/bin:" + os.environ["PATH"]}
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ask_blender(job: str, pairs: list[tuple[Path, Path]]) -> None:
    words = [str(word) for source, target in pairs if not target.exists() for word in (job, source, target)]
    if words:
        timed("blender", "-b", "--factory-startup", "-P", Path(__file__).with_name("atlas_blender.py"), "--", *words)


def prepare(given: argparse.Namespace) -> list[tuple[Path, Path]]:
    """Each model as a GLB, and at 5,000 faces."""
    kind = "quads" if given.retopo else "low"
    pairs = [(given.work / f"{m.stem}.source.glb", given.work / f"{m.stem}.{kind}.glb") for m in given.models]
    for model, (source, low) in zip(given.models, pairs):
        if not source.exists():
            timed(given.tool, "convert", next(model.glob("*.obj")) if model.is_dir() else model, "-o", source)
        if given.retopo and not low.exists():
            timed(given.tool, "retopo", source, "--faces", "5000", "--no-bake", "-o", low)
    ask_blender("decimate", pairs)
    return pairs


def draw(charts: Any, path: Path) -> None:
    colors = np.random.default_rng(0).integers(70, 255, (charts.max() + 2, 3), "u1")
    colors[-1] = 0
    images.fromarray(colors[charts]).save(path)


def main() -> None:
    given = read_arguments(__doc__)
    pairs = [(low, low.with_suffix(".smart.glb")) for _, low in prepare(given)]
    ask_blender("project", pairs)
    rows = []
    for low, smart in pairs:
        output = low.with_suffix(".unwrap.glb")
        seconds = timed(given.tool, "unwrap", low, "--no-bake", "-o", output)
        ours, theirs = (atlases.measure(glb.Glb(path)) for path in (output, smart))
        draw(ours["picture"], output.with_suffix(".png"))
        rows.append([[each[key] for each in (ours, theirs)] for key in ("charts", "stretch", "fill", "overlap")])
        print(
            f"{low.stem[:28]:28} charts {ours['charts']:4} against {theirs['charts']:4},",
            f"stretch {ours['stretch']:.3f} {theirs['stretch']:.3f}, fill {ours['fill']:.3f} {theirs['fill']:.3f},",
            f"overlap {ours['overlap']:.6f}, {seconds:.2f} s",
            f"({seconds / float(smart.with_suffix('.seconds').read_text()):.1f} times theirs)",
            flush=True,
        )
    charts, stretch, fill, overlap = np.array(rows).transpose(1, 2, 0)
    print(f"of {len(rows)}: fewer charts {sum(charts[0] < charts[1])}, less stretch {sum(stretch[0] < stretch[1])},")
    print(f"65% full {sum(fill[0] >= 0.65)}, no overlap {sum(overlap[0] == 0)}")
    print("medians, ours and theirs:", *(np.median(each, axis=1).round(3) for each in (charts, stretch, fill)))


if __name__ == "__main__":
    main()
