"""What creatures grow and wear, for dressing both made-up figures and artists' models."""

from __future__ import annotations

import numpy as np
from figure import TISSUES, X, Y, Z, Figure, swing, unit
from scipy.spatial.transform import Rotation


def add_tail(f: Figure, base: np.ndarray, heading: np.ndarray, length: float, radius: float) -> None:
    steps, veer = f.arc(heading, length, 0.25, 6), f.between(-0.5, 0.5) * f.chance(0.25)
    path = f.chain(base, Rotation.from_rotvec(np.outer(np.arange(6) * veer, Y)).apply(steps))
    bushy = f.chance(0.25)
    profile = np.array([0.6, 0.9, 1.4, 1.7, 1.6, 1.1, 0.4]) if bushy else np.linspace(1, f.between(0.1, 0.7), 7)
    f.tube("tail", path, radius * profile, f.scaled(0.7, 1.4))
    if not bushy and f.chance(0.15):
        f.blob("tail", path[-1], radius, radius * f.between(0.3, 1.2), radius * 1.5, unit(path[-1] - path[-2]))
    f.landmarks["tail_tip"], f.has_tail = path[-1], True


def add_pair(
    f: Figure,
    tissue: str,
    centre: np.ndarray,
    offset: np.ndarray,
    steps: np.ndarray,
    radii: np.ndarray,
    flat: float = 1,
) -> None:
    for side in 1, -1:
        path = f.chain(centre + offset * [side, 1, 1], steps, side, 0.3)
        f.tube(tissue, path, radii, flat, unit([side, 0.1, 0.2]))


def add_headgear(f: Figure, centre: np.ndarray, radius: float, beast: bool) -> None:
    if f.chance(0.8 if beast else 0.2):  # ears
        heading = unit([f.between(0.2, 1), f.between(-0.2, 1.5), f.between(-0.5, 0.1)])
        length, width = radius * f.scaled(0.4, 2.2), radius * f.between(0.18, 0.5)
        tissue = "extra" if length > radius else "head|extra"
        add_pair(
            f,
            tissue,
            centre,
            heading * radius * 0.9,
            f.arc(heading, length, 0.3, 3),
            width * np.array([0.7, 1, 0.8, 0.3]),
            0.35,
        )
    if f.chance(0.22 if beast else 0.12):  # horns or antlers
        heading = unit([f.between(0.2, 1), f.between(0.3, 1), f.between(-0.7, 0.5)])
        steps = f.arc(heading, radius * f.scaled(0.7, 4 if beast else 2.2), 0.35, 4)
        thick = radius * f.between(0.1, 0.28)
        add_pair(f, "prop|head", centre, heading * radius * 0.8, steps, thick * np.linspace(1, 0.25, 5))
        for k in range(1, 4) if f.chance(0.35) else ():
            tine = f.arc(f.random.normal(0, 1, 3) + 1.2 * Y, radius * f.between(0.6, 1.4), 0.2, 2)
            add_pair(f, "prop|head", centre, heading * radius * 0.8 + steps[:k].sum(0), tine, np.full(3, thick * 0.5))
    if beast:
        return
    if f.chance(0.2):  # a hat
        brim, seat = radius * f.between(1, 2.4), centre + Y * radius * f.between(0.4, 0.8)
        f.blob("prop|head", seat, brim, brim, radius * 0.1)
        f.tube(
            "prop|head",
            f.chain(seat, f.arc(Y - 0.1 * Z, radius * f.between(0.4, 2.2), 0.2, 3)),
            radius * np.linspace(0.9, f.between(0.1, 0.9), 4),
            cap=0.3,
        )
    if f.chance(0.2):  # hair
        mass = radius * f.between(0.8, 1.3)
        f.blob("head|extra", centre - Z * radius * 0.5 - Y * radius * f.between(0, 0.9), mass, mass * 0.7, mass * 1.4)
    if f.chance(0.15):  # a ponytail, or two
        offset = unit([f.between(0.8, 2) * f.chance(0.5), 0.4, -0.7]) * radius
        steps = np.vstack([offset * 0.4, f.arc(offset / radius * 0.4 - Y, radius * f.between(1.5, 4), 0.1, 3)])
        add_pair(f, "extra", centre, offset, steps, radius * f.between(0.2, 0.45) * np.array([0.6, 1, 1, 0.8, 0.3]))


def add_held(f: Figure, grip: np.ndarray, forearm: np.ndarray, height: float) -> None:
    """A sword, a staff, an axe or a shield."""
    heading = unit(f.random.normal(0, 0.25, 3) + [Y, Z, Z, unit(forearm + Z), -Y + Z][f.random.integers(5)])
    if f.chance(0.25):
        facing = unit(np.cross(forearm, Z) * np.sign(-grip[0]) * -1 + Z * f.between(0, 2) + 0.3 * np.sign(grip[0]) * X)
        wide = height * f.between(0.1, 0.2)
        f.blob("prop", grip + facing * height * 0.03, wide, wide * f.between(1, 1.6), height * 0.02, facing)
        return
    ahead, behind = height * f.between(0.25, 0.7), height * (f.between(0.2, 0.55) if f.chance(0.4) else 0.06)
    shaft = height * f.scaled(0.008, 0.02)
    f.tube("prop", [grip - heading * behind, grip + heading * ahead], shaft)
    if f.chance(0.45):
        blade = [grip + heading * ahead * t for t in (0.2, 0.8, 1)]
        f.tube("prop", blade, height * f.between(0.02, 0.055) * np.array([1, 1, 0.2]), 0.25)
    elif f.chance(0.7):
        wide = height * f.between(0.04, 0.13)
        f.blob(
            "prop", grip + heading * ahead * 0.9, wide, wide * f.between(0.15, 1), wide * f.between(0.6, 1.3), heading
        )


def add_cape(f: Figure, chest: np.ndarray, width: float, depth: float, drop: float) -> None:
    flare, away, wrap = f.between(1, 2.3), f.between(0.02, 0.4), f.between(0, 1.3)
    across = np.linspace(-1, 1, 5)[:, None]
    rows = [
        chest
        - Y * drop * t
        - Z * (depth * (1 + 0.3 * (t > 0)) + drop * away * t)
        + across * X * width * (0.8 + (flare - 0.8) * t)
        + across**2 * Z * depth * wrap
        for t in (0, 0.3, 0.65, 1)
    ]
    f.sheet("extra", *rows)


def add_skirt(f: Figure, waist: np.ndarray, radius: float, drop: float) -> None:
    hem, tissue = radius * f.between(1.1, 2.2), "leg|trunk|extra"
    if f.chance(0.5):
        f.tube(tissue, [waist, waist - Y * drop], [radius, hem], f.between(0.7, 1), cap=0.1)
        return
    turn = np.linspace(0, 2 * np.pi, 11)[:, None]
    ring = np.cos(turn) * X + np.sin(turn) * Z * f.between(0.7, 1)
    f.sheet(tissue, waist + ring * radius, waist - Y * drop + ring * hem)


def add_wings(
    f: Figure,
    centre: np.ndarray,
    offset: np.ndarray,
    span: float,
    trailing: np.ndarray,
    tissue: str = "wing",
    marked: bool = True,
) -> None:
    """The bones run along the leading edge; the vane hangs from it in the trailing direction."""
    lift, sweep = f.between(-40, 70) if f.chance(0.6) else f.between(-5, 15), f.between(-0.1, 0.4) + f.chance(0.2)
    if tissue == "fin":
        lift, sweep = f.between(-70, 20), f.between(0.1, 1.5)
    crook, droop = f.between(0, 0.6), f.between(0, 45) * f.chance(0.5)
    headings = [
        swing(0, 90 + lift) + trailing * (sweep * 0.5 + crook * 0.4),
        swing(0, 90 + lift - droop * 0.3) + trailing * (sweep * 0.7 - crook),
        swing(0, 90 + lift - droop) + trailing * (sweep + crook * 0.6),
    ]
    steps = unit(headings) * span * unit(np.array([0.27, 0.3, 0.43]) * f.random.uniform(0.8, 1.2, 3))[:, None] * 0.59
    chord = span * f.between(0.22, 0.8) * np.array([f.between(0.3, 1), 1, f.between(0.7, 1.1), f.between(0.05, 0.5)])
    bone, fleshy = span * f.scaled(0.012, 0.06), f.chance(0.7 if tissue == "fin" else 0.35)
    for side in 1, -1:
        path = f.chain(centre + offset * [side, 1, 1], steps, side, 0.6)
        if fleshy:
            f.tube(tissue, path + trailing * chord[:, None] * 0.35, chord / 2, bone / chord.max() * 2, trailing, 0.4)
        else:
            f.tube(tissue, path, bone * np.array([1, 0.8, 0.6, 0.2]))
            f.sheet(tissue, path, path + trailing * chord[:, None])
        if marked:
            f.mark("wing", side, path)


def add_spikes(f: Figure, tissue: str, start: np.ndarray, end: np.ndarray, out: np.ndarray, size: float) -> None:
    spread = f.between(0, 0.8) * f.chance(0.5)
    for t in np.linspace(0, 1, f.random.integers(3, 9)):
        heading = unit(unit(out) + f.random.normal(0, spread, 3))
        foot = start + (end - start) * t + heading * np.linalg.norm(out) * 0.8
        f.tube(tissue, [foot, foot + heading * size], [size * 0.3, size * 0.05])


def add_clutter(f: Figure) -> None:
    """Lumps, plates and thorns all over, as on a golem, a robot or a rough scan."""
    points, tissues = np.concatenate(f.points), np.concatenate(f.tissues)
    size, thorny, both = np.ptp(points, axis=0).max() * f.between(0.015, 0.045), f.chance(0.35), f.chance(0.7)
    for vertex in f.random.integers(len(points), size=f.random.integers(4, 16)):
        heading, radius = unit(f.random.normal(0, 1, 3)), size * f.between(0.6, 1.4)
        for mirror in ([1, 1, 1], [-1, 1, 1])[: 1 + (both and not f.unrest)]:
            path = np.array([points[vertex], points[vertex] + heading * radius * (3 if thorny else 1)]) * mirror
            f.tube(
                TISSUES[tissues[vertex]], path, [radius * 0.6, radius * 0.1] if thorny else radius, f.between(0.5, 1)
            )


def add_plinth(f: Figure) -> None:
    points = np.concatenate(f.points)
    size = np.ptp(points, axis=0).max()
    low = points[points[:, 1] < points[:, 1].min() + 0.1 * size]
    half = np.ptp(low, axis=0) * f.between(0.55, 0.9) + 0.06 * size
    top = (low.min(0) + low.max(0)) / 2 * [1, 0, 1] + Y * (points[:, 1].min() + 0.01 * size)
    f.tube("prop", [top - Y * size * f.between(0.02, 0.08), top], half[0], half[2] / half[0], cap=0.02)


def dress_biped(f: Figure, height: float, head_radius: float, girth: float, rate: float) -> None:
    """`rate` scales how often each thing is worn. Needs the trunk's landmarks."""
    at = f.landmarks
    ground = min(points[:, 1].min() for points in f.points)
    if f.chance(rate) and "head" in at and "head_tip" in at:
        add_headgear(f, (at["head"] + at["head_tip"]) / 2, head_radius, False)
    for side in 1, -1:
        if f.chance(0.22 * rate) and f"fore.{side}.2" in at and f"fore.{side}.1" in at:
            forearm = unit(at[f"fore.{side}.2"] - at[f"fore.{side}.1"])
            add_held(f, at[f"fore.{side}.2"] + forearm * height * 0.05, forearm, height)
    if f.chance(0.13 * rate):
        add_cape(f, at["chest"], girth * 1.1, girth * 0.8, (at["chest"][1] - ground) * f.between(0.5, 0.97))
    if f.chance(0.17 * rate):
        add_skirt(f, at["pelvis"] + Y * girth * 0.4, girth, (at["pelvis"][1] - ground) * min(f.between(0.4, 1.4), 1.05))
    if f.chance(0.1 * rate):
        pack = girth * f.between(0.6, 1.1)
        f.blob(
            "prop|trunk", at["chest"] - Z * (girth * 0.6 + pack * 0.5) - Y * pack * 0.5, pack, pack * 0.7, pack * 1.3
        )
    if f.chance(0.07 * rate):
        slung, middle = unit([f.between(-1, 1), 1, f.between(-0.3, 0.3)]) * height * 0.28, at["waist"] - Z * girth * 0.8
        f.tube("prop", [middle - slung, middle + slung * 1.2], height * 0.02)
    if f.chance(0.08 * rate) and "wing" not in f.pairs:
        add_wings(f, at["chest"] - Z * girth * 0.6, X * girth * 0.3, height * f.between(0.3, 0.9), unit(-Y - 0.2 * Z))
    if f.chance(0.13 * rate) and f.has_tail is False:
        add_tail(
            f,
            at["pelvis"] - Z * girth * 0.4,
            swing(-f.between(30, 100)),
            height * f.between(0.25, 0.7),
            girth * f.scaled(0.12, 0.6),
        )
