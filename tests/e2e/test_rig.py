"""`sinew rig` on the sample creatures, as other programs see the results."""

import json
import shutil

import numpy as np
import pytest
from scipy.spatial import cKDTree

from driver import PLANS, Result, assert_clean_rig, assert_same_shape, run
from glb import Glb

BENT = {"biped": "arm[0].left[1]", "avian": "wing[0].left[1]", "serpentine": "tail[1]", "aquatic": "tail[0]"}


@pytest.fixture(scope="module")
def readings(shop):
    """For each plan, what three.js and Blender, with and without its guess, make of a bent limb."""
    rigs = [shop.call("rig", shop.sample(plan)) for plan in PLANS]
    requests = [{"file": rig.path, "joint": rig.nodes[rig.joint(BENT.get(plan, "leg[0].left[1]"))]["name"],
                 "axis": [0.6, 0.8, 0], "angle": 1} for plan, rig in zip(PLANS, rigs)]
    blender = shop.ask_blender([{**request, "guess": guess} for request in requests for guess in (True, False)])
    return dict(zip(PLANS, zip(shop.ask_node(requests), blender[::2], blender[1::2])))


@pytest.mark.parametrize("plan", PLANS)
def test_each_plan_is_found_and_nothing_is_lost(shop, plan):
    before, after = Glb(shop.sample(plan)), shop.call("rig", shop.sample(plan))
    assert_clean_rig(after)
    assert_same_shape(before, after)
    assert after.images() == before.images() and after.json["materials"] == before.json["materials"]
    assert np.array_equal(after.attribute("TEXCOORD_0"), before.attribute("TEXCOORD_0"))
    assert [(joint["name"], joint["role"]) for joint in after.said["joints"]] == [
        (after.nodes[n]["name"], after.role(n)) for n in after.joints]
    assert after.said["plan"] == plan
    assert after.said["up"][1] > 0.95 and after.said["forward"][2] > 0.9


@pytest.mark.parametrize("plan", PLANS)
def test_the_validator_has_no_complaint(readings, plan):
    assert (readings[plan][0]["errors"], readings[plan][0]["warnings"]) == ([], [])


@pytest.mark.parametrize("plan", PLANS)
def test_blender_hides_no_pose_and_bends_as_three_does(readings, plan):
    three, *blenders = readings[plan]
    expected = np.hstack([three["rest"], three["posed"]])
    size = np.ptp(three["rest"], axis=0).max()
    assert abs(expected[:, 3:] - expected[:, :3]).max() > 0.03 * size
    for blender in blenders:
        assert blender["hidden_pose"] < 1e-3
        assert cKDTree(np.hstack([blender["rest"], blender["posed"]])).query(expected)[0].max() < 1e-3 * size


@pytest.mark.parametrize("plan", PLANS)
def test_y_runs_along_each_bone(shop, plan):
    rig = shop.call("rig", shop.sample(plan), *(["--names", "plain"] if plan == "biped" else []))
    links = [(joint, rig.said["joints"][joint["parent"]]) for joint in rig.said["joints"][1:]]
    chained = [rig.nodes[rig.node(joint["name"])]["translation"] for joint, parent in links
               if joint["role"].rpartition("[")[0] == parent["role"].rpartition("[")[0] != ""]
    assert len(chained) > 10 and min(offset[1] / np.linalg.norm(offset) for offset in chained) > 0.999


@pytest.mark.parametrize("command, rigged", [("rig", False), ("skin", True)])
def test_threads_and_folders_do_not_change_the_bytes(shop, tmp_path, command, rigged):
    model = shop.sample("quadruped", rigged, triangles=20000)
    one = shop.call(command, model, "--threads", 1)
    two = Result(run(command, shutil.copy(model, tmp_path / "other.glb"), "--threads", 2, "--json"))
    assert one.path.read_bytes() == two.path.read_bytes()


def test_a_rig_is_replaced_with_a_finding(shop):
    before = shop.sample("avian", rigged=True)
    after = shop.call("rig", before)
    assert "rig_replaced" in after.codes and len(after.json["animations"]) == len(Glb(before).json["animations"])
    assert not set(after.names) & {name for name in Glb(before).names if "[" in name}
    assert_clean_rig(after)
    assert_same_shape(Glb(before), after)
    shop.assert_valid(after)


def test_a_mug_gets_a_warning_that_says_what_to_try(shop, rigged):
    mug = shop.call("rig", shop.sample("mug"))
    assert_clean_rig(mug)
    assert rigged.codes == [] and mug.said["confidence"] < 0.5
    assert "--plan" in mug.said["findings"][mug.codes.index("low_confidence")]["fix"]


def test_morph_targets_and_extras_survive(shop, person):
    model = Glb(person)
    model.json["extras"] = {"licence": "CC0"}
    offsets = np.random.default_rng(0).normal(0, 0.01, model.attribute("POSITION", "body").shape).astype("f4")
    model.primitives("body")[0][1]["targets"] = [{"POSITION": model.add_array(offsets)}]
    after = shop.call("rig", model)
    assert np.array_equal(after.array(after.primitives("body")[0][1]["targets"][0]["POSITION"]), offsets)
    assert after.json["extras"]["licence"] == "CC0"


def test_an_obj_finds_its_texture_under_assets_or_warns(shop, person, tmp_path):
    model = Glb(person)
    lines = ["mtllib a.mtl", "usemtl skin", "vt 0 0", *("v %f %f %f" % tuple(point) for point in model.points()),
             *("f %d/1 %d/1 %d/1" % tuple(corners) for corners in model.triangles() + 1)]
    for folder in ("model", "pictures"):
        (tmp_path / folder).mkdir()
    (tmp_path / "model/a.obj").write_text("\n".join(lines))
    (tmp_path / "model/a.mtl").write_text("newmtl skin\nmap_Kd C:\\art\\skin.png\n")
    (tmp_path / "pictures/skin.png").write_bytes(model.images()[0])
    without = Result(run("rig", tmp_path / "model/a.obj", "--json"))
    assert without.path.name == "a.rig.glb" and without.codes == ["texture_missing"]
    found = shop.call("rig", tmp_path / "model/a.obj", "--assets", tmp_path / "pictures")
    assert found.images() == model.images() and found.codes == []
    shop.assert_valid(without, found)


@pytest.mark.parametrize("plan", PLANS)
def test_no_limb_takes_the_skin_of_another(shop, plan):
    # The shark's hind fins are too small to be given bones.
    repaired = shop.call("repair", shop.sample(plan, triangles=12000))
    rigged = shop.call("rig", repaired.path)
    review = json.loads(run("review", rigged.path, "--json").stdout)
    assert review["poses"] and "stray_influence" not in [concern["code"] for concern in review["concerns"]]
