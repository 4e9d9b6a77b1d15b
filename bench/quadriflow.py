"""Run by Blender: QuadriFlow on an OBJ, after a voxel remesh if it refuses the input. Arguments: IN OUT FACES."""

import json
import sys
import time
from pathlib import Path

import bpy

VOXELS_ACROSS = 200


def remesh(faces: int) -> bool:
    before = len(bpy.context.object.data.polygons)
    try:
        bpy.ops.object.quadriflow_remesh(target_faces=faces, use_mesh_symmetry=False, seed=0)
    except RuntimeError:
        return False
    return len(bpy.context.object.data.polygons) != before


def main() -> None:
    source, output, faces = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.obj_import(filepath=source)
    model = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    start, voxels = time.process_time(), False
    if not remesh(int(faces)):
        model.data.remesh_voxel_size = max(model.dimensions) / VOXELS_ACROSS
        bpy.ops.object.voxel_remesh()
        start, voxels = time.process_time(), True
        if not remesh(int(faces)):
            Path(output).with_suffix(".json").write_text(json.dumps({"failed": True}))
            return
    Path(output).with_suffix(".json").write_text(json.dumps({"seconds": time.process_time() - start, "voxels": voxels}))
    bpy.ops.wm.obj_export(filepath=output, export_materials=False, export_normals=False, export_uv=False)


main()
