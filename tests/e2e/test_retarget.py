"""`retarget`, and the clips of a rig that `rig` replaces."""

import json
import shutil
import sys

import numpy as np
import pytest

from capture import write_glide
from driver import ROOT, run
from glb import Glb
from scramble import scrambled

sys.path.append(str(ROOT / "bench"))
from skinned_motion import Figure, seam  # noqa: E402


@pytest.fixture
def walker(shop, rigged):
    return shop.call("animate", rigged.path, "--clips", "walk").path


@pytest.fixture
def take(tmp_path):
    return write_glide(tmp_path / "glide.bvh")


def last_clip(path):
    figure = Figure(path)
    return figure, figure.play(figure.json["animations"][-1])


def path_of(figure, clip, role):
    return clip.worlds[:, figure.roles[role], :3, 3]


def apart(one, other):
    """The distance between two files' vertices in their last clips, as a share of the size."""
    (figure, clip), second = last_clip(one), Figure(other)
    points = second.play(second.json["animations"][-1], clip.times).points
    return np.linalg.norm(clip.points - points, axis=-1) / figure.size


def test_a_scrambled_copy_moves_as_the_original(shop, walker):
    copy = shop.call("retarget", scrambled(Glb(walker)), "--motion", walker, "--no-contacts")
    assert apart(walker, copy.path).max() < 1e-3


@pytest.mark.parametrize("travel", [(), ("--root-motion",)])
def test_feet_stay_planted_on_another_body(shop, walker, travel):
    other = shop.call("rig", shop.sample(), "--names", "unreal").path
    result = shop.call("retarget", other, "--motion", walker, *travel)
    figure, clip = last_clip(result.path)
    assert clip.terms["loop"] and clip.terms["speed"] > 0 and seam(clip) <= 1
    assert clip.terms["root_motion"] == ("root" if travel else "in_place")
    assert len(figure.slides(clip)) >= 2 and max(figure.slides(clip)) < 0.5 and figure.sinking(clip) < 0.5
    twist = figure.roles["arm[0].left[0].twist[0]"]
    assert twist in [channel["target"]["node"] for channel in result.json["animations"][-1]["channels"]]


def test_a_capture_loses_its_t_pose_and_its_place_and_keeps_hands_clear(shop, rigged, take):
    loose, fixed = (shop.call("retarget", rigged.path, "--motion", take, *more) for more in (["--no-contacts"], []))
    (told,) = loose.said["clips"]
    assert (told["name"], told["frames"], told["root_motion"]) == ("glide", 31, "in_place")
    assert 1 < told["speed"] < 2 and abs(told.get("heading", 0)) < 1
    figure, clip = last_clip(loose.path)
    shoulder, elbow, wrist = (path_of(figure, clip, f"arm[0].left[{i}]")[0] for i in range(3))
    wanted = [np.cos(np.radians(100)), -np.sin(np.radians(100)), 0]
    assert np.dot(elbow - shoulder, wanted) / np.linalg.norm(elbow - shoulder) > np.cos(np.radians(2))
    assert path_of(*last_clip(fixed.path), "arm[0].left[2]")[0, 0] > wrist[0] + 0.02 * figure.size


def test_a_folder_adds_clips_named_for_files_and_changes_nothing_else(shop, walker, take, tmp_path):
    shutil.copy(take, tmp_path / "walk.bvh")
    before, after = Glb(walker), shop.call("retarget", walker, "--motion", tmp_path, "--fps", 10)
    assert [(clip["name"], clip["frames"]) for clip in after.said["clips"]] == [("glide", 11), ("walk_2", 11)]
    assert after.nodes == before.nodes and np.array_equal(after.weights(), before.weights())
    assert np.array_equal(next(Figure(after.path).clips()).points, next(Figure(walker).clips()).points)
    shop.assert_valid(after)


def test_a_vrma_gives_its_roles(shop, rigged, take, tmp_path):
    model = shop.call("convert", take)
    names = {"hips": "Hips", "spine": "Spine", "neck": "Neck", "head": "Head"}
    limbs = {"UpperLeg": "UpLeg", "LowerLeg": "Leg", "Foot": "Foot", "UpperArm": "Arm", "LowerArm": "ForeArm"}
    names |= {side.lower() + bone: side + own for side in ("Left", "Right") for bone, own in limbs.items()}
    bones = {bone: {"node": model.node(name)} for bone, name in names.items()}
    for n, node in enumerate(model.nodes):
        node.update(name=f"n{n}", extras={})
    del model.json["skins"]
    model.json["extensionsUsed"] = ["VRMC_vrm_animation"]
    model.json["extensions"] = {"VRMC_vrm_animation": {"specVersion": "1.0", "humanoid": {"humanBones": bones}}}
    (tmp_path / "clips").mkdir()
    model.save(tmp_path / "clips" / "glide.vrma")
    shop.call("retarget", rigged.path, "--motion", tmp_path / "clips", "--save-map", tmp_path / "map.json")
    pairs = {pair["role"]: pair["from"] for pair in json.loads((tmp_path / "map.json").read_text())["pairs"]}
    assert pairs["leg[0].right[1]"] == f"n{bones['rightLowerLeg']['node']}"
    assert pairs["arm[0].left[2]"] == f"n{bones['leftLowerArm']['node']}"  # the file calls no joint a hand


def test_a_map_round_trips_and_corrects(shop, rigged, take, tmp_path):
    path = tmp_path / "map.json"
    plain = shop.call("retarget", rigged.path, "--motion", take, "--save-map", path)
    assert apart(plain.path, shop.call("retarget", rigged.path, "--motion", take, "--map", path).path).max() == 0
    pairs = [{"joint": "arm[0].right[0]", "from": None, "offset": [0, 0, -90]}]
    path = tmp_path / "edited.json"
    path.write_text(json.dumps({"version": 1, "pairs": pairs, "ignore": ["arm[0].left[0]"]}))
    figure, clip = last_clip(shop.call("retarget", rigged.path, "--motion", take, "--map", path).path)
    left, right = (np.diff([path_of(figure, clip, f"arm[0].{side}[{i}]")[0] for i in (0, 1)], axis=0)[0]
                   for side in ("left", "right"))
    rest = rigged.place("arm[0].left[1]") - rigged.place("arm[0].left[0]")
    assert np.linalg.norm(left - rest) < 0.2 * np.linalg.norm(rest) and right[1] > 0
    path.write_text(json.dumps({"version": 1, "pairs": [{"joint": "head", "from": "Haed"}]}))
    message = shop.refusal("retarget", rigged.path, "--motion", take, "--map", path)
    assert "edited.json" in message and "pairs[0]" in message and "Haed" in message


def test_motion_that_fits_nothing_is_refused(shop, rigged, take):
    message = shop.refusal("retarget", shop.sample("serpentine", rigged=True), "--motion", take)
    assert all(word in message for word in ("glide.bvh", "biped", "arm[0].left", "serpentine", "tail"))
    assert "no clips" in shop.refusal("retarget", rigged.path, "--motion", rigged.path)
    assert run("retarget", rigged.path).returncode == 2


def test_a_replaced_rigs_clips_come_along(shop, walker):
    again = shop.call("rig", scrambled_names(walker), "--names", "unreal")
    assert "clips_refitted" in again.codes and last_clip(again.path)[1].terms["loop"]
    assert apart(walker, again.path).mean() < 0.005
    assert "animations" not in shop.call("rig", walker, "--no-clips").json


def scrambled_names(path):
    model = Glb(path)
    for n in model.joints:
        model.nodes[n].update(name=f"bone{n}", extras={})
    return model
