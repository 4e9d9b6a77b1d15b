#!/usr/bin/python3 -B
"""Measures `review` on the corpus's rigged models.

artists: the statuses of the artists' own rigs, without their `poses` clip. ours: those of the same models as Sinew rigs
and animates them. spoilt: how often a fault that is put in our rig of a biped gets revise or reject, with its place.
"""

from __future__ import annotations

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

sys.path.append(str(Path(__file__).parents[1] / "tests/e2e"))
glb, spoils = (importlib.import_module(name) for name in ("glb", "spoils"))


def ask(given: argparse.Namespace, *arguments: object) -> Any:
    command = [given.tool, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def models(given: argparse.Namespace, work: Path, pattern: str = "*") -> Iterator[tuple[str, Path]]:
    for path in sorted((given.shared / "corpus/rigged").glob(f"{pattern}.glb"))[:: given.every]:
        model = glb.Glb(path)
        model.json.pop("animations", None)
        yield path.stem, model.save(work / "artist.glb")


def animated(given: argparse.Namespace, path: Path, *options: str) -> Path:
    ours = path.with_name("ours.glb")
    ask(given, "rig", path, "-o", ours)
    ask(given, "animate", ours, "-o", ours, *options)
    return ours


def tally(given: argparse.Namespace, cases: Iterator[tuple[str, Path]]) -> None:
    statuses: Counter[str] = Counter()
    for name, path in cases:
        said = ask(given, "review", path)
        statuses[said["status"]] += 1
        if said["status"] != "pass":
            worst = [concern for concern in said["concerns"] if concern["status"] == said["status"]]
            print(name, said["status"], *(f"{each['id']}={each.get('amount', 0):.2f}" for each in worst[:5]))
    print(dict(statuses))


def artists(given: argparse.Namespace, work: Path) -> None:
    tally(given, models(given, work))


def ours(given: argparse.Namespace, work: Path) -> None:
    tally(given, ((name, animated(given, path)) for name, path in models(given, work)))


def spoilt(given: argparse.Namespace, work: Path) -> None:
    missed: dict[str, list[str]] = {spoil.__name__: [] for spoil in spoils.SPOILS}
    count = 0
    for count, (name, path) in enumerate(models(given, work, "biped-*"), 1):
        good = animated(given, path, "--clips", "walk")
        for spoil, code in spoils.SPOILS.items():
            model = glb.Glb(good)
            place = spoil(model)
            if not spoils.is_caught(ask(given, "review", model.save(work / "spoilt.glb")), code, place):
                missed[spoil.__name__].append(name)
    for fault, names in missed.items():
        print(f"{fault}: {count - len(names)} of {count} caught", *names)


def main() -> None:
    measures = {measure.__name__: measure for measure in (artists, ours, spoilt)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("shared", type=Path, help="holds corpus/")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth model")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        measures[given.measure](given, Path(work))


if __name__ == "__main__":
    main()
