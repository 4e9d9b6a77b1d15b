"""Writing USD, OBJ, glTF with files beside it, and meshopt streams."""

import io
import json
import os
import struct
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from driver import ROOT, run
from glb import Glb, matrix_of
from usda import Stage

sys.path.insert(0, str(ROOT / "tests/readers"))

import engines  # noqa: E402
import posed  # noqa: E402

AWKWARD = '1 "épée": 剣\\ #'
MOMENTS = [{"clip": "test", "index": 0, "time": time} for time in (0.21, 0.77)]
QUADS = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 0 1 1 1\nv 2 0 0 0 0 0\nv 2 1 0 0.5 0.5 0.5\n"
QUADS += "o two faces\nusemtl a\nf 1 2 3 4\nusemtl 赤 b\nf 2 5 6 3\nl 1 3\n"


def convert(shop, source, name, *options):
    """The result's path, and the messages of the findings."""
    folder = shop.new_path("")
    folder.mkdir()
    done = run("convert", shop.save(source), "-o", folder / name, "--json", *options)
    assert done.returncode == 0, done.stderr
    return folder / name, " ".join(finding["message"] for finding in json.loads(done.stdout)["findings"])


def stage_of(path):
    if path.suffix == ".usda":
        return Stage(path.read_text())
    with zipfile.ZipFile(path) as package:
        return Stage(package.read(package.namelist()[0]).decode())


def drive(model, node, path, times, values, interpolation="LINEAR"):
    clip = model.json["animations"][0]
    keys = {"input": model.add_array(np.array(times)), "output": model.add_array(np.array(values))}
    clip["samplers"].append({**keys, "interpolation": interpolation})
    clip["channels"].append({"sampler": len(clip["samplers"]) - 1, "target": {"node": node, "path": path}})


def add_prop(model, morphs):
    """A copy of the sword's mesh with no weights."""
    (_, primitive), *_ = model.primitives("sword")
    attributes = {kind: primitive["attributes"][kind] for kind in ("POSITION", "NORMAL", "TEXCOORD_0")}
    copy = {**primitive, "attributes": attributes}
    if morphs:
        shifts = model.array(attributes["POSITION"])[:, ::-1] * 0.2
        shifts[::2] = 0
        copy["targets"] = [{"POSITION": model.add_array(shifts)}, {"POSITION": model.add_array(shifts[:, [1, 2, 0]])}]
    model.json["meshes"].append(
        {"primitives": [copy], **({"extras": {"targetNames": [AWKWARD] * 2}} if morphs else {})}
    )
    return len(model.json["meshes"]) - 1


@pytest.fixture(scope="module")
def plain(shop):
    return shop.sample(rigged=True, triangles=2000, hat=1, sword=1)


@pytest.fixture(scope="module")
def troupe(shop, plain):
    """Two skins that disagree on the bind pose, under a scaled parent; props on a joint and on moving nodes; morphs."""
    model = Glb(plain)
    hand, head = model.joint("arm[0].left[2]"), model.joint("head")
    model.json["skins"].append(dict(model.json["skins"][0]))
    binds = model.inverse_binds()
    binds[model.joints.index(head)] = binds[model.joints.index(head)] @ matrix_of((0, 0.3, 0))
    model.set_inverse_binds(binds, skin=1)
    model.nodes[model.node("hat")]["skin"] = 1
    model.put_under(scale=[0.013] * 3, rotation=[0.6, 0, 0, 0.8], name="stage")
    model.nodes[hand]["name"] = model.nodes[head]["name"] = AWKWARD
    prop, morphing = add_prop(model, morphs=False), add_prop(model, morphs=True)
    model.add_node(hand, mesh=prop, name=AWKWARD, scale=[1.3, 0.7, 1], translation=[0.1, 0, 0])
    held = model.add_node(hand, mesh=morphing, name="held")
    cart = model.add_node(model.node("stage"), mesh=prop, name="cart")
    wheel = model.add_node(cart, mesh=morphing, name="wheel", weights=[0.5, 0.25])
    drive(model, held, "weights", [0, 1], [0, 1, 1, 0])
    drive(model, cart, "translation", [0.1, 0.2, 0.8], [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "STEP")
    drive(model, wheel, "rotation", [0, 0.913], [[0, 0, 0, 1], [0, 0.8, 0, -0.6]])
    drive(
        model, wheel, "scale", [0, 1], [[0, 0, 0], [1, 1, 1], [3, 0, 0], [0, 2, 0], [1, 2, 1], [0, 0, 0]], "CUBICSPLINE"
    )
    model.json["animations"].append({**model.json["animations"][0], "name": "wheel only"})
    model.json["animations"][1]["channels"] = model.json["animations"][0]["channels"][-2:]
    model.json["images"][0]["name"] = AWKWARD
    return shop.save(model)


@pytest.fixture(scope="module")
def reference(troupe):
    moments = [*MOMENTS, {"clip": "wheel only", "time": 0.5}, {"clip": None}]
    return posed.in_three([{"file": troupe, "moments": moments}])[0]["moments"]


@pytest.fixture
def quads(shop):
    path = shop.new_path(".obj")
    path.write_text(QUADS)
    return path


@pytest.mark.parametrize("name, options", [("a.usdz", []), ("b c@.usda", ["--units", "cm", "--axes", "z-up"])])
def test_usd_poses_as_the_glb_does(shop, troupe, reference, name, options):
    path, said = convert(shop, troupe, name, *options)
    stage = stage_of(path)
    assert max(posed.gap(stage.points(each["time"]), points) for each, points in zip(MOMENTS, reference)) < 1e-4
    assert (stage.settings["metersPerUnit"], stage.settings["upAxis"]) == ((0.01, "Z") if options else (1, "Y"))
    assert len(stage.all("Skeleton")) == 2 and "has 'test' and not 'wheel only'" in said
    assert AWKWARD in stage.all("Skeleton")[0]["jointNames"]
    assert AWKWARD in [mesh.get("displayName") for mesh in stage.all("Mesh")]


def test_usd_takes_the_clip_asked_for(shop, troupe, reference):
    stage = stage_of(convert(shop, troupe, "a.usda", "--clip", "wheel only")[0])
    assert posed.gap(stage.points(0.5), reference[2]) < 1e-4
    done = run("convert", troupe, "-o", shop.new_path(".usda"), "--clip", "absent")
    assert done.returncode and "wheel only" in done.stderr


def test_usdz_is_stored_aligned_and_refused_as_input(shop, plain):
    path, _ = convert(shop, plain, "猫 1.usdz")
    data = path.read_bytes()
    with zipfile.ZipFile(path) as package:
        layer, texture = package.infolist()
        assert package.testzip() is None and package.read(texture) == Glb(plain).images()[0]
    for entry in (layer, texture):
        start = entry.header_offset + 30 + sum(struct.unpack_from("<HH", data, entry.header_offset + 26))
        assert entry.compress_type == zipfile.ZIP_STORED and start % 64 == 0
    stage = stage_of(path)
    assert [each["inputs:file"] for each in stage.all("Shader") if "inputs:file" in each] == ["./" + texture.filename]
    assert len(stage.all("Skeleton")) == 1 and os.listdir(path.parent) == [path.name]
    assert "this is USDZ" in shop.refusal("convert", path)


def test_usd_keeps_quads_colours_and_materials(shop, quads):
    path, said = convert(shop, quads, "a.usda")
    stage = stage_of(path)
    (mesh,) = stage.all("Mesh")
    assert mesh["faceVertexCounts"] == [4, 4] and len(mesh["points"]) == 6 and "points and lines" in said
    assert mesh["primvars:displayColor"][:3] == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    bound = [(each["indices"], stage.prims[each["material:binding"]]) for each in stage.all("GeomSubset")]
    assert [(faces, material.get("displayName")) for faces, material in bound] == [([0], None), ([1], "赤 b")]


def test_usd_reads_a_texture_where_gltf_does(shop, plain):
    model, turn = Glb(plain), 0.4
    placing = {"KHR_texture_transform": {"offset": [0.1, 0.3], "scale": [2, 3], "rotation": turn}}
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = placing
    stage = stage_of(convert(shop, model, "a.usda")[0])
    (shader,) = (each for each in stage.all("Shader") if each["info:id"] == "UsdTransform2d")
    spin = np.exp(1j * np.radians(shader["inputs:rotation"]))
    ours = (np.array(stage.all("Mesh")[0]["primvars:st"]) * shader["inputs:scale"] @ [1, 1j]) * spin
    ours += complex(*shader["inputs:translation"])
    theirs = (model.attribute("TEXCOORD_0", "body") * [2, 3] @ [1, 1j]) * np.exp(-1j * turn) + complex(0.1, 0.3)
    assert posed.gap(np.c_[ours.real, 1 - ours.imag], np.c_[theirs.real, theirs.imag]) < 1e-5


@pytest.mark.skipif(not engines.OPENUSD.exists(), reason="bench/usd_and_godot.py installs OpenUSD")
def test_openusd_agrees(shop, troupe, reference, quads):
    files = [convert(shop, troupe, name)[0] for name in ("a.usdz", "b c@.usda")] + [convert(shop, quads, "a.usdz")[0]]
    answers = engines.in_openusd([{"file": file, "moments": MOMENTS} for file in files])
    assert [answer["errors"] for answer in answers] == [[]] * 3 and AWKWARD in answers[0]["joints"][0]
    assert all(posed.worst_gap(answer, {"moments": reference[:2]}) < 1e-4 for answer in answers[:2])


def test_godot_plays_the_clip(shop, plain):
    request = {"file": convert(shop, plain, "a.glb")[0], "moments": posed.moments_of(plain, (0.3, 0.8))}
    assert posed.worst_gap(engines.in_godot([request])[0], posed.in_three([request])[0]) < 1e-3


def test_obj_has_the_rest_shape_and_reports_the_rest(shop, troupe):
    path, said = convert(shop, troupe, "a b.obj")
    assert all(part in said for part in ("skeleton", "2 clips", "2 morph targets"))
    before, after = Glb(troupe), shop.call("convert", path)
    assert posed.gap(after.points(), before.points()) < 1e-5 and len(after.triangles()) == len(before.triangles())
    assert posed.gap(after.attribute("TEXCOORD_0"), before.attribute("TEXCOORD_0")) < 1e-6
    assert after.images() == before.images() and AWKWARD[:-1] + "_" in [node["name"] for node in after.nodes]


def test_obj_keeps_quads_colours_and_lines(shop, quads):
    lines = convert(shop, quads, "a.obj")[0].read_text().splitlines()
    assert set(QUADS.splitlines()[:9]) <= set(lines) and "usemtl 赤 b" in lines
    assert [len(line.split()) - 1 for line in lines if line[:2] in ("f ", "l ")] == [4, 4, 2]


def test_obj_bakes_factors_into_maps(shop, plain):
    model = Glb(plain)
    finish = {"metallicRoughnessTexture": {"index": 0}, "roughnessFactor": 0.5, "baseColorFactor": [1, 0, 1, 1]}
    model.json["materials"][0]["pbrMetallicRoughness"].update(finish)
    path, _ = convert(shop, model, "a.obj")
    lines = (line.split() for line in path.with_suffix(".mtl").read_text().splitlines() if line.startswith("map_"))
    maps = {kind: np.array(Image.open(path.with_name(file)).convert("RGB"), int) for kind, file in lines}
    source = np.array(Image.open(io.BytesIO(model.images()[0])).convert("RGB"), int)
    assert (maps["map_Kd"] == source * [1, 0, 1]).all() and abs(maps["map_Pr"][..., 0] - source[..., 1] / 2).max() < 1


def test_gltf_and_meshopt_hold_the_same_numbers(shop, troupe):
    ways = [("a.glb",), ("50% #é?.gltf",), ("a.glb", "--compress"), ("a.gltf", "--compress")]
    paths = [convert(shop, troupe, *way)[0] for way in ways]
    answers = posed.ask(["node", posed.HERE / "read_packed.js"], [{"file": path} for path in paths])
    for primitive in (each for answer in answers for each in answer["primitives"]):
        triangles = np.reshape(primitive["indices"], (-1, 3)).tolist()
        primitive["indices"] = [min(each[k:] + each[:k] for k in range(3)) for each in triangles]
    assert [answer["errors"] for answer in answers] == [[]] * 4
    assert [answer == answers[0] for answer in answers] == [True] * 4
    assert len(Glb(paths[2]).binary) < len(Glb(paths[0]).binary) and len(os.listdir(paths[1].parent)) == 3
    for path in paths[1:]:
        back = shop.call("convert", path)
        assert np.array_equal(back.points(), Glb(paths[0]).points()) and back.images() == Glb(troupe).images()


def test_polygons_survive_meshopt(shop):
    points = [f"v {x} {y} 0" for y in range(20) for x in range(20)]
    faces = [f"f {i + 1} {i + 21} {i + 20} {i}" for i in range(1, 380) if i % 20]
    path = shop.new_path(".obj")
    path.write_text("\n".join(points + faces))
    packed = convert(shop, path, "a.glb", "--compress")[0]
    assert b'"INDICES"' in packed.read_bytes()
    assert convert(shop, packed, "a.obj")[0].read_text() == convert(shop, path, "a.obj")[0].read_text()
