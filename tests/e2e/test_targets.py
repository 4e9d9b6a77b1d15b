"""`convert`, and the targets that every command takes."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from driver import ROOT, Result, run
from glb import Glb

TARGETS = {path.stem: json.loads(path.read_text()) for path in sorted((ROOT / "data/targets").iterdir())}
HIPS = {"unity": "Hips", "unreal": "pelvis", "godot": "Hips", "roblox": "LowerTorso", "vrm": "hips"}


def said(*arguments, code=0):
    done = run(*arguments, "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def add_map(model, size, colour, encoding="PNG"):
    stream = io.BytesIO()
    Image.new("RGB", size, colour).save(stream, encoding)
    accessor = model.add_array(np.frombuffer(stream.getvalue(), "u1"), "u1")
    view = model.json["accessors"].pop(accessor)["bufferView"]
    model.json["images"].append({"bufferView": view, "mimeType": "image/" + encoding.lower()})
    model.json["textures"].append({"source": len(model.json["images"]) - 1})
    return {"index": len(model.json["textures"]) - 1}


@pytest.fixture
def mapped(shop, person):
    model = Glb(person)
    material = model.json["materials"][0]
    material["name"] = "skin/a"
    material["pbrMetallicRoughness"].update(
        metallicRoughnessTexture=add_map(model, (64, 16), (0, 200, 100)), metallicFactor=0.5, roughnessFactor=1
    )
    material["occlusionTexture"] = add_map(model, (8, 8), (30, 0, 0))
    material["normalTexture"] = add_map(model, (40, 40), (128, 160, 250), "JPEG")
    return shop.save(model)


@pytest.mark.parametrize("target", sorted(HIPS))
def test_a_target_chooses_the_format_and_the_names(target, person, tmp_path):
    answer = said("rig", shutil.copy(person, tmp_path / "a.glb"), "--target", target)
    assert answer["output"] == f"{tmp_path}/a.rig.{TARGETS[target]['format']}"
    back = Result(run("convert", answer["output"], "-o", tmp_path / "back.glb", "--json"))
    assert back.nodes[back.joint("spine[0]")]["name"] == HIPS[target]
    assert np.ptp(back.points()[:, 1]) == pytest.approx(np.ptp(Glb(person).points()[:, 1]), rel=0.03)
    if TARGETS[target].get("rest") == "t":
        assert back.place("arm[0].left[2]")[1] == pytest.approx(back.place("arm[0].left[0]")[1], abs=0.01)


def test_humanoid_poses_leave_a_quadruped_alone(shop):
    fox = shop.sample("quadruped", rigged=True)
    result = shop.call("convert", fox, "--target", "godot")
    assert "rest_kept" in result.codes and abs(result.points() - Glb(fox).points()).max() < 1e-5


def test_the_command_line_wins_over_a_target(shop, person):
    result = shop.call("rig", person, "--target", "godot", "--root=false", "--rest", "keep", "--names", "mixamo")
    assert result.names[0] == "mixamorig:Hips" and abs(result.points() - Glb(person).points()).max() < 1e-5


def test_a_target_of_your_own_finds_its_files_beside_it(shop, person, tmp_path):
    reference = shop.call("rig", person, "--names", "plain")
    shutil.copy(reference.path, tmp_path / "base.glb")
    target = tmp_path / "crowd.json"
    target.write_text('\ufeff{"version": 1,\r\n"like": "base.glb", "names": "unreal", "root": true, "influences": 2}')
    result = shop.call("rig", person, "--target", target)
    assert result.names == reference.names and (result.weights() > 0).sum(axis=1).max() == 2


@pytest.mark.parametrize(
    "text, advice",
    [
        ('{"version": 1, "bugdet": 5}', "did you mean 'budget'?"),
        ('{"version": 1, "rest": "x"}', "rest: --rest takes one of"),
        ('{"version": 1, "budget": {}}', "budget: expected"),
        ('{"version": 1, "save-hints": "a.json"}', "cannot set"),
        ('{"version": 2}', "newer"),
        ('{"budget": 5}', '"version": 1'),
    ],
)
def test_a_wrong_target_is_refused_with_its_place(shop, person, tmp_path, text, advice):
    (tmp_path / "mine.json").write_text(text)
    message = shop.refusal("convert", person, "--target", tmp_path / "mine.json")
    assert "mine.json" in message and advice in message


def test_budgets_are_reported_and_nothing_is_removed(shop, rigged):
    result = shop.call("convert", rigged.path, "--budget", 100, "--max-joints", 5)
    assert {"over_triangle_budget", "over_joint_budget"} <= set(result.codes)
    assert result.names == rigged.names and len(result.triangles()) == result.said["triangles"] > 100


def test_twelve_unsorted_influences_are_capped_to_the_heaviest(shop):
    model = Glb(shop.sample(rigged=True))
    blurred = model.weights() + np.random.default_rng(1).uniform(0, 0.02, model.weights().shape)
    blurred[blurred < np.sort(blurred)[:, -12:-11]] = 0
    blurred /= blurred.sum(axis=1, keepdims=True)
    model.set_weights(blurred, slots=12, shuffle=True)
    result = shop.call("convert", model, "--influences", 4)
    blurred[blurred < np.sort(blurred)[:, -4:-3]] = 0
    assert abs(result.weights() - blurred / blurred.sum(axis=1, keepdims=True)).max() < 1e-5
    assert any(" mm" in finding["message"] for finding in result.said["findings"])


def test_textures_shrink_in_their_own_shape_and_encoding(shop, mapped):
    result = shop.call("convert", mapped, "--max-texture", 32)
    images = [Image.open(io.BytesIO(image)) for image in result.images()]
    assert [(image.size, image.format) for image in images[-3:]] == [
        ((32, 8), "PNG"),
        ((8, 8), "PNG"),
        ((32, 32), "JPEG"),
    ]
    assert images[-3].getpixel((3, 3)) == (0, 200, 100) and result.images()[-2] == Glb(mapped).images()[-2]


@pytest.mark.parametrize(
    "packing, maps",
    [
        ("unity", {"Mask": (50, 30, 255, 55)}),
        ("unreal", {"ORM": (30, 200, 50)}),
        ("separate", {"Metalness": (50, 50, 50), "Roughness": (200, 200, 200)}),
    ],
)
def test_maps_are_packed_for_the_engine(mapped, tmp_path, packing, maps):
    answer = said("convert", mapped, "--packing", packing, "-o", tmp_path / "a.glb")
    assert {path: Image.open(path).getpixel((1, 1)) for path in answer["files"]} == {
        f"{tmp_path}/a_skin_a_{name}.png": pixel for name, pixel in maps.items()
    }


def test_each_clip_gets_a_file_of_its_own(shop, tmp_path):
    model = Glb(shop.sample(rigged=True))
    (clip,) = model.json["animations"]
    model.json["animations"] = [{**clip, "name": name} for name in ("../Run", "../run")]
    answer = said("convert", shop.save(model), "--split-clips", "-o", tmp_path / "a.glb")
    assert answer["files"] == [f"{tmp_path}/a@.._Run.glb", f"{tmp_path}/a@.._run_2.glb"]
    mesh, first = Glb(tmp_path / "a.glb"), Glb(tmp_path / "a@.._Run.glb")
    assert "animations" not in mesh.json and "meshes" not in first.json and first.names == mesh.names
    assert len(first.json["animations"][0]["channels"]) == len(clip["channels"])
    assert [each["errors"] for each in shop.ask_node([{"file": file} for file in answer["files"]])] == [[], []]


def test_the_result_keeps_the_input_s_format_where_that_holds_it(person, tmp_path):
    said("convert", person, "-o", tmp_path / "a.obj")
    assert said("convert", tmp_path / "a.obj")["output"].endswith("a.convert.obj")
    assert said("rig", tmp_path / "a.obj")["output"].endswith("a.rig.glb")
    assert any("skeleton" in text for text in said("rig", person, "-o", tmp_path / "b.obj")["dropped"])


def test_a_file_beside_the_result_never_replaces_an_input(person, tmp_path):
    (texture,) = [file for file in said("convert", person, "-o", tmp_path / "a.obj")["files"] if file.endswith(".png")]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (tmp_path / "a.obj").rename(tmp_path / "b.obj")
    answer = said("convert", tmp_path / "b.obj", "--max-texture", 4, "-o", tmp_path / "a.obj", code=2)
    assert "would replace" in answer["findings"][-1]["message"]
    assert all(path.read_bytes() == data for path, data in before.items() if path.name != "a.obj")


def test_an_option_of_a_stage_that_did_not_run_is_reported(shop, rigged):
    assert "option_unused" in shop.call("pose", rigged.path, "--rest", "t", "--plan", "biped").codes


def test_unreal_s_ik_joints_follow_a_new_rest_pose(shop):
    result = shop.call("rig", shop.sample(arm_angle=0), "--target", "unreal")
    hand, goal = result.world()[[result.node("hand_l"), result.node("ik_hand_l")]]
    assert abs(hand - goal).max() < 1e-4 and hand[1, 3] < result.place("arm[0].left[0]")[1] - 0.2
