"""FBX that Sinew writes, as the Autodesk SDK, Blender and Sinew itself read it."""

import io
import json
import struct
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from driver import ROOT, run
from glb import Glb

sys.path.insert(0, str(ROOT / "tests/readers"))

import posed  # noqa: E402

TOLERANCE = 1e-3
ODD_NAMES = ["mixamorig:Hips", 'the "spine"', "背骨 ü", "tripo::Spine_0"]
CLIPS = ["tumble", 'cubic: "走る"', "steps"]


def add_clip(model, name, *channels):
    """A channel is a node, a path, an interpolation, times and values."""
    clip = {"name": name, "channels": [], "samplers": []}
    for node, path, interpolation, times, values in channels:
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
        arrays = {"input": model.add_array(times), "output": model.add_array(values)}
        clip["samplers"].append({**arrays, "interpolation": interpolation})
    model.json.setdefault("animations", []).append(clip)


def turns(model, node, vectors):
    rest = Rotation.from_quat(model.nodes[node].get("rotation", [0, 0, 0, 1]))
    return (rest * Rotation.from_rotvec(vectors)).as_quat()


def acrobat(model):
    """Few keys, far apart, through and beside gimbal lock and past a whole turn; morphs; and awkward names."""
    del model.json["animations"]
    hips, chest = model.joints[:2]
    for node, name in zip(model.joints, ODD_NAMES):
        model.nodes[node]["name"] = name
    model.nodes[hips]["extras"] = {"sinew": {"role": "spine[0]"}, "socket": "belt"}
    ((body, _), *_) = model.primitives()
    mesh = model.json["meshes"][model.nodes[body]["mesh"]]
    for primitive in mesh["primitives"]:
        points = model.array(primitive["attributes"]["POSITION"])
        primitive["targets"] = [{"POSITION": model.add_array(points * scale)} for scale in ([0.3, 0, 0], [0, 0, 0.5])]
        primitive["attributes"]["TEXCOORD_1"] = model.add_array(points[:, :2])
        primitive["attributes"]["COLOR_0"] = model.add_array(abs(points).clip(0, 1))
    mesh["extras"] = {"targetNames": ["wide", "深い"]}
    spin = turns(model, hips, np.outer([0, 2, 4, 6, 8], [0.02, 1, 0]))
    twist = turns(model, chest, [[0, 0, 0], [1, 2, 0.5], [0, np.pi / 2, 0], [-2, 0, 1]])
    add_clip(
        model,
        CLIPS[0],
        (hips, "rotation", "LINEAR", [0.1, 0.3, 0.5, 0.7, 1], spin),
        (chest, "rotation", "LINEAR", [0.1, 0.4, 0.6, 1], twist),
        (body, "weights", "LINEAR", [0.1, 1], [0, 1, 1, 0.2]),
    )
    hop = [[0, 0, 0], [0, 1, 0], [0, 4, 0], [0, -3, 1], [1, 1, 0], [0, 0, 0]]
    add_clip(model, CLIPS[1], (hips, "translation", "CUBICSPLINE", [0, 1], hop))
    add_clip(
        model,
        CLIPS[2],
        (chest, "rotation", "STEP", [0, 0.4, 0.6, 1], twist),
        (chest, "scale", "LINEAR", [0, 1], [[1, 1, 1], [1.5, 1.5, 1.5]]),
    )
    return model


def nested(model):
    """Under turned and scaled nodes, bound in another space, with a mesh on a joint and a root that is not bound."""
    top = model.joints[0]
    model.roots.remove(top)
    model.joints.append(model.add_node(name="_rootJoint", children=[top]))
    binds = [*model.inverse_binds() @ np.diag([0.5, 0.5, 0.5, 1]), np.eye(4)]
    model.change("POSITION", lambda points: 2 * points)
    model.set_inverse_binds(binds)
    rigid = dict(model.primitives()[0][1])
    rigid["attributes"] = {"POSITION": rigid["attributes"]["POSITION"]}
    model.json["meshes"].append({"primitives": [rigid]})
    model.nodes[model.joints[2]]["mesh"] = len(model.json["meshes"]) - 1
    model.put_under(rotation=[0.6, 0, 0, 0.8], translation=[1, 0, 0])
    model.put_under(rotation=[0, 0.6, 0, 0.8], scale=[2, 2, 2])
    return model


def motion_alone(model):
    for node in model.nodes:
        node.pop("mesh", None)
        node.pop("skin", None)
    del model.json["meshes"], model.json["skins"]
    return model


def convert(source, result, *options):
    done = run("convert", source, "-o", result, "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["findings"]


class Exports:
    """Each reader is started once, for all the models."""

    def __init__(self, shop):
        sample = shop.sample(rigged=True, triangles=2000)
        self.sources = {"sample": sample}
        self.sources |= {edit.__name__: shop.save(edit(Glb(sample))) for edit in (acrobat, nested, motion_alone)}
        self.sources["z_up"] = sample
        self.files = {name: shop.new_path(".fbx") for name in self.sources}
        self.moments = {name: posed.moments_of(path, (0.2, 0.45, 0.8)) for name, path in self.sources.items()}
        for name, source in self.sources.items():
            convert(source, self.files[name], *(["--units", "m", "--axes", "z-up"] if name == "z_up" else []))
        self.references = self.ask(posed.in_three, self.sources)

    def ask(self, reader, files):
        return dict(zip(files, reader([{"file": path, "moments": self.moments[name]} for name, path in files.items()])))

    def assert_posed_alike(self, answers, names=("sample", "acrobat", "nested", "z_up")):
        gaps = {name: posed.worst_gap(answers[name], self.references[name]) for name in names}
        assert max(gaps.values()) < TOLERANCE, gaps


@pytest.fixture(scope="module")
def exports(shop):
    return Exports(shop)


def test_the_sdk_poses_it_as_the_source(exports):
    answers = exports.ask(posed.in_sdk, exports.files)
    exports.assert_posed_alike(answers, exports.files)
    assert answers["acrobat"]["clips"] == CLIPS
    assert set(ODD_NAMES) <= set(answers["acrobat"]["nodes"])
    read = Glb(exports.files["acrobat"].with_suffix(".sdk.glb"))
    properties = read.nodes[read.node(ODD_NAMES[0])]["extras"]["fromFBX"]["userProperties"]
    assert (properties["sinew_role"]["value"], properties["socket"]["value"]) == ("spine[0]", "belt")
    source, read = Glb(exports.sources["sample"]), Glb(exports.files["sample"].with_suffix(".sdk.glb"))
    assert read.images() == source.images()
    uvs = [model.attribute("TEXCOORD_0") for model in (read, source)]
    assert posed.gap(*uvs) < 1e-5


def test_blender_poses_it_as_the_source(exports, shop):
    quads = shop.new_path(".obj")
    quads.write_text(
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 1 1\n"
        "usemtl a\nf 1/1 2/1 3/1 4/1\nusemtl b\nf 2/2 5/2 3/2\nf 3/2 5/2 2/2\n"
    )
    convert(quads, quads.with_suffix(".fbx"))
    exports.moments["quads"] = []
    answers = exports.ask(posed.in_blender, {**exports.files, "quads": quads.with_suffix(".fbx")})
    exports.assert_posed_alike(answers)
    (mesh,) = [each for each in answers["acrobat"]["meshes"] if each["morphs"]]
    source = Glb(exports.sources["acrobat"])
    assert (mesh["morphs"], mesh["uv_sets"], mesh["color_sets"]) == (["wide", "深い"], 2, 1)
    assert len(mesh["faces"]) == len(source.triangles("body")) and mesh["points"] < len(source.points("body"))
    assert mesh["image_sizes"] and np.min(mesh["image_sizes"]) > 1
    assert sorted(answers["acrobat"]["bones"]) == sorted(source.names)
    assert sorted(answers["motion_alone"]["bones"]) == sorted(answers["sample"]["bones"])
    (mesh,) = answers["quads"]["meshes"]
    assert (mesh["faces"], mesh["face_materials"], mesh["points"]) == ([4, 3, 3], ["a", "b", "b"], 5 + 3)


def test_joints_rest_with_no_rotation_of_their_own(exports):
    def vectors(*words):
        """The three doubles that follow a property's strings."""
        head = b"".join(b"S" + struct.pack("<I", len(word)) + word.encode() for word in words)
        parts = exports.files["sample"].read_bytes().split(head)[1:]
        return np.array([struct.unpack_from("<xdxdxd", part) for part in parts])

    joints = len(Glb(exports.sources["sample"]).joints)
    orientations = vectors("PreRotation", "Vector3D", "Vector", "")
    rotations = vectors("Lcl Rotation", "Lcl Rotation", "", "A")
    assert len(orientations) == joints and abs(orientations).max() > 45
    assert len(rotations) > joints and not rotations.any()


def test_what_fbx_cannot_hold_is_reported(shop):
    model = Glb(shop.sample(rigged=True, triangles=2000))
    model.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    model.add_node(name="eye", camera=0)
    model.json["meshes"].append(
        {"primitives": [{"mode": 1, "attributes": {"POSITION": model.add_array(np.eye(3)[:2])}}]}
    )
    model.add_node(name="wire", mesh=len(model.json["meshes"]) - 1)
    model.json["images"][0] = {"uri": "gone.png", "name": "gone"}
    findings = convert(shop.save(model), shop.new_path(".fbx"))
    said = " ".join(each["message"] for each in findings if each["code"] == "format_cannot_hold")
    assert all(name in said for name in ("'eye'", "'wire'"))
    assert any("gone.png" in each["message"] for each in findings)


def test_the_same_bytes_on_any_number_of_threads(exports, shop):
    again = shop.new_path(".fbx")
    assert run("convert", exports.sources["acrobat"], "-o", again, "--threads", 1).returncode == 0
    assert again.read_bytes() == exports.files["acrobat"].read_bytes()


def test_it_comes_back_as_it_went(exports):
    back = {name: path.with_suffix(".back.glb") for name, path in exports.files.items()}
    for name, path in back.items():
        convert(exports.files[name], path)
    answers = exports.ask(posed.in_three, back)
    exports.assert_posed_alike(answers, back)
    assert answers["acrobat"]["clips"] == CLIPS
    source, result = Glb(exports.sources["acrobat"]), Glb(back["acrobat"])
    assert result.images() == source.images() and len(result.triangles()) == len(source.triangles())
    for kind in ("NORMAL", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"):
        assert posed.gap(*(model.attribute(kind, "body")[:, :3] for model in (result, source))) < 1e-2, kind


def test_a_metal_material_comes_back(shop):
    def texture_pixels(model, map_):
        image = model.images()[model.json["textures"][map_["index"]]["source"]]
        return np.array(Image.open(io.BytesIO(image)).convert("RGB"))

    source, fbx, first = Glb(shop.sample(rigged=True, triangles=2000)), shop.new_path(".fbx"), {"index": 0}
    shift = {"KHR_texture_transform": {"offset": [0.25, 0.5], "scale": [2, 3]}}
    factors = {"baseColorFactor": [1, 0.5, 0.25, 0.5], "metallicFactor": 0.75, "roughnessFactor": 0.5}
    maps = {"baseColorTexture": {**first, "extensions": shift}, "metallicRoughnessTexture": first}
    source.json["materials"][0].update(pbrMetallicRoughness=factors | maps, normalTexture=first, alphaMode="BLEND")
    convert(shop.save(source), fbx)
    result = shop.call("convert", fbx)
    (material,) = result.json["materials"]
    surface = material["pbrMetallicRoughness"]
    assert all(surface[name] == pytest.approx(value) for name, value in factors.items())
    assert material["alphaMode"] == "BLEND" and surface["baseColorTexture"]["extensions"] == shift
    pixels = texture_pixels(source, first)
    assert (texture_pixels(result, material["normalTexture"]) == pixels).all()
    assert (texture_pixels(result, surface["metallicRoughnessTexture"]) == pixels)[..., 1:].all()


def test_a_sheared_bind_pose_is_reported(shop):
    model = Glb(shop.sample(rigged=True, triangles=2000))
    binds = model.inverse_binds().copy()
    forearm = model.joints.index(model.joint("arm[0].left[1]"))
    binds[forearm, 0] += 0.3 * binds[forearm, 1]
    model.set_inverse_binds(binds)
    assert "shear_lost" in [each["code"] for each in convert(shop.save(model), shop.new_path(".fbx"))]
