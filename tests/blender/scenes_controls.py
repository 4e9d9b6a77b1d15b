"""The control rig."""

import math
import random

import bpy
import numpy as np
from mathutils import Matrix, Vector

from stagehand import ASKED, PACKAGE, bone, moved, points, rigged, shift, turn, where


def limbs_of(armature):
    return [
        (each, bone_role(armature, each["sinew_limb"]["bones"][0])[:-3])
        for each in armature.pose.bones
        if "sinew_limb" in each
    ]


def bone_role(armature, name):
    return armature.data.bones[name]["sinew_role"]


def stands_out(armature, limb):
    top, middle, end = (where(armature, f"{limb}[{k}]") for k in range(3))
    return middle - top - (middle - top).project(end - top)


def reset(armature):
    for each in armature.pose.bones:
        each.matrix_basis = Matrix()


def feet_stay_and_knees_bend(armature, plan):
    legs = [limb for _, limb in limbs_of(armature) if limb.startswith("leg")]
    assert len(legs) == {"biped": 2, "avian": 2, "quadruped": 4, "hexapod": 6, "octopod": 8}.get(plan, 0)
    feet = {leg: (where(armature, f"{leg}[2]"), bone(armature, f"{leg}[2]").tail.copy()) for leg in legs}
    knees, pelvis = {leg: stands_out(armature, leg) for leg in legs}, where(armature, "spine[0]")
    # A spider's ankles stand above its hips, which must rise to fold its legs.
    drop = math.copysign(0.15 * pelvis.z, sum(where(armature, f"{leg}[0]").z - feet[leg][0].z for leg in legs))
    shift(armature.pose.bones["hips_control"], (0, 0, -drop))
    assert abs(pelvis.z - drop - where(armature, "spine[0]").z) < 1e-5
    for leg in legs:
        assert (where(armature, f"{leg}[2]") - feet[leg][0]).length < 0.01 * abs(drop), leg
        assert (bone(armature, f"{leg}[2]").tail - feet[leg][1]).length < 0.01 * abs(drop), leg
        knee = stands_out(armature, leg)
        assert knee.dot(knees[leg]) > 0, leg
        assert plan != "biped" or (knee.length > 0.1 and knee.normalized().y < -0.95)


def switching_does_not_pop(hero, armature):
    chance = random.Random(2)
    for control, limb in limbs_of(armature)[::2]:
        reach = where(armature, f"{limb}[0]") - where(armature, f"{limb}[2]")
        shift(control, 0.3 * reach + Vector((0, -0.1 * reach.length, 0)))
        before = points(hero)
        bpy.ops.sinew.switch(object="hero", limb=control.name, ik=False)
        assert control["ik"] == 0 and moved(hero, before) < 1e-4, limb
        for k in range(3):
            each, axis = bone(armature, f"{limb}[{k}]"), Vector([chance.uniform(-1, 1) for _ in range(3)])
            each.matrix_basis = each.matrix_basis @ Matrix.Rotation(0.4, 4, axis)
        assert moved(hero, before) > 0.01
        before = points(hero)
        bpy.ops.sinew.switch(object="hero", limb=control.name, ik=True)
        assert control["ik"] == 1 and moved(hero, before) < 1e-3, (limb, moved(hero, before))


def a_biped_rolls_looks_and_grips(hero, armature):
    named, toe, ankle = armature.pose.bones, where(armature, "leg[0].left[3]"), where(armature, "leg[0].left[2]")
    turn(named["leg_roll.L"], "X", 35)
    assert (
        where(armature, "leg[0].left[2]").z > ankle.z + 0.02 and (where(armature, "leg[0].left[3]") - toe).length < 1e-3
    )
    turn(named["leg_roll.L"], "X", -25)
    assert where(armature, "leg[0].left[3]").z > toe.z + 0.03
    eye = where(armature, "eye.left")
    shift(named["look_target"], (1, 0, 0))
    assert where(armature, "eye.left").x > eye.x + 0.02
    for side, letter in (("left", "L"), ("right", "R")):
        tip = where(armature, f"arm[0].{side}.digit[2][2]")
        turn(named[f"arm_digit3_curl.{letter}"], "X", 50)
        assert abs(where(armature, f"arm[0].{side}.digit[2][2]").x) < abs(tip.x) - 0.02
    wrist = where(armature, "arm[0].left[2]")
    shift(named["arm_ik.L"], 0.3 * (where(armature, "arm[0].left[0]") - wrist))
    assert stands_out(armature, "arm[0].left").normalized().y > 0.9


def controls(plan):
    hero, armature = rigged(plan)
    rest = points(hero)
    for _ in range(2):
        bpy.ops.sinew.add_controls(object="hero")
    assert moved(hero, rest) <= 1e-4, moved(hero, rest)
    shown = [each for each in armature.pose.bones if each.custom_shape and "sinew_added" in each.bone]
    assert not any(each.name.endswith(".001") for each in shown)
    assert all(curve.driver.is_simple_expression for curve in armature.animation_data.drivers)
    for each in (each for each in shown if "bend" in each.name or "control" in each.name):
        turn(each, "X", 30)
        assert moved(hero, rest) > 1e-3, each.name
        reset(armature)
    if plan in ("serpentine", "aquatic", "quadruped"):
        turn(next(each for each in shown if each.name.startswith("tail_bend")), "X", 60)
        points(hero)
        tail = [each for each in armature.pose.bones if each.bone.get("sinew_role", "").startswith("tail")]
        bends = [
            a.vector.angle(b.vector) - a.bone.matrix_local.col[1].angle(b.bone.matrix_local.col[1])
            for a, b in zip(tail, tail[1:])
        ]
        assert 0.05 < np.abs(bends).max() < np.radians(45)
    for check in (lambda: feet_stay_and_knees_bend(armature, plan), lambda: switching_does_not_pop(hero, armature)):
        reset(armature)
        check()
    if plan == "biped":
        reset(armature)
        a_biped_rolls_looks_and_grips(hero, armature)


def baking():
    hero, armature = rigged()
    skeleton = {each.name: each.parent and each.parent.name for each in armature.data.bones}
    bpy.ops.sinew.add_controls(object="hero")
    for frame, by in ((1, 0), (10, 0.25)):
        for name in ("hips_control", "arm_ik.L", "root_control"):
            shift(armature.pose.bones[name], (-by / 2, -by / 2, -by * (name == "hips_control")))
            armature.pose.bones[name].keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(7)
    posed, path = points(hero), ASKED["folder"] + "/controls.blend"

    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    bpy.ops.wm.open_mainfile(filepath=path, use_scripts=False)
    hero = bpy.data.objects["hero"]
    bpy.context.scene.frame_set(1)
    assert moved(hero, posed) > 0.05
    bpy.context.scene.frame_set(7)
    assert moved(hero, posed) < 1e-5
    bpy.ops.preferences.addon_enable(module=PACKAGE)
    bpy.context.preferences.addons[PACKAGE].preferences.program = ASKED["program"]

    bpy.ops.sinew.bake(object="hero")
    assert {each.name: each.parent and each.parent.name for each in hero.parent.data.bones} == skeleton
    assert not any(each.constraints for each in hero.parent.pose.bones) and not hero.parent.animation_data.drivers
    assert moved(hero, posed) < 1e-4
