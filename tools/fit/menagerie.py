"""Made-up creatures of every plan. They teach the networks the many bodies that a small corpus lacks."""

from __future__ import annotations

import numpy as np
import outfits
from figure import X, Y, Z, Figure, swing, unit
from flesh import add_arms, add_beast_head, add_bug_legs, add_legs, add_trunk
from scipy.spatial.transform import Rotation

ORIGIN = np.zeros(3)


def biped(f: Figure) -> None:
    cartoon, dinosaur = f.chance(0.55), f.chance(0.1)
    head = f.between(0.15, 0.5) if cartoon and not dinosaur else f.between(0.11, 0.16)
    leg = (1 - head) * (f.between(0.28, 0.6) if cartoon else f.between(0.54, 0.63))
    brute = not dinosaur and f.chance(0.13)
    if brute:
        head, leg = f.between(0.1, 0.2), f.between(0.28, 0.48)
    torso = 1 - head - leg
    girth = f.between(0.16, 0.3) if brute else f.scaled(0.075, 0.27) if cartoon else f.scaled(0.075, 0.13)
    lean = f.between(45, 90) if dinosaur else f.between(10, 45) if f.chance(0.1 + 0.4 * brute) else f.between(-4, 6)
    radii = girth * np.array([f.between(0.8, 1.1), f.between(0.7, 1.25), f.between(0.85, 1.3)])
    steps = np.array([swing(180 - lean * 0.8), swing(180 - lean)]) * torso * (0.55 if dinosaur else 0.39)
    flat = f.between(1, 1.3) if dinosaur else f.between(0.6, 1)
    spine = add_trunk(f, Y * leg, steps, radii, flat, Z * girth * 0.1, min(0.9, torso * 0.25 / girth))
    thigh = radii[0] * f.between(0.3, 0.58)
    spread, crouch, foot = f.between(-1, 8) + f.chance(0.25) * f.between(0, 15), f.scaled(1, 25), f.scaled(0.09, 0.2)
    ankle = max(thigh * f.between(0.4, 0.95), 0.012)
    pitch = [crouch, -crouch, 62, 90]
    lengths = [(leg - ankle * 1.5) * 0.51, (leg - ankle * 1.5) * 0.49, foot * 0.55, foot * 0.25]
    if dinosaur or f.chance(0.08):
        pitch, lengths = [f.between(15, 45), -f.between(25, 55), f.between(0, 30), 88], [
            leg * 0.42,
            leg * 0.42,
            leg * 0.27,
            foot * 0.7,
        ]
    steps = np.array([swing(a, spread) * length for a, length in zip(pitch, lengths)])
    boot = ankle * f.between(1, 1.3)
    add_legs(
        f,
        "hind",
        spine[0] - Y * 0.02,
        X * max(radii[0] * f.between(0.45, 0.62), thigh * 0.9),
        steps,
        np.array([thigh * (1 + 0.4 * dinosaur), (thigh + ankle) * 0.48, ankle, boot, boot * 0.8]),
        dinosaur,
    )
    arm = (
        f.between(0.08, 0.25)
        if dinosaur
        else (leg + torso) * (f.between(0.3, 0.55) if cartoon else f.between(0.32, 0.4))
    )
    arm *= f.between(1.1, 1.6) if brute else 1
    thick = min(girth * f.between(0.22, 0.5 + 0.15 * brute), arm * 0.26)
    add_arms(f, spine[2], X * (radii[2] * f.between(0.8, 1.05) + thick * 0.3), arm, thick, dinosaur)
    if not dinosaur and f.chance(0.03):
        add_arms(f, spine[1], X * radii[1], arm * 0.9, thick * 0.9, False, marked=False)
    if dinosaur:
        neck = f.arc(swing(f.between(100, 160)), f.between(0.12, 0.35), 0.15, 2)
        add_beast_head(f, spine[2], neck, girth * 0.75, f.between(0.06, 0.15), f.between(0.6, 1.8))
        outfits.add_tail(f, spine[0], swing(-f.between(55, 95)), f.between(0.5, 1.2), girth * f.between(0.6, 0.9))
        return
    top = f.chain(spine[2], [swing(180 - lean * 1.3 - 40 * brute) * torso * 0.26, swing(176) * head * 0.93], loose=0.6)
    skull = head * f.between(0.34, 0.58 if cartoon else 0.42)
    f.tube("trunk", top[:2], min(skull, girth) * f.between(0.4, 0.85))
    f.blob("head", top[1] * 0.56 + top[2] * 0.44 + Z * skull * 0.15, skull, skull * f.between(0.9, 1.25), head * 0.52)
    if f.chance(0.15):
        f.tube(
            "head",
            [top[1] + Y * head * 0.3, top[1] + Y * head * 0.2 + Z * skull * f.between(1.3, 2.3)],
            [skull * 0.6, skull * 0.3],
        )
    if f.chance(0.06):
        outfits.add_spikes(f, "trunk|prop", spine[1], spine[2], (Y * 0.5 - Z) * girth * 0.8, f.between(0.06, 0.2))
    f.landmarks.update(head=top[1], head_tip=top[2])
    outfits.dress_biped(f, 1, skull, girth, 1)


def quadruped(f: Figure) -> None:
    sprawls, sits, cartoon = f.chance(0.2), f.chance(0.12), f.chance(0.3)
    girth, leg = f.scaled(0.14, 0.42), f.scaled(0.45, 0.9) if sprawls else f.scaled(0.55, 1.7)
    girth *= f.between(1.1, 1.7) if cartoon else 1
    leg = max(leg, girth * (1.3 if cartoon else 1.6))
    rise = f.between(30, 75) if sits else f.between(-30, 30) if f.chance(0.15) else f.between(-8, 12)
    radii = girth * f.random.uniform([0.75, 0.7, 0.85], [1.05, 1.15, 1.1])
    flat, arch = f.between(0.55, 1) if sprawls else f.between(1, 1.45), f.between(-6, 14)
    steps = np.array([swing(90 + rise + arch), swing(90 + rise - arch)]) * 0.5
    spine = add_trunk(f, ORIGIN, steps, radii, flat, -Y * girth * flat * f.between(0.25, 0.55))
    thick = girth * f.between(0.3, 0.55)
    ankle = thick * f.between(0.28, 0.95)
    thickness = np.array([thick, (thick + ankle) / 2, ankle, ankle * f.between(0.9, 1.2), ankle * f.between(0.7, 1.1)])
    crook, toes = f.between(0.15, 1.2), f.chance(0.6 if sprawls else 0.1)
    ground = -leg * (0.35 if sits else 0.6 if sprawls else 1) - girth * 0.3
    stances: dict[str, tuple[list[float], list[float]]] = {
        "fore": ([-25 * crook, 2, 10 * crook, 70], [0.3, 0.4, 0.22, 0.12]),
        "hind": ([25 * crook, -38 * crook, 8 * crook, 75], [0.35, 0.35, 0.27, 0.12]),
    }
    if sits:
        stances["hind"] = ([f.between(70, 105), -f.between(40, 60), 85, 90], [0.35, 0.4, 0.27, 0.12])
    for limb, root in ("fore", spine[2]), ("hind", spine[0]):
        pitch, shares = stances[limb]
        outward = (
            [f.between(55, 95), f.between(5, 40), 30, 30]
            if sprawls
            else [f.between(-3, 8) + 15 * (sits and limb == "hind"), 0, 0, 0]
        )
        if sprawls:
            pitch = [-50, 20, 70, 88] if limb == "fore" else [60 + 20 * crook, -40 - 35 * crook, 75, 88]
        steps = np.array([swing(a, b) * s for a, b, s in zip(pitch, outward, shares * f.random.uniform(0.85, 1.15, 4))])
        offset = X * girth * f.between(0.5, 0.75) - Y * girth * flat * (0.55 if limb == "fore" else 0.35)
        reach = max(root[1] + offset[1] - ground, girth * 0.9) / max(-steps[:, 1].sum(), 0.3)
        steps *= leg if sits and limb == "hind" else min(reach, leg * 2)
        add_legs(f, limb, root, offset, steps, thickness * ([1.3, 1.15, 1, 1, 1] if limb == "hind" else 1), toes)
    skull = girth * (f.between(0.7, 1.35) if cartoon else f.between(0.4, 0.8))
    neck = f.between(0.8, 1.8) if f.chance(0.13) else f.between(0.6, 1) * girth + f.between(0, 0.5) * (not cartoon)
    heading = swing(f.between(80, 110) if sprawls else f.between(80, 165))
    centre = add_beast_head(
        f, spine[2], f.arc(heading, neck, 0.12, 3), girth * f.between(0.5, 0.9), skull, f.scaled(0.2, 2)
    )
    if f.chance(0.07):  # an elephant's trunk and ears
        steps = f.arc(Z * 0.6 - Y, leg * f.between(0.7, 1.2), 0.25)
        f.tube("extra", f.chain(f.landmarks["head_tip"], steps), skull * np.linspace(0.45, 0.18, 6))
        for side in 1, -1:
            f.blob("extra|head", centre + (X * side * 1.3 - Z * 0.4) * skull, skull * 0.8, skull * 0.15, skull * 1.1)
    elif not sprawls or f.chance(0.3):
        outfits.add_headgear(f, centre, skull, True)
    if f.chance(0.88):
        heavy = sprawls or f.chance(0.2)
        heading = swing(-f.between(65, 95) if heavy or sits else -f.between(15, 165))
        outfits.add_tail(
            f,
            spine[0] - Z * girth * (0.2 if heavy else 0.75) - Y * girth * 0.2 * heavy,
            heading,
            f.between(0.7, 2.4) if heavy else f.scaled(0.25, 1.4),
            girth * (0.65 if heavy else f.scaled(0.1, 0.35)),
        )
    if f.chance(0.16):
        outfits.add_wings(f, spine[2] - Z * 0.1, (X + Y * 0.6) * girth * 0.5, f.between(1, 3.2), -Z)
    if f.chance(0.12):
        outfits.add_spikes(f, "trunk|prop", spine[0], spine[2], Y * girth * flat * 0.7, girth * f.between(0.4, 1.3))
    if f.chance(0.07):  # a rider or a load
        seat = spine[1] + Y * girth * 0.5
        f.tube(
            "prop|trunk",
            [seat, seat + Y * f.between(0.3, 1.1)],
            girth * f.between(0.5, 1),
            f.between(0.7, 1.6),
            cap=0.4,
        )
    if f.chance(0.1):  # a shell, a hump or a saddle
        f.blob("trunk|prop", spine[1], girth * f.between(0.8, 1.9), f.between(0.3, 0.85), girth * f.between(0.9, 1.4))


def bug(f: Figure) -> None:
    pairs = 3 if f.plan == "hexapod" else 4
    crab, scorpion = f.chance(0.16), pairs == 4 and f.chance(0.25)
    wide, long = (f.between(0.3, 0.45), 0.27) if crab else (f.between(0.09, 0.22), f.between(0.14, 0.3))
    f.blob("trunk", ORIGIN, wide, min(wide, 0.3) * f.between(0.5, 1.15), long * 1.15, Z)
    add_bug_legs(f, pairs, wide, long, f.scaled(0.3, 1.5) + 0.15 * crab)
    skull = min(wide, 0.2) * f.between(0.5, 1.5 if pairs == 3 else 0.9)
    face = Z * (long + skull * f.between(0, 1) * (not crab)) + Y * f.between(-0.04, 0.08)
    f.blob("head", face, skull, skull * 0.85, skull * 1.1, Z)
    f.landmarks.update(
        pelvis=-Z * long * 0.7,
        waist=ORIGIN,
        chest=Z * long * 0.5,
        head=face - Z * skull * 0.7,
        head_tip=face + Z * skull,
    )
    if scorpion and not crab:
        curl = f.between(25, 45) * f.chance(0.65)
        path = f.chain(-Z * long, [swing(-90 - curl * k) * f.between(0.12, 0.2) for k in range(7)], loose=0.3)
        f.tube("tail", path, wide * np.linspace(0.85, f.between(0.2, 0.6), 8) ** (1.6 if curl else 1), 0.8)
        f.landmarks["tail_tip"], f.has_tail = path[-1], True
    elif not crab:
        back, fat, length = swing(-f.between(15, 115)), wide * f.between(0.7, 2.2), f.between(0.18, 0.5)
        waist = -Z * long * f.between(-0.2, 1)
        f.blob("tail|trunk", waist + back * length * 0.9, fat, fat * f.between(0.7, 1), length, back)
        f.landmarks["tail_tip"], f.has_tail = waist + back * length * 1.8, True
    if (crab or scorpion) and f.chance(0.9):
        dip = f.between(-1.5, 0.8)
        steps = unit([[1, 0.1, 0.6], [0.3, dip / 2, 1], [f.between(-0.7, 0.1), dip, 1], [-0.4, dip, 1]]) * f.between(
            0.13, 0.25
        )
        claw = f.between(0.05, 0.17)
        outfits.add_pair(
            f, "arm", Z * long * 0.8, X * wide * 0.6, steps, np.array([0.035, 0.04, 0.05, claw, claw * 0.4]), 0.7
        )
    if f.chance(0.8):  # antennae, or palps
        heading = [f.between(0.2, 0.9), f.between(0, 1.2) if pairs == 3 else f.between(-0.4, 0.3), 1]
        steps = f.arc(heading, f.scaled(0.12, 0.8 if pairs == 3 or scorpion else 0.35), 0.3, 4)
        outfits.add_pair(f, "extra", face, unit(heading) * skull * 0.8, steps, np.full(5, f.scaled(0.008, 0.025)))
    if f.chance(0.4):  # jaws
        steps = f.arc([0.1, -f.between(0, 1), 1], skull * f.between(0.6, 2), 0.3, 2)
        outfits.add_pair(
            f, "head|extra", face, (X * 0.4 + Z * 0.7 - Y * 0.3) * skull, steps, skull * np.array([0.3, 0.25, 0.1])
        )
    if pairs == 3 and not crab and f.chance(0.45):
        span = f.between(0.4, 1.6)
        outfits.add_wings(f, Z * long * 0.3, (X * 0.4 + Y * 0.7) * wide, span, -Z)
        if f.chance(0.4):
            outfits.add_wings(f, -Z * long * 0.5, (X * 0.4 + Y * 0.6) * wide, span * 0.7, -Z, marked=False)


def octopus(f: Figure) -> None:
    radius, tall = f.between(0.18, 0.35), f.between(1, 1.7)
    crown = unit(Y - Z * f.between(0.1, 0.9))
    f.blob("trunk", ORIGIN, radius * 0.8, radius * 0.8, radius * 0.6)
    f.blob("head", crown * radius * tall, radius, radius, radius * tall, crown)
    f.landmarks.update(
        pelvis=ORIGIN,
        waist=crown * radius * 0.15,
        chest=crown * radius * 0.3,
        head=crown * radius * 0.5,
        head_tip=crown * radius * tall * 2,
    )
    hang, length, thick = f.between(0.1, 2), f.between(0.6, 1.4), radius * f.between(0.2, 0.35)
    for angle in np.radians([22, 67, 112, 157]):
        out = np.array([np.sin(angle), 0, np.cos(angle)])
        steps = f.arc(out - Y * hang, length, 0.3, 7)
        outfits.add_pair(f, "leg", -Y * radius * 0.3, out * radius * 0.6, steps, thick * np.linspace(1, 0.2, 8))


def octopod(f: Figure) -> None:
    (octopus if f.chance(0.2) else bug)(f)


def avian(f: Figure) -> None:
    folded = f.chance(0.33)
    rise, girth = f.between(10, 80) if folded or f.chance(0.4) else f.between(-5, 15), f.scaled(0.28, 0.95)
    axis = swing(90 + rise)
    spine = add_trunk(
        f,
        ORIGIN,
        np.array([axis, axis]) * 0.4,
        girth * np.array([0.8, 1, 0.85]),
        f.between(0.9, 1.15),
        -Y * girth * 0.1,
        1.1,
    )
    skull = girth * f.between(0.35, 1.15)
    neck = f.arc(
        swing(min(90 + rise + f.between(0, 50), 180)), girth * 0.8 + f.chance(0.25) * f.between(0.3, 1.3), 0.15, 3
    )
    centre = add_beast_head(f, spine[2], neck, girth * f.between(0.35, 0.8), skull, f.scaled(0.3, 2.5))
    if f.chance(0.2):
        outfits.add_headgear(f, centre, skull, True)
    leg, thin = girth + f.scaled(0.15, 1.5), f.scaled(0.025, 0.14)
    trail = f.between(30, 80) * (not folded and f.chance(0.35))
    steps = np.array(
        [
            swing(a - trail, 4) * s
            for a, s in zip([35, -20, 10, 88], [leg * 0.25, leg * 0.42, leg * 0.4, f.between(0.15, 0.4)])
        ]
    )
    add_legs(
        f,
        "hind",
        spine[0] + axis * 0.1,
        (X * 0.42 - Y * 0.2) * girth,
        steps,
        np.array([girth * 0.35, girth * f.between(0.15, 0.35), thin, thin, thin]),
        f.chance(0.8),
    )
    if f.chance(0.9):
        back, length = swing(-f.between(90 - rise, 150 if folded else 100)), f.scaled(0.35, 1.8) + girth
        path = f.chain(spine[0], f.arc(back, length, 0.1, 3), loose=0.5)
        widths = girth * np.array([0.6, 0.5, f.between(0.4, 0.9), f.between(0.2, 1.3)])
        f.tube("tail", path, widths, [0.9, 0.6, 0.15, 0.08], cap=0.4)
        f.landmarks["tail_tip"], f.has_tail = path[-1], True
    if not folded:
        outfits.add_wings(
            f,
            spine[2] - axis * 0.1,
            (X + Y * 0.4) * girth * 0.55,
            f.scaled(0.9, 5),
            -axis if f.chance(0.7) else unit(-axis - Y),
        )
        return
    out, length = f.between(0, 0.35), f.between(0.35, 0.6)
    for side in 1, -1:
        steps = np.array(
            [X * girth * 0.35 - axis * length * 0.5, (X * out - axis) * length * 0.8, (X * (out - 0.2) - axis) * length]
        )
        path = f.chain(spine[2] + X * side * girth * 0.65, steps, side, 0.3)
        f.tube("wing", path, girth * 0.2, [1.5, 3, 2.5, 0.7])
        f.mark("wing", side, path)


def serpentine(f: Figure) -> None:
    count, radius = 28, f.scaled(0.008, 0.075)
    t = np.linspace(0, 1, count)
    yaw = f.chance(0.7) * f.between(0.2, 1.5) * np.sin(t * f.between(4, 18) + f.between(0, 6))
    pitch = np.zeros(count)
    if f.chance(0.3):
        yaw, pitch = np.maximum(t - 0.15, 0) ** 0.85 * f.between(6, 15) * f.random.choice(
            [-1, 1]
        ), pitch + radius * f.between(0, 5)
    if f.chance(0.55):  # reared, perhaps in an S
        reared = f.between(0.2, 0.7)
        sway = f.between(0, 1) * np.sin(t / reared * 2 * np.pi + f.between(-1, 1) + np.pi * f.chance(0.7))
        lift = np.clip(np.minimum(t / 0.08, (reared - t) / 0.12), 0, 1)
        pitch, yaw = pitch + lift * (f.between(1, 1.7) + sway), yaw * np.clip((t - reared) * 6 + 1, 0, 1)
    yaw = (yaw - yaw[0]) * np.minimum(t * 6, 1)
    path = f.chain(
        ORIGIN,
        -np.stack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)], 1) / count,
        loose=0.25,
    )
    radii = radius * np.interp(
        np.linspace(0, 1, count + 1),
        [0, 0.3, f.between(0.5, 0.85), 1],
        [f.between(0.6, 1), 1, 0.95, f.between(0.1, 0.7)],
    )
    f.tube("trunk|tail", path, radii, f.between(0.8, 1.1))
    add_beast_head(f, ORIGIN, Z[None] * radius * 0.3, radii[0], radius * f.between(0.85, 1.9), f.between(0.5, 1.4))
    if pitch.max() > 0.8 and f.chance(0.35):
        f.tube("trunk", path[1:6], radius * f.between(2, 3.2) * np.array([0.5, 0.9, 1, 0.8, 0.4]), 0.3)
    if f.chance(0.3):
        f.tube("head|extra", [f.landmarks["head_tip"], f.landmarks["head_tip"] + Z * radius * 2.5], radius * 0.12)
    f.landmarks["tail_tip"], f.has_tail = path[-1], True


def aquatic(f: Figure) -> None:
    ray, flukes, tall = f.chance(0.1), f.chance(0.3), f.chance(0.45)
    wide = f.between(0.1, 0.17) if ray else f.scaled(0.045, 0.24)
    flat = 0.4 if ray else min(f.between(1.3, 3.5), 0.4 / wide) if tall and not flukes else f.between(0.9, 1.3)
    path = f.chain(Z * 0.5, [-Z / 8] * 8, loose=0.4)
    stalk = f.between(0.15, 0.35)
    radii = wide * np.array(
        [f.between(0.15, 0.7), f.between(0.65, 0.95), 0.97, 1, 0.92, 0.75, 0.5, stalk * 1.1, stalk * 0.7]
    )
    if ray:
        radii[5:] = [wide * 0.2, 0.012, 0.008, 0.005]
    for tissue, rings in ("head", slice(0, 3)), ("trunk", slice(1, 6)), ("tail", slice(5, 9)):
        f.tube(tissue, path[rings], radii[rings], flat, cap=0.4)
    if f.chance(0.2):
        f.tube(
            "head",
            [path[2] - Y * wide * flat * 0.5, path[0] - Y * wide * flat * f.between(0.7, 1.4)],
            [wide * 0.6, wide * 0.4],
            0.4,
        )
    if f.chance(0.2):
        f.tube("head", [path[1], path[0] + Z * f.between(0.03, 0.25)], [wide * 0.4, 0.012])
    f.landmarks.update(
        head_tip=path[0],
        head=(path[1] + path[2]) / 2,
        chest=path[2] * 0.7 + path[3] * 0.3,
        waist=(path[3] + path[4]) / 2,
        pelvis=(path[4] + path[5]) / 2,
    )
    back, lobe, span = unit(path[8] - path[7]), X if flukes else Y, f.between(0.1, 0.36)
    sweep, notch = f.between(0.08, 0.35), f.between(0.03, 0.3)
    for sign in () if ray else (1, -1):
        tip = path[8] + back * sweep + lobe * sign * span * (1 if flukes or sign > 0 else f.between(0.5, 1))
        f.sheet("tail", [path[8] - back * 0.05, path[8] + back * notch], [tip - back * 0.03, tip])
    f.landmarks["tail_tip"], f.has_tail = path[8] + back * (0 if ray else (notch + sweep) * 0.45), True
    for k, sign, share in (3, 1, 0.8), (4, 1, 0.25), (5, 1, 0.3), (3, -1, 0.2), (5, -1, 0.45):
        if not ray and f.chance(share):
            foot = (
                path[k : k + 2]
                + Y * sign * radii[k : k + 2, None] * flat * 0.8
                + Z * np.array([[f.between(0, 0.15)], [0]])
            )
            crest = foot * [1, 1, 0.7] + (Y * sign - Z * 0.5) * f.between(0.05, 0.28) + Z * foot[1, 2] * 0.3
            chord = np.linalg.norm(foot[1] - foot[0]) / 2
            f.tube(
                "trunk",
                [foot.mean(0), crest.mean(0)],
                [chord, chord * f.between(0.2, 0.8)],
                f.scaled(0.03, 0.3),
                Z,
                0.3,
            )
    if ray:
        reach = f.between(0.25, 0.5)
        for side in 1, -1:
            edge = f.chain(path[2] + X * side * wide * 0.6, [(X - Z * 0.2) * reach / 3] * 3, side, 0.6)
            f.tube("fin", edge, [0.24, 0.18, 0.1, 0.02], 0.12, Z, 0.3)
            f.mark("wing", side, edge)
    elif f.chance(0.93):
        outfits.add_wings(f, f.landmarks["chest"], (X * 0.8 - Y * flat * 0.4) * wide, f.scaled(0.1, 0.42), -Z, "fin")
        if f.chance(0.4):
            outfits.add_wings(
                f,
                path[f.random.integers(3, 6)],
                (X * 0.4 - Y * flat * 0.7) * wide,
                f.scaled(0.06, 0.25),
                -Z,
                "fin",
                False,
            )


def thing(f: Figure) -> None:
    """No creature: a lump, a vessel, a piece of furniture or a heap of shapes."""
    f.boxy = f.between(0, 1)
    wide, tall = f.scaled(0.15, 0.6), f.scaled(0.05, 0.6)
    if f.chance(0.3):
        turn = np.linspace(0, 2 * np.pi, 13)[:, None]
        ring = (np.cos(turn) * X + np.sin(turn) * Z) * wide
        f.sheet("prop", ring * 0.01, ring * f.between(0.6, 1), ring + Y * wide * f.between(0.7, 3))
        f.tube(
            "prop",
            X * wide + Y * wide * 0.8 + (np.sin(turn[:7]) * X + np.cos(turn[:7]) * Y) * wide * 0.6,
            wide * 0.1,
            across=Z,
        )
        return
    f.blob("prop", ORIGIN, wide, f.scaled(0.15, 0.6), tall)
    if f.chance(0.25):
        drop = f.between(0.3, 0.8)
        for corner in (X + Z, X - Z, Z - X, -X - Z):
            f.tube("prop", [corner * wide * 0.7, corner * wide * 0.7 - Y * drop], 0.03)
    for _ in range(f.random.integers(0, 6)):
        start = f.random.normal(0, 0.2, 3)
        f.tube(
            "prop",
            [start, start + np.eye(3)[f.random.integers(3)] * f.between(-0.7, 0.7)],
            f.scaled(0.02, 0.25),
            f.scaled(0.2, 1),
        )


MAKERS = {
    "biped": (biped, 0.28),
    "quadruped": (quadruped, 0.22),
    "hexapod": (bug, 0.095),
    "octopod": (octopod, 0.09),
    "avian": (avian, 0.115),
    "serpentine": (serpentine, 0.06),
    "aquatic": (aquatic, 0.1),
    "none": (thing, 0.04),
}


def invent(random: np.random.Generator) -> Figure:
    plan = str(random.choice(list(MAKERS), p=[share for _, share in MAKERS.values()]))
    f = Figure(random, plan)
    f.boxy = f.between(0, 1) * f.chance(0.3)
    f.unrest = f.between(0.04, 0.3) * f.chance(0.4)
    MAKERS[plan][0](f)
    if f.chance(0.2):
        outfits.add_clutter(f)
    if plan in ("biped", "quadruped", "avian") and f.chance(0.05):
        outfits.add_plinth(f)
    f.transform(Rotation.from_rotvec(random.normal(0, f.unrest * 0.6, 3)).as_matrix() * random.uniform(0.9, 1.1, 3))
    return f
