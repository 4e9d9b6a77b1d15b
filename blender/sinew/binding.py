"""Puts a result's skeleton and weights on the user's own objects."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector, kdtree

from . import roles
from .editing import edit_bones
from .glb import TO_GLTF, carry
from .jobs import Job
from .snapshot import Piece, armature_of, column, is_mirrored

LEAF = 0.4  # the length of a bone that leads nowhere, in those of its parent
MOVED = 1e-4  # in sizes: a vertex that is further from where it was has been edited


def result_rows(job: Job, piece: Piece) -> Any:
    """For each vertex that the object has now, one of the result's."""
    own = column(piece.handle.get().data.vertices, "co", 3)
    theirs = job.result.attribute(piece.key, "POSITION")
    if piece.own_count == len(own) == len(theirs):
        moved = np.linalg.norm(own - piece.points, axis=1) > MOVED * np.ptp(piece.points, axis=0).max()
        if not moved.any():
            return np.arange(len(own))
    if piece.own_count is not None:
        job.note("warning", f"{piece.handle.name} was edited meanwhile; each vertex follows the nearest old one")
    tree = kdtree.KDTree(len(theirs))
    for index, point in enumerate(theirs.tolist()):
        tree.insert(point, index)
    tree.balance()
    return np.array([tree.find(point)[1] for point in carry(TO_GLTF @ piece.matrix, own).tolist()], int)


def set_weights(thing: Any, armature: Any, names: list[str], joints: Any, weights: Any) -> None:
    """Groups that are no bone's stay as they are."""
    everything, groups = list(range(len(thing.data.vertices))), {}
    for bone in roles.own_bones(armature):
        if bone.name in thing.vertex_groups:
            groups[bone.name] = thing.vertex_groups[bone.name]
            groups[bone.name].remove(everything)
        elif bone.use_deform:
            groups[bone.name] = thing.vertex_groups.new(name=bone.name)
    for vertex, slot in np.argwhere(weights > 0).tolist():
        name = names[joints[vertex, slot]]
        group = groups.get(name) or groups.get(name.removesuffix("_end"))
        if group:
            group.add([vertex], float(weights[vertex, slot]), "ADD")


def living_pieces(job: Job) -> list[Piece]:
    pieces = [piece for piece in job.taken.pieces if piece.handle.find()]
    for piece in job.taken.pieces:
        if not pieces:
            piece.handle.get()
        elif not piece.handle.find():
            job.note("warning", f"{piece.handle.name} was deleted meanwhile")
    return pieces


def apply_weights(job: Job, armature: Any, pieces: list[Piece]) -> None:
    for piece in pieces:
        rows = result_rows(job, piece)
        joints, weights = (job.result.attribute(piece.key, kind)[rows] for kind in ("JOINTS_0", "WEIGHTS_0"))
        set_weights(piece.handle.get(), armature, job.result.joint_names(), joints, weights)


def follower(joints: list[dict[str, Any]], index: int) -> int | None:
    """The joint at which this one's bone ends: the next of its chain, or else its likeliest child."""
    chain, place = roles.split(joints[index]["role"])
    children = {joint["role"]: child for child, joint in enumerate(joints) if joint["parent"] == index}
    wanted = [f"{chain}[{place + 1}]", f"{chain}.end", "neck[0]", "head"]
    wanted += [f"{chain}.digit[{digit}][0]" for digit in (2, 1, 0)]
    wanted += [role for role in children if chain.startswith("clavicle") and role.endswith("[0]")]
    return next((children[role] for role in wanted if role in children), None)


def add_bones(bones: Any, joints: list[dict[str, Any]], frames: Any) -> None:
    heads = frames[:, :3, 3]
    made: dict[int, Any] = {-1: None}
    least = 1e-3 * np.ptp(heads, axis=0).max()
    for index, joint in enumerate(joints):
        if joint["role"].endswith(".end"):
            continue
        bone = made[index] = bones.new(joint["name"])
        bone.parent, bone.use_deform, bone[roles.ROLE] = made[joint["parent"]], joint["deforms"], joint["role"]
        bone.head, after = heads[index], follower(joints, index)
        if after is not None and np.linalg.norm(heads[after] - heads[index]) > least:
            bone.tail, bone[roles.HAS_END] = heads[after], joints[after]["role"].endswith(".end")
        else:
            length = LEAF * bone.parent.length if bone.parent else 100 * least
            bone.tail = bone.head + Vector(frames[index, :3, 1]).normalized() * length
        across = min((frames[index, :3, axis] for axis in (2, 1)), key=lambda v: round(abs(bone.y_axis.dot(v)), 0))
        bone.align_roll(across)
        in_chain = bone.parent and roles.split(bone.parent[roles.ROLE])[0] == roles.split(joint["role"])[0]
        bone.use_connect = bool(in_chain and (bone.parent.tail - bone.head).length < least)


def attach(thing: Any, armature: Any) -> None:
    """Its transform keeps its values, and any other rig lets go of it."""
    old = armature_of(thing)
    for bone in old.data.bones if old else ():
        if bone.name in thing.vertex_groups:
            thing.vertex_groups.remove(thing.vertex_groups[bone.name])
    modifier = next((each for each in thing.modifiers if each.type == "ARMATURE"), None)
    (modifier or thing.modifiers.new("Armature", "ARMATURE")).object = armature
    if thing.parent in (None, old):
        above = thing.matrix_world @ thing.matrix_basis.inverted_safe()
        thing.parent, thing.parent_type = armature, "OBJECT"
        thing.matrix_parent_inverse = armature.matrix_world.inverted() @ above


def apply_rig(job: Job) -> None:
    bpy.context.view_layer.update()
    pieces = living_pieces(job)
    lead = max(pieces, key=lambda piece: len(piece.points))
    thing = lead.handle.get()
    moved = np.array(thing.matrix_world) @ np.linalg.pinv(lead.matrix)
    armature = bpy.data.objects.new(f"{thing.name} Rig", bpy.data.armatures.new(f"{thing.name} Rig"))
    thing.users_collection[0].objects.link(armature)
    armature.matrix_world, armature.show_in_front = Matrix.Translation(thing.matrix_world.translation), True
    frames = dict(
        zip(job.result.joint_names(), np.linalg.inv(armature.matrix_world) @ moved @ job.result.joint_frames())
    )
    with edit_bones(armature) as bones:
        add_bones(bones, job.said["joints"], np.array([frames[joint["name"]] for joint in job.said["joints"]]))
    up, forward = (Vector((moved @ TO_GLTF.T)[:3, :3] @ job.said[key]).normalized() for key in ("up", "forward"))
    roles.record(armature, job.said["plan"], up, forward)
    for piece in pieces:
        attach(piece.handle.get(), armature)
        if is_mirrored(piece.handle.get()) and not mirrors_names(armature):
            job.note("warning", f"{piece.handle.name}'s Mirror modifier cannot pair these names; use Plain naming")
    apply_weights(job, armature, pieces)
    job.note("info", f"{job.said['plan']}, {len(armature.data.bones)} bones, {job.said['confidence']:.0%} sure")


def mirrors_names(armature: Any) -> bool:
    sided = [bone.name for bone in armature.data.bones if roles.side(bone[roles.ROLE]) != "middle"]
    return all(bpy.utils.flip_name(name) != name for name in sided)


def apply_skin(job: Job) -> None:
    assert job.armature
    apply_weights(job, job.armature.get(), living_pieces(job))


def apply_roles(job: Job) -> None:
    """For an armature that Sinew did not make."""
    assert job.armature
    armature = job.armature.get()
    for joint in job.said["joints"]:
        if joint["name"] in armature.data.bones and joint["role"] not in (None, "none"):
            armature.data.bones[joint["name"]][roles.ROLE] = joint["role"]
    left, up = Vector(), Vector((0, 0, 1))
    for bone in armature.data.bones:
        sign = {"left": 1, "right": -1, "middle": 0}[roles.side(bone.get(roles.ROLE, ""))]
        left += sign * (armature.matrix_world.to_3x3() @ bone.head_local)
    roles.record(
        armature, job.said["plan"] or "", up, left.cross(up).normalized() if left.xy.length else Vector((0, -1, 0))
    )
