"""Asks independent programs where a file's vertices are at moments of its clips. Tests and benchmarks share it.

Each reader takes requests, starts its program once, and returns an answer for each. An answer's `moments` has the
points for each moment asked, in metres with +Y up.
"""

from __future__ import annotations

import json
import os
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

HERE = Path(__file__).resolve().parent
SDK = HERE / "node_modules/fbx2gltf/bin/Linux/FBX2glTF"
SDK_RATE = 60  # the frames a second at which it is asked to evaluate clips
TIME_LIMIT = 600

Json = dict[str, Any]


def ask(program: list[Any], requests: list[Json]) -> list[Json]:
    """Runs `program REQUESTS.json ANSWERS.json`."""
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "requests.json"), Path(folder, "answers.json")
        asked.write_text(json.dumps(requests, default=str))
        # Blender finds its Python through the path, where another one may come first.
        system_first = {**os.environ, "PATH": "/usr/bin:" + os.environ["PATH"]}
        done = subprocess.run(
            [*program, asked, answered], capture_output=True, text=True, timeout=TIME_LIMIT, env=system_first
        )
        if not answered.exists():
            raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
        return json.loads(answered.read_text())


def in_three(requests: list[Json]) -> list[Json]:
    """For GLB files."""
    return ask(["node", HERE / "read.js"], requests)


def in_blender(requests: list[Json]) -> list[Json]:
    """For FBX files."""
    return ask(["blender", "--background", "--factory-startup", "--python", HERE / "read_blender.py", "--"], requests)


def sdk_convert(fbx: Path) -> Path:
    """What Autodesk's FBX SDK reads in a file, as a GLB beside it. Its success says nothing: look at the result."""
    if not os.access(SDK, os.X_OK):
        SDK.chmod(0o755)  # npm leaves it unexecutable
    glb = fbx.with_suffix(".sdk.glb")
    options = ["--binary", "--user-properties", "--anim-framerate", f"bake{SDK_RATE}"]
    subprocess.run([SDK, *options, "-i", fbx, "-o", glb], check=True, capture_output=True, timeout=TIME_LIMIT)
    return glb


def in_sdk(requests: list[Json]) -> list[Json]:
    """For FBX files."""
    return in_three([{**request, "file": sdk_convert(Path(request["file"]))} for request in requests])


def glb_json(glb: Path) -> Json:
    data = glb.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def moments_of(glb: Path, shares: tuple[float, ...] = (0.5,), most_clips: int = 1000) -> list[Json]:
    """Times at these shares of each clip's length, on odd frames of SDK_RATE, which lie between most clips' keys."""
    model, moments = glb_json(glb), []
    clips = list(enumerate(model.get("animations", [])))
    for index, clip in clips[:: max(1, -(-len(clips) // most_clips))]:
        length = max(model["accessors"][sampler["input"]]["max"][0] for sampler in clip["samplers"])
        for share in shares:
            time = (int(share * length * SDK_RATE) | 1) / SDK_RATE
            moments.append({"clip": clip.get("name", f"clip_{index}"), "index": index, "time": min(time, length)})
    return moments


def gap(points: Any, reference: Any) -> float:
    """The farthest that a point of either set is from the other set, as a share of the reference's longest side."""
    if not len(points):
        return float("inf")
    farthest = max(cKDTree(a).query(b)[0].max() for a, b in ((points, reference), (reference, points)))
    return float(farthest / np.ptp(reference, axis=0).max())


def worst_gap(answer: Json, reference: Json) -> float:
    return max(gap(*pair) for pair in zip(answer["moments"], reference["moments"], strict=True))
