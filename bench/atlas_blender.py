"""Blender's side of atlas.py and bake.py: `blender -b -P atlas_blender.py -- JOB IN OUT`."""

import sys
import time
from pathlib import Path
from typing import Any

import numpy

setattr(numpy, "bool", bool)  # Blender 3.4's glTF importer still uses it

import bpy  # noqa: E402

FACES = 5000


def load(path: str) -> Any:
    """The file's meshes as one object with nothing on it, welded."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    bpy.ops.object.select_all(action="DESELECT")
    for item in meshes:
        item.select_set(True)
    bpy.context.view_layer.objects.active = meshes[0]
    bpy.ops.object.join()
    whole = bpy.context.object
    whole.shape_key_clear()
    whole.modifiers.clear()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.remove_doubles(threshold=1e-5 * max(abs(value) for corner in whole.bound_box for value in corner))
    bpy.ops.object.mode_set(mode="OBJECT")
    return whole


def decimate(source: str, target: str) -> None:
    whole = load(source)
    whole.modifiers.new("fewer", "DECIMATE").ratio = min(1, FACES / len(whole.data.polygons))
    bpy.ops.object.modifier_apply(modifier="fewer")
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    bpy.ops.object.shade_smooth()
    bpy.ops.export_scene.gltf(filepath=target, export_texcoords=False, export_colors=False, export_materials="NONE")


def project(source: str, target: str) -> None:
    """Smart UV Project as it comes, with a margin of about four pixels in 1024."""
    load(source)
    bpy.ops.object.mode_set(mode="EDIT")
    start = time.process_time()
    bpy.ops.uv.smart_project(island_margin=0.002)
    Path(target).with_suffix(".seconds").write_text(str(time.process_time() - start))
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.export_scene.gltf(filepath=target, export_materials="NONE")


arguments = sys.argv[sys.argv.index("--") + 1 :]
for job, source, target in zip(arguments[::3], arguments[1::3], arguments[2::3]):
    {"decimate": decimate, "project": project}[job](source, target)
