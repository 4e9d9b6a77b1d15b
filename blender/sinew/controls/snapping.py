"""Changes a limb between IK and FK, and leaves it where it is."""

import math
from typing import Any

import bpy
from mathutils import Matrix, Quaternion

IK = "ik"  # the switch, on the limb's IK control
LIMB = "sinew_limb"  # there too: its `bones`, the `leads` that they copy under IK, its `pole` and its `roll`
ROUNDS = 3


def refresh(armature: Any) -> None:
    armature.update_tag()
    bpy.context.view_layer.update()


def place(armature: Any, bone: Any, matrix: Any) -> None:
    bone.matrix = matrix
    refresh(armature)


def turn_to(armature: Any, bone: Any, matrix: Any) -> None:
    place(armature, bone, Matrix.LocRotScale(bone.head, matrix.to_quaternion(), bone.matrix.to_scale()))


def swing_pole(armature: Any, pole: Any, knee: Any, top: Any, middle: Any, end: Any) -> None:
    """Round the limb, until the solver's knee is at `middle`."""
    axis = (end - top).normalized()
    wanted = middle - top - (middle - top).project(axis)
    if wanted.length > 1e-5 * (end - top).length:
        reach = wanted.length + 0.5 * ((middle - top).length + (end - middle).length)
        place(
            armature,
            pole,
            Matrix.Translation(top.lerp(end, 0.5) + reach * wanted.normalized() - pole.head) @ pole.matrix,
        )
    for _ in range(ROUNDS):
        now = knee.head - top - (knee.head - top).project(axis)
        swing = Quaternion(axis, math.atan2(now.cross(wanted).dot(axis), now.dot(wanted)))
        place(armature, pole, Matrix.Translation(top + swing @ (pole.head - top) - pole.head) @ pole.matrix)


def snap_to_ik(armature: Any, control: Any, bones: list[Any], poses: list[Any]) -> list[Any]:
    record, named = control[LIMB], armature.pose.bones
    leads, pole = [named[name] for name in record["leads"]], named[record["pole"]]
    rolls = [named[record["roll"]]] if record["roll"] else []
    for bone in rolls:
        bone.matrix_basis = Matrix()
    last = min(len(bones), 3) - 1
    end = poses[2].translation if last == 2 else bones[1].tail.copy()
    place(armature, control, poses[last] @ bones[last].bone.matrix_local.inverted() @ control.bone.matrix_local)
    swing_pole(armature, pole, leads[1], poses[0].translation, poses[1].translation, end)
    for lead, pose in zip(leads, poses):  # what is left is the twist of each bone, and the toes' bend
        turn_to(armature, lead, pose)
    return [pole, *rolls, *leads]


def switch(armature: Any, control: Any, to_ik: bool) -> None:
    refresh(armature)
    bones = [armature.pose.bones[name] for name in control[LIMB]["bones"]]
    poses = [bone.matrix.copy() for bone in bones]
    moved = snap_to_ik(armature, control, bones, poses) if to_ik else bones
    control[IK] = float(to_ik)
    refresh(armature)
    for bone, pose in () if to_ik else zip(bones, poses):
        turn_to(armature, bone, pose)
    if bpy.context.scene.tool_settings.use_keyframe_insert_auto:
        control.keyframe_insert(f'["{IK}"]', group=control.name)
        for bone in (control, *moved):
            for path in ("location", "rotation_quaternion" if bone.rotation_mode == "QUATERNION" else "rotation_euler"):
                bone.keyframe_insert(path, group=bone.name)
