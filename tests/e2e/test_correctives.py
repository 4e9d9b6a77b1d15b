import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import run
from glb import Glb


@pytest.fixture
def hero(shop):
    return shop.sample(rigged=True)


def shape_named(result, name):
    return next(shape for shape in result.said["shapes"] if shape["name"] == "corrective_" + name)


def moments(shop, path, *times):
    """The triangles' corners as three.js plays the first clip; None is the rest pose."""
    asked = [{"clip": None if time is None else "bend", "index": 0, "time": time} for time in times]
    (answer,) = shop.ask_node([{"file": path, "moments": asked, "corners": True}])
    return [np.reshape(moment, (-1, 3, 3)) for moment in answer["moments"]]


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def with_bend(path, shape):
    """Its one clip turns the shape's joint at an even pace, to the full angle after a second."""
    model = Glb(path)
    node, times = model.node(shape["joint"]), np.linspace(0, 1.25, 6)
    turns = Rotation.from_rotvec(np.outer(times * np.radians(shape["angle"]), shape["axis"]))
    keys = (Rotation.from_quat(model.nodes[node].get("rotation", [0, 0, 0, 1])) * turns).as_quat()
    model.json["animations"] = [{
        "name": "bend", "samplers": [{"input": model.add_array(times), "output": model.add_array(keys)}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": "rotation"}}],
    }]
    return model


def weights_of(model):
    (clip,) = model.json["animations"]
    (sampler,) = [clip["samplers"][c["sampler"]] for c in clip["channels"] if c["target"]["path"] == "weights"]
    times = model.array(sampler["input"]).ravel()
    return times, model.array(sampler["output"]).reshape(len(times), -1)


def shaped_mesh(model):
    return next(mesh for mesh in model.json["meshes"] if "correctives" in mesh.get("extras", {}))


@pytest.mark.parametrize("name, hard", [("elbow_left", False), ("knee_right", False), ("elbow_right", True)])
def test_a_hinge_gets_its_volume_back_in_an_engine_and_nothing_changes_at_rest(shop, rigged, name, hard):
    if hard:
        rigged.set_weights(np.eye(len(rigged.joints))[rigged.weights().argmax(axis=1)])
    source = shop.save(rigged)
    shape = shape_named(shop.call("correctives", source), name)
    bare = shop.save(with_bend(source, shape))
    before, after = (moments(shop, path, None, 0.5, 1) for path in (bare, shop.call("correctives", bare).path))
    assert shape["angle"] == 120 and abs(before[0] - after[0]).max() == 0
    lost, left = ([volume(each[0]) - volume(bent) for bent in each[1:]] for each in (before, after))
    assert lost[1] == pytest.approx(shape["lost"], rel=0.02) and lost[1] > 1e-5
    assert lost[1] - left[1] == pytest.approx(shape["restored"], rel=0.02)
    assert max(map(abs, left)) < (0.5 if hard else 0.1) * lost[1]  # with no blend of weights, it can only swell


def test_the_file_says_what_drives_each_shape_and_the_keys_follow_that(shop, rigged):
    first = shop.call("correctives", rigged.path)
    assert {shape["role"][:3] + shape["role"][-3:] for shape in first.said["shapes"]} == {
        "arm[0]", "arm[1]", "leg[0]", "leg[1]"}
    shape = shape_named(first, "elbow_left")
    result = shop.call("correctives", with_bend(rigged.path, shape))
    extras = shaped_mesh(result)["extras"]
    saved = next(each for each in extras["correctives"]["shapes"] if each["name"] == shape["name"])
    assert extras["correctives"]["version"] == 1 and saved.items() <= shape.items()
    assert result.world()[result.node(saved["joint"]), :3, :3] @ saved["axis"] == pytest.approx(
        saved["world_axis"], abs=1e-5)
    times, weights = weights_of(result)
    own = extras["targetNames"].index(saved["name"])
    assert weights[:, own] == pytest.approx(np.interp(times * 120, *np.transpose(saved["curve"])), abs=1e-3)
    assert np.delete(weights, own, axis=1).max() < 1e-9


def test_a_model_keeps_its_own_morphs_and_their_keys_however_often_it_is_run(shop, rigged):
    model = with_bend(rigged.path, shape_named(shop.call("correctives", rigged.path), "elbow_left"))
    node, primitive = max(model.primitives(), key=lambda each: len(model.array(each[1]["indices"])))
    primitive["targets"] = [{"POSITION": model.add_array(model.array(primitive["attributes"]["POSITION"]) * 0.1)}]
    model.json["meshes"][model.nodes[node]["mesh"]].update(weights=[0.25], extras={"targetNames": ["grow"]})
    clip = model.json["animations"][0]
    clip["samplers"].append({"input": model.add_array([0, 0.41, 1.25]), "output": model.add_array([0, 1, 0.5])})
    clip["channels"].append({"sampler": 1, "target": {"node": node, "path": "weights"}})
    once = shop.call("correctives", model)
    twice = shop.call("correctives", once.path, "--corrected", "hinges")
    for result in once, twice:
        mesh, (times, weights) = shaped_mesh(result), weights_of(result)
        assert mesh["extras"]["targetNames"] == ["grow"] + [shape["name"] for shape in result.said["shapes"]]
        assert mesh["weights"] == [0.25] + [0] * len(result.said["shapes"]) and weights[:, 0].max() == 1
        assert weights[:, 0] == pytest.approx(np.interp(times, [0, 0.41, 1.25], [0, 1, 0.5]), abs=1e-5)
    assert len(twice.said["shapes"]) == 4
    shop.assert_valid(once, twice)


def test_another_format_gets_the_drivers_beside_it_in_the_targets_names(hero, tmp_path):
    assert run("correctives", hero, "--target", "unreal", "-o", tmp_path / "hero.fbx").returncode == 0
    shapes = json.loads((tmp_path / "hero.correctives.json").read_text())["shapes"]
    assert {shape["name"]: shape["joint"] for shape in shapes}["corrective_elbow_left"] == "lowerarm_l"
    assert b"corrective_elbow_left" in (tmp_path / "hero.fbx").read_bytes()


def test_a_body_with_no_limbs_gets_none(shop):
    result = shop.call("correctives", shop.sample("serpentine", rigged=True))
    assert result.said["shapes"] == [] and "no_correctives" in result.codes
