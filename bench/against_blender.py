#!/usr/bin/python3 -B
"""Times `sinew skin` and `sinew rig` beside Blender's automatic weights, on the same models in one run.

Our time is the whole process; Blender's is its operator alone. Models on which Blender runs out of time are left out.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SINEW = Path(__file__).resolve().parents[1] / "build/sinew"
REPEATS = 3


def seconds(command: str, model: Path, *options: str) -> float:
    """The median of a few runs."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        subprocess.run(
            [SINEW, command, model, "-o", model.with_name("out.glb"), "--quiet", *options],
            check=True,
            capture_output=True,
        )
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds bench/ and corpus/")
    parser.add_argument("--variant", default="plain")
    parser.add_argument("--every", default="1", help="every Nth model")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, bench = Path(name), given.shared / "bench"
        subprocess.run(
            [
                bench / "score",
                "skin",
                "--tool",
                bench / "peers/blender_heat",
                "--variant",
                given.variant,
                "--every",
                given.every,
                "--keep",
                folder,
                "--json",
                folder / "peer.json",
            ],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        peer = {
            case: row["solve_s"]
            for case, row in json.loads((folder / "peer.json").read_text())["cases"].items()
            if "solve_s" in row
        }
        print(f"{len(peer)} models; Blender takes {sum(peer.values()):.2f} s")
        for command in "skin", "rig":
            ours = {case: seconds(command, folder / f"{case}.glb") for case in peer}
            alone = sum(seconds(command, folder / f"{case}.glb", "--threads", "1") for case in peer)
            median = statistics.median(ours[case] / peer[case] for case in peer)
            total = sum(ours.values())
            print(
                f"{command}: {total:.2f} s, {total / sum(peer.values()):.3f} of Blender's (median {median:.3f}); "
                f"one thread takes {alone / total:.2f} times as long"
            )


if __name__ == "__main__":
    main()
