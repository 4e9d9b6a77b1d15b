"""Trunks, heads and limbs, which the made-up creatures are put together from."""

from __future__ import annotations

import numpy as np
from figure import X, Y, Z, Figure, swing, unit
from scipy.spatial.transform import Rotation


def add_trunk(
    f: Figure, pelvis: np.ndarray, steps: np.ndarray, radii: np.ndarray, flat: float, sag: np.ndarray, cap: float = 0.9
) -> np.ndarray:
    """The flesh hangs from the spine by `sag`. Returns the pelvis, the waist and the chest."""
    spine = f.chain(pelvis, steps, loose=0.4)
    f.tube("trunk", spine + sag, radii, flat, cap=cap)
    f.landmarks.update(pelvis=spine[0], waist=spine[1], chest=spine[2])
    return spine


def add_beast_head(
    f: Figure, base: np.ndarray, neck: np.ndarray, girth: float, radius: float, snout: float
) -> np.ndarray:
    """Returns the middle of the skull."""
    path = f.chain(base, np.vstack([neck, swing(f.between(45, 100)) * radius]), loose=0.5)
    f.tube("trunk", path[:-1], np.linspace(girth, min(girth, radius * f.between(0.55, 0.95)), len(neck) + 1))
    gaze = unit(path[-1] - path[-2])
    centre = path[-2] + gaze * radius * 0.5
    nose = centre + gaze * radius * (0.7 + snout)
    f.blob("head", centre, radius * f.between(0.8, 1.15), radius, radius * 1.1, gaze)
    f.tube("head", [centre, nose], [radius * f.between(0.4, 0.8), radius * f.between(0.1, 0.5)], f.scaled(0.6, 1.3))
    if snout > 0.7 and f.chance(0.3):
        chin = centre + unit(gaze - Y * f.between(0.4, 0.9)) * radius * (0.6 + snout)
        f.tube("head", [centre - Y * radius * 0.4, chin], [radius * 0.5, radius * 0.25], 0.6)
    f.landmarks.update(head=path[-2], head_tip=nose)
    return centre


def add_digits(f: Figure, tissue: str, base: np.ndarray, tip: np.ndarray, across: np.ndarray, radius: float) -> None:
    count, fan = f.random.integers(3, 6), f.between(0.3, 0.8) * np.linalg.norm(tip - base)
    for t in np.linspace(-1, 1, count):
        f.tube(tissue, [base + across * t * radius * 2, tip + across * t * (fan + radius * 2)], [radius, radius * 0.6])


def add_legs(
    f: Figure,
    limb: str,
    centre: np.ndarray,
    offset: np.ndarray,
    steps: np.ndarray,
    radii: np.ndarray,
    toes: bool = False,
) -> None:
    flat = f.between(1, 1.35)
    for side in 1, -1:
        joints = f.chain(centre + offset * [side, 1, 1], steps, side)
        for k in range(3 if toes else 4):
            f.tube("leg", joints[k : k + 2], radii[k : k + 2], flat if k < 2 else 0.85, cap=0.8)
        if toes:
            add_digits(f, "leg", joints[3], joints[4], X, radii[3] * 0.5)
        f.mark(limb, side, joints)


def add_arms(
    f: Figure, chest: np.ndarray, offset: np.ndarray, length: float, radius: float, tucked: bool, marked: bool = True
) -> None:
    out = [f.between(80, 95), f.between(30, 65), f.between(5, 28)][f.random.choice(3, p=[0.25, 0.35, 0.4])]
    bend = f.between(0, 25) if f.chance(0.7) and not tucked else f.between(25, 100)
    hand = length * f.scaled(0.22, 0.5)
    upper = swing(f.between(-20, 15) + 25 * tucked, 20 if tucked else out)
    lower = unit(upper * np.cos(np.radians(bend)) + (Z + X * f.between(-0.4, 0.2)) * np.sin(np.radians(bend)))
    share = f.between(0.46, 0.56)
    steps = np.array([upper * length * share, lower * length * (1 - share), lower * hand / 2, lower * hand / 2])
    cuff = f.scaled(1, 1.9) if f.chance(0.25) else 1
    radii = radius * np.array([f.between(1, 1.4), f.between(0.75, 1), f.between(0.5, 0.8) * cuff])
    fingers, palm, pad = (
        f.chance(0.45),
        max(hand * f.between(0.22, 0.42), radii[2]),
        f.chance(0.2) * f.between(1.4, 2.2),
    )
    flat = f.between(0.4, 1)
    for side in 1, -1:
        joints = f.chain(chest + offset * [side, 1, 1], steps, side, 1.6)
        f.tube("arm", joints[:2], radii[:2], across=Z)
        f.tube("arm", joints[1:3], radii[1:], across=Z, cap=0.6)
        f.tube("trunk", [chest, joints[0]], radius * 1.2, across=Z, cap=0.2)
        end = joints[3] if fingers else joints[4] - unit(joints[4] - joints[3]) * min(palm, hand * 0.4)
        f.tube("arm", [joints[2] * 0.6 + joints[3] * 0.4, end], palm, flat, Z, 0.7)
        f.tube("arm", [joints[2], joints[3] + Z * hand * 0.45], palm * 0.35)
        if fingers:
            add_digits(f, "arm", joints[3], joints[4], Z, palm * 0.3)
        if pad:
            f.blob(
                "arm|prop|trunk", joints[0] + (Y + X * side) * radius * 0.5, radius * pad, radius * pad, radius * 1.3
            )
        if marked:
            f.mark("fore", side, joints)


def add_bug_legs(f: Figure, pairs: int, wide: float, long: float, length: float) -> None:
    fan, knee, radius = f.between(25, 70), f.between(75, 150), length * f.scaled(0.013, 0.09)
    dangling = f.chance(0.22)
    for t in np.linspace(1, -1, pairs):
        yaw = Rotation.from_euler("y", -(t * fan + f.between(-10, 10)), degrees=True)
        angles = (
            [50.0, 25.0, -5.0, 10.0] if dangling else [knee, f.between(40, 85), f.between(10, 40), f.between(10, 80)]
        )
        shares = np.array([0.3, 0.27, 0.28, 0.15]) * f.random.uniform(0.7, 1.3, 4)
        steps = yaw.apply([swing(0, angle) * share * length for angle, share in zip(angles, shares)])
        offset = X * wide * (0.8 - 0.2 * t * t) + Z * long * t * 0.7 - Y * wide * 0.25
        for side in 1, -1:
            joints = f.chain(offset * [side, 1, 1], steps, side, 0.6)
            f.tube("leg", joints, radius * np.array([1, 1.15, 0.9, 0.65, 0.35]), across=Z)
