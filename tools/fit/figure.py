"""A labelled mesh, and the shapes that one is built from. Left is +X, up is +Y and forward is +Z."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

# These three lists are in the order of their enums in src/body/reading.h and skeleton.h.
PLANS = ["biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic", "none"]
TISSUES = ["trunk", "head", "tail", "arm", "leg", "wing", "fin", "extra", "prop"]
PAIRS = {"fore": 5, "hind": 5, "wing": 4}
LANDMARKS = ["pelvis", "waist", "chest", "head", "head_tip", "tail_tip"] + [
    f"{limb}.{side}.{k}" for limb, count in PAIRS.items() for side in (1, -1) for k in range(count)
]
X, Y, Z = np.eye(3)
SIDES = 8  # of a tube


def tissue_bits(*names: str) -> int:
    return sum(1 << TISSUES.index(name) for name in names)


def unit(vector: ArrayLike) -> np.ndarray:
    values = np.asarray(vector, float)
    return values / (np.linalg.norm(values, axis=-1, keepdims=True) + 1e-12)


def swing(forward: float, outward: float = 0) -> np.ndarray:
    """Straight down, turned forward and then out to the left, in degrees."""
    a, b = np.radians([forward, outward])
    return np.array([np.sin(b), -np.cos(b) * np.cos(a), np.cos(b) * np.sin(a)])


@cache
def grid_triangles(rows: int, columns: int, closed: bool) -> np.ndarray:
    row, column = np.meshgrid(np.arange(rows - 1), np.arange(columns if closed else columns - 1))
    a, b = (row * columns + column).ravel(), (row * columns + (column + 1) % columns).ravel()
    return np.concatenate([np.stack([a, b, b + columns], 1), np.stack([a, b + columns, a + columns], 1)])


@dataclass
class Figure:
    random: np.random.Generator
    plan: str
    points: list[np.ndarray] = field(default_factory=list)
    triangles: list[np.ndarray] = field(default_factory=list)
    tissues: list[np.ndarray] = field(default_factory=list)  # a vertex's likeliest
    allowed: list[np.ndarray] = field(default_factory=list)  # and the bits of all that it may be
    landmarks: dict[str, np.ndarray] = field(default_factory=dict)
    pairs: set[str] = field(default_factory=set)  # those of PAIRS that it has
    has_tail: bool | None = False  # None where nobody knows
    boxy: float = 0  # 0 for round sections, 1 for square ones
    unrest: float = 0  # how far joints stray from the symmetric stance, in radians

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def scaled(self, low: float, high: float) -> float:
        return float(np.exp(self.between(np.log(low), np.log(high))))

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def add(self, points: np.ndarray, triangles: np.ndarray, tissue: str) -> None:
        """A tissue such as "head|prop" is likeliest the first, and may be either."""
        names = tissue.split("|")
        self.triangles.append(triangles + sum(map(len, self.points)))
        self.points.append(points)
        self.tissues.append(np.full(len(points), TISSUES.index(names[0])))
        self.allowed.append(np.full(len(points), tissue_bits(*names)))

    def tube(
        self,
        tissue: str,
        path: ArrayLike,
        radii: ArrayLike,
        flat: ArrayLike = 1,
        across: np.ndarray = X,
        cap: float = 1,
    ) -> None:
        """`radii` are measured `across`; the other radius is `flat` times that. Ends bulge by `cap` radii."""
        centres = np.asarray(path, float)
        wide = np.broadcast_to(np.asarray(radii, float), len(centres))
        deep = wide * np.asarray(flat, float)
        steps = unit(np.diff(centres, axis=0))
        along = unit(np.vstack([steps[:1], steps]) + np.vstack([steps, steps[-1:]]))
        sideways = np.empty_like(along)
        for k, tangent in enumerate(along):
            across = sideways[k] = unit(across - tangent * (across @ tangent) + [1e-3, 2e-3, 3e-3])
        rows = np.r_[0, 0, 0, np.arange(len(centres)), -1, -1, -1]
        reach = np.r_[-1, -0.87, -0.5, np.zeros(len(centres)), 0.5, 0.87, 1]
        girth = (1 - reach**2) ** (0.5 - 0.42 * self.boxy)
        middles = centres[rows] + along[rows] * (reach * cap * np.sqrt(wide * deep)[rows])[:, None]
        turn = np.arange(SIDES) * 2 * np.pi / SIDES
        ring = np.stack([np.cos(turn), np.sin(turn)]) * (1 + 0.35 * self.boxy * (np.arange(SIDES) % 2))
        first = (sideways * wide[:, None])[rows] * girth[:, None]
        second = (np.cross(along, sideways) * deep[:, None])[rows] * girth[:, None]
        points = middles[:, None] + first[:, None] * ring[0, :, None] + second[:, None] * ring[1, :, None]
        self.add(points.reshape(-1, 3), grid_triangles(len(rows), SIDES, True), tissue)

    def blob(
        self, tissue: str, centre: np.ndarray, wide: float, deep: float, long: float, axis: np.ndarray = Y
    ) -> None:
        ends = [centre - axis * long * 0.05, centre + axis * long * 0.05]
        self.tube(tissue, ends, wide, deep / wide, cap=0.95 * long / np.sqrt(wide * deep))

    def sheet(self, tissue: str, *rows: ArrayLike) -> None:
        grid = np.array(rows, float)
        self.add(grid.reshape(-1, 3), grid_triangles(grid.shape[0], grid.shape[1], False), tissue)

    def chain(self, start: np.ndarray, steps: ArrayLike, side: int = 1, loose: float = 1) -> np.ndarray:
        """The joints that the steps lead to, mirrored for the right side, and each turned a little at random."""
        turn, joints = np.eye(3), [np.asarray(start, float)]
        for step in np.asarray(steps, float) * [side, 1, 1]:
            if self.unrest:
                turn = turn @ Rotation.from_rotvec(self.random.normal(0, self.unrest * loose, 3)).as_matrix()
            joints.append(joints[-1] + turn @ step)
        return np.array(joints)

    def arc(self, heading: ArrayLike, length: float, bend: float = 0.3, count: int = 5) -> np.ndarray:
        """Steps that start along the heading and curl, within its vertical plane."""
        direction, steps = unit(heading), []
        axis = unit(np.cross(direction, Y) + 1e-3 * X)
        curl, change = self.random.normal(0, bend, 2)
        for k in range(count):
            steps.append(direction * length / count)
            direction = Rotation.from_rotvec(axis * (curl + change * (k / count - 0.5))).apply(direction)
        return np.array(steps)

    def mark(self, limb: str, side: int, joints: ArrayLike) -> None:
        self.pairs.add(limb)
        self.landmarks.update({f"{limb}.{side}.{k}": joint for k, joint in enumerate(np.asarray(joints, float))})

    def transform(self, matrix: np.ndarray) -> None:
        self.points = [points @ matrix.T for points in self.points]
        self.landmarks = {name: matrix @ place for name, place in self.landmarks.items()}
