#!/usr/bin/python3 -B
"""Rigs a batch of many files, with broken and oversized ones among them, in three ways: by a plain pool of processes,
by `sinew batch`, and by `sinew batch` while it is killed at random. The first two take turns, and are timed."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LIMIT = ["--max-triangles", "10000"]


def make_inputs(tool: Path, folder: Path, count: int) -> list[Path]:
    """Every 50th is cut short, and the one after it is too large."""
    for name, triangles in (("small", 2000), ("large", 20000)):
        command = [tool.with_name("sinew-samples"), folder / name, "--set", f"triangles={triangles}"]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    small = sorted((folder / "small").glob("*.glb"))
    (folder / "in").mkdir()
    for number in range(count):
        data = (folder / "large/biped.glb" if number % 50 == 1 else small[number % len(small)]).read_bytes()
        (folder / f"in/{number}.glb").write_bytes(data[:5000] if number % 50 == 0 else data)
    return sorted((folder / "in").iterdir())


def plainly(tool: Path, inputs: list[Path], out: Path) -> None:
    out.mkdir()
    lines = [[str(tool), "rig", str(path), "-o", str(out / path.name), "--threads=1", *LIMIT] for path in inputs]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda line: subprocess.run(line, capture_output=True), lines))


def batch_line(tool: Path, out: Path) -> list[str]:
    places = [str(out.with_name("in")), "-o", str(out), "--queue", str(out.with_suffix(".db"))]
    return [str(tool), "batch", *places, "--no-pictures", "--json", "--quiet", *LIMIT]


def models_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.glb")}


def killed(tool: Path, out: Path, kills: int, seconds: float, wanted: dict[str, bytes]) -> None:
    """Half the kills take the workers too, and half leave them running."""
    chance = random.Random(0)
    written: dict[Path, int] = {}
    for kill in range(kills):
        with subprocess.Popen(batch_line(tool, out), start_new_session=True, stdout=subprocess.DEVNULL) as process:
            time.sleep(chance.uniform(0, 1.6 * seconds / kills))
            (os.killpg if kill % 2 else os.kill)(process.pid, signal.SIGKILL)
        for path in out.glob("*.glb"):
            written.setdefault(path, path.stat().st_mtime_ns)
        assert models_in(out).items() <= wanted.items(), "a file is half written"
    said = json.loads(subprocess.run(batch_line(tool, out), capture_output=True).stdout)
    twice = sum(path.stat().st_mtime_ns != first for path, first in written.items())
    litter = [path.name for path in out.iterdir() if path.name.startswith(".")]
    print(
        f"killed {kills} times, the last with {len(written)} done:", {k: said[k] for k in ("done", "failed", "skipped")}
    )
    print(f"same bytes: {models_in(out) == wanted}; written twice: {twice}; left behind: {litter}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("build/sinew"))
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, plain, queued = Path(name), 0.0, 0.0
        inputs = make_inputs(given.tool, folder, given.files)
        for number in range(given.rounds):
            shutil.rmtree(folder / "plain", ignore_errors=True)
            began = time.monotonic()
            plainly(given.tool, inputs, folder / "plain")
            plain += (between := time.monotonic()) - began
            subprocess.run(batch_line(given.tool, folder / f"queued{number}"), capture_output=True)
            queued += time.monotonic() - between
        wanted = models_in(folder / "plain")
        print(f"plain {plain:.1f} s, batch {queued:.1f} s: {queued / plain:.3f}")
        print(f"{len(wanted)} results; same bytes: {models_in(folder / 'queued0') == wanted}")
        killed(given.tool, folder / "killed", given.kills, queued / given.rounds, wanted)


if __name__ == "__main__":
    main()
