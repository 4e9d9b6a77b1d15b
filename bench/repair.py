#!/usr/bin/python3 -B
"""Repairs models, and checks each result with arithmetic of its own.

A row gives the non-manifold edges, edges wound against their neighbour, and degenerate or repeated triangles, before
and after; the share of the visible surface that moved under 0.1% of the size; and whether a second repair was idle.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

SINEW = Path(__file__).resolve().parents[1] / "build" / "sinew"
Triangles = NDArray[np.float64]  # triangles by corners by axes
VIEWS = [(0.4, 0.3), (2.5, -0.5), (4.6, 0.8)]  # turn and tilt, in radians
SIDE = 400
MENDS = ["merged", "degenerate", "non_manifold", "flipped", "holes", "internal", "loose"]


def sinew(*arguments: object) -> Any:
    done = subprocess.run([str(SINEW), *map(str, arguments), "--json"], check=True, capture_output=True)
    return json.loads(done.stdout)


def triangles_of(model: Path, folder: Path) -> Triangles:
    sinew("convert", model, "-o", folder / "flat.stl")
    records = np.frombuffer(
        (folder / "flat.stl").read_bytes(), [("n", "3f4"), ("p", "(3,3)f4"), ("a", "u2")], offset=84
    )
    return np.array(records["p"], float)


def faults(triangles: Triangles) -> tuple[int, int, int]:
    faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    sound = np.unique(np.sort(faces, axis=1), axis=0, return_index=True)[1]
    sound = sound[areas[sound] > 1e-12 * np.ptp(triangles.reshape(-1, 3), axis=0).max() ** 2]
    start, end = faces[sound].ravel(), faces[sound][:, [1, 2, 0]].ravel()
    keys = np.minimum(start, end) * faces.size + np.maximum(start, end)
    _, edge, uses = np.unique(keys, return_inverse=True, return_counts=True)
    against = (uses == 2) & (np.bincount(edge, np.sign(end - start)) != 0)
    return int((uses > 2).sum()), int(against.sum()), len(faces) - len(sound)


def view(triangles: Triangles, frame: Triangles, turn: float, tilt: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """A shaded picture with backs in red, and each pixel's depth in model sizes."""
    low, high = frame.min(axis=(0, 1)), frame.max(axis=(0, 1))
    eye = np.array([np.cos(tilt) * np.sin(turn), -np.cos(tilt) * np.cos(turn), np.sin(tilt)])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    seen = (triangles - (low + high) / 2) / (high - low).max() @ np.array([right, np.cross(right, eye), eye]).T
    flat = (seen[..., :2] / 1.2 + 0.5) * SIDE
    first = np.ceil(flat.min(axis=1)).astype(int).clip(0, SIDE)
    spans = np.ceil(flat.max(axis=1)).astype(int).clip(0, SIDE) - first
    counts = spans.prod(axis=1)
    owner = np.repeat(np.arange(len(flat)), counts)
    place = np.arange(len(owner)) - np.repeat(counts.cumsum() - counts, counts)
    pixel = first[owner] + np.stack([place % spans[owner, 0], place // spans[owner, 0]], axis=1)
    offsets = flat[owner] - pixel[:, None]
    shares = np.cross(offsets[:, [1, 2, 0]], offsets[:, [2, 0, 1]])
    inside = (shares > 0).all(axis=1) | (shares < 0).all(axis=1)
    owner, pixel, shares = owner[inside], pixel[inside], shares[inside]
    depths = (shares * seen[owner, :, 2]).sum(axis=1) / shares.sum(axis=1)
    normals = np.cross(seen[:, 2] - seen[:, 0], seen[:, 1] - seen[:, 0])[owner]
    facing = normals[:, 2] / np.linalg.norm(normals, axis=1)
    colours = (60 + 170 * abs(facing))[:, None] * np.where(facing[:, None] > 0, [1, 1, 1], [1, 0.1, 0.1])
    picture, depth, order = np.zeros((SIDE, SIDE, 3), np.uint8), np.full((SIDE, SIDE), -9.0), np.argsort(depths)
    picture[pixel[order, 1], pixel[order, 0]] = colours[order]
    depth[pixel[order, 1], pixel[order, 0]] = depths[order]
    return picture, depth


def measure(model: Path, folder: Path, pictures: Path | None) -> str:
    said = sinew("repair", model, "-o", folder / "once.glb")
    again = sinew("repair", folder / "once.glb", "-o", folder / "twice.glb")
    before, after = triangles_of(model, folder), triangles_of(folder / "once.glb", folder)
    old, new = ([view(each, before, *angles) for angles in VIEWS] for each in (before, after))
    moves = np.concatenate([abs(a[1] - b[1])[a[1] > -9] for a, b in zip(old, new)])
    if pictures:
        sheet = Image.fromarray(np.vstack([np.hstack([each[0] for each in row]) for row in (old, new)]))
        ImageDraw.Draw(sheet).text((4, 4), model.stem)
        sheet.save(pictures / f"{model.stem}.png")
    mended = ", ".join(f"{key} {said[key]}" for key in MENDS if said[key])
    return (
        f"{model.stem:22} {len(before):7} {faults(before)} -> {faults(after)}  {100 * (moves < 1e-3).mean():6.2f}% "
        f"{'CHANGED AGAIN' if again['changed'] else 'idle'}  {mended}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--pictures", type=Path, help="a folder for views from before and after")
    arguments = parser.parse_args()
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(model, Path(folder), arguments.pictures), flush=True)


if __name__ == "__main__":
    main()
