#!/usr/bin/python3 -B
"""Shows the time and memory of `sinew rig` on one sample creature at growing sizes."""

import argparse
import tempfile
from pathlib import Path

from cost import cost_of, sample_biped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triangles", type=int, nargs="*", default=[10_000, 100_000, 1_000_000, 5_400_000])
    for triangles in parser.parse_args().triangles:
        with tempfile.TemporaryDirectory() as folder:
            model = sample_biped(Path(folder), triangles)
            cost = sorted(cost_of("rig", model, "-o", model.with_name("out.glb")) for _ in range(3))[1]
            if cost.code:
                raise SystemExit(f"sinew could not rig {model}")
            size = model.stat().st_size / 1e6
            print(f"{triangles:>9} triangles, {size:5.1f} MB: {cost.seconds:5.2f} s, {cost.mebibytes:4.0f} MiB")


if __name__ == "__main__":
    main()
