"""Run by Blender: the seconds that QuadriFlow and automatic weights take on a rigged GLB. Arguments: IN SAID."""

import json
import sys
import time
from pathlib import Path

import bpy
import numpy
from mathutils import Matrix

setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this alias, which Debian's NumPy has dropped
SCALE = 50  # it refuses a mesh that has an edge under 0.0001 long


def main() -> None:
    source, said = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=source, merge_vertices=True)
    body = max((each for each in bpy.data.objects if each.type == "MESH"), key=lambda each: len(each.data.polygons))
    armature, bpy.context.view_layer.objects.active = body.parent, body
    for each in (armature, body):
        each.data.transform(Matrix.Scale(SCALE, 4))
    body.modifiers.clear()
    # QuadriFlow refuses the mesh as it is, so it gets one of voxels with about as many triangles.
    area = sum(face.area for face in body.data.polygons)
    body.data.remesh_voxel_size = (3 * area / len(body.data.polygons)) ** 0.5
    bpy.ops.object.voxel_remesh()
    assert 80000 < 2 * len(body.data.polygons) < 120000
    times = [time.monotonic()]
    bpy.ops.object.quadriflow_remesh(target_faces=5000, use_mesh_symmetry=False, seed=0)
    times.append(time.monotonic())
    assert len(body.data.polygons) < 10000, "QuadriFlow refused the mesh"
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    Path(said).write_text(json.dumps([times[1] - times[0], time.monotonic() - times[1]]))


main()
