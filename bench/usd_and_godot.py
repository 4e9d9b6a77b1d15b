#!/usr/bin/python3 -B
"""Poses our USDZ in OpenUSD and our GLB in Godot, in mid-clip, against three.js's vertices in the source GLB.

Takes GLB files, and folders of them; with none, the rigged samples. OpenUSD is installed in build/openusd with
micromamba, unless SINEW_OPENUSD names a folder that has it.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/readers"))

import engines  # noqa: E402
import posed  # noqa: E402
from posed import Json  # noqa: E402

TOLERANCE = 1e-3  # of the model's longest side

Row = tuple[str, bool, str]  # what was checked, whether it passed, and the figure


def convert(source: Path, result: Path, *options: str) -> Path:
    command = [str(ROOT / "build/sinew"), "convert", str(source), "-o", str(result), "--quiet", *options]
    subprocess.run(command, check=True, capture_output=True)
    return result


def check_usd(requests: list[Json], references: list[Json], folder: Path) -> Iterator[Row]:
    """A USDZ holds one clip, so each moment has its own."""
    for request, reference in zip(requests, references):
        exports = []
        for moment in request["moments"]:
            choice = ["--clip", moment["clip"]] if moment["index"] else []
            path = folder / f"{request['file'].stem}.{moment['index']}.usdz"
            exports.append({"file": convert(request["file"], path, *choice), "moments": [moment]})
        answers = engines.in_openusd(exports)
        gap = posed.worst_gap({"moments": [answer["moments"][0] for answer in answers]}, reference)
        errors = [line for answer in answers for line in answer["errors"]]
        figure = f"{gap:.4%} in {len(answers)} clips; usdchecker: {' '.join(errors) or 'passed'}"
        yield f"openusd {request['file'].name}", gap < TOLERANCE and not errors, figure


def check_godot(requests: list[Json], references: list[Json], folder: Path) -> Iterator[Row]:
    exports: list[Json] = [{**each, "file": convert(each["file"], folder / each["file"].name)} for each in requests]
    for export, answer, reference in zip(exports, engines.in_godot(exports), references):
        gap = posed.worst_gap(answer, reference)
        yield f"godot {export['file'].name}", gap < TOLERANCE, f"{gap:.4%} in {len(export['moments'])} clips"


READERS = {"openusd": check_usd, "godot": check_godot}


def check(sources: list[Path], folder: Path, readers: list[str], most_clips: int) -> Iterator[Row]:
    requests: list[Json] = [
        {"file": each, "moments": posed.moments_of(each, most_clips=most_clips)} for each in sources
    ]
    requests = [request for request in requests if request["moments"]]
    references = posed.in_three(requests)
    for reader in readers:
        yield from READERS[reader](requests, references, folder)


def make_samples(folder: Path) -> Path:
    subprocess.run([ROOT / "build/sinew-samples", folder, "--rigged"], check=True, capture_output=True)
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--readers", nargs="+", choices=list(READERS), default=list(READERS))
    parser.add_argument("--clips", type=int, default=3, help="the most to pose in each file, evenly spread")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        places = options.models or [make_samples(Path(folder, "samples"))]
        sources = [file for place in places for file in (sorted(place.glob("*.glb")) if place.is_dir() else [place])]
        for what, passed, figure in check(sources, Path(folder), options.readers, options.clips):
            print(f"{'ok' if passed else 'FAILED':6} {what}: {figure}", flush=True)
            results.append(passed)
    print(f"{sum(results)} of {len(results)} passed")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
