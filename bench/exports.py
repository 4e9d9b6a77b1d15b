#!/usr/bin/python3 -B
"""Checks what Sinew reads and writes on the corpus, with independent readers, those too heavy for CI among them.

`formats`: each file converts with the manifest's triangle count, and matches its reference geometry.
`motion`: each file opens, and has a clip.
`posed`: vertices in mid-clip, as each reader finds them in our export, against three.js's in the source GLB.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/readers"))

import engines  # noqa: E402
import posed  # noqa: E402
from posed import Json  # noqa: E402

TOLERANCE = 1e-3  # of the model's longest side
REST = [{"clip": None}]
UNITS = {"centimetres": 0.01, "inches": 0.0254, "metres": 1.0}

Row = tuple[str, bool, str]  # what was checked, whether it passed, and the figure


def convert(source: Path, result: Path, *options: str) -> Path:
    command = [str(ROOT / "build/sinew"), "convert", str(source), "-o", str(result), "--quiet", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return result


def round_trip(requests: list[Json]) -> list[Json]:
    back = [{**each, "file": convert(each["file"], each["file"].with_suffix(".back.glb"))} for each in requests]
    return posed.in_three(back)


# Each reader's name, the extension of what it reads, and how it is asked.
READERS: dict[str, tuple[str, Callable[[list[Json]], list[Json]]]] = {
    "sdk": (".fbx", posed.in_sdk),
    "blender": (".fbx", posed.in_blender),
    "round-trip": (".fbx", round_trip),
    "openusd": (".usdz", engines.in_openusd),
    "godot": (".glb", engines.in_godot),
}


def triangles_of(glb: Path) -> int:
    model = posed.glb_json(glb)

    def under(node: Json) -> int:
        primitives = model["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
        arrays = [
            each.get("indices", each["attributes"]["POSITION"]) for each in primitives if each.get("mode", 4) == 4
        ]
        own = sum(model["accessors"][array]["count"] // 3 for array in arrays)
        return own + sum(under(model["nodes"][child]) for child in node.get("children", []))

    return under({"children": model["scenes"][model.get("scene", 0)]["nodes"]})


def reference_gap(source: Path, notes: str, glb: Path) -> tuple[float, int]:
    """The notes give the unit and the up axis of the OBJ beside the source. Also returns its triangles: where it has
    fewer than the model, it shows one object alone, and only its own points are held against the model."""
    lines = next(source.parent.glob("*.obj")).read_text().splitlines()
    points = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    points *= next(size for unit, size in UNITS.items() if f"in {unit}" in notes)
    if "Z up" in notes:
        points = points[:, [0, 2, 1]] * [1, 1, -1]
    found = posed.in_three([{"file": glb, "moments": REST}])[0]["moments"][0]
    triangles = sum(len(line.split()) - 3 for line in lines if line.startswith("f "))
    if triangles < triangles_of(glb):
        found = np.array(found)[cKDTree(found).query(points)[1]]
    return posed.gap(found, points), triangles


def check_file(entry: Json, source: Path, glb: Path) -> tuple[bool, str]:
    too_old = "6100" in entry.get("feature", "")
    try:
        convert(source, glb)
    except RuntimeError as error:
        return too_old, str(error)
    if entry["set"] == "motion":
        clips = len(posed.glb_json(glb).get("animations", []))
        return clips > 0, f"{clips} clips"
    triangles, notes = triangles_of(glb), entry.get("notes", "")
    passed, figure = triangles == entry["triangles"], f"{triangles} of {entry['triangles']} triangles"
    if "reference geometry" not in notes:
        return passed, figure
    gap, covered = reference_gap(source, notes, glb)
    return passed and gap < TOLERANCE, f"{figure}, {gap:.4%} from the reference's {covered}"


def check_posed(sources: list[Path], folder: Path, readers: list[str], most_clips: int) -> Iterator[Row]:
    requests: list[Json] = [
        {"file": source, "moments": posed.moments_of(source, most_clips=most_clips)} for source in sources
    ]
    requests = [request for request in requests if request["moments"]]
    references = posed.in_three(requests)
    for name in readers:
        extension, read = READERS[name]
        kept = 1 if extension == ".usdz" else None  # it holds the first clip alone
        exports = [
            {"file": folder / (each["file"].stem + extension), "moments": each["moments"][:kept]} for each in requests
        ]
        try:
            for request, export in zip(requests, exports):
                if not export["file"].exists():
                    convert(request["file"], export["file"])
            answers = read(exports)
        except (RuntimeError, OSError, subprocess.SubprocessError) as error:
            yield name, False, str(error)
            continue
        for export, answer, reference in zip(exports, answers, references):
            gap, errors = posed.worst_gap(answer, {"moments": reference["moments"][:kept]}), answer.get("errors", [])
            figure = "; ".join([f"{gap:.4%} in {len(export['moments'])} clips", *errors])
            yield f"{name} {export['file'].name}", gap < TOLERANCE and not errors, figure


def run_checks(options: argparse.Namespace, folder: Path) -> Iterator[Row]:
    manifest = [
        each for each in json.loads((options.corpus / "manifest.json").read_text()) if options.only in each["file"]
    ]
    for entry in manifest:
        if entry["set"] in options.checks:
            yield entry["file"], *check_file(entry, options.corpus / entry["file"], folder / "converted.glb")
    if "posed" in options.checks:
        files = [options.corpus / each["file"] for each in manifest if each["set"] in ("originals", "motion")]
        yield from check_posed(
            [each for each in files if each.suffix == ".glb"], folder, options.readers, options.clips
        )


def main() -> int:
    checks = ["formats", "motion", "posed"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder with manifest.json")
    parser.add_argument("--checks", nargs="+", choices=checks, default=checks)
    parser.add_argument("--readers", nargs="+", choices=list(READERS), default=list(READERS))
    parser.add_argument("--only", default="", help="part of the names of the files to check")
    parser.add_argument("--clips", type=int, default=4, help="the most to pose in each file, evenly spread")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for what, passed, figure in run_checks(options, Path(folder)):
            print(f"{'ok' if passed else 'FAILED':6} {what}: {figure}", flush=True)
            results.append(passed)
    print(f"{sum(results)} of {len(results)} passed")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
