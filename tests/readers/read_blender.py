"""Reads models with Blender: blender -b -P read_blender.py -- REQUESTS.json ANSWERS.json

A request is {file, joint, axis, angle, guess}. Its answer has `hidden_pose`, the most that any pose bone differs from
the identity as imported, and each vertex at `rest` and `posed`, as in read.js and in glTF's axes.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Matrix

numpy.bool = bool  # Blender 3.4's importer uses this alias, which Debian's NumPy has dropped


def vertices():
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [each.evaluated_get(graph) for each in bpy.context.scene.objects if each.type == "MESH"]
    points = (mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices)
    return [(point.x, point.z, -point.y) for point in points]


def answer(request):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=request["file"], guess_original_bind_pose=request["guess"])
    (armature,) = [each for each in bpy.context.scene.objects if each.type == "ARMATURE"]
    hidden_pose = max(abs(numpy.array(bone.matrix_basis) - numpy.eye(4)).max() for bone in armature.pose.bones)
    rest = vertices()
    bone = armature.pose.bones[request["joint"]]
    x, y, z = request["axis"]
    turn = Matrix.Translation(bone.head) @ Matrix.Rotation(request["angle"], 4, (x, -z, y))
    bone.matrix = turn @ Matrix.Translation(-bone.head) @ bone.matrix
    return {"hidden_pose": float(hidden_pose), "rest": rest, "posed": vertices()}


requests, answers = (Path(name) for name in sys.argv[-2:])
answers.write_text(json.dumps([answer(request) for request in json.loads(requests.read_text())]))
