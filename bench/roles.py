#!/usr/bin/python3 -B
"""Measures how well `sinew convert` recovers plans and roles from artists' rigs, with their names and without."""

import argparse
import json
import random
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SEGMENTS = {"Arm": "arm[0].{}[0]", "ForeArm": "arm[0].{}[1]", "Hand": "arm[0].{}[2]"}
SEGMENTS |= {"UpLeg": "leg[0].{}[0]", "Leg": "leg[0].{}[1]", "Foot": "leg[0].{}[2]"}
LANDMARKS = {side + name: role.format(side.lower()) for side in ("Left", "Right") for name, role in SEGMENTS.items()}
LANDMARKS["Head"] = "head"
KINDS = ["nameless", "turned", "posed", "meshless"]  # all with no names


def read_glb(path: Path) -> tuple[Json, bytes]:
    """The JSON, and the chunks after it."""
    data = path.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def scramble(source: Path, target: Path, kind: str = "nameless") -> None:
    """Names the nodes by shuffled numbers, drops any saved roles, and then does as `kind` says."""
    tree, rest = read_glb(source)
    nodes = tree["nodes"]
    for node, number in zip(nodes, random.Random(1).sample(range(len(nodes)), len(nodes))):
        node["name"] = f"n{number}"
        node.get("extras", {}).pop("sinew", None)
        for key in ("mesh", "skin", "weights") if kind == "meshless" else ():
            node.pop(key, None)
    if kind == "turned":
        nodes.append({"children": tree["scenes"][0]["nodes"], "rotation": [0.5, 0.5, 0.5, 0.5]})
        tree["scenes"][0]["nodes"] = [len(nodes) - 1]
    for clip in tree.get("animations", [])[:1] if kind == "posed" else ():
        for channel in clip["channels"]:
            if channel["target"]["path"] == "rotation":
                keys = tree["accessors"][clip["samplers"][channel["sampler"]]["output"]]
                start = 8 + tree["bufferViews"][keys["bufferView"]].get("byteOffset", 0) + keys.get("byteOffset", 0)
                rotation = struct.unpack_from("<4f", rest, start + 16 * (keys["count"] // 2))
                nodes[channel["target"]["node"]]["rotation"] = rotation
    if kind == "meshless":
        tree.pop("animations", None)
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    target.write_bytes(
        struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest
    )


def recover(command: str, source: Path, target: Path) -> tuple[str, list[str]]:
    """The plan, and the role of each node."""
    subprocess.run([command, "convert", str(source), "-o", str(target), "--quiet", "--threads", "1"], check=True)
    tree = read_glb(target)[0]
    plans = [each.get("extras", {}).get("sinew", {}).get("plan") for each in (tree, tree["asset"], *tree["scenes"])]
    roles = [node.get("extras", {}).get("sinew", {}).get("role", "none") for node in tree["nodes"]]
    return next((plan for plan in plans if plan), "none"), roles


def check_labels(entry: Json, nodes: list[Json], roles: list[str]) -> list[tuple[bool, str]]:
    """A landmark must have its exact role. A limb's label marks any one of its joints, so the next may stand for it."""
    index = {node.get("name"): i for i, node in enumerate(nodes)}
    checks = []
    for landmark, name in entry.get("landmarks", {}).items():
        checks.append((roles[index[name]] == LANDMARKS[landmark], f"{name}={roles[index[name]]}"))
    for limb, name in entry.get("limbs", {}).items():
        near = [index[name], *nodes[index[name]].get("children", [])]
        checks.append((any(roles[i].startswith(limb) for i in near), f"{limb}:{name}={roles[near[0]]}"))
    return checks


def measure(command: str, corpus: Path, entry: Json, folder: Path) -> dict[str, list[bool]]:
    """Outside rigged/, which has the labels, the nameless result is held to the named one."""
    named, nameless = folder / "named.glb", folder / "nameless.glb"
    plan, roles = recover(command, corpus / entry["file"], named)
    nodes = read_glb(named)[0]["nodes"]
    results = {"named": (plan, roles)}
    for kind in KINDS if entry["set"] == "rigged" else KINDS[:1]:
        scramble(named, nameless, kind)
        results[kind] = recover(command, nameless, folder / "out.glb")
    tally = {}
    for kind, (found_plan, found) in results.items():
        checks = check_labels(entry, nodes, found)
        if entry["set"] != "rigged" and kind == "nameless":
            core = [i for i, role in enumerate(roles) if role != "none" and not role.startswith("extra")]
            checks = [(found[i] == roles[i], f"{nodes[i].get('name')}={found[i]}") for i in core]
        if "plan" in entry or kind == "nameless":
            tally[f"{entry['set']} {kind} plans"] = [found_plan == entry.get("plan", plan)]
        tally[f"{entry['set']} {kind} roles"] = [ok for ok, _ in checks]
        wrong = [text for ok, text in checks if not ok]
        if wrong or found_plan != entry.get("plan"):
            print(entry["id"], kind, found_plan, *wrong[:6], flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--command", default="build/sinew")
    parser.add_argument("--only", nargs="*", default=[""], help="parts of the models' ids")
    arguments = parser.parse_args()
    totals: dict[str, list[bool]] = {}
    for entry in json.loads((arguments.corpus / "manifest.json").read_text()):
        if entry["set"] in ("rigged", "originals", "motion") and any(part in entry["id"] for part in arguments.only):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    tally = measure(arguments.command, arguments.corpus, entry, Path(folder))
                except subprocess.CalledProcessError:
                    tally = {"files that failed": [True]}
            for key, results in tally.items():
                totals.setdefault(key, []).extend(results)
    for key, results in totals.items():
        if results:
            print(f"{key}: {sum(results)} of {len(results)}")


if __name__ == "__main__":
    main()
