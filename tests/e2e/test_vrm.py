"""VRM avatars, as three-vrm and the Khronos validator see them."""

import json

import numpy as np
import pytest

from driver import ROOT, Result, run
from glb import Glb


def save(shop, model, *options, command="convert"):
    return Result(run(command, shop.save(model), *options, "--json", "-o", shop.new_path(".vrm")))


@pytest.fixture(scope="module")
def avatars(shop):
    model = Glb(shop.sample(rigged=True))
    hips = model.joint("spine[0]")
    tail = model.add_node(hips, name="tail", translation=[0, 0, -0.3], extras={"sinew": {"role": "tail[0]"}})
    model.joints.append(tail)
    model.bind_at_rest()
    options = ("--expressions", "--toon", "--author", "Zoë", "--licence", "cc-by")
    made = {"new": save(shop, model, *options), "old": save(shop, model, *options, "--vrm-version", "0.x")}
    made["upgraded"] = save(shop, made["old"].path)
    made["renamed"] = save(shop, made["new"].path, "--names", "unreal")
    made["rigged"] = save(shop, made["new"].path, command="rig")
    seen = shop._ask(["node", ROOT / "tests/readers/read_vrm.js"], [{"file": each.path} for each in made.values()])
    return made, dict(zip(made, seen))


def test_valid(shop, avatars):
    shop.assert_valid(*avatars[0].values())


@pytest.mark.parametrize("name", ["new", "old", "upgraded", "renamed", "rigged"])
def test_stands_poses_blinks_and_speaks(avatars, name):
    seen = avatars[1][name]
    rest, raised = np.array(seen["rest"]), np.array(seen["raised"])
    height, hand = rest[:, 1].max(), rest[:, 0].argmax()
    assert abs(rest[:, 1].min()) < 1e-3 and rest[hand, 1] > 0.7 * height and raised[hand, 1] > height
    for shape in seen["expressions"].values():
        moved = rest[np.linalg.norm(shape - rest, axis=1) > 0.003]
        assert len(moved) > 50 and moved[:, 1].min() > 0.8 * height and moved[:, 2].mean() > 0.03
    assert seen["toon"] and "Zoë" in seen["meta"].get("authors", [seen["meta"].get("author")])


@pytest.mark.parametrize("name", ["old", "upgraded", "renamed"])
def test_springs_and_colliders_stay(avatars, name):
    first, seen = avatars[1]["new"], avatars[1][name]
    gaps = np.linalg.norm(np.array(first["colliders"])[:, None] - np.array(seen["colliders"]), axis=2)
    assert seen["springs"] >= first["springs"] > 0 and gaps.min(axis=1).max() < 1e-4


def test_findings_and_refusals(shop, person):
    assert "expressions_missing" in save(shop, shop.sample(rigged=True)).codes
    for model, words in (person, "sinew rig"), (shop.sample("quadruped", rigged=True), "biped"):
        path = shop.new_path(".vrm")
        done = run("convert", model, "-o", path)
        assert done.returncode == 1 and words in done.stderr and not path.exists()


def test_hint_off_the_head(shop):
    hints = shop.new_path(".json")
    hints.write_text(json.dumps({"version": 1, "face": {"mouth": {"position": [3, 1, 0]}}}))
    done = run("convert", shop.sample(rigged=True), "--expressions", "--hints", hints, "-o", shop.new_path(".vrm"))
    assert done.returncode == 1 and "face.mouth" in done.stderr


def test_animation_gets_roles(shop, avatars):
    model = Glb(avatars[0]["new"].path)
    humanoid = model.json["extensions"]["VRMC_vrm"]["humanoid"]
    model.json["extensions"] = {"VRMC_vrm_animation": {"specVersion": "1.0", "humanoid": humanoid}}
    for node in model.nodes:
        node.pop("extras", None)
    assert shop.call("convert", model).role(humanoid["humanBones"]["leftLowerArm"]["node"]) == "arm[0].left[1]"


def test_named_morphs_become_expressions(shop):
    model = Glb(shop.sample(rigged=True))
    names, mesh = ["eyeBlink_L", "eyeBlinkRight", "jawOpen", "viseme_O", "Face.Fcl_ALL_Joy"], model.json["meshes"][0]
    mesh["extras"] = {"targetNames": names}
    for primitive in mesh["primitives"]:
        shifts = model.add_array(0.001 * model.array(primitive["attributes"]["POSITION"]))
        primitive["targets"] = [{"POSITION": shifts}] * len(names)
    avatar = save(shop, model)
    presets = avatar.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]
    bound = {name: [bind["index"] for bind in preset["morphTargetBinds"]] for name, preset in presets.items()}
    assert bound == {"blink": [0, 1], "blinkLeft": [0], "blinkRight": [1], "aa": [2], "oh": [3], "happy": [4]}
    assert "expressions_missing" not in avatar.codes


def test_hinted_eye_is_where_the_lid_closes(shop):
    model = Glb(shop.sample(rigged=True))
    eye, hints = model.place("eye.left") + [0, -0.03, 0], shop.new_path(".json")
    hints.write_text(json.dumps({"version": 1, "face": {"left_eye": {"position": eye.tolist(), "width": 0.01}}}))
    avatar = save(shop, model, "--expressions", "--hints", hints)
    lid = avatar.points("Expressions")[0]
    assert abs(lid - avatar.place("eye.left") - [-0.006, -0.03, 0])[:2].max() < 0.003


def test_constraint_follows_a_new_rig(shop, avatars):
    model = Glb(avatars[0]["new"].path)
    rule = {"specVersion": "1.0", "constraint": {"rotation": {"source": model.joint("arm[0].left[1]")}}}
    model.add_node(name="dial", extensions={"VRMC_node_constraint": rule})
    avatar = save(shop, model, command="rig")
    rule = avatar.nodes[avatar.node("dial")]["extensions"]["VRMC_node_constraint"]
    assert avatar.role(rule["constraint"]["rotation"]["source"]) == "arm[0].left[1]"
    assert "extension_stale" not in avatar.codes
