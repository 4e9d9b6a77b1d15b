#!/usr/bin/python3 -B
"""Shows each command's CPU time and memory at a usual size and at ten times that: in triangles, objects and frames."""

import argparse
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np
from cost import cost_of, sample_biped

# MODEL has no rig, RIGGED has one, and MOVING has a clip as well.
OF_MESHES = [
    *(f"{command} MODEL" for command in "inspect repair normalize parts rig unwrap render make".split()),
    *(f"{command} RIGGED" for command in "skin pose correctives lod animate review".split()),
    "retopo RIGGED --no-bake",
    "bake MODEL --high MODEL",
    "retarget RIGGED --motion MOVING",
    "polish MOVING",
    "convert MOVING --format fbx",
]
OF_MOTION = ["retarget RIGGED --motion MOVING", "polish MOVING", "review MOVING", "convert MOVING --format fbx"]
BOX = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]


def make(*arguments: object) -> None:
    if cost_of(*arguments).code:
        raise SystemExit(f"sinew failed: {arguments}")


def files_for(model: Path) -> dict[str, Path]:
    files = {"MODEL": model, "RIGGED": model.with_name("rigged.glb"), "MOVING": model.with_name("moving.glb")}
    make("rig", model, "-o", files["RIGGED"])
    make("animate", files["RIGGED"], "--clips", "walk", "-o", files["MOVING"])
    return files


def with_triangles(folder: Path, count: int) -> dict[str, Path]:
    return files_for(sample_biped(folder, count))


def with_objects(folder: Path, count: int) -> dict[str, Path]:
    """A biped covered in studs, each an object of its own."""
    path = folder / "studded.obj"
    make("convert", sample_biped(folder, 5000), "-o", path)
    text = path.read_text()
    points = np.array([line.split()[1:4] for line in text.splitlines() if line.startswith("v ")], float)
    corners = 0.008 * (np.arange(8)[:, None] >> np.arange(3) & 1)
    for number, point in enumerate(np.random.default_rng(1).permutation(points)[:count]):
        text += f"o stud{number}\n" + "".join("v %g %g %g\n" % tuple(corner) for corner in point + corners)
        text += "".join("f %d %d %d %d\n" % tuple(corner - 8 for corner in face) for face in BOX)
    path.write_text(text)
    make("convert", path, "-o", path.with_suffix(".glb"))
    return files_for(path.with_suffix(".glb"))


def with_frames(folder: Path, count: int) -> dict[str, Path]:
    """A blow, with a recovery of so many frames."""
    files = with_triangles(folder, 5000)
    make("animate", files["RIGGED"], "--clips", "attack", "--recovery", count / 60, "--fps", 60, "-o", files["MOVING"])
    return files


AXES: dict[str, tuple[Callable[[Path, int], dict[str, Path]], int, list[str]]] = {
    "triangles": (with_triangles, 20_000, OF_MESHES),
    "objects": (with_objects, 200, OF_MESHES),
    "frames": (with_frames, 300, OF_MOTION),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--axes", nargs="+", choices=AXES, default=list(AXES))
    parser.add_argument("--commands", nargs="+", help="only these")
    parser.add_argument("--keep", type=Path, help="a folder for the inputs")
    arguments = parser.parse_args()
    for axis in arguments.axes:
        prepare, usual, lines = AXES[axis]
        print(f"\n| {usual:,} {axis}, and {10 * usual:,} | CPU seconds | Times | MiB |\n|---|---|---|---|")
        with tempfile.TemporaryDirectory() as spare:
            sizes = [prepare(Path(arguments.keep or spare, f"{axis}{count}"), count) for count in (usual, 10 * usual)]
            for words in map(str.split, lines):
                if arguments.commands and words[0] not in arguments.commands:
                    continue
                small, large = (cost_of(*(files.get(word, word) for word in words)) for files in sizes)
                times = (
                    "failed" if small.code or large.code else f"{large.cpu_seconds / max(small.cpu_seconds, 0.01):.1f}"
                )
                print(f"| `{words[0]}` | {small.cpu_seconds:.2f}, {large.cpu_seconds:.2f} | {times} | ", end="")
                print(f"{small.mebibytes:.0f}, {large.mebibytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
