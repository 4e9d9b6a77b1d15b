"""unwrap and bake."""

import numpy as np
import pytest
from scipy.ndimage import maximum_filter

import atlases
from driver import ROOT, assert_same_shape, run
from glb import Glb

SMALL = ("--texture-size", 256)


def tube(x=0.0, radius=0.1, around=12, rings=6):
    """An upright open tube of quads, 1 m tall: points and faces."""
    turn, height = np.meshgrid(np.arange(around) * 2 * np.pi / around, np.linspace(0, 1, rings + 1))
    points = np.stack([x + radius * np.cos(turn), height, -radius * np.sin(turn)], -1).reshape(-1, 3)
    return points, [
        [r * around + a, r * around + (a + 1) % around, (r + 1) * around + (a + 1) % around, (r + 1) * around + a]
        for r in range(rings)
        for a in range(around)
    ]


def model_of(shop, *pieces):
    lines, first = [], 1
    for points, faces in pieces:
        lines += [f"v {x} {y} {z}" for x, y, z in points]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += len(points)
    path = shop.new_path(".obj")
    path.write_text("\n".join(lines) + "\n")
    return shop.call("convert", path)


def square(shop, **material):
    """Facing +Z, with UVs that are mirrored."""
    model = model_of(shop, ([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2, 3]]))
    (_, primitive), points = model.primitives()[0], model.points()
    primitive["attributes"]["TEXCOORD_0"] = model.add_array(1 - points[:, :2])
    primitive["material"], model.json["materials"] = 0, [material]
    return model


def middles(model):
    faces = model.triangles()
    return model.points()[faces].mean(1), model.attribute("TEXCOORD_0")[faces].mean(1)


def looks(model):
    """Colours and shading normals at the middles of the triangles."""
    count = len(model.triangles())
    return atlases.Surface(model).at(np.arange(count), np.full((count, 3), 1 / 3))


@pytest.fixture(scope="module")
def high(shop):
    model = Glb(shop.sample(triangles=12000))
    return shop.save(atlases.paint(model, atlases.pattern(model.points(), waves=5)))


@pytest.fixture
def baked(shop, high):
    return shop.call("bake", shop.sample(triangles=2000), "--high", high, *SMALL)


def test_an_atlas_is_tight_even_and_padded_and_changes_nothing_else(shop):
    path = shop.sample(rigged=True, triangles=2000)
    before, after = Glb(path), shop.call("unwrap", path, "--no-bake")
    atlas = atlases.measure(after)
    assert atlas["overlap"] == 0 and atlas["mirrored"] == 0 and atlas["fill"] >= 0.65 and atlas["stretch"] < 1.03
    assert atlas["charts"] == after.said["charts"] < 60 and abs(atlas["fill"] - after.said["fill"]) < 0.005
    charts = atlas["picture"]
    assert (maximum_filter(charts, 2 * after.said["padding"] + 1) == charts)[charts >= 0].all()
    assert (before.points()[before.triangles()] == after.points()[after.triangles()]).all()
    assert (before.weights()[before.triangles()] == after.weights()[after.triangles()]).all()


def test_seams_run_down_the_inner_side_of_legs_and_quads_stay_whole(shop):
    legs = shop.save(model_of(shop, tube(-0.25, 0.16, 24), tube(0.25, 0.16, 24)))
    model = shop.call("unwrap", legs)
    points, counts = np.unique(model.points(), axis=0, return_counts=True)
    assert model.said["charts"] <= 4 and abs(points[counts > 1, 0]).mean() < 0.25
    text = shop.new_path(".obj")
    assert run("unwrap", legs, "-o", text).returncode == 0
    assert [len(line.split()) for line in text.read_text().splitlines() if line.startswith("f ")] == [5] * 288


def test_a_mess_is_unwrapped_without_overlap(shop):
    points, faces = tube()
    fin = [[0.1, 0, 0], [0.1, 1 / 6, 0], [0.4, 0, 0]], [[0, 1, 2], [0, 2, 1]]
    flat = [[1, 0, 0], [1.1, 0, 0], [1.2, 0, 0], [1.1, 0.2, 0], [1.1, 0.2, 0]], [[0, 2, 1], [0, 2, 3, 4], [3, 4, 0]]
    mess = model_of(shop, (points, [face[::-1] if i % 7 == 0 else face for i, face in enumerate(faces)]), fin, flat)
    mess.add_node(mesh=0, name="mirrored", scale=[-1, 1, 1], translation=[-1, 0, 0])
    model = shop.call("unwrap", mess)
    assert_same_shape(mess, model)
    uvs = model.attribute("TEXCOORD_0")
    assert atlases.measure(model, 512)["overlap"] == 0 and uvs.min() >= 0 and uvs.max() <= 1
    shop.assert_valid(model)


def test_a_bake_looks_like_its_source_and_a_flat_colour_does_not(baked, high):
    source = Glb(high)
    wanted, made = (atlases.Surface(model).draw(0.6, source.points(), 128) for model in (source, baked))
    assert {"color", "normal", "occlusion"} <= set(baked.said["maps"])
    assert atlases.similarity(wanted, made) > 0.9
    del baked.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert atlases.similarity(wanted, atlases.Surface(baked).draw(0.6, source.points(), 128)) < 0.7


def test_threads_do_not_change_a_bake(shop, baked, high):
    assert shop.call("bake", shop.sample(triangles=2000), "--high", high, *SMALL, "--threads", 3).binary == baked.binary


def test_tangents_are_blenders(shop, baked):
    faces = baked.triangles()
    kinds = {"points": "POSITION", "normals": "NORMAL", "uvs": "TEXCOORD_0"}
    mesh = {"faces": faces.tolist(), **{key: baked.attribute(kind).tolist() for key, kind in kinds.items()}}
    theirs = shop._ask(
        ["blender", "-b", "--factory-startup", "-P", ROOT / "tests/readers/tangents_blender.py", "--"], mesh
    )
    assert abs(baked.attribute("TANGENT")[faces.ravel()] - theirs).max() < 0.01
    shop.assert_valid(baked)


def test_a_ray_keeps_to_its_own_limb_and_the_gap_is_dark(shop):
    # The right leg bulges until it is nearer to the simple left leg than that one's own source is.
    source = model_of(shop, tube(-0.105, 0.088, 48), tube(0.105, 0.105, 48))
    atlases.paint(source, np.where(source.points()[:, :1] < -0.01, [1, 0, 0], [0, 0, 1]))
    model = shop.call("bake", model_of(shop, tube(-0.105), tube(0.105)), "--high", shop.save(source), *SMALL)
    (points, uvs), colors = middles(model), looks(model)[0]
    assert abs(colors - np.where(points[:, :1] < 0, [1, 0, 0], [0, 0, 1])).max() < 0.02
    light = atlases.sample(atlases.texture(model, model.json["materials"][0]["occlusionTexture"]), uvs)[:, 0]
    assert light[abs(points[:, 0]) < 0.02].max() < 0.6 and light[abs(points[:, 0]) > 0.15].min() > 0.95


@pytest.mark.parametrize("command", ["unwrap", "bake"])
def test_every_map_is_carried_over(shop, command):
    source, ramp = square(shop), np.linspace(0, 1, 64)[None, :, None] * np.ones((64, 1, 1))
    color, finish = (
        atlases.add_texture(source, ramp * ends + 1 - ends) for ends in np.array([[1, 0, 0, 1], [0, 1, 1, 0]])
    )
    source.json["materials"][0] = {
        "name": "brass",
        "alphaMode": "BLEND",
        "emissiveFactor": [1, 0, 0],
        "emissiveTexture": color,
        "pbrMetallicRoughness": {"baseColorTexture": color, "metallicRoughnessTexture": finish, "metallicFactor": 0.5},
        "normalTexture": atlases.add_texture(source, np.ones((2, 2, 1)) * [0.74, 0.8, 0.82]),
    }
    path = shop.save(source)
    plain = model_of(shop, ([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2, 3]]))
    model = (
        shop.call("unwrap", path, *SMALL) if command == "unwrap" else shop.call("bake", plain, "--high", path, *SMALL)
    )
    (material,), (points, uvs) = model.json["materials"], middles(model)
    uses, u = {**material, **material["pbrMetallicRoughness"]}, 1 - points[:, :1]
    for name, channels, ends in [
        ("baseColor", [0, 3], 1),
        ("metallicRoughness", [1, 2], [1, 0.5]),
        ("emissive", [0], 1),
    ]:
        assert (
            abs(atlases.sample(atlases.texture(model, uses[name + "Texture"]), uvs)[:, channels] - u * ends).max()
            < 0.02
        )
    assert abs(looks(model)[1] - [-0.48, 0.6, 0.64]).max() < 0.02
    assert material["alphaMode"] == "BLEND" and len(model.json["images"]) == 4
    assert command == "bake" or material["name"] == "brass"


def test_textures_left_behind_are_reported(shop):
    model = square(shop)
    model.json["materials"][0]["emissiveTexture"] = atlases.add_texture(model, np.ones((2, 2, 3)))
    assert "textures_stale" in shop.call("unwrap", model, "--no-bake").codes


def test_overlapping_uvs_are_reported(shop):
    model = square(shop)
    model.add_node(mesh=0, translation=[2, 0, 0])
    assert "uvs_overlap" in shop.call("bake", model, *SMALL).codes


@pytest.mark.parametrize("change", [{"translation": [0.3, 0, 0]}, {"scale": [100] * 3}, {"rotation": [1, 0, 0, 0]}])
def test_a_source_that_does_not_line_up_is_refused(shop, change):
    source, low = Glb(shop.sample(triangles=2000)), shop.call("unwrap", shop.sample(triangles=2000), "--no-bake").path
    source.put_under(**change)
    assert "does not line up" in shop.refusal("bake", low, "--high", shop.save(source), *SMALL)
