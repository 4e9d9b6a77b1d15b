"""--hints and --save-hints."""

import json

import numpy as np
import pytest

from driver import assert_clean_rig
from glb import Glb

ELBOW = "arm[0].left[1]"


def hints_file(shop, *joints, **fields):
    path = shop.new_path(".json")
    path.write_text(json.dumps({"version": 1, "joints": joints, **fields}))
    return path


@pytest.mark.parametrize("plan, options", [("biped", ["--root", "--twist"]), ("biped", ["--names", "tripo"]),
                                           ("octopod", []), ("serpentine", [])])
def test_saved_hints_give_the_same_joints(shop, plan, options):
    path = shop.new_path(".json")
    first = shop.call("rig", shop.sample(plan), *options, "--save-hints", path)
    second = shop.call("rig", shop.sample(plan), *options, "--hints", path)
    assert second.names == first.names
    assert abs(second.world()[second.joints] - first.world()[first.joints])[:, :3, 3].max() < 1e-5


@pytest.mark.parametrize("joint", [{"role": ELBOW}, {"name": "mixamorig:LeftForeArm"}, {"name": "LeftForeArm"}])
def test_a_pin_moves_its_joint_and_the_weights_but_not_the_other_side(shop, person, rigged, joint):
    place = 0.7 * rigged.place(ELBOW) + 0.3 * rigged.place("arm[0].left[2]")
    rig = shop.call("rig", person, "--hints", hints_file(shop, {**joint, "position": place.tolist()}))
    assert_clean_rig(rig)
    assert np.allclose(rig.place(ELBOW), place, atol=1e-5)
    assert np.allclose(rig.place("arm[0].right[1]"), rigged.place("arm[0].right[1]"), atol=0.01)
    assert rig.share(rig.joint(ELBOW)).sum() < rigged.share(rigged.joint(ELBOW)).sum() - 5


def test_both_sides_mirror_across_the_body_wherever_it_stands(shop, person, rigged):
    model = Glb(person)
    model.put_under(translation=[0, 0, 5], rotation=[0, 0.5**0.5, 0, 0.5**0.5])
    x, y, z = rigged.place(ELBOW) + [0.02, -0.02, 0]
    pins = hints_file(shop, {"role": ELBOW, "position": [z, y, 5 - x], "sides": "both"})
    assert np.allclose(shop.call("rig", model, "--hints", pins).place("arm[0].right[1]"), [z, y, 5 + x], atol=0.01)


def test_a_socket_can_be_pinned(shop, person):
    pins = hints_file(shop, {"role": "head.socket", "position": [0, 1.5, 0.2]})
    rig = shop.call("rig", person, "--sockets", "--hints", pins)
    assert np.allclose(rig.place("head.socket"), [0, 1.5, 0.2], atol=1e-5)


def test_a_flag_wins_over_the_file(shop, person):
    path = hints_file(shop, plan="avian")
    assert shop.call("rig", person, "--hints", path).said["plan"] == "avian"
    assert shop.call("rig", person, "--hints", path, "--plan", "biped").said["plan"] == "biped"


HERE = {"position": [0.3, 1.2, 0]}


@pytest.mark.parametrize("joints, fields, advice", [
    ([], {"joint": []}, "did you mean 'joints'?"),
    ([], {"version": 2, "bones": []}, "newer"),
    ([], {"version": None}, '"version": 1'),
    ([], {"plan": "bipde"}, "did you mean 'biped'?"),
    ([], {"up": [0, 0, 0]}, "points nowhere"),
    ([{"role": ELBOW, "postion": [0, 0, 0]}], {}, "joints[0]: unknown key 'postion'; did you mean 'position'?"),
    ([{"role": ELBOW, "position": [0, "1", 0]}], {}, "3 numbers"),
    ([{"role": ELBOW, "position": [0, 1]}], {}, "three numbers"),
    ([HERE], {}, "which joint"),
    ([{"role": ELBOW, "position": [30, 120, 0]}], {}, "far outside"),
    ([{"role": ELBOW, **HERE}] * 2, {}, "twice"),
    ([{"role": "head", "sides": "both", **HERE}], {}, "no twin"),
    ([{"name": "LeftForArm", **HERE}], {}, "did you mean 'mixamorig:LeftForeArm'?"),
    ([{"role": "arm[0].lfet[1]", **HERE}], {}, f"did you mean '{ELBOW}'?"),
    ([{"role": "arm[3].left[1]", **HERE}], {}, f"did you mean '{ELBOW}'?"),
])
def test_a_fault_is_named_with_its_place(shop, person, joints, fields, advice):
    path = hints_file(shop, *joints, **fields)
    message = shop.refusal("rig", person, "--hints", path)
    assert str(path) in message and advice in message


def test_broken_json_gives_its_line(shop, person, tmp_path):
    (tmp_path / "h.json").write_text('{\n"version": 1\n"joints": []}')
    assert "line 3" in shop.refusal("rig", person, "--hints", tmp_path / "h.json")
