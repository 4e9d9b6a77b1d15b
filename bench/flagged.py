#!/usr/bin/python3 -B
"""Counts how many of the corpus's ten worst rigs, and of the rest, get a low confidence.

Run `score rig --keep INPUTS --json SCORES` first, with the same tool.
"""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path

WORST = 10


def badness(row: dict[str, float]) -> float:
    """Each figure against its target; a wrong plan, or half the limbs wrong, counts two."""
    placing = row["pose"] / 12 + row["b2b"] / 2 + row.get("landmark", 2.5) / 2.5
    return placing + (100 - row["plan"]) / 50 + (100 - row.get("limbs", 100)) / 25


def is_flagged(tool: str, model: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        command = [*shlex.split(tool), "rig", str(model), "-o", f"{folder}/out.glb", "--json"]
        said = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return any(finding["code"] == "low_confidence" for finding in said["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("scores", type=Path)
    parser.add_argument("--tool", default="build/sinew")
    given = parser.parse_args()
    rows = json.loads(given.scores.read_text())["cases"]
    ranked = sorted(rows, key=lambda case: -badness(rows[case]))
    flags = [is_flagged(given.tool, given.inputs / f"{case}.glb") for case in ranked]
    print(f"flagged: {sum(flags[:WORST])} of the {WORST} worst, {sum(flags[WORST:])} of the other {len(flags) - WORST}")


if __name__ == "__main__":
    main()
