#!/usr/bin/python3 -B
"""Measures `inspect` and `normalize` on the corpus.

kinds: how often the kind is right, and how often each check fails. bearings: how often `normalize` leaves a model that
is right alone, and stands up one that was turned. speed: the CPU time of `inspect` and `repair` beside `rig`'s.
"""

from __future__ import annotations

import argparse
import importlib
import json
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

WITHIN = 10  # degrees


class Bench:
    def __init__(self, given: argparse.Namespace, work: Path) -> None:
        sys.path.append(str(given.shared / "bench"))
        self.gltf, self.tasks, self.variants, self.sheet = (
            importlib.import_module(f"rigbench.{name}") for name in ("gltf", "tasks", "variants", "sheet")
        )
        self.given, self.work, self.corpus = given, work, given.shared / "corpus"

    def cases(self, name: str) -> list[dict[str, Any]]:
        return [case for case in json.loads((self.corpus / "manifest.json").read_text()) if case["set"] == name]

    def ask(self, *arguments: object) -> Any:
        command = [self.given.tool, *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def bare(self, case: dict[str, Any], variant: str) -> Path:
        """The case with no rig and no names."""
        path = self.corpus / case["file"]
        model = self.gltf.read_truth(path) if case["set"] == "rigged" else self.gltf.Glb(path).rig()
        varied = self.variants.VARIANTS[variant](model, self.tasks.random_for(case))
        self.gltf.write(self.work / "bare.glb", varied, skin=False)
        return self.work / "bare.glb"


def kinds(bench: Bench) -> None:
    for name in bench.given.sets:
        wrong: list[str] = []
        failed: Counter[str] = Counter()
        verdicts: Counter[str] = Counter()
        cases = bench.cases(name)
        for case in cases:
            path = bench.corpus / case["file"]
            said = bench.ask("inspect", bench.bare(case, bench.given.variant) if name in ("rigged", "props") else path)
            wrong += [f"{case['id']}:{said['kind']}"] * (said["kind"] != case.get("kind", "deforming"))
            failures = [check for check in said["checks"] if not check["ok"]]
            failed.update(check["id"] for check in failures)
            verdicts[said["verdict"]] += 1
            if bench.given.each:
                print(case["id"], said["triangles"], *(f"{check['id']}={check['count']}" for check in failures))
        print(f"{name}: {len(cases) - len(wrong)} of {len(cases)} kinds right", *wrong)
        print("  verdicts:", dict(verdicts), "\n  failed:", dict(failed))


def bearings(bench: Bench) -> None:
    rows = []
    for name in ("rigged", "props"):
        moved, astray = [], []
        for case in bench.cases(name):
            plain = bench.bare(case, "plain")
            points = bench.gltf.Glb(plain).rig().points
            if turned := bench.ask("normalize", plain, "-o", bench.work / "out.glb")["turned"]:
                moved.append(f"{case['id']}:{turned:.0f}")
            bench.ask("normalize", bench.bare(case, "turned"), "-o", bench.work / "out.glb")
            result = bench.gltf.Glb(bench.work / "out.glb").rig()
            left, _, right = np.linalg.svd((points - points.mean(axis=0)).T @ result.points)
            turn = left @ right
            # A prop has no front that can be told, so only its up counts.
            cosine = turn[1, 1] if name == "props" else (np.trace(turn) - 1) / 2
            if (error := np.degrees(np.arccos(np.clip(cosine, -1, 1)))) > WITHIN:
                astray.append(f"{case['id']}:{error:.0f}")
            if bench.given.sheet:
                rows.append((-error, case["id"], [bench.sheet.panel(result, view, []) for view in ("front", "side")]))
        print(f"{name}: {len(moved)} right ones were turned", *moved)
        print(f"{name}: {len(astray)} turned ones are over {WITHIN} degrees out", *astray)
    if bench.given.sheet:
        bench.sheet.save(bench.given.sheet, [row[1:] for row in sorted(rows, key=lambda row: row[0])], across=4)


def cpu_seconds(bench: Bench, command: str, *options: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.ask(command, bench.work / "biped.glb", *options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def speed(bench: Bench) -> None:
    for triangles in (100_000, 1_000_000):
        maker = Path(bench.given.tool).with_name("sinew-samples")
        subprocess.run([maker, bench.work, "biped", "--set", f"triangles={triangles}"], check=True, capture_output=True)
        output = ["-o", str(bench.work / "out.glb")]
        rig, *others = (cpu_seconds(bench, *line) for line in (["rig", *output], ["inspect"], ["repair", *output]))
        ratios = (f"{name} {seconds / rig:.2f}" for name, seconds in zip(("inspect", "repair"), others))
        print(f"{triangles} triangles: rig {rig:.2f} s; as a share of that:", *ratios, flush=True)


def main() -> None:
    measures = {measure.__name__: measure for measure in (kinds, bearings, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("shared", type=Path, help="holds bench/ and corpus/")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--sets", nargs="+", default=["originals", "raw", "props", "rigged"])
    parser.add_argument("--variant", default="plain", help="of the rigged models and the props")
    parser.add_argument("--each", action="store_true", help="list each model's failed checks")
    parser.add_argument("--sheet", type=Path, help="draw the turned models once normalized, worst first")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        measures[given.measure](Bench(given, Path(work)))


if __name__ == "__main__":
    main()
