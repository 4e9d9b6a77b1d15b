"""Made-up things that are no creature: furniture, vehicles, buildings, vessels, tools, plants and rocks. +Y is up."""

from __future__ import annotations

from typing import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
FEET = [(x, z) for x in (-1, 1) for z in (-1, 1)]


class Thing:
    """A heap of convex pieces."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random, self.sides = random, int(random.choice([6, 8, 12, 24]))
        self.pieces: list[np.ndarray] = []

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def chance(self, share: float) -> bool:
        return self.between(0, 1) < share

    def box(self, centre: ArrayLike, half: ArrayLike, taper: float = 1, bevel: float = 0) -> None:
        corners = CORNERS * np.where(CORNERS[:, 1:2] > 0, [taper, 1, taper], 1) * np.asarray(half)
        self.pieces.append(np.concatenate([corners * (1 - bevel * (1 - axis)) for axis in np.eye(3)]) + centre)

    def rod(self, start: ArrayLike, end: ArrayLike, radius: float, taper: float = 1) -> None:
        across = np.linalg.svd(np.subtract(end, start)[None])[2][1:]
        turn = np.linspace(0, 2 * np.pi, self.sides, endpoint=False)
        ring = np.stack([np.cos(turn), np.sin(turn)], axis=1) @ across * radius
        self.pieces.append(np.concatenate([ring + start, ring * taper + end]))

    def lump(self, centre: ArrayLike, half: ArrayLike) -> None:
        points = self.random.normal(size=(5 * self.sides, 3))
        self.pieces.append(points / np.linalg.norm(points, axis=1, keepdims=True) * half + centre)

    def mesh(self) -> tuple[np.ndarray, np.ndarray]:
        starts = np.cumsum([0, *map(len, self.pieces)])
        faces = [ConvexHull(piece).simplices + start for piece, start in zip(self.pieces, starts)]
        return np.concatenate(self.pieces), np.concatenate(faces)


def furniture(t: Thing) -> None:
    wide, deep, high, stout = t.between(0.2, 0.9), t.between(0.2, 0.5), t.between(0.1, 0.8), t.between(0.02, 0.06)
    t.box((0, high, 0), (wide, t.between(0.02, 0.1), deep), bevel=t.between(0, 0.2))
    splay = t.between(0.8, 1.1)
    back: float = t.between(0.3, 0.7) * t.chance(0.6)
    for x, z in FEET:
        t.rod((x * wide * 0.85, high, z * deep * 0.85), (x * wide * splay, 0, z * deep * splay), stout)
    if back:
        t.box((0, high + back * 0.7, -deep), (wide, back * t.between(0.2, 0.6), stout), bevel=0.1)
        arms = t.chance(0.4)
        for side in (-wide, wide):
            t.rod((side * 0.9, high, -deep), (side * 0.9, high + back, -deep), stout)
            if arms:
                t.box((side, high + back / 3, 0), (stout * 1.5, back * t.between(0.05, 0.3), deep), bevel=0.2)


def vehicle(t: Thing) -> None:
    wide, long, high, wheel = t.between(0.15, 0.5), t.between(0.6, 1.2), t.between(0.1, 0.3), t.between(0.13, 0.3)
    t.box((0, wheel + high, 0), (wide, high, long), t.between(0.8, 1), t.between(0, 0.4))
    cabin = np.array([0, wheel + 2 * high + 0.1, t.between(-0.5, 0.5) * long])
    t.box(cabin, (wide * 0.9, t.between(0.1, 0.25), long * t.between(0.25, 0.55)), t.between(0.6, 1), t.between(0, 0.3))
    for z in np.linspace(-0.65, 0.65, t.random.choice([2, 2, 3, 4])) * long:
        for x in (-1, 1):
            t.rod((x * wide * 0.8, wheel, z), (x * (wide + 0.08), wheel, z), wheel)
    if t.chance(0.3):
        t.rod(cabin, cabin + [0, t.between(0, 0.5), t.between(0.7, 1.3)], t.between(0.03, 0.1))


def building(t: Thing) -> None:
    for _ in range(t.random.integers(1, 4)):
        half = t.random.uniform(0.2, [0.6, 0.9, 0.6])
        centre = np.array([t.between(-0.5, 0.5), half[1], t.between(-0.5, 0.5)])
        t.box(centre, half, t.between(0.85, 1))
        t.box(centre + [0, half[1] + 0.2, 0], (half[0] * 1.2, 0.2, half[2] * 1.2), t.between(0.02, 0.9))
    if t.chance(0.5):
        t.rod((0.3, 0, 0), (0.3, t.between(1, 2.5), 0), t.between(0.05, 0.3), t.between(0.5, 1))


def vessel(t: Thing) -> None:
    """Or anything else that is turned on a lathe: a lamp, a pillar, a hydrant."""
    count = t.random.integers(3, 8)
    heights, radii = np.cumsum(t.random.uniform(0.05, 0.4, count)), t.random.uniform(0.03, t.between(0.15, 0.5), count)
    for k in range(count - 1):
        t.rod((0, heights[k], 0), (0, heights[k + 1], 0), radii[k], radii[k + 1] / radii[k])
    for x in (-1, 1)[: t.random.integers(3)]:
        t.rod((0, heights.mean(), 0), (x * radii.max() * 1.6, heights.mean() + t.between(0, 0.3), 0), 0.05)


def tool(t: Thing) -> None:
    """A sword, an axe, a hammer or a signpost."""
    long = t.between(0.3, 1.2)
    t.rod((0, 0, 0), (0, long, 0), t.between(0.02, 0.04))
    half = (t.between(0.1, 0.3), t.between(0.02, 0.2), t.between(0.015, 0.08))
    t.box((t.between(0, 0.15) * t.chance(0.5), long, 0), half, bevel=t.between(0, 0.4))
    if long < 0.6:
        t.box((0, long + 0.6, 0), (t.between(0.04, 0.1), 0.6, 0.015), t.between(0.2, 0.9))


def plant(t: Thing) -> None:
    top = np.array([t.between(-0.1, 0.1), t.between(0.2, 1), 0])
    t.rod((0, 0, 0), top, t.between(0.04, 0.15), 0.7)
    if t.chance(0.3):
        for tier in range(t.random.integers(1, 5)):
            t.rod(top + [0, 0.3 * tier, 0], top + [0, 0.3 * tier + 0.6, 0], 0.5 * 0.8**tier, 0.05)
        return
    crown = t.between(0.05, 0.45)
    for _ in range(t.random.integers(2, 8)):
        end = top + t.random.normal([0, 0.3, 0], [0.3, 0.2, 0.3])
        t.rod(top * t.between(0.6, 1), end, 0.04, 0.6)
        t.lump(end, crown * t.random.uniform(0.6, 1.2, 3))


def rocks(t: Thing) -> None:
    for _ in range(t.random.integers(1, 5)):
        t.lump(t.random.normal(0, [0.35, 0.1, 0.35]), t.random.uniform(0.15, 0.6, 3))
        if t.chance(0.6):
            t.pieces[-1][:, 1] = np.maximum(t.pieces[-1][:, 1], min(0, t.pieces[-1][:, 1].mean()))


def crates(t: Thing) -> None:
    for _ in range(t.random.integers(1, 5)):
        t.box((0, 0, 0), t.random.uniform(0.15, 0.5, 3), bevel=t.between(0, 0.2))
        turn = Rotation.from_euler("y", t.between(0, 90) * t.chance(0.5), degrees=True)
        t.pieces[-1] = turn.apply(t.pieces[-1]) + t.random.normal(0, 0.3, 3)


MAKERS: list[Callable[[Thing], None]] = [furniture, vehicle, building, vessel, tool, plant, rocks, crates]


def invent(number: int) -> tuple[str, np.ndarray, np.ndarray]:
    """Its maker's name, its points and its triangles."""
    thing, maker = Thing(np.random.default_rng(number)), MAKERS[number % len(MAKERS)]
    maker(thing)
    return maker.__name__, *thing.mesh()
