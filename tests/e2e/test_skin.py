"""`sinew skin` and its options."""

import copy

import numpy as np
import pytest
from scipy.spatial import cKDTree

from driver import assert_clean_rig, assert_same_shape, disown
from glb import Glb


@pytest.fixture
def truth(shop):
    return Glb(shop.sample(rigged=True))


def on_first_joint(model):
    weights = np.zeros_like(model.weights())
    weights[:, 0] = 1
    model.set_weights(weights)
    return model


def agreement(weights, expected):
    return np.minimum(weights, expected).sum(axis=1).mean()


def by_name(model, names):
    return model.weights()[:, [model.names.index(name) for name in names]]


def test_new_weights_leave_joints_and_clips_alone(shop, truth):
    after = shop.call("skin", on_first_joint(copy.deepcopy(truth)))
    assert_clean_rig(after)
    assert_same_shape(truth, after)
    assert after.said["unweighted"] == 0 and agreement(after.weights(), truth.weights()) > 0.7
    assert after.names == truth.names and np.allclose(after.world()[after.joints], truth.world()[truth.joints])
    keys = [[model.array(sampler["output"]).tolist() for sampler in model.json["animations"][0]["samplers"]]
            for model in (truth, after)]
    assert keys[0] == keys[1] and after.images() == truth.images()
    shop.assert_valid(after)


def test_our_own_rig_gets_much_the_same_weights_again(shop, person):
    rig = shop.call("rig", person, "--twist", "--sockets", "--root")
    again = shop.call("skin", rig.path)
    assert agreement(again.weights(), rig.weights()) > 0.95
    assert np.array_equal(again.weights("eyes"), rig.weights("eyes"))
    assert set(again.said["unused_joints"]) >= {joint["name"] for joint in rig.said["joints"] if not joint["deforms"]}


@pytest.mark.parametrize("weighted", [True, False])
def test_the_helpers_of_a_foreign_rig_do_not_deform(shop, truth, weighted):
    knee, foot = truth.place("leg[0].left[1]"), truth.place("leg[0].left[2]")
    top, hand_node, crown = truth.joints[0], truth.joint("arm[0].left[2]"), truth.joint("head.end")
    model = disown(truth if weighted else on_first_joint(truth))
    model.nodes[crown]["name"] = "HeadTop_End"
    model.roots.remove(top)
    root = model.add_node(name="Root", children=[top])
    helpers = [root, model.add_node(root, name="ik_foot_l", translation=foot.tolist()),
               model.add_node(root, name="KneePole.L", translation=(knee + [0, 0, 0.05]).tolist()),
               model.add_node(hand_node, name="WeaponSocket", translation=[0, 0.02, 0])]
    model.joints.extend(helpers)
    model.bind_at_rest()
    unused = set(shop.call("skin", model).said["unused_joints"])
    assert unused >= {model.nodes[n]["name"] for n in [*helpers, crown]}
    assert not unused & {model.nodes[n]["name"] for n in (top, hand_node)}


def test_only_redoes_a_region_and_leaves_the_rest_exact(shop, truth):
    chosen = ["arm[0].left[1]", "leg[0].right[1]"]
    columns = [truth.names.index(name) for name in chosen]
    after = shop.call("skin", truth, "--only", *chosen)
    old, new, fresh = truth.weights(), after.weights(), shop.call("skin", truth).weights()
    outside = ~(old + fresh)[:, columns].any(axis=1)
    assert_clean_rig(after)
    assert outside.mean() > 0.5 and np.array_equal(new[outside], old[outside])
    assert abs(new - fresh)[:, columns].max() < 0.1 < abs(old - fresh)[:, columns].max()
    assert "did you mean 'head'?" in shop.refusal("skin", truth, "--only", "haed")


def test_clean_normalises_prunes_and_caps(shop, truth):
    weights = truth.weights()
    speck = truth.names.index("head.end")
    weights[:, speck] = 0.001
    truth.set_weights(3 * weights, slots=8)
    after = shop.call("skin", truth, "--clean", "--influences", 2)
    assert_clean_rig(after, influences=2)
    assert not after.weights()[:, speck].any()
    assert np.allclose((weights * (after.weights() > 0)).sum(axis=1), np.sort(weights)[:, -2:].sum(axis=1), atol=0.005)


@pytest.mark.parametrize("names", ["roles", "suffixes", "nothing"])
def test_mirror_mends_one_side_from_the_other(shop, truth, names):
    good, x, roles = truth.weights(), truth.points()[:, 0], truth.names
    spoilt = good.copy()
    spoilt[x < -0.01] = np.eye(len(roles))[0]
    truth.set_weights(spoilt)
    if names != "roles":
        disown(truth)
    for n, role in zip(truth.joints, roles if names == "suffixes" else []):
        truth.nodes[n]["name"] = role.replace(".left", "_L").replace(".right", "_R")
    after = shop.call("skin", truth, "--clean", "--mirror", "left")
    assert_clean_rig(after)
    assert agreement(after.weights()[x < -0.01], good[x < -0.01]) > 0.95
    assert agreement(after.weights()[x > 0.01], good[x > 0.01]) > 0.995


def coat(shop, gap):
    """The sample's own skin from hips to chin, lifted off it."""
    model = Glb(shop.sample())
    model.roots[:] = [model.node("body")]
    points = model.points()
    _, same = np.unique(points, axis=0, return_inverse=True)
    normals = np.zeros_like(points)
    np.add.at(normals, same, model.attribute("NORMAL"))
    model.change("POSITION", lambda _: points + gap * normals[same] / np.linalg.norm(normals[same], axis=1)[:, None])
    model.keep_triangles(lambda corners: (abs(corners[:, 0, 1] - 1.15) < 0.3) & (abs(corners[:, 0, 0]) < 0.4))
    return model


def test_clothes_receive_the_skeleton_and_follow_the_body(shop, truth):
    bare = coat(shop, 0.01)
    after = shop.call("skin", bare, "--copy-weights", shop.sample(rigged=True))
    assert_clean_rig(after)
    assert_same_shape(bare, after)
    assert after.codes == [] and sorted(after.names) == sorted(truth.names)
    assert abs(after.world()[[after.node(name) for name in truth.names]] - truth.world()[truth.joints]).max() < 1e-5
    beneath = cKDTree(truth.points()).query(after.points())[1]
    assert agreement(by_name(after, truth.names), truth.weights()[beneath]) > 0.9
    shop.assert_valid(after)


def test_a_model_with_a_skeleton_keeps_it(shop, truth):
    model = on_first_joint(copy.deepcopy(truth))
    model.joints[1:] = model.joints[:0:-1]
    model.bind_at_rest()
    after = shop.call("skin", model, "--copy-weights", shop.sample(rigged=True))
    assert after.names == model.names and agreement(by_name(after, truth.names), truth.weights()) > 0.99
    model.nodes[model.joint("head")].update(name="skull", extras={})
    assert "joint_missing" in shop.call("skin", model, "--copy-weights", shop.sample(rigged=True)).codes
    assert "no joint" in shop.refusal("skin", disown(model), "--copy-weights", shop.sample(rigged=True))


def test_clothes_that_lie_elsewhere_get_a_warning(shop):
    model = coat(shop, 0.01)
    model.put_under(translation=[0, 0, 4])
    after = shop.call("skin", model, "--copy-weights", shop.sample(rigged=True))
    assert_clean_rig(after)
    assert after.codes == ["poor_match"]
