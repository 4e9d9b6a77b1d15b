"""Reads models with Blender: blender -b -P read_blender.py -- REQUESTS.json ANSWERS.json

A request is {file, joint, axis, angle, guess}. Its answer has `hidden_pose`, the most that any pose bone differs from
the identity as imported, and each vertex at `rest` and `posed`, as in read.js and in glTF's axes.

Or it is {file, moments} for an FBX file, as in read.js. Its answer also has what Blender made of the `meshes`.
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


def pose(clip, time):
    """The importer makes an action named OWNER|CLIP for each thing that a clip moves."""
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        if owner.animation_data:
            owner.animation_data.action = bpy.data.actions.get(f"{owner.name}|{clip}".encode()[:63].decode())
    scene = bpy.context.scene
    frame = time * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)
    return vertices()


def describe(mesh):
    nodes = [node for material in mesh.materials for node in material.node_tree.nodes]
    return {
        "points": len(mesh.vertices),
        "faces": [len(face.vertices) for face in mesh.polygons],
        "face_materials": [mesh.materials[face.material_index].name for face in mesh.polygons if mesh.materials],
        "uv_sets": len(mesh.uv_layers),
        "color_sets": len(mesh.color_attributes),
        "morphs": [key.name for key in mesh.shape_keys.key_blocks[1:]] if mesh.shape_keys else [],
        "image_sizes": [list(node.image.size) for node in nodes if node.type == "TEX_IMAGE"],
    }


def play(request):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=request["file"], anim_offset=0)
    return {
        "meshes": [describe(mesh) for mesh in bpy.data.meshes],
        "bones": [bone.name for armature in bpy.data.armatures for bone in armature.bones],
        "moments": [pose(moment["clip"], moment.get("time", 0)) for moment in request["moments"]],
    }


def bend(request):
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
asked = json.loads(requests.read_text())
answers.write_text(json.dumps([(play if "moments" in request else bend)(request) for request in asked]))
