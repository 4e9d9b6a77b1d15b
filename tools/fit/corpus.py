"""The artists' rigs as labelled figures, in many poses and proportions."""

from __future__ import annotations

import importlib
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import outfits
from figure import PAIRS, TISSUES, X, Y, Z, Figure, tissue_bits, unit
from scipy.spatial.transform import Rotation

MIXAMO = {"fore": ["Arm", "ForeArm", "Hand"], "hind": ["UpLeg", "Leg", "Foot"]}
# Artists bind hats, hair and swords to the nearest bone without saying what they are.
MAY_ALSO_BE = {"trunk": ["extra", "prop"], "head": ["extra", "prop"], "arm": ["prop"], "extra": ["head"]}


def benchmark(shared: Path, module: str) -> Any:
    sys.path.append(str(shared / "bench"))
    return importlib.import_module(f"rigbench.{module}")


@dataclass
class Labelled:
    plan: str
    rig: Any
    tissues: np.ndarray  # by joint
    marks: dict[str, tuple[int, np.ndarray]] = field(default_factory=dict)  # the joint that carries each, and its place
    pairs: set[str] = field(default_factory=set)
    has_tail: bool | None = False

    def claim(self, joint: int, tissue: str) -> None:
        self.tissues[self.rig.subtrees()[:, joint] > 0] = TISSUES.index(tissue)

    def far_end(self, root: int, start: np.ndarray, toward: np.ndarray | None = None) -> tuple[int, np.ndarray] | None:
        """The middle of the farthest twelfth of what a joint and those below it hold."""
        rig, below = self.rig, self.rig.subtrees()[:, root] * (self.tissues == self.tissues[root])
        held = np.flatnonzero(rig.weights @ below > 0.5)
        if not len(held):
            return None
        offsets = rig.points[held] - start
        held = held[np.argsort(-(np.linalg.norm(offsets, axis=1) if toward is None else offsets @ toward))]
        area = np.cumsum(rig.vertex_shares()[held] + 1e-12)
        held = held[: np.searchsorted(area, area[-1] / 12) + 1]
        return int(rig.weights[held].sum(axis=0).argmax()), np.average(
            rig.points[held], 0, rig.vertex_shares()[held] + 1e-12
        )


def mirror_joint(rig: Any, joint: int, plane: float) -> int:
    under = rig.subtrees()
    image = rig.joints[joint] * [-1, 1, 1] + 2 * plane * X
    flesh = under.T @ (
        rig.weights.T @ (rig.points * rig.vertex_shares()[:, None] - plane * X * rig.vertex_shares()[:, None])
    )
    unlike = np.abs(under.sum(1) - under[joint].sum()) * 0.01 * rig.size + np.linalg.norm(
        flesh - flesh[joint] * [-1, 1, 1], axis=1
    )
    return int(np.argmin(np.linalg.norm(rig.joints - image, axis=1) + unlike))


def parse_chain(text: str) -> tuple[list[int | None], int]:
    listed, _, root = text.partition("@")
    joints = [None if word == "-" else int(word) for word in listed.split(",")]
    return joints, int(root) if root else next(joint for joint in joints if joint is not None)


def label_limb(model: Labelled, limb: str, tissue: str, side: int, joints: list[int | None], root: int) -> None:
    rig, known = model.rig, [joint for joint in joints if joint is not None]
    model.claim(root, tissue)
    model.pairs.add(limb)
    for k, joint in enumerate(joints):
        if joint is not None:
            model.marks[f"{limb}.{side}.{k}"] = joint, rig.joints[joint]
    biped_foot = model.plan == "biped" and limb == "hind" and len(known) > 2
    tip = (
        model.far_end(known[2], rig.joints[known[2]], Z - Y * 0.3)
        if biped_foot
        else model.far_end(root, rig.joints[root])
    )
    reach = np.linalg.norm(rig.joints[known[-1]] - rig.joints[known[0]])
    holds_prop = (
        tissue == "arm"
        and tip is not None
        and np.linalg.norm(tip[1] - rig.joints[known[-1]]) > reach * (0.8 if len(known) > 2 else 2)
    )
    if tip is not None and not holds_prop:
        model.marks[f"{limb}.{side}.{PAIRS[limb] - 1}"] = tip


def label_spine(model: Labelled) -> None:
    """The pelvis and the chest are the places on the artist's spine nearest to the hips and the shoulders."""
    rig, marks = model.rig, model.marks
    middle = np.abs(rig.joints[:, 0] - marks.get("head", (0, rig.joints[0]))[1][0]) < 0.015 * rig.size
    spine = np.flatnonzero(
        middle
        & np.isin(model.tissues, [TISSUES.index("trunk"), TISSUES.index("tail")])
        & (rig.weights.sum(axis=0).A1 > 0)
    )
    bones = [(j, p) for j in range(len(middle)) for p in [rig.parents[j]] if p in spine and middle[j]] + [
        (j, j) for j in spine
    ]
    places = [(p, rig.joints[p] + t * (rig.joints[j] - rig.joints[p])) for j, p in bones for t in np.linspace(0, 1, 9)]

    def between(*names: str) -> np.ndarray | None:
        return np.mean([marks[name][1] for name in names], axis=0) if all(name in marks for name in names) else None

    for name, ends in [
        ("pelvis", ("hind.1.0", "hind.-1.0")),
        ("pelvis", ("hind.1.1", "hind.-1.1")),
        ("chest", ("fore.1.0", "fore.-1.0")),
        ("chest", ("fore.1.1", "fore.-1.1")),
        ("chest", ("wing.1.0", "wing.-1.0")),
        ("waist", ("pelvis", "chest")),
    ]:
        target = between(*ends)
        if name not in marks and target is not None and places:
            marks[name] = min(places, key=lambda place: float(np.linalg.norm(place[1] - target)))


def label(shared: Path, case: dict) -> Labelled:
    rig = benchmark(shared, "gltf").read_truth(shared / "corpus" / case["file"])
    lines = Path(__file__).with_name("labels.txt").read_text().splitlines()
    entry = dict(word.split("=") for line in lines if line.startswith(case["id"] + " ") for word in line.split()[1:])
    named = {role: rig.names.index(name) for role, name in case.get("landmarks", {}).items()}
    model = Labelled(case["plan"], rig, np.zeros(len(rig.names), int))
    head, head_root = parse_chain(entry.get("head", str(named.get("Head", "-@0"))))
    plane = rig.joints[head_root, 0]
    if head_root or head[0] is not None:
        model.claim(head_root, "head")
    if "tail" in entry:
        model.claim(int(entry["tail"]), "tail")
    for key, tissue in ("legs", "leg"), ("arms", "arm"), ("wings", "wing"), ("extra", "extra"):
        for joint in map(int, entry[key].split(",")) if key in entry else ():
            model.claim(joint, tissue)
            model.claim(mirror_joint(rig, joint, plane), tissue)
    for key, tissue in (
        ("fore", "arm" if model.plan == "biped" else "leg"),
        ("hind", "leg"),
        ("wing", "wing"),
        ("fin", "fin"),
    ):
        for side, word in (1, "Left"), (-1, "Right"):
            joints = [named.get(word + name) for name in MIXAMO.get(key, [])]
            root = next((joint for joint in joints if joint is not None), None)
            if key in entry and not (side < 0 and None not in joints and named and key in MIXAMO):
                joints, root = parse_chain(entry[key])
                if side < 0:
                    joints, root = [j and mirror_joint(rig, j, plane) for j in joints], mirror_joint(rig, root, plane)
            if root is not None:
                label_limb(model, key.replace("fin", "wing"), tissue, side, joints, root)
    if head[0] is not None:
        model.marks["head"] = head[0], rig.joints[head[0]]
        upright = model.plan == "biped" and "tail" not in entry
        if tip := model.far_end(head_root, rig.joints[head[0]], Y if upright else Z):
            model.marks["head_tip"] = tip[0], tip[1] * [0, 1, 1] + plane * X
    if "tail" in entry and (tip := model.far_end(int(entry["tail"]), rig.joints[int(entry["tail"])])):
        model.marks["tail_tip"] = tip
    if "tail_tip" in entry:
        model.marks["tail_tip"] = int(entry["tail_tip"]), rig.joints[int(entry["tail_tip"])]
    model.has_tail = True if "tail_tip" in model.marks else False if model.plan == "biped" else None
    if "wings" in case["traits"] and "wing" not in model.pairs:
        model.pairs.add("wing")
        model.tissues[model.tissues == 0] = -1
    label_spine(model)
    return model


def local_turns(rig: Any, pose: np.ndarray) -> np.ndarray:
    """Each joint's rotation against its parent's, as a rotation vector."""
    turns = Rotation.from_matrix(pose[:, :3, :3] / np.cbrt(np.linalg.det(pose[:, :3, :3]))[:, None, None]).as_matrix()
    above = np.where(rig.parents[:, None, None] >= 0, turns[rig.parents], np.eye(3))
    return Rotation.from_matrix(above.transpose(0, 2, 1) @ turns).as_rotvec()


def relax_arms(model: Labelled, turns: np.ndarray, f: Figure, out: float) -> None:
    forward, bend = f.between(-0.2, 0.3), f.scaled(3, 90)
    for side in 1, -1:
        if f"fore.{side}.1" in model.marks:
            (shoulder, start), (elbow, end) = model.marks[f"fore.{side}.0"], model.marks[f"fore.{side}.1"]
            now, wanted = unit(end - start), unit([side * np.sin(np.radians(out)), -np.cos(np.radians(out)), forward])
            turns[shoulder] = unit(np.cross(now, wanted)) * np.arccos(np.clip(now @ wanted, -1, 1))
            turns[elbow] = unit(np.cross(now, Z)) * np.radians(bend)


def build_pose(model: Labelled, turns: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Skinning matrices that turn each joint and resize each tissue."""
    rig, pose = model.rig, np.tile(np.eye(4), (len(turns), 1, 1))
    world = Rotation.from_rotvec(turns).as_matrix()
    for j, parent in enumerate(rig.parents):
        place = rig.joints[j]
        if parent >= 0:
            world[j], place = world[parent] @ world[j], pose[parent, :3, :3] @ place + pose[parent, :3, 3]
        pose[j, :3, :3] = world[j] * sizes[model.tissues[j]]
        pose[j, :3, 3] = place - pose[j, :3, :3] @ rig.joints[j]
    return pose


def vary(model: Labelled, random: np.random.Generator, liberty: int) -> tuple[Figure, np.ndarray]:
    """The model reposed, reproportioned and dressed, and the way that its trunk has turned.

    Liberty 0 leaves it as it was made, and 2 makes a caricature of it.
    """
    rig, f = model.rig, Figure(random, model.plan, pairs=set(model.pairs), has_tail=model.has_tail)
    turns, sizes = np.zeros((len(rig.names), 3)), np.ones((len(TISSUES), 3))
    acting = liberty and f.chance(0.42 if liberty == 1 else 0.2)
    if acting:
        turns = local_turns(rig, rig.poses[random.integers(len(rig.poses))]) * min(f.between(0.4, 1.6), 1)
    elif liberty and model.plan == "biped" and f.chance(0.5):
        relax_arms(model, turns, f, f.between(8, 60))
    if liberty:
        sizes = np.exp(random.normal(0, 0.14, (len(TISSUES), 1)) + random.normal(0, 0.08 * liberty, (len(TISSUES), 3)))
    if liberty == 2:
        cuteness = f.between(-0.3, 0.8) * (1.2 if model.plan == "biped" else 0.8)
        sizes[TISSUES.index("head")] *= np.exp(cuteness)
        sizes[TISSUES.index("leg")] *= np.exp(cuteness * np.array([0.3, -0.55, 0.3]))
        sizes[TISSUES.index("trunk")] *= np.exp(f.between(-0.1, 0.45) * (X + Z if model.plan == "biped" else X + Y))
    pose = build_pose(model, turns, sizes)
    tissues = model.tissues[rig.weights.argmax(axis=1).A1]
    allowed = np.array(
        [tissue_bits(name, *MAY_ALSO_BE.get(name, [])) for name in TISSUES] + [tissue_bits("trunk", "wing")]
    )
    if model.plan in ("serpentine", "aquatic", "hexapod", "octopod"):
        allowed[[TISSUES.index("trunk"), TISSUES.index("tail")]] |= tissue_bits("trunk", "tail")
    f.points, f.triangles, f.tissues, f.allowed = (
        [rig.posed(pose)],
        [rig.triangles],
        [np.maximum(tissues, 0)],
        [allowed[tissues]],
    )
    f.landmarks = {name: pose[j, :3, :3] @ place + pose[j, :3, 3] for name, (j, place) in model.marks.items()}
    if (
        model.plan == "biped"
        and liberty
        and not acting
        and {"pelvis", "waist", "chest", "head_tip"} <= set(f.landmarks)
    ):
        near = f.points[0][(tissues <= 0)] - f.landmarks["waist"]
        skull = float(np.linalg.norm(f.landmarks["head_tip"] - f.landmarks["head"])) / 2
        outfits.dress_biped(f, np.ptp(f.points[0][:, 1]), skull, np.percentile(np.abs(near[:, 0]), 85), 0.7)
    if liberty:
        f.transform(np.diag(np.exp(random.normal(0, 0.09, 3))))
    bulk = rig.weights.T @ rig.vertex_shares() * (model.tissues <= 0) + 1e-9
    return f, np.einsum("j,jab->ab", bulk, pose[:, :3, :3])
