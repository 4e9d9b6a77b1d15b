"""sinew render: what the pixels show."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image, ImageSequence

from driver import run
from glb import Glb
from test_pose import SMALL, add_clip

FLAT = ("--view", "front", "--orthographic", "--ground", "none", "--background", "transparent", "--no-labels")
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
UNLIT = {"KHR_materials_unlit": {}}
CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "f4")
CUBE = "".join(f"v {x} {y} {z}\n" for x in (0, 1) for y in (0, 1) for z in (0, 1))
CUBE_FACES = ["f 2 6 8 4\n", "f 1 3 7 5\n", "f 1 2 4 3\n", "f 5 7 8 6\n", "f 1 5 6 2\n", "f 3 4 8 7\n"]  # +Z first
BVH = """HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
JOINT Spine { OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 1 0 } } }
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0
90 0 0 0 0 0
"""


def draw(shop, model, *options, suffix=".png", size="64"):
    path = shop.new_path(suffix)
    done = run("render", shop.save(model), *options, "--size", size, "--json", "-o", path)
    assert done.returncode == 0, done.stderr
    picture = Image.open(path)
    picture.said = json.loads(done.stdout)
    return picture


def pixels(shop, model, *options, **keywords):
    return np.array(draw(shop, model, *options, **keywords).convert("RGBA")).astype(int)


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def card(shop, *materials, texels=None, sampler=None, **attributes):
    """A square a material, facing +Z, each behind the one before."""
    model = Glb(shop.sample(triangles=SMALL))
    model.binary, model.nodes = bytearray(), [{"mesh": 0}]
    model.json = {
        "asset": {"version": "2.0"},
        "bufferViews": [],
        "accessors": [],
        "nodes": model.nodes,
        "scenes": [{"nodes": [0]}],
        "materials": list(materials),
    }
    attributes = {"TEXCOORD_0": CORNERS[:, :2] * [0.5, -0.5] + 0.5, "NORMAL": [[0, 0, 1]] * 4, **attributes}
    shared = {name: model.add_array(values) for name, values in attributes.items()}
    model.json["meshes"] = [
        {
            "primitives": [
                {
                    "attributes": {"POSITION": model.add_array(CORNERS - [0, 0, 0.1 * m]), **shared},
                    "material": m,
                    "indices": model.add_array([0, 1, 2, 0, 2, 3], "u2"),
                }
                for m in range(len(materials))
            ]
        }
    ]
    if texels is not None:
        file = io.BytesIO()
        Image.fromarray(np.array(texels, "u1")).save(file, "PNG")
        model.json.update(
            images=[{"uri": uri(file.getvalue())}],
            textures=[{"source": 0, "sampler": 0}],
            samplers=[sampler or {"magFilter": 9728}],
        )
    return model


def unlit(texture=None, color=(1, 1, 1, 1), **fields):
    maps = {} if texture is None else {"baseColorTexture": {"index": 0, **texture}}
    return {"pbrMetallicRoughness": {"baseColorFactor": color, **maps}, "extensions": UNLIT, **fields}


def quarters(picture):
    return [tuple(picture[y, x]) for y in (18, 46) for x in (18, 46)]


def height_and_width(picture):
    return [int(np.ptp(axis)) for axis in np.nonzero(picture[..., 3] > 127)]


def text_file(shop, suffix, text):
    path = shop.new_path(suffix)
    path.write_text(text)
    return path


@pytest.fixture
def artist(shop):
    return shop.sample(rigged=True, triangles=SMALL)


@pytest.mark.parametrize(
    "transform, sampler, expected",
    [
        ({}, {}, [RED, GREEN, BLUE, WHITE]),
        ({"offset": [0.5, 0]}, {}, [GREEN, RED, WHITE, BLUE]),
        ({"offset": [1, 0]}, {"wrapS": 33648}, [GREEN, RED, WHITE, BLUE]),
        ({"offset": [0, 1]}, {"wrapT": 33071}, [BLUE, WHITE, BLUE, WHITE]),
        ({"scale": [0.5, 0.5]}, {}, [RED] * 4),
        ({"rotation": np.pi / 2}, {}, [BLUE, RED, WHITE, GREEN]),
    ],
)
def test_textures_lie_as_gltf_says(shop, transform, sampler, expected):
    model = card(
        shop,
        unlit({"extensions": {"KHR_texture_transform": transform}}),
        texels=[[RED, GREEN], [BLUE, WHITE]],
        sampler={"magFilter": 9728, **sampler},
    )
    assert quarters(pixels(shop, model, *FLAT)) == expected


def test_a_fine_pattern_shrinks_to_its_mean_in_linear_light(shop):
    checks = np.indices((500, 500)).sum(axis=0) % 2 * 255
    assert abs(pixels(shop, card(shop, unlit({}), texels=checks), *FLAT)[10:54, 10:54, :3] - 188).max() <= 2


def test_edges_are_smooth_and_have_no_dark_fringe(shop):
    picture = pixels(shop, card(shop, unlit(color=(1, 0, 0, 1))), *FLAT[2:], "--view", "30,30")
    assert len(np.unique(picture[..., 3])) > 6
    assert (picture[picture[..., 3] > 0][:, :3] == RED[:3]).all()


def test_alpha_masks_and_blends_in_depth_order(shop):
    masked = card(shop, unlit({}, alphaMode="MASK"), unlit(color=(0, 0, 1, 1)), texels=[[RED, (0, 255, 0, 100)]])
    assert quarters(pixels(shop, masked, *FLAT))[:2] == [RED, BLUE]
    veils = [unlit(color=color, alphaMode="BLEND") for color in [(1, 0, 0, 0.5), (0, 1, 0, 0.5), (0, 0, 1, 1)]]
    assert abs(pixels(shop, card(shop, *veils), *FLAT)[32, 20] - [188, 137, 137, 255]).max() <= 1


def test_a_face_has_a_back_only_if_its_material_says_so(shop):
    seen = [
        pixels(shop, card(shop, unlit(doubleSided=both)), *FLAT[2:], "--view", "back")[32, 32, 3]
        for both in (False, True)
    ]
    assert seen == [0, 255]


def test_vertex_colours_multiply(shop):
    model = card(shop, unlit(color=(1, 1, 0, 1)), COLOR_0=[[0, 1, 1]] * 4)
    assert quarters(pixels(shop, model, *FLAT)) == [GREEN] * 4


@pytest.mark.parametrize("tangents", [{}, {"TANGENT": [[1, 0, 0, 1]] * 4}])
def test_a_normal_map_lights_as_the_normals_it_stands_for(shop, tangents):
    matt = {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.4, 0.4, 0.4, 1]}}
    for normal in np.array([[0, 0.6, 0.8], [0.6, 0, 0.8]]):
        mapped = card(shop, {**matt, "normalTexture": {"index": 0}}, texels=[[normal * 127.5 + 128]], **tangents)
        seen, true, flat = (
            pixels(shop, model, *FLAT)[32, 32]
            for model in (mapped, card(shop, matt, NORMAL=[normal] * 4), card(shop, matt))
        )
        assert abs(seen - true).max() <= 2 < abs(flat - true).max()


def test_emission_occlusion_and_metal_maps_show(shop):
    def halves(**material):
        picture = pixels(shop, card(shop, material, texels=[[(0, 255, 0), (255, 255, 255)]]), *FLAT)
        return picture[32, 46, 0] - picture[32, 18, 0]

    grey, texture = {"metallicFactor": 0, "baseColorFactor": [0.2, 0.2, 0.2, 1]}, {"index": 0}
    assert halves(pbrMetallicRoughness=grey) == 0
    assert halves(pbrMetallicRoughness=grey, emissiveTexture=texture, emissiveFactor=[1, 0, 0]) > 60
    assert halves(pbrMetallicRoughness=grey, occlusionTexture=texture) > 20
    assert halves(pbrMetallicRoughness={**grey, "metallicFactor": 1, "metallicRoughnessTexture": texture}) < -3


def test_a_wireframe_shows_quads_as_quads(shop):
    def middle(faces):
        return pixels(shop, text_file(shop, ".obj", CUBE + faces), *FLAT, "--wireframe")[30:34, 30:34, 0]

    assert np.ptp(middle("".join(CUBE_FACES))) < 3
    assert np.ptp(middle("f 2 6 8\nf 2 8 4\n")) > 30


def test_faults_mark_a_flipped_face(shop):
    def blueness(front):
        picture = pixels(shop, text_file(shop, ".obj", CUBE + front + "".join(CUBE_FACES[1:])), *FLAT, "--faults")
        return picture[14, 32, 2] - picture[14, 32, 0]

    assert blueness(CUBE_FACES[0]) < 5 and blueness("f 4 8 6 2\n") > 100


def test_heat_is_on_the_joints_own_flesh(shop, artist):
    picture = pixels(shop, artist, *FLAT, "--heat", "leg[0].left[1]")
    rows, columns = np.nonzero(picture[..., 0] > picture[..., 1] + 100)
    assert len(rows) > 10 and rows.min() > 40 and columns.min() >= 32


def test_the_skeleton_and_weights_are_drawn(shop, artist):
    plain, boned, tinted = (
        pixels(shop, artist, *FLAT, flag, size="128") for flag in ("--clay", "--skeleton", "--weights")
    )
    left = np.nonzero((boned == (0x58, 0xB4, 0xFF, 255)).all(axis=2))[1]
    assert len(left) > 10 and left.min() >= 64
    body = plain[..., 3] == 255
    assert np.ptp(plain[body][:, :3], axis=1).mean() < 20 < 50 < np.ptp(tinted[body][:, :3], axis=1).mean()


def test_a_morph_target_is_applied(shop):
    model = card(shop, unlit())
    mesh = model.json["meshes"][0]
    mesh["primitives"][0]["targets"] = [{"POSITION": model.add_array(CORNERS * [-1, 0, 0])}]
    mesh["extras"] = {"targetNames": ["narrow"]}
    height, width = height_and_width(pixels(shop, model, *FLAT, "--morph", "narrow=0.5"))
    assert abs(height - 2 * width) <= 3


def test_a_bare_skeleton_is_drawn_as_it_moves(shop):
    strip = pixels(shop, text_file(shop, ".bvh", BVH), *FLAT, "--all-clips", "--frames", "2")
    standing, lying = height_and_width(strip[:, :64]), height_and_width(strip[:, 64:])
    assert standing[0] > 3 * standing[1] and lying[1] > 3 * lying[0]


def test_the_ground_takes_a_shadow_and_shows_what_sinks(shop, artist):
    shadow = pixels(shop, artist, "--ground", "shadow", "--background", "transparent")
    assert ((shadow[..., :3].sum(axis=2) == 0) & (shadow[..., 3] > 30)).sum() > 20
    sinking = add_clip(card(shop, unlit(color=(0, 1, 0, 1))), 0, "translation", [[0, 0, 0], [0, -1, 0]])
    picture = pixels(shop, sinking, "--view", "front", "--clip", "move", "--time", "1")
    assert tuple(picture[18, 32]) == GREEN and picture[46, 32, 0] > 150


def test_sheets_have_a_row_a_shot(shop, artist):
    assert draw(shop, artist, "--view", "all", size="40x30").size == (120, 60)
    assert draw(shop, artist, "--all-clips", "--frames", "3", "--view", "front", "--view", "side").size == (192, 128)
    pair = pixels(shop, artist, *FLAT, "--beside", shop.save(card(shop, unlit(color=(1, 0, 0, 1)))))
    assert pair.shape == (64, 128, 4) and tuple(pair[32, 96]) == RED


def test_any_name_can_be_a_label(shop, artist):
    model = Glb(artist)
    model.json["animations"][0]["name"] = "%s\n歩く" * 100
    labelled, bare = (pixels(shop, model, "--all-clips", "--frames", "1", *more) for more in ([], ["--no-labels"]))
    assert 3 <= np.nonzero(labelled != bare)[0].min() < np.nonzero(labelled != bare)[0].max() < 16


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
@pytest.mark.parametrize("background", ["white", "transparent"])
def test_animations_hold_the_frames_of_the_strip(shop, artist, suffix, background):
    options = ("--turntable", "--frames", "4", "--ground", "none", "--background", background)
    strip, film = pixels(shop, artist, *options), draw(shop, artist, *options, suffix=suffix)
    frames = [(np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]
    seen = np.hstack([frame for frame, _ in frames])
    assert [duration for _, duration in frames] == [1000] * 4 and film.info["loop"] == 0
    assert ((seen[..., 3] > 127) == (strip[..., 3] > 127)).all()
    assert abs(seen - strip)[strip[..., 3] == 255].mean() < 6


def test_an_animated_clip_keeps_its_pace(shop, artist):
    film = draw(shop, artist, "--clip", "test", "--fps", "6", suffix=".gif")
    assert film.n_frames == 6 and sum(frame.info["duration"] for frame in ImageSequence.Iterator(film)) == 1000


def test_threads_change_no_byte(shop, artist):
    options = ("--all-clips", "--frames", "2", "--skeleton", "--wireframe", "--threads")
    assert (pixels(shop, artist, *options, 1, size="97") == pixels(shop, artist, *options, 5, size="97")).all()


@pytest.mark.parametrize("scale", [0, 1e-20, 1e30])
def test_a_clip_may_scale_the_model_to_anything(shop, scale):
    model = add_clip(card(shop, unlit()), 0, "scale", [[1] * 3, [scale] * 3])
    assert draw(shop, model, "--all-clips", "--frames", "3", "--skeleton", "--wireframe").size == (192, 64)


def test_an_image_that_cannot_be_decoded_is_reported(shop):
    model = card(shop, unlit({}), texels=[[RED]])
    model.json["images"] = [{"uri": uri(b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(100))}]
    assert "texture_not_drawn" in [finding["code"] for finding in draw(shop, model).said["findings"]]


@pytest.mark.parametrize(
    "name, options, words",
    [
        ("out.glb", [], "end its name in .png"),
        ("out.jpg", ["--background", "transparent"], "cannot be transparent"),
        ("out.png", ["--view", "frnt"], "did you mean 'front'"),
        ("out.png", ["--view", "nan,0"], "is no view"),
        ("out.png", ["--size", "0x9"], "is no size"),
        ("out.png", ["--background", "12345"], "is no colour"),
        ("out.png", ["--heat", "heed"], "did you mean 'head'"),
        ("out.png", ["--morph", "smile"], "the model has none"),
        ("out.png", ["--clip", "nothing"], "test"),
        ("out.png", ["--size", "8192", "--view", "all"], "smaller --size"),
    ],
)
def test_wrong_requests_get_a_remedy(artist, tmp_path, name, options, words):
    done = run("render", artist, *options, "-o", tmp_path / name)
    assert done.returncode in (1, 2) and words in done.stderr and not list(tmp_path.iterdir())
