#!/usr/bin/python3 -B
"""Shows how soon, and in how little memory, each of the tests' bombs is refused."""

import runpy
import tempfile
from pathlib import Path

from cost import BUILD, cost_of


def main() -> None:
    bombs = runpy.run_path(str(BUILD.parent / "tests/e2e/bombs.py"))["BOMBS"]
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, option) in bombs.items():
            path = Path(folder, name)
            path.write_bytes(make())
            cost = cost_of("rig", path)
            print(f"{name:40} {option:16} exit {cost.code} {cost.seconds:5.2f} s {cost.mebibytes:4.0f} MiB")


if __name__ == "__main__":
    main()
