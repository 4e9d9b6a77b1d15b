"""retopo. Faces are read from OBJ files, and measured by code that shares nothing with Sinew's."""

import json
import re
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import cKDTree

import atlases
import props
import solids
from driver import run
from glb import Glb

FEW = ("--faces", 1500)
SMALL = ("--texture-size", 256)


def convert(shop, path, suffix):
    output = shop.new_path(suffix)
    assert run("convert", path, "-o", output).returncode == 0
    return output


def polygons(shop, model):
    """Welded points, and faces as an array, which they can be only if all have one size."""
    rows = [line.split() for line in convert(shop, model.path, ".obj").read_text().splitlines() if line]
    points = np.array([row[1:4] for row in rows if row[0] == "v"], float)
    points, numbers = np.unique(points + 0.0, axis=0, return_inverse=True)
    return points, numbers.ravel()[[[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"]]


def closed_loops(quads):
    """The vertices of each loop of edges that goes straight across vertices with four."""
    turn = {(quad[k - 1], quad[k]): quad[k - 2] for quad in quads.tolist() for k in range(4)}
    valences, loops, seen = np.bincount(quads.ravel()), {}, set()
    for first in turn:
        side, loop = first, []
        while side not in seen and valences[side[1]] == 4:
            seen.add(side)
            loop.append(side[1])
            side = side[1], turn[side[1], turn[side[::-1]]]
        if loop and side == first:
            loops[frozenset(loop)] = loop
    return list(loops.values())


def corners(model, name=None):
    return model.points(name)[model.triangles(name)].astype(float)


def gaps(source, model):
    return solids.distances(solids.scatter(corners(source), 1500)[0], corners(model))


def prop(shop, pieces, apart=False):
    return shop.call("convert", props.write_obj(shop.new_path(".obj"), pieces, apart))


@pytest.fixture
def source(shop):
    return Glb(shop.sample(rigged=True))


@pytest.fixture
def rebuilt(shop):
    return shop.call("retopo", shop.sample(rigged=True), "--faces", 3000, "--no-bake")


def test_a_character_becomes_closed_symmetric_quads_at_the_budget(shop, source, rebuilt):
    points, quads = polygons(shop, rebuilt)
    assert quads.shape == (rebuilt.said["faces"], 4) and abs(len(quads) - 3000) <= 300
    assert np.mean(np.bincount(quads.ravel()) == 4) >= 0.9 and solids.fault(corners(rebuilt)) is None
    size, off = np.ptp(points, axis=0).max(), gaps(source, rebuilt)
    assert off.mean() < 0.0015 * size and off.max() < 0.015 * size
    body = rebuilt.points("body")
    assert rebuilt.said["symmetric"] and cKDTree(body).query(body * [-1, 1, 1])[0].max() < 1e-5
    shop.assert_valid(rebuilt)


@pytest.mark.parametrize("limb", ["arm[0].left", "leg[0].right"])
def test_three_loops_ring_an_elbow_and_a_knee(shop, rebuilt, limb):
    points, quads = polygons(shop, rebuilt)
    joint, end = (rebuilt.place(f"{limb}[{k}]") for k in (1, 2))
    near = [
        loop
        for loop in closed_loops(quads)
        if np.linalg.norm(points[loop] - joint, axis=1).max() < 0.6 * np.linalg.norm(end - joint)
    ]
    assert len(near) >= 3
    assert {each["role"]: each["loops"] for each in rebuilt.said["loops"]}[f"{limb}[1]"] >= 3


def test_weights_objects_and_materials_follow(source, rebuilt):
    assert rebuilt.names == source.names and rebuilt.json.get("materials") == source.json.get("materials")
    assert [n for n, _ in rebuilt.primitives()] == [n for n, _ in source.primitives()]
    turns = [(source.joint("arm[0].left[1]"), [0, 1.2, 0]), (source.joint("leg[0].left[0]"), [-1, 0, 0])]
    bent = source.points(turns=turns)[source.triangles()]
    assert np.quantile(solids.distances(rebuilt.points(turns=turns), bent), 0.95) < 0.01


def test_a_creature_with_no_rig_gets_loops_and_no_rig(shop):
    model = shop.call("retopo", shop.sample("quadruped"), "--faces", 2500, "--no-bake")
    knees = [each["loops"] for each in model.said["loops"] if each["role"].endswith("[1]")]
    assert "skins" not in model.json and len(knees) == 4 and min(knees) >= 3


def test_threads_do_not_change_the_result(shop, rebuilt):
    again = shop.call("retopo", shop.sample(rigged=True), "--faces", 3000, "--no-bake", "--threads", 3)
    assert again.binary == rebuilt.binary


def test_a_hinted_mouth_is_ringed(shop, source, rebuilt):
    head, points = source.place("head"), source.points()
    middle = points[(abs(points[:, 0]) < 0.02) & (abs(points[:, 1] - head[1] - 0.01) < 0.015)]
    mouth, hints = middle[middle[:, 2].argmax()] * [0, 1, 1], shop.new_path(".json")
    hints.write_text(json.dumps({"version": 1, "face": {"mouth": {"position": mouth.tolist(), "width": 0.06}}}))

    def is_ringed(model):
        """Whether edges lead all round the mouth, close to its oval."""
        points, quads = polygons(shop, model)
        flat = (points - mouth)[:, :2] / [0.039, 0.0234] @ [1, 1j]
        band = set(np.flatnonzero((abs(abs(flat) - 0.9) < 0.25) & (points[:, 2] > mouth[2] - 0.05)))
        onward = {(quad[k - 1], quad[k]) for quad in quads.tolist() for k in range(4)
                  if {quad[k - 1], quad[k]} <= band and 0 < np.angle(flat[quad[k]] / flat[quad[k - 1]]) < 0.8}
        for _ in band:  # dead ends drop out, and only a way round is left
            onward = {edge for edge in onward if edge[1] in {start for start, _ in onward}}
        return bool(onward)

    assert is_ringed(shop.call("retopo", source, "--faces", 3000, "--no-bake", "--hints", hints))
    assert not is_ringed(rebuilt)


def test_a_prop_keeps_its_corners_and_flat_faces(shop):
    block = props.box((0, 0.3, 0), (0.5, 0.3, 0.2))
    model = shop.call("retopo", prop(shop, [block]).path, "--faces", 300, "--kind", "static")
    assert cKDTree(model.points()).query(block)[0].max() < 1e-4 and not model.said["baked"]
    assert abs(solids.volumes(corners(model))[0] / 0.24 - 1) < 0.002


def test_quads_reach_the_next_command_and_every_format(shop):
    model = shop.call("retopo", prop(shop, props.table()).path, "--faces", 600, "--kind", "static")
    assert len(solids.volumes(corners(model))) == 5
    unwrapped = shop.call("unwrap", model.path)
    through_fbx = shop.call("convert", convert(shop, unwrapped.path, ".fbx"))
    assert polygons(shop, through_fbx)[1].shape == (model.said["faces"], 4)
    counts = re.findall(r"faceVertexCounts = \[(.*?)\]", convert(shop, unwrapped.path, ".usda").read_text(), re.S)
    assert Counter(re.findall(r"\d+", " ".join(counts))) == {"4": model.said["faces"]}


def test_morph_targets_follow(shop):
    model = prop(shop, [props.wheel((0, 0.3, 0))])
    ((_, primitive),) = model.primitives()
    primitive["targets"] = [{"POSITION": model.add_array(model.points() * [0, 0.5, 0])}]
    model = shop.call("retopo", model, "--faces", 400, "--kind", "static")
    ((_, primitive),) = model.primitives()
    assert abs(model.array(primitive["targets"][0]["POSITION"]) - model.points() * [0, 0.5, 0]).max() < 0.01


def test_a_coloured_model_keeps_its_look(shop, source):
    path = shop.save(atlases.paint(source, atlases.pattern(source.points(), waves=4)))
    model, plain = shop.call("retopo", path, *FEW, *SMALL), shop.call("retopo", path, *FEW, "--no-bake")
    wanted, made = (atlases.Surface(each).draw(0.6, source.points(), 128) for each in (source, model))
    assert (
        model.said["baked"] and atlases.similarity(wanted, made) > 0.9 and atlases.measure(model, 256)["overlap"] == 0
    )
    assert not plain.said["baked"] and plain.images() == source.images() and len(plain.attribute("COLOR_0"))
    shop.assert_valid(model)


def test_a_kept_object_keeps_its_faces_and_the_texture_that_it_shares(shop):
    source = prop(shop, props.cart()[:2], apart=True)
    texture = atlases.add_texture(source, np.random.default_rng(0).random((8, 8, 3)))
    source.json["materials"] = [{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": texture}}]
    for _, primitive in source.primitives():
        primitive["material"] = 0
        primitive["attributes"]["TEXCOORD_0"] = source.add_array(
            source.array(primitive["attributes"]["POSITION"])[:, 1:]
        )
    model = shop.call("retopo", source, "--faces", 200, "--kind", "static", "--keep", "piece1", *SMALL)
    for kind in ("POSITION", "TEXCOORD_0"):
        assert np.array_equal(model.attribute(kind, "piece1"), source.attribute(kind, "piece1"))
    body, wheel = (model.json["materials"][primitive["material"]] for _, primitive in model.primitives())
    assert wheel["name"] == "paint" and body["name"] == "paint_baked"
    kept = atlases.texture(model, wheel["pbrMetallicRoughness"]["baseColorTexture"])
    assert np.array_equal(kept, atlases.texture(source, texture))
    assert len(model.triangles("piece0")) == 2 * model.said["faces"]
    assert "nothing is left" in shop.refusal(
        "retopo", source, "--keep", "piece0", "--keep", "piece1", "--kind", "static"
    )


def test_a_budget_too_small_names_one_that_works(shop):
    path = shop.sample(rigged=True)
    poor = shop.call("retopo", path, "--faces", 40, "--no-bake")
    (finding,) = (each for each in poor.said["findings"] if each["code"] == "budget_too_small")
    least = poor.said["least_faces"]
    assert f"--faces {least}" in finding["fix"]
    enough = shop.call("retopo", path, "--faces", least, "--no-bake")
    assert "budget_too_small" not in enough.codes and enough.said["faces"] <= 1.1 * least


def test_an_open_and_non_manifold_mesh_is_rebuilt(shop):
    path = shop.new_path(".obj")
    rims = "".join(f"v {x} {y} {z}\n" for x, z in [(0, 0), (1, 0), (-0.5, 0.8), (-0.7, -0.9)] for y in (0, 1))
    path.write_text(rims + "f 1 3 4 2\nf 1 5 6 2\nf 1 7 8 2\n")
    model = shop.call("retopo", path, "--faces", 300, "--kind", "static")
    assert abs(model.said["faces"] - 300) <= 30 and gaps(shop.call("convert", path), model).max() < 0.01


def test_many_small_handles_do_not_break_the_budget_unsaid(shop):
    """A slab with 16 holes through it, which 50 faces cannot all go round."""
    solid = np.ones((9, 1, 9), bool)
    solid[1::2, :, 1::2] = False
    solid, faces = np.pad(solid, 1), []
    for axis, step in [(axis, step) for axis in range(3) for step in (-1, 1)]:
        ways = np.roll(np.eye(3, dtype=int), -axis, 0)
        square = ((step > 0) * ways[0] + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ ways[1:])[::step]
        faces += list(np.argwhere(solid & ~np.roll(solid, -step, axis))[:, None] + square)
    path = shop.new_path(".obj")
    lines = ["v %f %f %f" % tuple(point / 9) for face in faces for point in face]
    path.write_text(
        "\n".join(lines + ["f %d %d %d %d" % tuple(range(4 * f + 1, 4 * f + 5)) for f in range(len(faces))])
    )
    model = shop.call("retopo", path, "--faces", 50, "--kind", "static")
    assert "pieces_merged" in model.codes and model.said["faces"] <= 55 or "budget_too_small" in model.codes
    assert solids.fault(corners(model)) is None
