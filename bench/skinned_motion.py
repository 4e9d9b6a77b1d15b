"""Measures clips on a GLB's skinned vertices, sharing no code with Sinew. Figures are in % of the model's size.

    figure = Figure(path)
    for clip in figure.clips():
        print(clip.name, figure.slides(clip), figure.sinking(clip), seam(clip))
"""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.transform import Rotation

SCALARS = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
RATES = (24, 25, 30, 50, 60, 120)
UP = np.array([0.0, 1.0, 0.0])


@dataclass
class Clip:
    name: str
    terms: dict[str, Any]
    times: Any
    worlds: Any  # frames, nodes, 4, 4
    points: Any  # frames, vertices, 3


def own(element: dict[str, Any]) -> dict[str, Any]:
    return dict(element.get("extras", {}).get("sinew", {}))


def sample(keys: Any, values: Any, times: Any, interpolation: str) -> Any:
    """Cubic keys are joined by straight lines."""
    values = values[1::3] if interpolation == "CUBICSPLINE" else values
    at = np.interp(times, keys, np.arange(len(keys)))
    low = np.floor(at + 1e-4).astype(int)
    share = np.zeros((len(at), 1)) if interpolation == "STEP" else (at - low)[:, None]
    one, other = values[low], values[np.minimum(low + 1, len(keys) - 1)]
    if values.shape[1] != 4:
        return one + share * (other - one)
    start = Rotation.from_quat(one)
    return (start * Rotation.from_rotvec(share * (start.inv() * Rotation.from_quat(other)).as_rotvec())).as_quat()


class Figure:
    """A model that stands with +Y up. The ground is its lowest point at rest, and its size its longest side."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20:][:length]), data[28:][length:]
        self.nodes = self.json["nodes"]
        self.roles = {own(node)["role"]: n for n, node in enumerate(self.nodes) if "role" in own(node)}
        self.rest = self.worlds({}, 1)[0]
        self._bind()
        if len(self.owners):
            points = self.skin(self.rest[None])[0]
            self.ground, self.size = float(points[:, 1].min()), float(np.ptp(points, axis=0).max())

    def array(self, index: int) -> Any:
        accessor = self.json["accessors"][index]
        view, kind = self.json["bufferViews"][accessor["bufferView"]], np.dtype(SCALARS[accessor["componentType"]])
        width, start = WIDTHS[accessor["type"]], view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        values: Any = np.ndarray((accessor["count"], width), kind, self.binary, start, strides)
        return values / np.iinfo(kind).max if accessor.get("normalized") else values.astype(float)

    def worlds(self, driven: dict[tuple[int, str], Any], frames: int) -> Any:
        worlds = np.tile(np.eye(4), (frames, len(self.nodes), 1, 1))
        waiting = [(root, np.eye(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]]
        for n, above in waiting:
            shift, turn, scale = (driven.get((n, key), [self.nodes[n].get(key, REST[key])]) for key in REST)
            local = worlds[:, n].copy()
            local[:, :3, :3] = Rotation.from_quat(turn).as_matrix() * np.array(scale)[:, None]
            local[:, :3, 3] = shift
            worlds[:, n] = above @ local @ np.reshape(self.nodes[n].get("matrix", np.eye(4)), (4, 4)).T
            waiting += [(child, worlds[:, n]) for child in self.nodes[n].get("children", [])]
        return worlds

    def _bind(self) -> None:
        """Makes skinning one sparse product: a vertex's row holds its weighted place in each node's space."""
        rows, columns, values, owners = [np.zeros(0)], [np.zeros(0)], [np.zeros(0)], [np.zeros(0, int)]
        for node in (node for node in self.nodes if "skin" in node):
            skin = self.json["skins"][node["skin"]]
            binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
                places, joints, weights = (
                    np.hstack([self.array(i) for key, i in sorted(primitive["attributes"].items()) if kind in key])
                    for kind in ("POSITION", "JOINTS", "WEIGHTS")
                )
                local = np.einsum("vi,vkij->vkj", np.c_[places, np.ones(len(places))], binds[joints.astype(int)])
                nodes = np.array(skin["joints"])[joints.astype(int)]
                rows.append(np.repeat(sum(map(len, owners)) + np.arange(len(places)), local[0].size))
                columns.append((4 * nodes[:, :, None] + np.arange(4)).ravel())
                values.append((local * weights[:, :, None]).ravel())
                owners.append(nodes[np.arange(len(nodes)), weights.argmax(axis=1)])
        self.owners = np.concatenate(owners)
        where = (np.concatenate(rows).astype(int), np.concatenate(columns).astype(int))
        self.binding = csr_matrix((np.concatenate(values), where), (len(self.owners), 4 * len(self.nodes)), "f4")
        self.binding.eliminate_zeros()

    def skin(self, worlds: Any) -> Any:
        columns = worlds[:, :, :3].transpose(1, 3, 0, 2).reshape(4 * len(self.nodes), -1).astype("f4")
        return (self.binding @ columns).reshape(-1, len(worlds), 3).transpose(1, 0, 2)

    def play(self, animation: dict[str, Any], times: Any = None) -> Clip:
        """At these times, else at the lowest usual rate that the keys lie on."""
        samplers = animation["samplers"]
        keys = [self.array(sampler["input"])[:, 0] for sampler in samplers]
        if times is None:
            every = np.unique(np.concatenate(keys))
            rate = next((rate for rate in RATES if abs(every * rate - np.round(every * rate)).max() < 0.02), 30)
            times = np.linspace(0, every[-1], round(every[-1] * rate) + 1)
        driven = {}
        for channel in (channel for channel in animation["channels"] if channel["target"]["path"] in REST):
            s, target = channel["sampler"], channel["target"]
            values, interpolation = self.array(samplers[s]["output"]), samplers[s].get("interpolation", "LINEAR")
            driven[target["node"], target["path"]] = sample(keys[s], values, times, interpolation)
        worlds = self.worlds(driven, len(times))
        return Clip(animation.get("name", ""), own(animation), times, worlds, self.skin(worlds))

    def clips(self) -> Iterator[Clip]:
        return (self.play(animation) for animation in self.json.get("animations", []))

    def forward(self) -> Any:
        """At right angles to the line between the limbs' roots; a world axis if it is near one."""
        left = np.zeros(3)
        for role, n in self.roles.items():
            if role.endswith(".left[0]") and (twin := self.roles.get(role.replace("left", "right"))) is not None:
                left += self.rest[n, :3, 3] - self.rest[twin, :3, 3]
        forward = np.cross(left, UP) if left.any() else np.array([0.0, 0.0, 1.0])
        forward /= np.linalg.norm(forward)
        return np.trunc(forward / 0.94) if abs(forward).max() > 0.94 else forward

    def limb_vertices(self, joint: str) -> Any:
        """Those that follow the limb that a role or a name belongs to, from its second bone on if it has one."""
        n = self.roles[joint] if joint in self.roles else [node.get("name") for node in self.nodes].index(joint)
        limb = own(self.nodes[n]).get("role", "").rpartition("[")[0]
        below = [self.roles.get(limb + "[1]", n), n]
        for each in below:
            below += self.nodes[each].get("children", [])
        return np.flatnonzero(np.isin(self.owners, below))

    def steps_over_ground(self, clip: Clip, points: Any) -> Any:
        """How these points move from each frame to the next, with the travel that a clip in place states."""
        if clip.terms.get("root_motion") != "in_place":
            return points[1:] - points[:-1]
        step = clip.times[1] - clip.times[0]
        yaw = np.radians(clip.terms.get("turn", 0)) * step / clip.times[-1]
        way = Rotation.from_rotvec(UP * (np.radians(clip.terms.get("heading", 0)) + yaw / 2)).apply(self.forward())
        pivot = self.rest[self.roles["spine[0]"], :3, 3]
        turned = (points[1:] - pivot) @ Rotation.from_rotvec(UP * yaw).as_matrix().T + pivot
        return turned + way * clip.terms.get("speed", 0) * step - points[:-1]

    def contacts(self, clip: Clip) -> Iterator[tuple[Any, Any]]:
        """Each footstep's vertices, and the steps between frames that it lasts for. A loop's go round."""
        lap = len(clip.times) - 1
        for event in clip.terms.get("events", []):
            if event["name"] == "footstep" and lap:
                ends = (event["time"], event["time"] + event.get("duration", 0))
                first, last = (time * lap / clip.times[-1] for time in ends)
                steps = np.arange(int(np.ceil(first - 0.05)), int(last + 0.05))
                steps = steps % lap if clip.terms.get("loop") else steps[steps < lap]
                vertices = self.limb_vertices(event["joint"])
                if len(steps) and len(vertices):
                    yield vertices, steps

    def slides(self, clip: Clip) -> list[float]:
        """How far each footstep's sole gets from where it landed. Its lowest vertex counts, so a roll is no slide."""
        slides = []
        for vertices, steps in self.contacts(clip):
            points = clip.points[:, vertices]
            lowest = (points[steps, :, 1] + points[steps + 1, :, 1]).argmin(axis=1)
            slips = self.steps_over_ground(clip, points)[steps, lowest][:, [0, 2]]
            slides.append(float(100 * np.linalg.norm(slips.cumsum(axis=0), axis=1).max() / self.size))
        return slides

    def hovers(self, clip: Clip) -> list[float]:
        """How high each footstep's sole gets above the ground."""
        heights = (clip.points[steps][:, vertices, 1].min(axis=1).max() for vertices, steps in self.contacts(clip))
        return [float(100 * max(height - self.ground, 0) / self.size) for height in heights]

    def sinking(self, clip: Clip) -> float:
        return float(100 * max(self.ground - clip.points[:, :, 1].min(), 0) / self.size)


def seam(clip: Clip) -> float:
    """A loop's jump in position or in velocity, as a share of the largest between other frames. Travel is left out."""
    points = clip.points
    if len(points) < 3:
        return 0.0
    back = np.eye(3)
    if clip.terms.get("root_motion") in ("root", "hips"):
        back = Rotation.from_rotvec(-UP * np.radians(clip.terms.get("turn", 0))).as_matrix()
    gap = points[-1] @ back.T - points[0]
    if clip.terms.get("root_motion") in ("root", "hips"):
        gap -= gap.mean(axis=0) * (1 - UP)
    steps = np.diff(points, axis=0)
    sizes = (gap, steps, steps[0] - steps[-1] @ back.T, np.diff(steps, axis=0))
    jump, step, kink, swerve = (float(np.linalg.norm(each, axis=-1).max()) for each in sizes)
    rounding = 1e-5 * float(np.ptp(points[0], axis=0).max())
    return max(jump / (step + rounding), kink / (swerve + rounding))
