"""Reading FBX: files written here as text, checked by arithmetic and against the Autodesk SDK."""

import base64
import io
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import fbx_text as fbx
from driver import ROOT, assert_clean_rig, run
from fbx_text import FACES, WEDGE, Scene, array, layer
from glb import apply, matrix_of

sys.path.insert(0, str(ROOT / "tests/readers"))

import posed  # noqa: E402


def read(shop, scene):
    return shop.call("convert", scene.save(shop.new_path(".fbx")))


def channel(model, name, path, clip=0):
    animation = model.json["animations"][clip]
    (found,) = [each for each in animation["channels"] if each["target"] == {"node": model.node(name), "path": path}]
    sampler = animation["samplers"][found["sampler"]]
    return model.array(sampler["input"]).ravel(), model.array(sampler["output"])


def volume(model):
    return np.linalg.det(model.points()[model.triangles()]).sum() / 6


def turn(axis, degrees):
    return matrix_of(rotation=Rotation.from_euler(axis, degrees, degrees=True).as_quat())


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({}, np.eye(3) / 100),
        (
            {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 2.54},
            np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) * 0.0254,
        ),
        ({"FrontAxisSign": -1, "UnitScaleFactor": 100.0}, np.diag([1, 1, -1])),
    ],
)
def test_units_and_axes_are_resolved(shop, settings, expected):
    scene = Scene(**settings)
    scene.template = {"LclTranslation": (1, 2, 3)}
    scene.wedge()
    model = read(shop, scene)
    assert posed.gap(model.points(), np.add(WEDGE, (1, 2, 3)) @ expected.T) < 1e-6
    assert volume(model) > 0 and not {"scale", "rotation"} & set(model.nodes[0])


def pivoted(order, geometric=None):
    geometric = order if geometric is None else geometric
    scene = Scene()
    group = scene.model("group", LclScaling=(100, 100, 100), LclRotation=(-90, 0, 0))
    model, _ = scene.wedge(
        parent=group,
        RotationActive=1,
        RotationOrder=order,
        PreRotation=(10, 20, 30),
        PostRotation=(-40, 15, 5),
        RotationPivot=(1, 2, 3),
        RotationOffset=(4, 0, -2),
        ScalingPivot=(-3, 5, 1),
        ScalingOffset=(2, 2, 7),
        LclScaling=(1, 2, -0.5),
        GeometricTranslation=(5, 0, 1) if geometric else (0, 0, 0),
        GeometricRotation=(0, 30 * geometric, 10 * geometric),
        GeometricScaling=(1 + geometric, 1, 1),
    )
    scene.animate(scene.layer(scene.clip("turn")), model, "Lcl Rotation", [0, 1], [[10, 0, 40], [200, 70, -100]])
    return scene


def test_every_transform_property_at_once_follows_the_documented_product(shop):
    """In XYZ order, with all of them set, the SDK's converter departs from the product; with fewer it agrees."""
    inverse, pivot, centre = np.linalg.inv, matrix_of((1, 2, 3)), matrix_of((-3, 5, 1))
    scene = pivoted(0, geometric=1)
    scene.links = [link for link in scene.links if "Lcl Rotation" not in link]
    rotation = pivot @ turn("xyz", (10, 20, 30)) @ inverse(turn("xyz", (-40, 15, 5))) @ inverse(pivot)
    scaling = centre @ matrix_of(scale=(1, 2, -0.5)) @ inverse(centre)
    geometric = matrix_of((5, 0, 1)) @ turn("xyz", (0, 30, 10)) @ matrix_of(scale=(2, 1, 1))
    whole = turn("x", -90) @ matrix_of((4, 0, -2)) @ rotation @ matrix_of((2, 2, 7)) @ scaling @ geometric
    assert posed.gap(read(shop, scene).points(), apply(whole, np.array(WEDGE, float))) < 1e-5


def keyed(flags, data=(0, 0, 0, 0)):
    scene = Scene()
    rows = [[0, 0, 0], [30, 5, -9], [32, 40, 20], [-10, 45, 0]]
    scene.animate(
        scene.layer(scene.clip("move")), scene.wedge()[0], "Lcl Translation", [0, 0.2, 0.7, 1], rows, flags, data
    )
    return scene


def layered(**values):
    scene = Scene()
    model, clip = scene.wedge()[0], scene.clip("mix")
    for on_layer, size in (scene.layer(clip), 1), (scene.layer(clip, **values), -0.6):
        scene.animate(on_layer, model, "Lcl Translation", [0, 1], np.multiply([[0, 3, 0], [9, 0, 5]], size))
        scene.animate(on_layer, model, "Lcl Rotation", [0, 1], [[0, 0, 0], [50 * size, 30, 10]])
        scene.animate(on_layer, model, "Lcl Scaling", [0, 1], [[1, 1, 1], [2 + size] * 3])
    return scene


def test_poses_match_the_sdk(shop):
    reaches = np.array([6000 << 16 | 1500], "i4").view("f4")[0]
    scenes = {
        **{f"order {order}": pivoted(order) for order in range(6)},
        "constant": keyed(fbx.CONSTANT),
        "constant next": keyed(fbx.CONSTANT_NEXT),
        "user": keyed(fbx.USER, (80, -50, 0, 0)),
        "weighted": keyed(fbx.WEIGHTED, (80, -50, reaches, 0)),
        "auto": keyed(fbx.AUTO),
        "Maya's auto": keyed(fbx.MAYA_AUTO),
        "tcb": keyed(fbx.TCB, (0.2, 0.3, -0.4, 0)),
        "additive": layered(Weight=100.0),
        "half additive": layered(Weight=50.0),
        "by channel": layered(Weight=50.0, RotationAccumulationMode=1, ScaleAccumulationMode=1),
        "override": layered(Weight=40.0, BlendMode=1),
        "pass through": layered(Weight=40.0, BlendMode=2),
    }
    files = [scene.save(shop.new_path(".fbx")) for scene in scenes.values()]
    results = [shop.call("convert", file) for file in files]
    moments = [{"index": 0, "time": frame / 60} for frame in (7, 25, 53)]
    glbs = [result.path for result in results] + [posed.sdk_convert(file) for file in files]
    answers = posed.in_three([{"file": glb, "moments": moments} for glb in glbs])
    gaps = {name: posed.worst_gap(*pair) for name, *pair in zip(scenes, answers, answers[len(files) :])}
    assert {name: gap for name, gap in gaps.items() if gap > 1e-3} == {}
    shop.assert_valid(*results)


@pytest.mark.parametrize("inherit", [0, 1, 2])
def test_a_forearm_inherits_scale_as_the_file_says(shop, inherit):
    scene = Scene()
    upper = scene.model("upper", kind="LimbNode", LclScaling=(1, 1.5, 1), LclRotation=(20, 0, 0))
    fore = scene.model(
        "fore", upper, "LimbNode", InheritType=inherit, LclTranslation=(0, 30, 0), LclRotation=(0, 0, 60)
    )
    scene.wedge(parent=fore, InheritType=1)
    model, stretch, bend = read(shop, scene), np.diag([1, 1.5, 1, 1]), turn("z", 60)
    world = turn("x", 20) @ matrix_of((0, 45, 0)) @ [bend @ stretch, stretch @ bend, bend][inherit]
    assert posed.gap(model.points(), apply(world, np.array(WEDGE)) / 100) < 1e-5
    assert all("scale" not in node for node in model.nodes)


def test_a_compensated_joint_undoes_its_parents_animated_scale(shop):
    scene = Scene()
    upper = scene.model("upper", kind="LimbNode")
    scene.model("fore", upper, "LimbNode", InheritType=2, LclTranslation=(0, 30, 0))
    scene.animate(scene.layer(scene.clip("grow")), upper, "Lcl Scaling", [0, 1], [[1, 1, 1], [1, 2, 1]])
    model = read(shop, scene)
    assert abs(channel(model, "upper", "scale")[1] * channel(model, "fore", "scale")[1] - 1).max() < 1e-5
    assert model.names == ["upper", "fore"]  # with no mesh


@pytest.mark.parametrize("size", [0.01, 100])
def test_a_scaled_armature_saved_in_mid_clip_gives_a_clean_rig(shop, size):
    scene = Scene()
    armature = scene.model("Armature", LclScaling=[size] * 3)
    hips = scene.model("mixamorig:Hips", armature, "LimbNode")
    spine = scene.model("背骨 &quot;1&quot;", hips, "LimbNode", LclTranslation=(0, 10 / size, 0), LclRotation=(0, 0, 45))
    skin = scene.add("Deformer", "", "Skin", scene.wedge(parent=armature)[1])
    for joint, height, points in (hips, 0, [0, 1, 4]), (spine, 10, [2, 3, 4]):
        bind = matrix_of((0, height, 0), scale=[size] * 3)
        body = array("Indexes", points) + array("Weights", [1, 1, 0.5])
        body += array("Transform", np.linalg.inv(bind).T) + array("TransformLink", bind.T)
        scene.link(joint, scene.add("Deformer", "", "Cluster", skin, body))
    bent = apply(matrix_of((0, 10, 0)) @ turn("z", 45), np.array([[0, 10, 0]])) / 100
    assert abs(read(shop, scene).points() - bent).max(axis=1).min() < 1e-6  # a still file keeps its pose
    scene.animate(scene.layer(scene.clip("hop")), hips, "Lcl Translation", [0, 1], [[0, 0, 0], [0, 50 / size, 0]])
    model = read(shop, scene)
    assert all("scale" not in node for node in model.nodes) and model.names == ["mixamorig:Hips", '背骨 "1"']
    assert abs(model.world()[model.joints] @ model.inverse_binds() - np.eye(4)).max() < 1e-6
    assert posed.gap(model.points(), np.divide(WEDGE, 100)) < 1e-6
    assert np.allclose(channel(model, "mixamorig:Hips", "translation")[1][-1], [0, 0.5, 0])
    assert np.allclose(channel(model, '背骨 "1"', "rotation")[1], [0, 0, np.sin(np.pi / 8), np.cos(np.pi / 8)])


def test_layers_materials_and_instances(shop):
    scene, corners = Scene(), np.concatenate(FACES)
    layers = layer("UV", "ByPolygonVertex", {"UV": np.array(WEDGE)[::-1, :2], "UVIndex": 4 - corners})
    layers += layer("UV", "ByVertice", {"UV": np.array(WEDGE)[:, 1:]})
    layers += layer("Color", "AllSame", {"Colors": [1, 0.5, 0, 1]})
    layers += layer("Normal", "ByPolygon", {"Normals": [0, 0, -1, 0, 1, 0], "NormalsIndex": [0, 1, 1, 1, 1]})
    layers += layer("Material", "ByPolygon", {"Materials": [1, 0, 0, 0, 0]})
    first, geometry = scene.wedge("a", layers=layers)
    second = scene.model("b", kind="Mesh", LclScaling=(2, 2, 2))
    scene.link(geometry, second)
    for name in "sides", "base":
        scene.link(scene.add("Material", name, "", first), second)
    model = read(shop, scene)
    assert len(model.json["meshes"]) == 1 and np.allclose(model.points("b"), 2 * model.points("a"))
    points = model.points("a") * 100
    for name, columns in ("TEXCOORD_0", [0, 1]), ("TEXCOORD_1", [1, 2]):
        assert np.allclose(model.attribute(name, "a"), points[:, columns] * [1, -1] + [0, 1], atol=1e-4)
    assert np.allclose(model.attribute("COLOR_0"), [1, 0.214, 0, 1], atol=1e-3)
    _, base = model.primitives("a")[1]
    assert model.json["materials"][base["material"]]["name"] == "base"
    assert model.array(base["attributes"]["NORMAL"]).tolist() == [[0, 0, -1]] * 4


def test_in_betweens_share_their_channels_animation(shop):
    scene = Scene()
    deformer = scene.add("Deformer", "shapes", "BlendShape", scene.wedge()[1])
    smile = scene.add("Deformer", "shapes.smile", "BlendShapeChannel", deformer, array("FullWeights", [50, 100]))
    for shift in [10, 0, 0], [0, 10, 0]:
        scene.add("Geometry", "smile", "Shape", smile, array("Indexes", [4]) + array("Vertices", shift))
    scene.animate(scene.layer(scene.clip("grin")), smile, "DeformPercent", [0, 1], [0, 100])
    model = read(shop, scene)
    assert model.json["meshes"][0]["extras"]["targetNames"] == ["smile_50", "smile"]
    times, weights = channel(model, "wedge", "weights")
    expected = np.transpose([1 - abs(2 * times - 1), (2 * times - 1).clip(0)])
    assert np.allclose(weights.reshape(-1, 2), expected, atol=1e-5)
    (answer,) = posed.in_three([{"file": model.path, "moments": [{"index": 0, "time": 0.75}]}])
    assert posed.gap(answer["moments"][0], np.divide([*WEDGE[:4], [8, 9, 30]], 100)) < 1e-5


def test_textures_are_embedded_beside_or_missing(shop):
    def png(grey):
        Image.new("RGB", (2, 2), (grey,) * 3).save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    scene = Scene()
    model, _ = scene.wedge(layers=layer("UV", "ByVertice", {"UV": np.array(WEDGE)[:, 1:]}))
    material = scene.add("Material", "skin", "", model, **{"Maya|baseColor": (0, 0, 0)})
    files = {"baseColor": "gone.png", "specularRoughness": r"C:\art\my rough.png", "normalCamera": "lost.png"}
    color, *_ = [
        scene.add("Texture", slot, "", material, f'RelativeFilename: "{file}"\n', on=f"Maya|{slot}")
        for slot, file in files.items()
    ]
    encoded = base64.b64encode(png(9)).decode()
    scene.add("Video", "", "Clip", color, f'Content: ,\n "{encoded[:8]}",\n "{encoded[8:]}"\n')
    (shop.folder / "my rough.png").write_bytes(png(77))
    result = read(shop, scene)
    assert result.images()[0] == png(9) and result.codes.count("texture_missing") == 1
    assert Image.open(io.BytesIO(result.images()[1])).getpixel((0, 0))[1] == 77


def test_binary_that_sinew_wrote_comes_back(shop, rigged):
    path = shop.new_path(".fbx")
    assert run("convert", rigged.path, "-o", path).returncode == 0
    model = shop.call("convert", path)
    assert_clean_rig(model)
    assert posed.gap(model.points(), rigged.points()) < 1e-5
    path = shop.new_path(".fbx")
    path.write_bytes(b"Kaydara FBX Binary  \0\x1a\0" + (6100).to_bytes(4, "little"))
    assert "save it as FBX 2011" in shop.refusal("convert", path)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("FBXVersion: 7400", "FBXVersion: 6100", "this is FBX 6.1"),
        ("Vertices: *15", "Vertices: *2000000000", "length does not match"),
        ("a: 0,3,2,-2", "a: 0,3,99,-2", "names vertex 99 of 5"),
        ("a: 0,0,0,10", "a: 0,0,-1.#IND,10", "not a finite number"),
        (f"{2**60},0\n", f"{2**60},{2**60}\n", "form a loop"),
        ("Connections:  {", "Connections:  { A: {", "cut short"),
    ],
)
def test_broken_files_are_refused(shop, old, new, message):
    scene, path = Scene(), shop.new_path(".fbx")
    scene.wedge()
    path.write_text(scene.text().replace(old, new))
    assert message in shop.refusal("convert", path)


def test_what_blender_exports_plays_as_it_did_there(shop):
    ways, frames = [{}, {"apply_scale_options": "FBX_SCALE_ALL", "axis_up": "Z", "axis_forward": "Y"}], [5, 17]
    requests = [{"file": shop.new_path(".fbx"), "options": options, "frames": frames} for options in ways]
    script = ROOT / "tests/readers/export_blender.py"
    expected = posed.ask(["blender", "--background", "--factory-startup", "--python", script, "--"], requests)
    results = [shop.call("convert", request["file"]) for request in requests]
    moments = [{"index": 0, "time": frame / 24} for frame in frames]
    answers = posed.in_three([{"file": result.path, "moments": moments} for result in results])
    for result, answer, reference in zip(results, answers, expected):
        assert posed.worst_gap(answer, reference) < 1e-4
        assert all("scale" not in node for node in result.nodes)
        assert abs(result.world()[result.joints] @ result.inverse_binds() - np.eye(4)).max() < 1e-5


@pytest.mark.parametrize("switch", [0.0, 1.0])
def test_a_stingray_map_obeys_its_switch(shop, switch):
    scene = Scene()
    model, _ = scene.wedge(layers=layer("UV", "ByVertice", {"UV": np.array(WEDGE)[:, 1:]}))
    material = scene.add("Material", "skin", "", model, **{"Maya|base_color": (1, 0, 0), "Maya|use_color_map": switch})
    scene.add("Texture", "paint", "", material, 'RelativeFilename: "paint.png"\n', on="Maya|TEX_color_map")
    Image.new("RGB", (2, 2)).save(shop.folder / "paint.png")
    assert ("baseColorTexture" in read(shop, scene).json["materials"][0]["pbrMetallicRoughness"]) == bool(switch)


def test_a_skin_with_no_weights_is_reported(shop):
    scene = Scene()
    cluster = scene.add("Deformer", "", "Cluster", scene.add("Deformer", "", "Skin", scene.wedge()[1]))
    scene.link(scene.model("bone", kind="LimbNode"), cluster)
    assert "skin_empty" in read(shop, scene).codes
