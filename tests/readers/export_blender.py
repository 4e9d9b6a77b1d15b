"""Has Blender make FBX files: blender -b -P export_blender.py -- REQUESTS.json ANSWERS.json

A request is {file, options, frames}, and gets a skinned, morphing column under a scaled armature, exported with those
options. Its answer's `moments` has the vertices at each frame, in glTF's axes.
"""

import json
import sys
from pathlib import Path

import bpy


def key(owner, name, values):
    for frame, value in zip((0, 24), values):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def make_column():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 24
    bpy.ops.object.armature_add(enter_editmode=True, radius=100)
    armature = bpy.context.object
    tip = armature.data.edit_bones.new("Tip")
    tip.parent, tip.head, tip.tail = armature.data.edit_bones[0], (0, 0, 100), (20, 0, 200)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_cylinder_add(vertices=5, radius=30, depth=200, location=(0, 0, 100))
    column, armature.scale = bpy.context.object, (0.01, 0.01, 0.01)
    column.parent = column.modifiers.new("skin", "ARMATURE").object = armature
    for first, name in enumerate(("Bone", "Tip")):
        column.vertex_groups.new(name=name).add(range(first, 10, 2), 1, "REPLACE")
    column.shape_key_add()
    bulge = column.shape_key_add(name="bulge")
    bulge.data[1].co.x += 50
    key(bulge, "value", (0, 1))
    key(armature.pose.bones["Tip"], "rotation_quaternion", ((1, 0, 0, 0), (0.7, 0.5, 0.1, 0.5)))
    key(armature.pose.bones["Bone"], "location", ((0, 0, 0), (40, 10, 0)))
    return column


def vertices(column, frame):
    bpy.context.scene.frame_set(frame)
    mesh = column.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [(x, z, -y) for x, y, z in (mesh.matrix_world @ vertex.co for vertex in mesh.data.vertices)]


def answer(request):
    column = make_column()
    moments = [vertices(column, frame) for frame in request["frames"]]
    one_clip = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0}
    bpy.ops.export_scene.fbx(filepath=request["file"], **one_clip, **request["options"])
    return {"moments": moments}


requests, answers = (Path(name) for name in sys.argv[-2:])
answers.write_text(json.dumps([answer(request) for request in json.loads(requests.read_text())]))
