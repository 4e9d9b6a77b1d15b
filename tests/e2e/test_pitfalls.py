"""Inputs on which other riggers are reported to break, each built from a clean one."""

import copy

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import assert_clean_rig, assert_same_shape, disown
from glb import Glb, apply, matrix_of

LANDMARKS = ["head"] + [f"{limb}[0].{side}[{i}]" for limb in ("arm", "leg") for side in ("left", "right")
                        for i in range(3)]
ORIENTATIONS = Rotation.create_group("O")


def landmark_error(clean, other, matrix=np.eye(4)):
    """In metres of the clean model, which is about 1.8 tall."""
    back = np.linalg.inv(matrix)
    return max(np.linalg.norm(apply(back, other.place(role)) - clean.place(role)) for role in LANDMARKS)


def crouch(model):
    return [(model.joint(f"leg[0].{side}[{i}]"), [angle, 0, 0])
            for side in ("left", "right") for i, angle in enumerate((-1.5, 2))]


@pytest.fixture
def foreign(shop):
    return disown(Glb(shop.sample(rigged=True)))


@pytest.fixture(scope="module")
def reskinned(shop):
    """The weights that `skin` gives the foreign rig as it is."""
    return shop.call("skin", disown(Glb(shop.sample(rigged=True)))).weights()


def weight_error(weights, expected):
    return abs(weights - expected).sum(axis=1).mean()


@pytest.mark.parametrize("index", range(len(ORIENTATIONS)))
def test_each_axis_aligned_orientation(shop, person, rigged, index):
    """Both ways of turning a model reach the fit as the same points, so they take turns."""
    model, turn = Glb(person), ORIENTATIONS[index]
    if index % 2:
        model.put_under(rotation=turn.as_quat().tolist())
    else:
        model.change("POSITION", turn.apply)
        model.change("NORMAL", turn.apply)
    after = shop.call("rig", model)
    assert_clean_rig(after)
    assert_same_shape(model, after)
    assert landmark_error(rigged, after, matrix_of(rotation=turn.as_quat())) < 0.1


def test_centimetres_under_a_scaled_parent(shop, rigged):
    model = copy.deepcopy(rigged)
    model.change("POSITION", lambda points: 100 * points)
    for n in model.joints:
        model.nodes[n]["translation"] = [100 * value for value in model.nodes[n].get("translation", [0, 0, 0])]
    model.bind_at_rest()
    model.put_under(scale=[0.01] * 3)
    again, reskinned = shop.call("rig", model), shop.call("skin", model)
    assert_clean_rig(again)
    assert_same_shape(rigged, again)
    assert landmark_error(rigged, again) < 0.02
    bent = [each.points(turns=crouch(each)) for each in (rigged, reskinned)]
    assert np.linalg.norm(bent[0] - bent[1], axis=1).mean() < 0.002


def test_a_mirrored_and_distant_instance(shop, person):
    model = Glb(person)
    model.put_under(scale=[-40, 40, 40], translation=[900, -50, 300])
    after = shop.call("rig", model)
    assert_clean_rig(after)
    assert_same_shape(model, after)
    assert after.place("arm[0].left[2]")[0] > 900 > after.place("arm[0].right[2]")[0]


def test_random_joint_frames_do_not_change_the_weights(shop, foreign, reskinned):
    worlds, turns = foreign.world(), Rotation.random(len(foreign.joints), random_state=1).as_quat()
    foreign.set_world({n: matrix_of(worlds[n, :3, 3], turn) for n, turn in zip(foreign.joints, turns)})
    foreign.bind_at_rest()
    after = shop.call("skin", foreign)
    assert weight_error(after.weights(), reskinned) < 0.01
    assert abs(after.world()[after.joints] - foreign.world()[foreign.joints]).max() < 1e-5


def test_parentless_control_bones_stay_weightless(shop, foreign):
    hips = foreign.world()[foreign.joints[0], :3, 3]
    foreign.joints.extend(foreign.add_node(name=f"extra{x}", translation=(hips + [x, 0, 0]).tolist())
                          for x in (-0.1, 0.1))
    foreign.bind_at_rest()
    after = shop.call("skin", foreign)
    assert {"extra-0.1", "extra0.1"} <= set(after.said["unused_joints"]) and after.names == foreign.names
    shop.assert_valid(after)


def test_three_meshes_with_a_skin_each_give_one_skeleton(shop, foreign):
    body, whole = foreign.nodes[foreign.node("body")], foreign.json["skins"][0]
    foreign.roots.remove(foreign.node("body"))
    for part, (low, high) in enumerate([(-1, 0.7), (0.7, 1.3), (1.3, 9)]):
        name = f"part{part}"
        foreign.json["meshes"].append(copy.deepcopy(foreign.json["meshes"][body["mesh"]]))
        n = foreign.add_node(name=name, mesh=len(foreign.json["meshes"]) - 1, skin=0)
        foreign.keep_triangles(lambda corners: (low <= corners[:, 0, 1]) & (corners[:, 0, 1] < high), name)
        weights = foreign.weights(name)
        used = np.flatnonzero(weights.any(axis=0) | (np.arange(weights.shape[1]) == 0))
        foreign.json["skins"].append({"joints": [whole["joints"][j] for j in used]})
        foreign.set_inverse_binds(foreign.inverse_binds()[used], part + 1)
        foreign.set_weights(weights[:, used], name)
        foreign.nodes[n]["skin"] = part + 1
    body.pop("skin"), body.pop("mesh")
    results = [shop.call(command, foreign) for command in ("rig", "skin")]
    for after in results:
        assert len(after.json["skins"]) == 1
        assert_same_shape(foreign, after)
    assert sorted(results[1].names) == sorted(foreign.names)
    shop.assert_valid(*results)


def test_a_rest_pose_that_is_not_the_bind_pose(shop):
    model = Glb(shop.sample(rigged=True))
    binds = model.inverse_binds()
    binds[model.joints.index(model.joint("arm[0].left[2]")), :3] *= 1.2
    model.set_inverse_binds(binds)
    model.nodes[model.joint("leg[0].left[1]")]["rotation"] = Rotation.from_rotvec([0.5, 0, 0]).as_quat().tolist()
    results = [shop.call(command, model) for command in ("rig", "skin")]
    for after in results:
        assert_clean_rig(after)
        assert_same_shape(model, after)
    shop.assert_valid(*results)


def test_a_scaled_sword_under_the_hand_keeps_its_path(shop):
    model = Glb(shop.sample(rigged=True, sword=1))
    hand, sword, points = model.joint("arm[0].right[2]"), model.node("sword"), model.points("sword")
    model.roots.remove(sword)
    model.nodes[hand].setdefault("children", []).append(sword)
    model.nodes[sword].update(scale=[100] * 3)
    del model.nodes[sword]["skin"]
    for kind in ("JOINTS_0", "WEIGHTS_0"):
        del model.primitives("sword")[0][1]["attributes"][kind]
    model.change("POSITION", lambda _: apply(np.linalg.inv(model.world()[sword]), points), "sword")
    after = shop.call("skin", model)
    paths = [each.points("sword", [(each.joint("arm[0].right[0]"), [1, 0, 0])]) for each in (model, after)]
    assert abs(paths[0] - paths[1]).max() < 1e-5 < abs(paths[0] - points).max()
    assert "carries" in shop.refusal("skin", model, "--rigid", "sword=head")
    assert abs(shop.call("rig", model).points("sword") - points).max() < 1e-5


@pytest.mark.parametrize("degrees_down", [45, 75, 85])
def test_raising_an_arm_leaves_the_ribs(shop, degrees_down):
    truth = Glb(shop.sample(rigged=True, arm_angle=degrees_down))
    after, rest = shop.call("skin", truth), truth.points()
    trunk = [j for j, n in enumerate(truth.joints) if truth.role(n).startswith("spine")]
    ribs = (truth.weights()[:, trunk].sum(axis=1) > 0.99) & (rest[:, 1] < truth.place("arm[0].left[0]")[1] - 0.15)
    moved = np.linalg.norm(after.points(turns=[(after.joint("arm[0].left[0]"), [0, 0, 1.5])]) - rest, axis=1)
    assert ribs.sum() > 50 and moved[ribs].mean() < 0.005


def test_loose_triangles_leave_no_gap_in_a_crouch(shop, person, rigged):
    model = Glb(person)
    model.keep_triangles(lambda corners: np.ones(len(corners), bool))
    after = shop.call("rig", model)
    _, first, same = np.unique(after.points("body").round(6), axis=0, return_index=True, return_inverse=True)
    bent = after.points("body", crouch(after))
    assert abs(bent - bent[first][same]).max() < 1e-6
    assert landmark_error(rigged, after) < 0.02


def test_twelve_unsorted_influences_are_capped_to_the_heaviest(shop):
    model = Glb(shop.sample(rigged=True))
    clean = model.weights()
    noise = np.random.default_rng(0).uniform(0.0045, 0.005, clean.shape)
    model.set_weights(clean + noise, slots=12, shuffle=True)
    after = shop.call("skin", model, "--clean")
    assert_clean_rig(after)
    model = Glb(shop.sample(rigged=True))
    error = np.linalg.norm(after.points(turns=crouch(after)) - model.points(turns=crouch(model)), axis=1)
    assert error.max() < 0.03


def test_fifty_thousand_triangles_need_little_memory(shop):
    assert_clean_rig(shop.call("rig", shop.sample(triangles=50000), "--max-memory-mib", 256))
