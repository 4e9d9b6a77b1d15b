"""Generate, and the other commands of the panel."""

import subprocess
import time
from pathlib import Path

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from stagehand import (
    ASKED,
    bone,
    creature,
    finish,
    follows,
    jobs,
    load,
    module,
    moved,
    points,
    preferences,
    rigged,
    select,
    turn,
    volume,
    where,
)


def armatures():
    return [each for each in bpy.context.scene.objects if each.type == "ARMATURE"]


def is_bound_well(thing, armature):
    """The shin moves skin near it, and a bent knee costs little of the body's volume."""
    size, whole = max(thing.dimensions), volume(thing)
    shin = where(armature, "leg[0].left[1]").lerp(where(armature, "leg[0].left[2]"), 0.8)
    near = (follows(thing, armature, "leg[0].left[1]") - shin).length < 0.1 * size
    turn(bone(armature, "leg[0].left[1]"), "X", -90)
    kept = volume(thing) / whole
    turn(bone(armature, "leg[0].left[1]"), "X", 0)
    return near and 0.95 < kept < 1.02


def describe(thing):
    mesh = thing.data
    return (
        mesh.name,
        [face.vertices[:] for face in mesh.polygons],
        [each.name for each in mesh.materials],
        [key.name for key in mesh.shape_keys.key_blocks],
        thing.matrix_basis.copy(),
        thing.modifiers[0].name,
        thing.vertex_groups["mask"].weight(0),
    )


def selection():
    things = [creature(plan, plan) for plan in ("biped", "quadruped", "hexapod", "avian", "aquatic")]
    hero, large = things[0], load(ASKED["large"])
    large.name = "colossus"
    hero.location, hero.scale, hero.rotation_mode, hero.rotation_euler = (3, 1, 0), (2, 2, 2), "XYZ", (0, 0, 0.5)
    mesh = bmesh.new()
    mesh.from_mesh(hero.data)
    bmesh.ops.join_triangles(mesh, faces=mesh.faces, angle_face_threshold=1, angle_shape_threshold=1)
    mesh.to_mesh(hero.data)
    hero.shape_key_add(name="Basis"), hero.shape_key_add(name="smile"), hero.modifiers.new("Soft", "WEIGHTED_NORMAL")
    hero.vertex_groups.new(name="mask").add([0], 0.5, "REPLACE")
    before, described = points(hero), describe(hero)
    select(*things, large)
    preferences().max_triangles = 10000
    bpy.ops.sinew.generate()
    preferences().property_unset("max_triangles")
    assert not armatures()
    bpy.ops.sinew.wait()
    (skipped,) = (job for job in jobs() if job.state != "done")
    assert len(armatures()) == 5 and skipped.state == "skipped" and "colossus" in skipped.findings[0]["message"]
    assert [thing.parent.data["sinew"]["plan"] for thing in things] == [thing.name for thing in things]
    assert describe(hero) == described and moved(hero, before) < 1e-5 and is_bound_well(hero, hero.parent)
    assert hero.parent.scale[:] == (1, 1, 1) and set(bpy.context.selected_objects) == {*things, large}

    bpy.ops.ed.undo_push()
    bpy.ops.sinew.generate(object="colossus")
    finish()
    bpy.ops.ed.undo()
    assert len(armatures()) == 5 and not bpy.data.objects["colossus"].modifiers


def meanwhile():
    things = {name: creature(name=name) for name in ("moved", "edited", "deleted", "cancelled")}
    select(*things.values())
    bpy.ops.sinew.generate()
    queue = module("jobs")
    may_apply, queue.may_apply = queue.may_apply, lambda: False
    while any(job.state != "arriving" for job in jobs()):
        time.sleep(queue.tick())
    queue.may_apply = may_apply
    things["moved"].matrix_world = Matrix.Translation((5, 0, 1)) @ Matrix.Rotation(2, 4, "Z") @ Matrix.Scale(3, 4)
    things["moved"].name = "renamed"
    mesh = bmesh.new()
    mesh.from_mesh(things["edited"].data)
    bmesh.ops.delete(mesh, geom=mesh.verts[:50])
    mesh.to_mesh(things["edited"].data)
    bpy.data.objects.remove(things["deleted"])
    bpy.ops.sinew.cancel(index=[job.name for job in jobs()].index("cancelled"))
    bpy.ops.sinew.wait()
    ended = {job.name: job for job in jobs()}
    assert [ended[name].state for name in things] == ["done", "done", "skipped", "cancelled"] and len(armatures()) == 2
    assert "deleted" in ended["deleted"].findings[-1]["message"] and "edited" in str(ended["edited"].findings)
    assert all(is_bound_well(things[name], things[name].parent) for name in ("moved", "edited"))


def together():
    pieces = load(ASKED["models"]["biped"], join=False)
    bpy.ops.sinew.generate(together=True, names="unreal")
    finish()
    (armature,) = armatures()
    assert len(pieces) > 1 and all(each.modifiers[0].object == armature for each in pieces)
    assert bone(armature, "leg[0].left[1]").name == "calf_l" and is_bound_well(pieces[0], armature)
    assert (bone(armature, "leg[0].left[1]").tail - bone(armature, "leg[0].left[2]").head).length < 1e-5

    program, preferences().program = preferences().program, "/nowhere/sinew"
    try:
        bpy.ops.sinew.generate()
        raise AssertionError("it ran with no program")
    except RuntimeError as error:
        assert "preferences" in str(error)
    finally:
        preferences().program = program


def mirrored():
    hero, mesh = creature(), bmesh.new()
    mesh.from_mesh(hero.data)
    bmesh.ops.bisect_plane(
        mesh, geom=mesh.verts[:] + mesh.edges[:] + mesh.faces[:], plane_no=(1, 0, 0), clear_inner=True
    )
    mesh.to_mesh(hero.data)
    hero.modifiers.new("Mirror", "MIRROR")
    bpy.ops.sinew.generate()
    finish()
    assert follows(hero, hero.parent, "arm[0].right[1]").x < -0.3 < 0.3 < follows(hero, hero.parent, "arm[0].left[1]").x


def rebind():
    hero, armature = rigged()
    high, name = follows(hero, armature, "leg[0].left[1]").z, bone(armature, "leg[0].left[1]").name
    select(armature)
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones[name].head.z -= 0.2
    before = points(hero)
    bpy.ops.sinew.rebind()
    finish()
    assert follows(hero, armature, "leg[0].left[1]").z < high - 0.03 and moved(hero, before) < 1e-5


def tools():
    hero, armature = rigged()
    bpy.ops.sinew.inspect(object="hero")
    assert finish().said["kind"] == "deforming"
    bpy.ops.sinew.review(object="hero")
    assert finish().said["status"] in ("pass", "conditional")

    bpy.ops.sinew.animate(object="hero", clips="walk,defeat")
    finish()
    assert armature.animation_data.action.name == "walk" and len(bpy.data.actions["walk"].pose_markers) == 2
    strides = []
    for frame in range(1, 25, 2):
        bpy.context.scene.frame_set(frame)
        strides.append(where(armature, "leg[0].left[2]").y)
        assert abs(points(hero)[:, 2].min()) < 0.02
    assert np.ptp(strides) > 0.4
    motion = str(Path(ASKED["folder"], "wave.glb"))
    subprocess.run([ASKED["program"], "animate", ASKED["rigged"], "--clips=wave", "-o", motion], check=True)
    bpy.ops.sinew.retarget(object="hero", filepath=motion)
    finish()
    armature.animation_data.action = next(each for each in bpy.data.actions if "wave" in each.name)
    bpy.context.scene.frame_set(25)
    assert max(where(armature, f"arm[0].{side}[2]").z for side in ("left", "right")) > where(armature, "spine[3]").z

    armature.animation_data.action = None
    for each in armature.pose.bones:
        each.matrix_basis = Matrix()
    bpy.ops.sinew.retopologise(object="hero", faces=1500)
    finish()
    new = bpy.data.objects["hero Retopo"]
    assert hero.hide_get() and {len(face.vertices) for face in new.data.polygons} == {4}
    assert is_bound_well(new, armature)
    assert abs(volume(new) / volume(hero) - 1) < 0.1 and new.data.uv_layers
    assert new.active_material.node_tree.nodes.active.image.size[0] >= 256


def correctives():
    hero, armature = rigged()
    rest, whole, elbow = points(hero), volume(hero), bone(armature, "arm[0].left[1]")
    bpy.ops.sinew.correctives(object="hero")
    finish()
    bpy.ops.sinew.correctives(object="hero")
    shapes = finish().said["shapes"]
    assert moved(hero, rest) < 1e-6 and len(hero.data.shape_keys.key_blocks) == len(shapes) + 1
    assert all(curve.driver.is_simple_expression for curve in hero.data.shape_keys.animation_data.drivers)
    turn(elbow, Vector(next(each["axis"] for each in shapes if each["joint"] == elbow.name)), 120)
    left = whole - volume(hero)
    hero.data.shape_keys.key_blocks["corrective_elbow_left"].mute = True
    assert abs(left) < 0.2 * (whole - volume(hero))


def foreign():
    """Another tool's rig has no roles, and lies on its side at a hundredth of the scale, as an FBX file's does."""
    hero = load(ASKED["rigged"])
    (armature,) = armatures()
    armature.animation_data_clear()
    for each in armature.pose.bones:
        each.matrix_basis = Matrix()
    askew = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
    for each in (armature, hero):
        each.data.transform(askew.inverted())
    armature.matrix_world = askew
    rest = points(hero)
    bpy.ops.sinew.add_controls(object=armature.name)
    finish()
    assert "leg_ik.L" in armature.pose.bones and moved(hero, rest) < 1e-4
    bpy.ops.sinew.animate(object=armature.name, clips="defeat")
    finish()
    bpy.context.scene.frame_set(200)
    assert abs(points(hero)[:, 2].min()) < 0.03 and points(hero)[:, 2].max() < 0.7
