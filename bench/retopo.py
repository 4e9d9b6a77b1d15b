#!/usr/bin/python3 -B
"""Runs `sinew retopo` on the corpus's raw models and on fused ones, beside Blender's QuadriFlow, and measures both.

Every figure is taken from the OBJ files, not from what the tools say. Distances are in % of the model's size: `mean` is
the average of both directions, and `worst` is from the source. Joints are those that `sinew rig` finds in the source.
A joint is `free` if its limb stands clear of the body there, so that a loop can ring it. `kept` is the median share of
the volume round a free elbow or knee that is left at 90 degrees, with the source's weights.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components, depth_first_order
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

FUSED = [
    "biped-blender-sintel",
    "biped-quaternius-female",
    "biped-rocketbox-male04",
    "biped-skorpio-lizardman",
    "quadruped-mesh2motion-horse",
    "quadruped-quaternius-wolf",
]
PEER_SIZE = 100  # Blender refuses a mesh that has an edge under 0.0001 long
SAMPLES = 6000
JOINT_COUNTS = ("hinges", "roots", "free hinges", "free roots")


@dataclass
class Mesh:
    points: Any
    faces: list[list[int]]

    def triangles(self) -> Any:
        return np.array([(face[0], face[k - 1], face[k]) for face in self.faces for k in range(2, len(face))])

    def sides(self) -> list[tuple[int, int]]:
        return [(face[k - 1], face[k]) for face in self.faces for k in range(len(face))]

    def faults(self) -> tuple[int, int]:
        """Open edges, and edges of more than two faces."""
        counts = np.unique(np.sort(self.sides(), axis=1) @ [len(self.points), 1], return_counts=True)[1]
        return int((counts == 1).sum()), int((counts > 2).sum())


def welded(points: Any, faces: Any) -> Mesh:
    points, numbers = np.unique(points, axis=0, return_inverse=True)
    return Mesh(points, [face for face in (numbers.ravel()[f].tolist() for f in faces) if len(set(face)) > 2])


def read_obj(path: Path, scale: float = 1) -> Mesh:
    rows = [line.split() for line in path.read_text().splitlines() if line[:2] in ("v ", "f ")]
    points = np.array([row[1:4] for row in rows if row[0] == "v"], float) * scale
    return welded(points, [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"])


def scatter(corners: Any, count: int) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    chosen = random.choice(len(corners), count, p=areas / areas.sum())
    return np.einsum("sk,ska->sa", random.dirichlet(np.ones(3), count), corners[chosen]), chosen


def distances(points: Any, corners: Any) -> Any:
    """To the nearest of the triangles under the nearest few of many samples."""
    samples, owners = scatter(corners, 60_000)
    samples, owners = np.concatenate([samples, corners.mean(axis=1)]), np.concatenate([owners, range(len(corners))])
    near = corners[owners[cKDTree(samples).query(points, 8)[1]]]
    sides, offsets = np.roll(near, -1, axis=2) - near, points[:, None, None] - near
    along = np.clip((offsets * sides).sum(axis=3) / ((sides**2).sum(axis=3) + 1e-30), 0, 1)
    to_sides = np.linalg.norm(offsets - along[..., None] * sides, axis=3).min(axis=2)
    normals = np.cross(sides[:, :, 0], sides[:, :, 1])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True) + 1e-30
    inside = ((np.cross(sides, offsets) * normals[:, :, None]).sum(axis=3) > 0).all(axis=2)
    return np.where(inside, abs((offsets[:, :, 0] * normals).sum(axis=2)), to_sides).min(axis=1)


def closed_loops(mesh: Mesh) -> list[Any]:
    """Loops of edges that go straight across every vertex with four, and as straight as they can at the others."""
    turn = {(face[k - 1], face[k]): face[k - 2] for face in mesh.faces for k in range(len(face))}
    around = defaultdict(list)
    for a, b in turn:
        around[a].append(b)

    def onward(a: int, b: int) -> int | None:
        if len(around[b]) == 4:
            return turn.get((b, turn.get((b, a), -1)))
        ways = mesh.points[around[b]] - mesh.points[b]
        back = mesh.points[b] - mesh.points[a]
        cosines = ways @ back / (np.linalg.norm(ways, axis=1) * np.linalg.norm(back) + 1e-30)
        return around[b][cosines.argmax()] if len(cosines) and cosines.max() > 0.5 else None

    loops, seen = {}, set()
    for side in turn:
        path: dict[tuple[int, int], int] = {}
        step: tuple[int, int] | None = side
        while step and step not in seen:
            seen.add(step)
            path[step] = len(path)
            after = onward(*step)
            step = None if after is None else (step[1], after)
        if step in path:
            loop = [a for a, _ in path][path[step] :]
            loops[frozenset(loop)] = mesh.points[loop]
    return list(loops.values())


def count_loops(loops: list[Any], at: Any, axis: Any, low: float, high: float, reach: float) -> int:
    """Those that go once round the axis, within a stretch of it."""
    u = np.cross(axis, np.eye(3)[abs(axis).argmin()])
    u /= np.linalg.norm(u)
    count = 0
    for loop in loops:
        along, flat = (loop - at) @ axis, (loop - at) @ u + 1j * ((loop - at) @ np.cross(axis, u))
        turns = abs(np.angle(np.roll(flat, 1) / flat).sum()) / (2 * np.pi)
        count += bool(low < along.mean() < high and abs(flat).max() < reach and round(turns) == 1)
    return count


def is_free(source: Mesh, at: Any, axis: Any, low: float, high: float, reach: float) -> bool:
    """Whether some plane within the stretch cuts a ring from the limb alone. A dog's hip lies inside its body."""
    triangles, count = source.triangles(), len(source.points)
    for level in np.linspace(low, high, 7)[1:-1]:
        heights = (source.points - at) @ axis - level
        cut = triangles[np.ptp(np.sign(heights[triangles] + 1e-12), axis=1) > 0]
        sides = np.sort(np.stack([cut, np.roll(cut, 1, axis=1)], axis=2), axis=2)
        sides = sides[(heights[sides] + 1e-12).prod(axis=2) < 0]
        edges, ends = np.unique(sides @ [count, 1], return_inverse=True)
        a, b = np.divmod(edges, count)
        points = (
            source.points[a] + (source.points[b] - source.points[a]) * (heights[a] / (heights[a] - heights[b]))[:, None]
        )
        links = coo_matrix((np.ones(len(cut)), (ends[::2], ends[1::2])), shape=(len(edges), len(edges)))
        pieces = connected_components(links, directed=False)[1]
        for piece in np.unique(pieces):
            order = depth_first_order(links, np.argmax(pieces == piece), directed=False, return_predecessors=False)
            if count_loops([points[order]], at, axis, low, high, reach):
                return True
    return False


def volume_kept(mesh: Mesh, rig: Any, joint: int, hinge: Any, radius: float) -> float:
    """Triangles that stay or turn whole about the joint keep the volume of their cones from it."""
    gaps, near = cKDTree(rig.points).query(mesh.points, 4)
    shares = 1 / (gaps + 1e-9)
    carried = np.asarray(rig.weights @ rig.subtrees()[:, joint]).ravel()
    weights = ((carried[near] * shares).sum(axis=1) / shares.sum(axis=1))[:, None]
    rest, triangles = mesh.points - rig.joints[joint], mesh.triangles()
    bent = rest + weights * (Rotation.from_rotvec(hinge * np.pi / 2).apply(rest) - rest)
    lost = np.linalg.det(rest[triangles]).sum() - np.linalg.det(bent[triangles]).sum()
    source = (rig.points - rig.joints[joint])[rig.triangles]
    whole = abs(np.linalg.det(source[np.linalg.norm(source.mean(axis=1), axis=1) < radius])).sum()
    return float(1 - lost / whole) if whole else float("nan")


def measure_joints(mesh: Mesh, source: Mesh, rig: Any, said: dict[str, Any]) -> dict[str, Any]:
    joints = {joint["role"]: rig.names.index(joint["name"]) for joint in said["joints"]}
    loops = closed_loops(mesh)
    found: dict[str, Any] = {key: [] for key in (*JOINT_COUNTS, "kept")}
    for limb in (role[:-3] for role in joints if role[:3] in ("arm", "leg") and role[6:] in (".left[2]", ".right[2]")):
        top, middle, end = (rig.joints[joints[f"{limb}[{k}]"]] for k in range(3))
        upper, lower = (float(np.linalg.norm(bone)) for bone in (middle - top, end - middle))
        axis = (middle - top) / upper + (end - middle) / lower
        axis /= np.linalg.norm(axis)
        reach = max(0.8 * upper, 0.8 * lower, 0.13 * rig.size)
        root = (top, (middle - top) / upper, -0.25 * upper, 0.55 * upper, reach)
        for key, least, site in (("roots", 1, root), ("hinges", 3, (middle, axis, -upper / 2, lower / 2, reach))):
            found[key].append(count_loops(loops, *site) >= least)
            if free := is_free(source, *site):
                found[f"free {key}"].append(found[key][-1])
        if not free:
            continue
        hinge = np.cross(axis, said["forward"]) * (1 if limb.startswith("arm") else -1)
        hinge = hinge if np.linalg.norm(hinge) > 0.1 else np.cross(axis, said["up"])
        hinge /= np.linalg.norm(hinge)
        found["kept"].append(volume_kept(mesh, rig, joints[f"{limb}[1]"], hinge, (upper + lower) / 4))
    return found


def measure(mesh: Mesh, source: Mesh, rig: Any, said: dict[str, Any], seconds: float) -> dict[str, Any]:
    own, theirs = mesh.points[mesh.triangles()], source.points[source.triangles()]
    out, back = distances(scatter(own, SAMPLES)[0], theirs), distances(scatter(theirs, SAMPLES)[0], own)
    edges = np.unique(np.sort(mesh.sides(), axis=1), axis=0)
    return {
        "faces": len(mesh.faces),
        "quads": 100 * np.mean([len(face) == 4 for face in mesh.faces]),
        "regular": 100 * np.mean(np.bincount(edges.ravel()) == 4),
        "mean": 50 * (out.mean() + back.mean()) / rig.size,
        "worst": 100 * back.max() / rig.size,
        "faults": mesh.faults(),
        "seconds": seconds,
        **measure_joints(mesh, source, rig, said),
    }


def show(name: str, row: dict[str, Any]) -> None:
    joints = " ".join(f"{key} {sum(row[key])}/{len(row[key])}" for key in JOINT_COUNTS)
    print(
        f"{name:28}{row['faces']:6.0f} faces {row['quads']:4.0f}% quads {row['regular']:5.1f}% regular mean "
        f"{row['mean']:.3f} worst {row['worst']:.2f} {joints} kept {np.nanmedian(row['kept'] or [1]):.3f} "
        f"{row['seconds']:.1f} s open, non-manifold {row['faults']}",
        flush=True,
    )


def show_all(name: str, rows: list[dict[str, Any]]) -> None:
    total: dict[str, Any] = {key: np.mean([row[key] for row in rows]) for key in rows[0] if np.isscalar(rows[0][key])}
    total |= {key: [value for row in rows for value in row[key]] for key in (*JOINT_COUNTS, "kept")}
    show(f"{name}, {len(rows)} models", total | {"faults": tuple(np.sum([row["faults"] for row in rows], axis=0))})


def run_peer(stem: Path, source: Mesh, size: float, faces: int) -> dict[str, Any]:
    given, made, said = (Path(f"{stem}.{ending}") for ending in ("source.obj", "peer.obj", "peer.json"))
    if not said.exists():
        with given.open("w") as file:
            np.savetxt(file, source.points * PEER_SIZE / size, "v %.7g %.7g %.7g")
            np.savetxt(file, source.triangles() + 1, "f %d %d %d")
        script = Path(__file__).with_name("quadriflow.py")
        subprocess.run(["blender", "-b", "-t", "1", "-P", script, "--", given, made, str(faces)], capture_output=True)
    return json.loads(said.read_text()) if said.exists() else {"failed": True}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="ids in the corpus; a rigged one is fused first")
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--bench", type=Path, required=True, help="the scorer's folder")
    parser.add_argument("--work", type=Path, required=True, help="inputs and the peer's results there are reused")
    parser.add_argument("--tool", default="build/sinew")
    parser.add_argument("--faces", type=int, default=5000)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.bench))
    from rigbench import gltf, variants

    def run(command: str, source: Path, output: Path, *options: str) -> tuple[dict[str, Any], float]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        line = [arguments.tool, command, source, "-o", output, "--json", "--threads", "1", *options]
        said = json.loads(subprocess.run(line, check=True, capture_output=True, text=True).stdout)
        return said, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    files = {case["id"]: case["file"] for case in json.loads((arguments.corpus / "manifest.json").read_text())}
    arguments.work.mkdir(parents=True, exist_ok=True)
    ours, pairs = [], []
    for name in arguments.models or FUSED + [name for name in files if files[name].startswith("raw/")]:
        given, rigged, made = (arguments.work / f"{name}.{ending}" for ending in ("in.glb", "rig.glb", "out.obj"))
        if not given.exists() and files[name].startswith("raw/"):
            run("convert", arguments.corpus / files[name], given)
        elif not given.exists():
            truth = gltf.read_truth(arguments.corpus / files[name])
            gltf.write(given, variants.fused(truth, np.random.default_rng(0)), skin=False)
        if not rigged.with_suffix(".json").exists():
            rigged.with_suffix(".json").write_text(json.dumps(run("rig", given, rigged)[0]))
        rig, said = gltf.Glb(rigged).rig(), json.loads(rigged.with_suffix(".json").read_text())
        source = welded(rig.points, rig.triangles)
        seconds = run("retopo", given, made, "--faces", str(arguments.faces), "--no-bake")[1]
        ours.append(measure(read_obj(made), source, rig, said, seconds))
        show(name, ours[-1] | {"faults": f"{ours[-1]['faults']} from {source.faults()}"})
        peer = {} if arguments.no_peer else run_peer(arguments.work / name, source, rig.size, arguments.faces)
        if "seconds" in peer:
            mesh = read_obj(arguments.work / f"{name}.peer.obj", rig.size / PEER_SIZE)
            pairs.append((ours[-1], measure(mesh, source, rig, said, peer["seconds"])))
            show("  QuadriFlow", pairs[-1][1])
    show_all("sinew", ours)
    for side, tool in enumerate(["sinew", "QuadriFlow"] if pairs else []):
        show_all(tool, [pair[side] for pair in pairs])


if __name__ == "__main__":
    main()
