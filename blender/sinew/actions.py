"""Makes actions: from a result's clips, and by baking a control rig."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import roles
from .controls import switches
from .glb import TO_GLTF
from .jobs import Job

LINEAR = 1  # of a key's interpolation


def begin_action(armature: Any, name: str) -> Any:
    """The action that it replaces is kept in the file."""
    animation = armature.animation_data_create()
    if animation.action:
        animation.action.use_fake_user = True
    animation.action = bpy.data.actions.new(name)
    animation.action.use_fake_user = True
    return animation.action


def add_curves(armature: Any, bone: Any, name: str, frames: Any, values: Any) -> None:
    action = armature.animation_data.action
    path = bone.path_from_id() + name if name.startswith("[") else bone.path_from_id(name)
    if name == "rotation_quaternion":
        bone.rotation_mode = "QUATERNION"
        flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1)
        values = values * np.cumprod([1, *flips])[:, None]
    for index, row in enumerate(values.T):
        if hasattr(action, "fcurve_ensure_for_datablock"):  # from Blender 4.4
            curve = action.fcurve_ensure_for_datablock(armature, path, index=index)
        else:
            curve = action.fcurves.new(path, index=index, action_group=bone.name)
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", np.column_stack([frames, row]).ravel())
        curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(frames))
        curve.update()


def rest_of(job: Job, name: str) -> Any:
    """In the parent's space, as the file had it."""
    joint = next(each for each in job.taken.joints if each.name == name)
    above = np.linalg.inv(job.taken.joints[joint.parent].frame) if joint.parent >= 0 else TO_GLTF
    return Matrix((above @ joint.frame).tolist())


def add_clip(job: Job, armature: Any, clip: dict[str, Any]) -> None:
    scene, action = bpy.context.scene, begin_action(armature, clip["name"])
    rate, keyed = scene.render.fps / scene.render.fps_base, {}
    for channel in clip["channels"]:
        sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
        frames = scene.frame_start + rate * job.result.array(sampler["input"]).ravel()
        keyed[job.result.json["nodes"][target["node"]]["name"], target["path"]] = frames, job.result.array(
            sampler["output"]
        )
    for name in (joint.name for joint in job.taken.joints if joint.name in armature.pose.bones):
        bone, (at, turn, _) = armature.pose.bones[name], rest_of(job, name).decompose()
        # What the clip leaves alone is keyed at rest, so that no other clip's pose lingers.
        frames, turns = keyed.get((name, "rotation"), ([scene.frame_start], np.roll([turn], -1)))
        w, x, y, z = turn.inverted()
        undo = np.array([[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]])
        add_curves(armature, bone, "rotation_quaternion", frames, np.roll(turns, 1, axis=1) @ undo.T)
        frames, places = keyed.get((name, "translation"), ([scene.frame_start], np.array([at])))
        shifts = (places - at) @ np.array(turn.to_matrix()) / armature.matrix_world.median_scale
        add_curves(armature, bone, "location", frames, shifts)
    for bone, switch in switches(armature):
        add_curves(armature, bone, f'["{switch}"]', [scene.frame_start], np.zeros((1, 1)))
    for event in clip.get("extras", {}).get("sinew", {}).get("events", []):
        action.pose_markers.new(event["name"]).frame = scene.frame_start + round(rate * event["time"])


def apply_clips(job: Job) -> None:
    assert job.armature
    clips = job.result.json.get("animations", [])
    for clip in reversed(clips):  # the first is left playing
        add_clip(job, job.armature.get(), clip)
    job.note("info", "actions: " + ", ".join(clip["name"] for clip in clips))


def bake(armature: Any) -> None:
    """Gives the skeleton's own bones an action with what the controls make them do in the present one."""
    scene, old = bpy.context.scene, armature.animation_data.action
    frames, now = np.arange(int(old.frame_range[0]), int(np.ceil(old.frame_range[1])) + 1), scene.frame_current
    rows: dict[str, list[Any]] = {bone.name: [] for bone in roles.own_bones(armature)}
    for frame in frames.tolist():
        scene.frame_set(frame)
        for name, row in rows.items():
            bone = armature.pose.bones[name]
            local = armature.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
            row.append(local.decompose())
    begin_action(armature, f"{old.name} baked")
    for name, row in rows.items():
        for part, path in enumerate(("location", "rotation_quaternion", "scale")):
            add_curves(armature, armature.pose.bones[name], path, frames, np.array([each[part] for each in row]))
    scene.frame_set(now)
