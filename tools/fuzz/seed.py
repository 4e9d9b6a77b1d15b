"""Fills FOLDER/TARGET with the first inputs of each fuzzer. Run it in a copy of tests/stored/1.

seed.py SINEW FOLDER
"""

import json
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).parents[2]
FORMS = "c bow, f face, h hints, h face, i intent, k cuts, k contract, l contract, m map, n names, o poses, p parts, \
r recipe, t target, w paint"
BUILT_IN_FORMS = {"c": "clips/[a-ln-z]*", "n": "names/*", "o": "review/*", "r": "recipes/*", "t": "targets/*"}
MESH_COMMANDS = 29
# Each box's corner and size: a figure, and a cart.
BODIES = [
    [(-10, 0, -5, 20, 50, 10), (-6, 50, -6, 12, 14, 12), (-50, 42, -3, 100, 6, 6), (-10, -60, -4, 7, 61, 8),
     (3, -60, -4, 7, 61, 8)],
    [(-20, 0, -40, 40, 15, 80), *[(x, -10, z, 4, 16, 16) for x in (-25, 21) for z in (-35, 19)]],
]  # fmt: skip


def models(sinew: str) -> Iterator[bytes]:
    small = "rigged.glb --budget 24 --levels none --max-texture 2"
    for name in "a.glb a.fbx a.obj a.ply a.stl a.3mf".split():
        yield made(sinew, f"lod {small}", name)
    for options in "--toon", "--toon --vrm-version 0.x":
        yield made(sinew, f"convert out/a.glb {options}", "a.vrm")
    yield made(sinew, "convert cart.glb --compress", "b.glb")
    yield from (path.read_bytes() for path in [*(ROOT / "tools/fuzz/seeds").iterdir(), Path("walk.bvh")])


def made(sinew: str, line: str, name: str) -> bytes:
    subprocess.run([sinew, *line.split(), "--quiet", "-o", f"out/{name}"], check=True)
    return Path("out", name).read_bytes()


def forms(sinew: str) -> Iterator[bytes]:
    for kind, name in map(str.split, FORMS.split(",")):
        yield kind.encode() + Path(f"{name}.json").read_bytes()
    for kind, pattern in BUILT_IN_FORMS.items():
        yield from (kind.encode() + path.read_bytes() for path in (ROOT / "data").glob(pattern))
    yield b"s" + Path("batch/batch.csv").read_bytes()


def options(sinew: str) -> Iterator[bytes]:
    for line in Path("commands.txt").read_text().splitlines():
        command, *flags = line.split(" -o ")[0].split(" --")
        arguments: dict[str, Any] = {name: value or True for name, _, value in (flag.partition(" ") for flag in flags)}
        name, model = command.split()
        yield line.encode()
        yield json.dumps({"name": name, "arguments": {"model": model, **arguments}}).encode()


def meshes(sinew: str) -> Iterator[bytes]:
    for command in range(MESH_COMMANDS):
        for boxes in BODIES:
            yield bytes([command, 0]) + b"".join(struct.pack("B3b3B", 1, *box) for box in boxes)
        yield bytes([command, 0]) + bytes(2 * (37 * i * i % 128) for i in range(42))


def main() -> None:
    sinew, folder = sys.argv[1:]
    for target in models, forms, options, meshes:
        Path(folder, target.__name__).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(target(sinew)):
            Path(folder, target.__name__, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
