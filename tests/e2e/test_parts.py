"""sinew parts: nodes, pivots, caps, hints, bones, slots and a character's gear."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import assert_clean_rig
from glb import Glb


def tube(rings, sides=4, ends=(True, True), wraps=False):
    """Triangles turned round Y from (radius, height) pairs. With four sides, a radius is half the width."""
    turn = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    around = np.stack([np.sin(turn), 0 * turn, np.cos(turn)], axis=1) / np.cos(np.pi / sides)
    loops = [around * radius + [0, height, 0] for radius, height in rings]
    faces = []
    for low, high in zip(loops, loops[1:] + loops[:1] * wraps):
        low_next, high_next = np.roll(low, -1, axis=0), np.roll(high, -1, axis=0)
        faces += [np.stack(each, axis=1) for each in ((low, low_next, high_next), (low, high_next, high))]
    for loop, wanted in zip((loops[0][::-1], loops[-1]), ends):
        if wanted and not wraps:
            faces.append(np.array([(loop[0], loop[k], loop[k + 1]) for k in range(1, sides - 1)]))
    return np.concatenate(faces)


def box(low, high):
    return (tube([(0.5, 0), (0.5, 1)]).round(6) + [0.5, 0, 0.5]) * np.subtract(high, low) + low


def add_object(model, name, triangles, parent=None, colours=None, **fields):
    attributes = {"POSITION": model.add_array(triangles.reshape(-1, 3))}
    if colours is not None:
        attributes["COLOR_0"] = model.add_array(colours)
    primitive = {"attributes": attributes, "indices": model.add_array(np.arange(3 * len(triangles)), "u4")}
    model.json["meshes"].append({"primitives": [{**primitive, "material": 0}]})
    return model.add_node(parent, name=name, mesh=len(model.json["meshes"]) - 1, **fields)


def scene(**objects):
    model = Glb.__new__(Glb)
    model.nodes, model.binary = [], bytearray()
    model.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "nodes": model.nodes, "meshes": [],
                  "bufferViews": [], "accessors": [],
                  "materials": [{"name": "paint", "pbrMetallicRoughness": {"roughnessFactor": 0.25}}]}
    for name, triangles in objects.items():
        add_object(model, name, triangles)
    return model


def faces(model, name=None):
    return model.points(name)[model.triangles(name)]


def volume(triangles):
    return np.linalg.det(triangles).sum() / 6


def open_edges(triangles):
    ids = np.unique(triangles.reshape(-1, 3).round(4) + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = {(a, b) for row in ids.tolist() for a, b in zip(row, row[1:] + row[:1])}
    return sum((b, a) not in edges for a, b in edges)


def by_name(result):
    return {part["name"]: part for part in result.said["parts"]}


def hinted(shop, *parts):
    path = shop.new_path(".json")
    path.write_text(json.dumps({"version": 1, "parts": parts}))
    return "--kind", "static", "--hints", path


def assert_on_pivots(result):
    for part in result.said["parts"]:
        assert np.allclose(result.world()[result.node(part["name"]), :3, 3], part["pivot"], atol=1e-4)


def assert_same(first, second):
    assert second.said["parts"] == first.said["parts"] and second.said["kind"] == first.said["kind"]
    assert second.binary == first.binary
    assert all(second.json.get(key) == first.json.get(key) for key in ("nodes", "meshes", "materials", "skins"))


AXLES = [(x, 0.4, z) for x in (-1.05, 1.05) for z in (-1.3, 1.3)]
WHEEL = tube([(0.4, -0.12), (0.4, 0.12)], 16) @ Rotation.from_euler("z", 90, degrees=True).as_matrix()
CHASSIS = box([-0.9, 0.3, -2], [0.9, 1.3, 2])
LID = {"name": "lid", "box": [-2, 0.99, -2, 2, 2, 2], "type": "hinge", "pivot": [0, 1, -1], "axis": [1, 0, 0]}


@pytest.fixture(scope="module")
def car(shop):
    return shop.save(scene(Car=np.concatenate([CHASSIS] + [WHEEL + axle for axle in AXLES])))


def test_a_merged_car_gets_wheels_on_their_axles(shop, car):
    result = shop.call("parts", car, "--kind", "mechanical")
    body, *wheels = result.said["parts"]
    assert body["name"] == "Car" and "axis" not in body and body["parent"] is None
    assert np.allclose(sorted(np.round(wheel["pivot"], 3).tolist() for wheel in wheels), AXLES, atol=0.13)
    for wheel in wheels:
        assert (wheel["type"], wheel["parent"]) == ("spin", "Car") and abs(wheel["axis"][0]) > 0.999
        assert len(faces(result, wheel["name"])) == len(WHEEL)
    assert len({primitive["material"] for _, primitive in result.primitives()}) == 5
    assert all(each["pbrMetallicRoughness"]["roughnessFactor"] == 0.25 for each in result.json["materials"])
    assert_on_pivots(result)
    assert_same(result, shop.call("parts", result.path))


def test_saved_hints_give_the_same_parts(shop, car):
    path = shop.new_path(".json")
    first = shop.call("parts", car, "--kind", "mechanical", "--save-hints", path)
    second = shop.call("parts", car, "--kind", "mechanical", "--hints", path)
    assert second.said["parts"] == first.said["parts"]


def test_hints_correct_saved_parts(shop, car):
    first = shop.call("parts", car, "--kind", "mechanical")
    _, one, two, *_ = by_name(first)
    steering = {"name": one, "rename": "steering", "type": "hinge", "axis": [0, 2, 0], "range": [-0.5, 0.5]}
    result = shop.call("parts", first.path, *hinted(shop, steering, {"name": two, "type": "none"}))
    parts = by_name(result)
    assert len(parts) == 4 and two not in parts and len(faces(result)) == len(faces(first))
    assert [parts["steering"][key] for key in ("type", "axis", "range")] == ["hinge", [0, 1, 0], [-0.5, 0.5]]


@pytest.mark.parametrize("shape, volumes, openings", [
    (tube([(1, 0), (1, 1), (1, 1.5)]), (4, 2), 0),
    (tube([(1, 0), (1, 1), (1, 1.5), (0.8, 1.5), (0.8, 1), (0.8, 0)], wraps=True), (1.44, 0.72), 0),
    (tube([(1, 0), (1, 1), (1, 1.5)], ends=(False, True)), (4, 2), 4),
], ids=["solid", "hollow", "open below"])
def test_cuts_are_capped_and_openings_stay(shop, shape, volumes, openings):
    result = shop.call("parts", scene(Chest=shape), *hinted(shop, LID))
    chest, lid = faces(result, "Chest"), faces(result, "lid")
    assert (open_edges(chest), open_edges(lid)) == (openings, 0) and result.said["caps"] == 2
    assert np.allclose([volume(chest), volume(lid)], volumes)
    assert np.allclose(by_name(result)["lid"]["pivot"], LID["pivot"]) and result.said["kind"] == "mechanical"
    assert_on_pivots(result)


def turning_car():
    """Under a parent that is turned and scaled, with a clip that spins one wheel."""
    model = scene(Hull=CHASSIS)
    wheels = [add_object(model, f"Tyre{k}", WHEEL, 0, translation=axle) for k, axle in enumerate(AXLES)]
    turns = Rotation.from_rotvec(np.outer(np.arange(5) * np.pi / 2, [1, 0, 0])).as_quat()
    model.json["animations"] = [{
        "samplers": [{"input": model.add_array(np.arange(5.0)), "output": model.add_array(turns)}],
        "channels": [{"sampler": 0, "target": {"node": wheels[0], "path": "rotation"}}]}]
    model.put_under(name="Stage", rotation=[0, 0.5**0.5, 0, 0.5**0.5], scale=[2, 2, 2])
    return model


def at_key(model, key):
    (clip,) = model.json["animations"]
    for channel in clip["channels"]:
        values = model.array(clip["samplers"][channel["sampler"]]["output"])
        model.nodes[channel["target"]["node"]][channel["target"]["path"]] = values[key].tolist()
    return np.sort(model.points(), axis=0)


@pytest.mark.parametrize("options", [(), ("--as-bones",)])
def test_names_hierarchy_and_clips_are_kept(shop, options):
    model = turning_car()
    result = shop.call("parts", model, "--kind", "mechanical", *options)
    parts = by_name(result)
    assert {name: part["parent"] for name, part in parts.items()} == {
        "Hull": None, **{f"Tyre{k}": "Hull" for k in range(4)}}
    assert parts["Tyre0"]["type"] == "spin" and abs(parts["Tyre0"]["axis"][2]) > 0.999
    assert np.allclose(parts["Tyre0"]["pivot"], model.world()[1, :3, 3], atol=1e-5)
    assert_same(result, shop.call("parts", result.path, *options))
    if options:
        assert_clean_rig(result, influences=1)
        assert len(result.json["meshes"]) == 1
    shop.assert_valid(result)
    assert np.allclose(at_key(result, 1), at_key(model, 1), atol=1e-4)


def test_a_slide_is_scaled_and_turned_with_its_parent(shop):
    drawer = {**LID, "type": "slide", "range": [0, 0.5]}
    first = shop.call("parts", scene(Chest=tube([(1, 0), (1, 1), (1, 1.5)])), *hinted(shop, drawer))
    first.put_under(scale=[3, 3, 3], rotation=[0, 0.5**0.5, 0, 0.5**0.5])
    lid = by_name(shop.call("parts", first, "--as-bones"))["lid"]
    assert np.allclose(lid["range"] + lid["axis"], [0, 1.5, 0, 0, -1], atol=1e-5)


@pytest.mark.parametrize("low, pivot", [([2, 1, 3], [2.5, 1, 3.5]), ([0, 0, 0], [0, 0, 0])], ids=["adrift", "corner"])
def test_a_static_prop_gets_one_pivot(shop, low, pivot):
    result = shop.call("parts", scene(Crate=box(low, np.add(low, 1))), "--kind", "static")
    assert [(part["type"], part["pivot"]) for part in result.said["parts"]] == [("fixed", pivot)]
    assert np.allclose(result.points().min(axis=0), low) and len(result.json["materials"]) == 1


@pytest.mark.parametrize("rule, slots", [("piece", 3), ("color", 2)])
def test_materials_split_without_changing_the_look(shop, rule, slots):
    model = scene()
    colours = np.repeat([[1, 0, 0], [1, 0, 0], [0, 0, 1]], 36, axis=0)
    add_object(model, "Stack", np.concatenate([box([0, 2 * k, 0], [1, 2 * k + 1, 1]) for k in range(3)]), None, colours)
    options = "--kind", "static", "--materials", "--slots-by", rule
    result = shop.call("parts", model, *options)
    primitives = [primitive for _, primitive in result.primitives()]
    assert len({each["material"] for each in primitives}) == slots and len(faces(result)) == 36
    assert len({json.dumps({**each, "name": ""}) for each in result.json["materials"]}) == 1
    for each in primitives:
        assert not np.ptp(result.array(each["attributes"]["COLOR_0"])[result.array(each["indices"])], axis=0).any()
    assert_same(result, shop.call("parts", result.path, *options))


def armed(shop):
    """The sample biped, its sword, hat and base, and the grip."""
    rig = Glb(shop.sample(rigged=True))
    body = faces(rig)
    wrist, elbow = rig.place("arm[0].right[2]"), rig.place("arm[0].right[1]")
    grip, top = wrist + 0.3 * (wrist - elbow), body[..., 1].max()
    gear = {"weapon_right": tube([(0.015, y) for y in np.linspace(-0.1, 0.8, 10)], 6)[..., [2, 0, 1]] + grip,
            "hat": tube([(0.22, -0.07), (0.22, -0.06), (0.11, -0.05), (0.1, 0.15)], 12) + [0, top, 0],
            "base": tube([(0.5, -0.08), (0.5, 0.002)], 16) + [0, body[..., 1].min(), 0]}
    return body, gear, grip


def test_gear_comes_off_a_character_with_no_rig(shop):
    body, gear, grip = armed(shop)
    result = shop.call("parts", scene(Hero=np.concatenate([body, *gear.values()])), "--kind", "deforming")
    assert {name: len(faces(result, name)) for name in by_name(result)} == {name: len(gear[name]) for name in gear}
    assert np.linalg.norm(by_name(result)["weapon_right"]["pivot"] - grip) < 0.1
    assert_on_pivots(result)
    assert_same(result, shop.call("parts", result.path, "--kind", "deforming"))


def test_a_fused_base_is_cut_off(shop):
    stand = tube([(0.6, 0), (0.6, 0.1), (0.15, 0.1), (0.15, 0.3), (0.25, 0.8), (0.2, 1.5)], 12)
    result = shop.call("parts", scene(Bust=stand), "--kind", "deforming")
    assert list(by_name(result)) == ["base"] and np.isclose(result.points("base")[:, 1].max(), 0.1)
    assert open_edges(faces(result, "base")) == open_edges(faces(result, "Bust")) == 0


def test_gear_keeps_its_skin(shop):
    body, gear, _ = armed(shop)
    rig = shop.call("rig", scene(Hero=np.concatenate([body, gear["weapon_right"]])))
    result = shop.call("parts", rig.path)
    hand = result.joint("arm[0].right[2]")
    assert list(by_name(result)) == ["weapon_right"] and result.share(hand, "weapon_right").min() > 0.9
    poses = [np.sort(each.points(turns=[(hand, [0, 1, 0])]), axis=0) for each in (rig, result)]
    assert np.allclose(poses[0][[0, -1]], poses[1][[0, -1]], atol=1e-5)
    shop.assert_valid(result)


def test_a_bare_character_is_left_alone(shop):
    result = shop.call("parts", shop.sample(rigged=True))
    assert result.said["parts"] == [] and np.array_equal(result.points(), Glb(shop.sample(rigged=True)).points())
    assert "sinew rig" in shop.refusal("parts", shop.sample(rigged=True), "--as-bones")


@pytest.mark.parametrize("part, advice", [
    ({"name": "bdy"}, "did you mean 'body'?"),
    ({"type": "spin"}, "which part"),
    ({**LID, "type": "hnige"}, "did you mean 'hinge'?"),
    ({**LID, "range": [1, 2]}, "include 0"),
    ({**LID, "point": [0, 0, 0]}, "only one"),
    ({**LID, "box": [7, 7, 7, 8, 8, 8]}, "nothing can be taken"),
    ({**LID, "parent": "lid"}, "cannot be its parent"),
    ({"name": "lid", "object": "Top"}, "no object"),
])
def test_a_faulty_hint_is_named_with_its_place(shop, part, advice):
    message = shop.refusal("parts", scene(body=tube([(1, 0), (1, 1), (1, 1.5)])), *hinted(shop, part))
    assert "parts[0]" in message and advice in message
