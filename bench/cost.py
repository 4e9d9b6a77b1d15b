"""What one run of the command costs."""

import subprocess
import time
from pathlib import Path
from typing import NamedTuple

BUILD = Path(__file__).resolve().parents[1] / "build"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float
    code: int


def cost_of(*arguments: object) -> Cost:
    """GNU time starts the command, since a child of this process would count our memory as its own peak."""
    start = time.perf_counter()
    line = ["time", "--quiet", "--format=%U %S %M", str(BUILD / "sinew"), *map(str, arguments), "--quiet"]
    done = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    user, system, kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(time.perf_counter() - start, user + system, kibibytes / 1024, done.returncode)


def sample_biped(folder: Path, triangles: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    line = [str(BUILD / "sinew-samples"), str(folder), "biped", "--set", f"triangles={triangles}"]
    subprocess.run(line, check=True, capture_output=True)
    return folder / "biped.glb"
