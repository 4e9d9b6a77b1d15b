"""The root, the hips and the look target."""

from typing import Iterator

from mathutils import Vector

from .kit import Kit

LOOK = "look"  # the switch
LOOK_DISTANCE = 0.35  # in sizes


def root_and_hips(kit: Kit) -> Iterator[None]:
    pelvis = kit.chains["spine"][0]
    at = kit.edit(pelvis).head
    ground = min(kit.up.dot(point) for point in kit.points)
    kit.root = kit.level("root_control", "", at + (ground - kit.up.dot(at)) * kit.up)
    hips = kit.level("hips_control", kit.root, at)
    tops = [bone.name for bone in kit.armature.data.edit_bones if not bone.parent and bone.name != kit.root]
    yield
    kit.follow(pelvis, hips, kind="COPY_TRANSFORMS")
    for top in tops:  # as if it were the control's child, which would change the skeleton
        target = kit.constrain(top, "ARMATURE", None).targets.new()
        target.target, target.subtarget = kit.armature, kit.root
    kit.show(kit.root, "Main", "middle", "compass", 0.3 * kit.size, moves=True)
    kit.show(hips, "Main", "middle", "box", 0.11 * kit.size, moves=True)


def look(kit: Kit) -> Iterator[None]:
    head = kit.chains["head"][0]
    at = Vector(kit.edit(head).head)
    aim = kit.bone("look_aim", kit.parent_of(head), at, 0.05 * kit.size * kit.forward, kit.up)
    reach = max(kit.forward.dot(kit.edit(head).vector), 0) + LOOK_DISTANCE * kit.size
    target = kit.level("look_target", kit.root, at + reach * kit.forward)
    yield
    kit.constrain(aim, "DAMPED_TRACK", target)
    kit.drive(kit.follow(head, aim), "influence", kit.switch(target, LOOK, "How far the head turns to this target"))
    kit.show(target, "Main", "middle", "ring", 0.035 * kit.size, moves=True)
