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


def test_a_missing_hand_is_added_and_takes_the_fingers(shop):
    model = Glb(shop.sample(rigged=True))
    hand, forearm = model.joint("arm[0].left[2]"), model.joint("arm[0].left[1]")
    wanted = save(shop, model).place("arm[0].left[2]")
    world = model.world()
    fingers = model.nodes[hand].pop("children")
    model.nodes[forearm]["children"] += fingers
    model.set_world({n: world[n] for n in fingers})
    del model.nodes[hand]["extras"]
    avatar = save(shop, model)
    bones = {
        name: each["node"] for name, each in avatar.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].items()
    }
    assert "bone_added" in avatar.codes and avatar.parent(bones["leftIndexProximal"]) == bones["leftHand"]
    assert np.linalg.norm(avatar.world()[bones["leftHand"]][:3, 3] - wanted) < 0.05
    shop.assert_valid(avatar)


def test_old_version_reports_a_permission_that_it_lacks(shop, avatars):
    assert "permission_lost" not in avatars[0]["old"].codes
    assert (
        "permission_lost" in save(shop, avatars[0]["new"].path, "--permit", "political", "--vrm-version", "0.x").codes
    )


def test_face_bones_are_part_of_the_head_and_do_not_swing(shop):
    model = Glb(shop.sample(rigged=True))
    head, weights = model.joint("head"), model.weights()
    role = {"sinew": {"role": "extra[9][0]"}}
    model.joints.append(model.add_node(head, name="Brow", translation=[0, 0.1, 0.02], extras=role))
    model.bind_at_rest()
    column = model.joints.index(head)
    brow = weights[:, column] * (model.points()[:, 1] > model.place("head")[1] + 0.04)
    weights[:, column] -= brow
    model.set_weights(np.column_stack([weights, brow]))
    avatar, plain = save(shop, model, "--expressions"), save(shop, shop.sample(rigged=True), "--expressions")
    assert np.allclose(avatar.points("Expressions"), plain.points("Expressions"), atol=0.003)
    springs = avatar.json["extensions"].get("VRMC_springBone", {}).get("springs", [])
    assert avatar.node("Brow") not in [joint["node"] for spring in springs for joint in spring["joints"]]


@pytest.mark.parametrize("separate", [True, False])
def test_unpainted_eyes_are_pieces_or_else_asked_for(shop, separate):
    model = Glb(shop.sample(rigged=True))
    eye = model.place("eye.left") - model.place("head")
    eyes = [model.joint(f"eye.{side}") for side in ("left", "right")]
    for n in eyes:
        del model.nodes[n]["extras"]
    for _, primitive in model.primitives():
        del primitive["material"]
        primitive["attributes"].pop("COLOR_0", None)
    if not separate:
        top = model.place("head")[1]  # only the eyeballs lie wholly above it
        for _, primitive in model.primitives():
            points = model.array(primitive["attributes"]["POSITION"])
            if points[:, 1].min() > top:
                primitive["attributes"]["POSITION"] = model.add_array(points - [0, 0, 0.06])
    avatar = save(shop, model, "--expressions")
    assert ("eyes_guessed" if separate else "expressions_missing") in avatar.codes
    if separate:
        assert abs(avatar.points("Expressions")[:, 1].max() - avatar.place("head")[1] - eye[1]) < 0.02


def test_an_old_avatar_as_vroid_saves_it(shop, avatars):
    """It faces -Z, names only the top of each swinging branch, and gives vectors in Unity's axes, where +Z is ahead."""
    model = Glb(avatars[0]["old"].path)
    old, head = model.json["extensions"]["VRM"], model.joint("head")
    hair = model.add_node(head, name="J_Sec_Hair1_01", translation=[0, 0.1, 0.1])
    model.add_node(hair, name="J_Sec_Hair2_01", translation=[0, -0.1, 0])
    settings = {"stiffiness": 0.8, "gravityPower": 0.1, "gravityDir": {"x": 0, "y": 0, "z": -1}, "dragForce": 0.4}
    old["secondaryAnimation"] = {
        "boneGroups": [
            {"comment": "", **settings, "center": -1, "hitRadius": 0.01, "bones": [hair], "colliderGroups": [0]},
            {"comment": "Bust", **settings, "center": -1, "bones": [], "colliderGroups": []},
        ],
        "colliderGroups": [{"node": head, "colliders": [{"offset": {"x": -0.02, "y": 0.1, "z": 0.03}, "radius": 0.1}]}],
    }
    groups = old["blendShapeMaster"]["blendShapeGroups"]
    groups += [
        {"name": "Neutral", "presetName": "neutral", "binds": [], "materialValues": []},
        {"name": "Surprised", "presetName": "unknown", "binds": [{**groups[0]["binds"][0], "weight": 70}]},
    ]
    old["meta"].update(texture=-1, licenseName="Other", otherPermissionUrl="", reference="", version="")
    old["materialProperties"][0]["vectorProperties"]["_ShadeColor"] = [0.5, 0.5, 0.5, 1]
    avatar = save(shop, model)
    vrm, physics = (avatar.json["extensions"][name] for name in ("VRMC_vrm", "VRMC_springBone"))
    ((first, _, tip),) = [spring["joints"] for spring in physics["springs"]]
    world, top = avatar.world(), avatar.place("head")
    assert np.allclose(world[first["node"]][:3, 3] - top, [0, 0.1, -0.1], atol=1e-4)
    assert np.allclose(world[tip["node"]][:3, 3] - top, [0, -0.07, -0.1], atol=1e-4)
    assert np.allclose([first["stiffness"], *first["gravityDir"]], [0.8, 0, 0, -1], atol=1e-4)
    assert np.allclose(physics["colliders"][0]["shape"]["sphere"]["offset"], [0.02, 0.1, 0.03], atol=1e-4)
    assert "center" not in physics["springs"][0] and "thumbnailImage" not in vrm["meta"]
    assert vrm["expressions"]["preset"]["surprised"]["morphTargetBinds"][0]["weight"] == pytest.approx(0.7)
    toon = avatar.json["materials"][0]["extensions"]["VRMC_materials_mtoon"]
    assert np.allclose(toon["shadeColorFactor"], 0.214, atol=1e-3)
    shop.assert_valid(avatar)


def test_meta_names_an_author_and_reports_a_notice_that_is_lost(shop, rigged):
    model = save(shop, rigged.path)
    model.json["extensions"]["VRMC_vrm"]["meta"].update(authors=[""], copyrightInformation="(c) a studio")
    assert save(shop, model).json["extensions"]["VRMC_vrm"]["meta"]["authors"] == ["Unknown"]
    assert "copyright" in str(save(shop, model, "--vrm-version", "0.x").said["dropped"])


def test_a_mirrored_rig_gets_bones_of_positive_scale(shop, person):
    model = shop.call("rig", person)
    model.put_under(scale=[-1, 1, 1])
    avatar = save(shop, model)
    bones = [bone["node"] for bone in avatar.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].values()]
    assert min(min(avatar.nodes[n].get("scale", [1])) for n in bones) > 0
