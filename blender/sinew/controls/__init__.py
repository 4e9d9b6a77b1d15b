"""The control rig, built from the bones' roles. It adds bones, constraints and drivers, and changes no parent of the
skeleton's own bones, whose actions go on playing."""

from typing import Any, Iterator

import bpy

from .. import roles
from ..editing import edit_bones
from ..snapshot import Refusal
from . import chains, dress, limbs, snapping, trunk
from .kit import MARK, Kit

LONGEST_LIMB = 5  # bones; one with more is a tentacle


def has_controls(armature: Any) -> bool:
    return any(roles.ADDED in bone for bone in armature.data.bones)


def switches(armature: Any) -> list[tuple[Any, str]]:
    """Each slider's bone and name. With all at 0, the skeleton's own pose shows."""
    controls = [bone for bone in armature.pose.bones if roles.ADDED in bone.bone]
    return [(bone, name) for bone in controls for name in (snapping.IK, trunk.LOOK) if name in bone]


def parts_of(kit: Kit) -> Iterator[Iterator[None]]:
    yield trunk.root_and_hips(kit)
    if "head" in kit.chains:
        yield trunk.look(kit)
    for chain, bones in kit.chains.items():
        kind = chain.partition("[")[0]
        if ".digit" in chain:
            if kind != "wing" and chain.partition(".digit")[0] in kit.chains:
                yield chains.finger(kit, chain, bones)
        elif kind in ("arm", "leg") and 2 <= len(bones) <= LONGEST_LIMB:
            yield limbs.limb(kit, chain, bones)
        elif kind not in ("root", "eye.left", "eye.right") and (bones := bones[kind == "spine" :]):
            yield chains.smooth(kit, chain, bones)


def add(armature: Any) -> None:
    """In place of any that it has."""
    remove(armature)
    kit = Kit(armature)
    if "spine" not in kit.chains:
        raise Refusal(f"no pelvis was found among the bones of {armature.name}; Generate makes a rig that has one")
    parts = list(parts_of(kit))
    mirrors, armature.data.use_mirror_x = armature.data.use_mirror_x, False
    with edit_bones(armature):
        for part in parts:
            next(part)
    armature.data.use_mirror_x = mirrors
    for part in parts:
        next(part, None)
    dress.dress(kit)
    snapping.refresh(armature)


def remove(armature: Any) -> None:
    if not has_controls(armature):
        return
    for bone in armature.pose.bones:
        if roles.ADDED in bone.bone:
            bone.driver_remove("rotation_euler")
        for constraint in [each for each in bone.constraints if each.name.startswith(MARK)]:
            constraint.driver_remove("influence")
            bone.constraints.remove(constraint)
    with edit_bones(armature) as bones:
        for bone in [each for each in bones if roles.ADDED in each]:
            bones.remove(bone)
    dress.undress(armature)
    bpy.context.view_layer.update()
