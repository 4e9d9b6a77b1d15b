"""IK for an arm or a leg, with a pole, a switch and foot roll. The skeleton's own bones are the FK controls."""

import math
from typing import Any, Iterator

from .. import roles
from .kit import Kit, label
from .snapping import IK, LIMB

CLEAR_BEND = 0.06  # in lengths of the limb: a knee that stands out so far shows by itself which way it bends
LEAST_BEND = 0.008  # the solver needs this much to start from
BALL_ROLL = 0.7  # radians, after which the foot goes up on its tip


def bend_direction(kit: Kit, chain: str, top: Any, middle: Any, end: Any) -> Any:
    line = end - top
    natural = middle - top - (middle - top).project(line)
    is_foreleg = kit.plan == "quadruped" and chain.startswith("leg[0]")
    usual = -kit.forward if chain.startswith("arm") or is_foreleg else kit.forward
    usual = kit.up if kit.plan in ("hexapod", "octopod") else usual
    usual = usual - usual.project(line)
    if natural.length > CLEAR_BEND * line.length or usual.length < 0.2:
        return natural.normalized() if natural.length else line.orthogonal().normalized()
    return usual.normalized()


def ease_knee(kit: Kit, upper: str, lower: str, end: Any, bend: Any) -> None:
    """Moves the joint, and so no vertex, until it stands out the way that it is to bend."""
    top, middle = kit.edit(upper).head, kit.edit(lower).head.copy()
    lack = LEAST_BEND * (end - top).length - (middle - top).dot(bend)
    if lack > 0:
        above = {name: kit.edit(name).z_axis.copy() for name in (upper, lower)}
        kit.edit(upper).tail = kit.edit(lower).head = middle + lack * bend
        for name, axis in above.items():
            kit.edit(name).align_roll(axis)


def pole_angle(bone: Any, line: Any, bend: Any) -> float:
    """The one at which the pole leaves the limb as it rests."""
    normal = line.cross(bend)
    angle = math.atan2(-bone.x_axis.dot(normal), bone.z_axis.dot(normal))
    leans = (math.cos(angle) * bone.x_axis + math.sin(angle) * bone.z_axis).dot(bend)
    return angle if leans > 0 else math.remainder(angle + math.pi, math.tau)


def foot_pivots(kit: Kit, chain: str, foot: list[str], control: str) -> dict[str, str]:
    """Each is the parent of the next, and turns about X to lift the heel."""
    ankle, tip = kit.edit(foot[0]).head.copy(), kit.edit(foot[-1]).tail.copy()
    ball = kit.edit(foot[1]).head.copy() if foot[1:] else tip
    flat = tip - ankle - (tip - ankle).project(kit.up)
    ahead = flat.normalized() if flat.length > 0.01 * kit.size else kit.forward
    under = ankle - (ankle - tip).project(kit.up)
    heel = under - 0.25 * flat if (ankle - under).length < flat.length else ball  # or it walks on its toes
    pivots, parent, back = {}, control, -0.03 * kit.size * ahead
    for word, at in (("heel", heel), ("tip", tip), ("ball", ball)):
        parent = pivots[word] = kit.bone(label(chain, word), parent, at, back, kit.up)
    pivots["roll"] = kit.bone(label(chain, "roll"), control, heel + back, back, kit.up)
    return pivots


def wire_roll(kit: Kit, chain: str, pivots: dict[str, str]) -> None:
    for name in pivots.values():
        kit.pose(name).rotation_mode, kit.pose(name).lock_rotation = "XYZ", (False, True, True)
    roll = kit.pose(pivots["roll"]).path_from_id("rotation_euler") + "[0]"
    turns = {"heel": "min(v, 0)", "ball": f"clamp(v, 0, {BALL_ROLL})", "tip": f"max(v - {BALL_ROLL}, 0)"}
    for word, expression in turns.items():
        kit.drive(kit.pose(pivots[word]), "rotation_euler", roll, expression, 0)
    kit.show(pivots["roll"], "IK", roles.side(chain), "wheel", 0.018 * kit.size)


def limb(kit: Kit, chain: str, bones: list[str]) -> Iterator[None]:
    (upper, lower), rest, side = bones[:2], bones[2:], roles.side(chain)
    top, end = kit.edit(upper).head.copy(), (kit.edit(rest[0]).head if rest else kit.edit(lower).tail).copy()
    bend = bend_direction(kit, chain, top, kit.edit(lower).head, end)
    ease_knee(kit, upper, lower, end, bend)
    middle, hinge = kit.edit(lower).head.copy(), (end - top).cross(bend)
    stands = chain.startswith("leg")
    name = label(chain, "ik")
    control = kit.twin(name, kit.root, rest[0]) if rest and not stands else kit.level(name, kit.root, end)
    pole = kit.level(
        label(chain, "pole"),
        kit.root,
        top.lerp(end, 0.5) + (0.5 * (end - top).length + (middle - top).dot(bend)) * bend,
    )
    # The solver has bones of its own, whose X axis is the hinge.
    solved = [kit.bone(label(chain, "solved1"), kit.parent_of(upper), top, middle - top, hinge.cross(middle - top))]
    solved += [kit.bone(label(chain, "solved2"), solved[0], middle, end - middle, hinge.cross(end - middle))]
    kit.edit(solved[1]).use_connect = True
    angle = pole_angle(kit.edit(solved[0]), end - top, bend)
    leads = [kit.twin(label(chain, f"twist{k + 1}"), solved[k], bones[k]) for k in range(2)]
    pivots = foot_pivots(kit, chain, rest, control) if stands and rest else {}
    if rest:
        leads.append(kit.twin(label(chain, "end"), pivots.get("ball", control), rest[0]))
    if pivots and rest[1:]:
        leads.append(kit.twin(label(chain, "toe"), pivots["tip"], rest[1]))
    yield
    kit.constrain(solved[1], "IK", leads[2] if rest else control, chain_count=2, use_stretch=False,
                  pole_target=kit.armature, pole_subtarget=pole, pole_angle=angle)  # fmt: skip
    kit.pose(solved[1]).lock_ik_y = kit.pose(solved[1]).lock_ik_z = True
    switch = kit.switch(control, IK, "1 follows this control, and 0 the limb's own bones")
    for bone, lead in zip(bones, leads):
        kit.drive(kit.constrain(bone, "COPY_ROTATION", lead), "influence", switch)
    kit.pose(control)[LIMB] = {
        "bones": bones[: len(leads)],
        "leads": leads,
        "pole": pole,
        "roll": pivots.get("roll", ""),
    }
    kit.show(control, "IK", side, "box", 0.04 * kit.size, moves=True)
    kit.show(pole, "IK", side, "diamond", 0.018 * kit.size, moves=True)
    for lead in leads[:2]:
        kit.pose(lead).lock_rotation = (True, False, True)
    for lead in leads[:2] + leads[3:]:
        kit.show(lead, "Detail", side, "diamond", 0.01 * kit.size)
    if pivots:
        wire_roll(kit, chain, pivots)
