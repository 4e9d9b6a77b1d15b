"""The options of `sinew rig`."""

import numpy as np
import pytest

from driver import assert_clean_rig, assert_same_shape
from glb import Glb


def parent_names(model):
    return {model.nodes[n]["name"]: model.nodes[model.parent(n)]["name"] for n in model.joints[1:]}


def chains(*lines):
    return {child: parent for line in lines for parent, child in zip(line.split(), line.split()[1:])}


def test_mixamo_names_and_frames_in_a_t_pose(shop):
    rig = shop.call("rig", shop.sample(arm_angle=0))
    assert all(name.startswith("mixamorig:") for name in rig.names)
    parents = {child[10:]: parent[10:] for child, parent in parent_names(rig).items()}
    assert parents.items() >= chains(
        "Hips Spine Spine1 Spine2 Neck Head HeadTop_End",
        *(line.replace("@", side) for side in ("Left", "Right") for line in (
            "Spine2 @Shoulder @Arm @ForeArm @Hand @HandIndex1 @HandIndex2 @HandIndex3 @HandIndex4",
            "Hips @UpLeg @Leg @Foot @ToeBase @Toe_End"))).items()
    x_axes = {"Hips": [1, 0, 0], "Head": [1, 0, 0], "LeftArm": [0, 0, -1], "RightForeArm": [0, 0, 1],
              "LeftUpLeg": [-1, 0, 0], "RightFoot": [-1, 0, 0]}
    for name, axis in x_axes.items():
        assert rig.world()[rig.node("mixamorig:" + name), :3, 0] @ axis > np.cos(np.radians(15)), name


def test_tripo_has_its_41_bones(shop, person):
    rig = shop.call("rig", person, "--names", "tripo")
    assert_clean_rig(rig)
    assert len(rig.names) == 41 and parent_names(rig) == chains(
        "Root Hip Pelvis", "Hip Waist Spine01 Spine02 NeckTwist01 NeckTwist02 Head",
        *(line.replace("@", side) for side in "LR" for line in (
            "Pelvis @_Thigh @_Calf @_Foot @_ToeBase", "Spine02 @_Clavicle @_Upperarm @_Forearm @_Hand",
            *(f"@_{bone} @_{bone}Twist01 @_{bone}Twist02" for bone in ("Thigh", "Calf", "Upperarm", "Forearm")))))
    assert all(rig.weights()[:, j].any() for j, name in enumerate(rig.names) if "Twist" in name)
    shop.assert_valid(rig)


def test_root_and_sockets_are_weightless_and_in_place(shop, person, rigged):
    rig = shop.call("rig", person, "--root", "--sockets")
    assert_clean_rig(rig)
    added = {rig.role(n): j for j, n in enumerate(rig.joints) if rig.nodes[n]["name"] not in rigged.names}
    assert set(added) == {"root", "head.socket", "spine[3].socket", "arm[0].left[2].socket", "arm[0].right[2].socket"}
    assert added["root"] == 0 and not rig.weights()[:, list(added.values())].any()
    assert np.array_equal(rig.weights()[:, [rig.names.index(name) for name in rigged.names]], rigged.weights())
    assert abs(rig.place("root")[1]) < 0.01
    assert rig.place("head.socket")[1] > rig.points()[:, 1].max() - 0.05
    assert rig.place("spine[3].socket")[2] < rig.place("spine[3]")[2] - 0.05


@pytest.mark.parametrize("influences", [1, 2, 8])
def test_influences(shop, person, influences):
    rig = shop.call("rig", person, "--influences", influences)
    assert_clean_rig(rig, influences)
    assert (rig.weights() > 0).sum(axis=1).max() >= min(influences, 5)
    shop.assert_valid(rig)


def test_no_fingers(shop, person, rigged):
    assert any("Thumb" in name for name in rigged.names)
    assert not any("digit" in joint["role"] for joint in shop.call("rig", person, "--no-fingers").said["joints"])


def test_max_joints_counts_every_joint(shop, person):
    rig = shop.call("rig", person, "--max-joints", 36, "--twist", "--root", "--sockets")
    assert_clean_rig(rig)
    assert len(rig.names) <= 36 and sum("Twist" in name for name in rig.names) == 8
    assert "--max-joints" in shop.refusal("rig", person, "--max-joints", 3)
    assert "other options take 8" in shop.refusal("rig", person, "--max-joints", 22, "--twist")


def test_idle_twist_joints_change_nothing(shop, person, rigged):
    bent = [rig.points(turns=[(rig.joint("arm[0].left[1]"), [0, -1, 0]), (rig.joint("leg[0].left[0]"), [-1, 0, 0])])
            for rig in (rigged, shop.call("rig", person, "--twist"))]
    assert abs(bent[0] - bent[1]).max() < 1e-5


@pytest.mark.parametrize("degrees", [90, 170])
def test_a_driven_twist_joint_keeps_the_wrist(shop, person, rigged, degrees):
    wrist, rest = rigged.place("arm[0].left[2]"), rigged.points()
    axis = wrist - rigged.place("arm[0].left[1]")
    axis /= np.linalg.norm(axis)
    near, roll = np.linalg.norm(rest - wrist, axis=1) < 0.08, axis * np.radians(degrees)

    def narrowest(rig, turns):
        before, after = (np.linalg.norm(np.cross(points[near] - wrist, axis), axis=1)
                         for points in (rest, rig.points(turns=[(rig.joint("arm[0].left[2]"), roll), *turns])))
        return (after / before).min()

    twisted = shop.call("rig", person, "--twist")
    kept = narrowest(twisted, [(twisted.joint("arm[0].left[1].twist[0]"), roll / 2)])
    assert kept > np.cos(np.radians(degrees / 4)) - 0.02 > narrowest(rigged, [])


def test_plan_up_and_forward_are_obeyed(shop, person):
    rig = shop.call("rig", person, "--plan", "quadruped", "--up", "-Z", "--forward", "0,2,0")
    assert rig.said["plan"] == "quadruped" and "pelvis" in rig.names
    assert np.allclose([rig.said["up"], rig.said["forward"]], [[0, 0, -1], [0, 1, 0]], atol=1e-4)
    assert "same line" in shop.refusal("rig", person, "--up", "y", "--forward", "-y", code=2)


def test_a_chain_starts_at_its_anchor(shop):
    rig = shop.call("rig", shop.sample("plant"), "--plan", "chain")
    assert_clean_rig(rig)
    heights = rig.world()[rig.joints, 1, 3]
    assert rig.names[0] == "chain_1" and len(heights) > 3 and (np.diff(heights) > 0).all()


def test_rigid_objects_follow_one_joint(shop):
    model = shop.sample(hat=1, sword=1)
    rig = shop.call("rig", model, "--rigid", "hat=Spine2", "--rigid", "sword=arm[0].right[2].socket", "--sockets")
    assert_clean_rig(rig)
    assert_same_shape(Glb(model), rig)
    for name, joint in [("hat", "mixamorig:Spine2"), ("sword", "mixamorig:RightHand_Socket")]:
        assert (rig.weights(name)[:, rig.names.index(joint)] == 1).all()
    assert "did you mean 'sword'?" in shop.refusal("rig", model, "--rigid", "swrod=Head")
    assert "did you mean 'mixamorig:RightHand'?" in shop.refusal("rig", model, "--rigid", "sword=RihgtHand")
    assert "MESH=JOINT" in shop.refusal("rig", model, "--rigid", "sword", code=2)


def test_objects_of_one_scene_are_rigged_one_after_another(shop, person):
    scene = Glb(person)
    scene.add_node(name="twin", mesh=scene.nodes[scene.node("body")]["mesh"], translation=[3, 0, 0])
    first = shop.call("rig", scene, "--mesh", "twin")
    assert [node["name"] for node in first.nodes if "skin" in node] == ["twin"]
    assert abs(first.place("spine[0]")[0] - 3) < 0.05
    second = shop.call("rig", first.path, "--mesh", "eyes")
    assert len(second.json["skins"]) == 2 and np.array_equal(second.weights("twin"), first.weights("twin"))
    assert_same_shape(scene, second)
    shop.assert_valid(first, second)
    assert "did you mean 'twin'?" in shop.refusal("rig", scene, "--mesh", "Twin")
