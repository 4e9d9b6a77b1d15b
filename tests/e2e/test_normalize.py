"""sinew normalize: bearing, size, ground and frozen transforms."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import assert_clean_rig
from glb import Glb
from props import box, cart, table, write_obj
from test_pose import SMALL, add_clip, play

Z_UP = Rotation.from_euler("x", 90, degrees=True)
ORIENTATIONS = Rotation.create_group("O")


@pytest.fixture
def artist(shop):
    return Glb(shop.sample(rigged=True, triangles=SMALL))


def assert_near(a, b, tolerance=1e-4):
    assert abs(a - b).max() < tolerance


def assert_unscaled(model):
    assert all(node.get("scale", [1, 1, 1]) == [1, 1, 1] for node in model.nodes)


def assert_moves_as(result, truth, key=7):
    shift = result.points().mean(axis=0) - truth.points().mean(axis=0)
    assert_near(play(result, key).points(), play(truth, key).points() + shift)


def test_a_model_that_is_right_is_left_alone(shop):
    for path in (shop.sample(), shop.sample(stride=1), shop.sample("quadruped", rigged=True), shop.sample("mug")):
        once = shop.call("normalize", path)
        assert once.said["turned"] == 0 and once.said["scale"] == 1
        assert (shop.call("normalize", once.path).points() == once.points()).all()


def test_a_turned_creature_is_stood_up_sized_and_grounded(shop, person):
    model, truth = Glb(person), Glb(person).points()
    turn = Z_UP * Rotation.from_euler("y", 130, degrees=True)
    model.put_under(rotation=turn.as_quat().tolist(), scale=[40] * 3, translation=[5, 90, -7])
    result = shop.call("normalize", model, "--height", "120cm")
    points = result.points()
    assert_near(np.array([points[:, 1].min(), points[:, 1].max()]), [0, 1.2])
    assert_near(points, truth * 1.2 / np.ptp(truth[:, 1]), 0.04)
    assert_near(result.world(), np.eye(4), 1e-9)


@pytest.mark.parametrize("baked", [False, True])
def test_a_rig_stands_up_from_all_24_orientations(shop, artist, baked):
    truth = shop.call("normalize", artist).points()
    for turn in ORIENTATIONS:
        model = Glb(shop.sample(rigged=True, triangles=SMALL))
        model.put_under(rotation=turn.as_quat().tolist())
        if baked:
            model = shop.call("normalize", model, "--up", "+y", "--forward", "+z")
        points = shop.call("normalize", model).points()
        assert_near(points - points.mean(axis=0), truth - truth.mean(axis=0), 1e-3)


def test_centimetres_under_a_hundredth_come_out_at_unit_scale(shop, artist):
    model = Glb(shop.save(artist))
    model = shop.call("normalize", model, "--height", str(100 * np.ptp(model.points()[:, 1])))
    model.put_under(scale=[0.01] * 3)
    result = shop.call("normalize", model)
    assert_unscaled(result)
    assert abs(result.world()[result.joints] @ result.inverse_binds() - np.eye(4)).max() < 1e-5
    assert_moves_as(result, artist)
    shop.assert_valid(result)


def test_our_own_rig_stays_clean(shop, rigged):
    rigged.put_under(rotation=Rotation.from_euler("y", 15, degrees=True).as_quat().tolist(), scale=[3] * 3)
    result = shop.call("normalize", rigged, "--height", "2m")
    assert abs(result.said["turned"] - 15) < 1
    assert_unscaled(result)
    assert_clean_rig(shop.call("normalize", shop.call("rig", shop.sample()).path, "--height", "2m"))


def test_a_scaled_sword_keeps_its_path_and_a_stretched_arm_its_shape(shop, artist):
    blade = {
        "attributes": {"POSITION": artist.add_array(np.eye(3) / 500)},
        "indices": artist.add_array([0, 1, 2], "u2"),
    }
    artist.json["meshes"].append({"primitives": [blade]})
    artist.add_node(artist.joint("arm[0].left[2]"), name="sword", mesh=len(artist.json["meshes"]) - 1, scale=[100] * 3)
    result = shop.call("normalize", artist)
    assert_unscaled(result)
    assert_moves_as(result, Glb(shop.save(artist)))
    artist.json.pop("animations")
    artist.nodes[artist.joint("arm[0].right[0]")]["scale"] = [1, 1.5, 1]
    result = shop.call("normalize", artist)
    assert_unscaled(result)
    assert_near(result.points(), artist.points() + result.said["moved"])


def test_a_mirror_is_frozen_with_faces_still_outward(shop):
    model = shop.call("convert", write_obj(shop.new_path(".obj"), table()))
    model.put_under(scale=[-1, 2, 1])
    result = shop.call("normalize", model)
    a, b, c = np.moveaxis(result.points()[result.triangles()], 1, 0)
    assert np.einsum("ij,ij", a, np.cross(b, c)) > 0
    assert_unscaled(result)
    assert_near(np.ptp(result.points(), axis=0), [1.4, 1.5, 0.8])


def test_a_mechanism_keeps_its_pivots_axes_and_clip(shop):
    parted = shop.call("parts", write_obj(shop.new_path(".obj"), cart()))
    wheels = [n for n, node in enumerate(parted.nodes) if node["name"].startswith("wheel")]
    add_clip(parted, wheels[0], "rotation", [[0, 0, 0, 1], [0.6, 0, 0, 0.8]])
    truth = Glb(shop.save(parted))
    parted.put_under(rotation=Z_UP.as_quat().tolist(), scale=[100] * 3)
    result = shop.call("normalize", parted, "--height", "0.8", "--up", "+z", "--forward", "-y")
    assert len(wheels) == 4 and all(result.parent(n) == truth.parent(n) for n in wheels)
    assert_near(result.world()[wheels], truth.world()[wheels])
    assert_near(np.abs([result.nodes[n]["extras"]["sinew"]["part"]["axis"] for n in wheels]), [1, 0, 0], 1e-3)
    assert_unscaled(result)
    assert_moves_as(result, truth, 1)


def test_a_prop_goes_by_its_base_and_its_mirror_plane(shop):
    askew = Z_UP * Rotation.from_euler("y", 25, degrees=True)
    result = shop.call("normalize", write_obj(shop.new_path(".obj"), [askew.apply(each) + 3 for each in table()]))
    assert_near(np.ptp(result.points(), axis=0), [1.4, 0.75, 0.8], 0.02)
    assert (result.points()[:, 1] < 1e-4).sum() >= 16 and np.ptp(
        result.points()[result.points()[:, 1] > 0.74, 0]
    ) > 1.35
    picture = [box((0, 0, 0.02), (0.4, 0.3, 0.02))]
    assert shop.call("normalize", write_obj(shop.new_path(".obj"), picture)).said["turned"] == 0


def test_what_cannot_be_done_is_refused(shop, person):
    assert "one line" in shop.refusal("normalize", person, "--up", "+y", "--forward", "-y", code=2)
    floor = shop.new_path(".obj")
    floor.write_text("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n")
    assert "--up" in shop.refusal("normalize", floor, "--height", "1m")


@pytest.mark.parametrize("plan", ["quadruped", "hexapod", "octopod"])
def test_a_rigged_beast_that_carries_its_head_high_stands_up_from_z_up(shop, plan):
    model = shop.call("rig", shop.sample(plan))
    worlds = model.world()
    worlds[model.joint("head"), 1, 3] += 0.3 * np.ptp(model.points(), axis=0).max()
    model.set_world({model.joint("head"): worlds[model.joint("head")]})
    model.bind_at_rest()
    model.put_under(rotation=[0.5**0.5, 0, 0, 0.5**0.5])
    assert shop.call("normalize", model).said["up"] == pytest.approx([0, 0, 1], abs=1e-4)
