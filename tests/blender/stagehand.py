"""Sets up scenes in Blender, and measures them."""

import math
import sys

import bpy
import numpy as np
from mathutils import Matrix, Vector

np.bool = bool  # Blender 3.4's importer uses this alias, which Debian's NumPy has dropped
ASKED = {}
PACKAGE = "bl_ext.user_default.sinew" if bpy.app.version >= (4, 2) else "sinew"


def install(request):
    ASKED.update(request)
    if PACKAGE == "sinew":
        bpy.ops.preferences.addon_install(filepath=request["zip"])
        bpy.ops.preferences.addon_enable(module=PACKAGE)
    else:
        bpy.ops.extensions.package_install_files(filepath=request["zip"], repo="user_default", enable_on_install=True)
    preferences().program = request["program"]


def preferences():
    return bpy.context.preferences.addons[PACKAGE].preferences


def module(name):
    return sys.modules[f"{PACKAGE}.{name}"]


def jobs():
    return module("jobs").JOBS


def select(*things):
    for each in bpy.context.scene.objects:
        each.select_set(each in things)
    bpy.context.view_layer.objects.active = things[0]


def load(path, join=True):
    bpy.ops.import_scene.gltf(filepath=path, merge_vertices=True)
    meshes = sorted(
        (each for each in bpy.context.selected_objects if each.type == "MESH"),
        key=lambda each: -len(each.data.vertices),
    )
    select(*meshes)
    if join and meshes[1:]:
        bpy.ops.object.join()
    return meshes[0] if join else meshes


def creature(plan="biped", name="hero"):
    thing = load(ASKED["models"][plan])
    thing.name = name
    return thing


def finish():
    bpy.ops.sinew.wait()
    assert jobs()[-1].state == "done"
    return jobs()[-1]


def rigged(plan="biped"):
    thing = creature(plan)
    bpy.ops.sinew.generate(object=thing.name, plan=plan)
    finish()
    return thing, thing.parent


def points(thing):
    for each in bpy.context.scene.objects:
        each.update_tag()
    mesh = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    places = np.empty(3 * len(mesh.vertices), "f4")
    mesh.vertices.foreach_get("co", places)
    return places.reshape(-1, 3) @ np.array(thing.matrix_world)[:3, :3].T + thing.matrix_world.translation


def moved(thing, before):
    """The furthest that a vertex has gone, in sizes."""
    return np.linalg.norm(points(thing) - before, axis=1).max() / np.ptp(before, axis=0).max()


def volume(thing):
    thing.data.calc_loop_triangles()
    return np.linalg.det(points(thing)[[each.vertices[:] for each in thing.data.loop_triangles]]).sum() / 6


def bone(armature, role):
    return next(each for each in armature.pose.bones if each.bone.get("sinew_role") == role)


def where(armature, role):
    armature.update_tag()
    bpy.context.view_layer.update()
    return armature.matrix_world @ bone(armature, role).head


def shift(control, by):
    control.location = control.bone.matrix_local.to_3x3().inverted() @ Vector(by)


def turn(control, axis, degrees):
    control.matrix_basis = Matrix.Rotation(math.radians(degrees), 4, axis)


def follows(thing, armature, role):
    """The middle of the skin that a bone moves, counting each vertex by how far it goes."""
    before = points(thing)
    turn(bone(armature, role), "X", 60)
    went = np.linalg.norm(points(thing) - before, axis=1)
    turn(bone(armature, role), "X", 0)
    return Vector(np.average(before, axis=0, weights=went))
