"""BVH, PLY, STL and 3MF, on files written by hand and on round trips."""

import ctypes.util
import io
import json
import locale
import struct
import zipfile
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from driver import ROOT, run

Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # a row in our axes, times this, is in a Z-up file's
SQUARE = np.array([[0, 0, 0], [10, 0, 0], [10, 20, 0], [0, 20, 0]])


def saved(shop, suffix, content):
    path = shop.new_path(suffix)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def opened(shop, suffix, content):
    return shop.call("convert", saved(shop, suffix, content))


def exported(shop, model, suffix):
    path = shop.new_path(suffix)
    done = run("convert", shop.save(model), "-o", path, "--json")
    assert done.returncode == 0, done.stderr
    return path, " ".join(finding["message"] for finding in json.loads(done.stdout)["findings"])


def ask_three(shop, requests):
    return shop._ask(["node", ROOT / "tests/readers/read_meshes.js"], requests)


def corners(model):
    return model.points()[model.triangles()]


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(file, "PNG")
    return file.getvalue()


def bvh(order="ZXY", per_metre=100, axes=np.eye(3), positions=None, names=("Hips", "Knee", "Foot", "Head")):
    """A one-legged walker of three frames. `positions` times its offset is each lower joint's position channels."""

    def text(*vector):
        return " ".join(f"{value:.6f}" for value in np.array(vector) @ axes * per_metre)

    turns, moves = " ".join(f"{axis}rotation" for axis in order), "Xposition Yposition Zposition"
    channels = f"CHANNELS 3 {turns}" if positions is None else f"CHANNELS 6 {moves} {turns}"
    knee, foot, head = (
        f"JOINT {name}\n{{\nOFFSET {text(0, y, 0)}\n{channels}\n" for name, y in zip(names[1:], (-0.45, -0.45, 0.6))
    )
    end = f"End Site\n{{\nOFFSET {text(0, 0, 0.1)}\n}}\n"
    rows = [
        f"{text(0, 0.9, 0.2 * f)} 3 {5 * f} 4 "
        + " ".join(
            ("" if positions is None else text(0, y * positions, 0)) + f" {10 * f} -7 12" for y in (-0.45, -0.45, 0.6)
        )
        for f in range(3)
    ]
    return (
        f"HIERARCHY\nROOT {names[0]}\n{{\nOFFSET 0 0 0\nCHANNELS 6 {moves} {turns}\n{knee}{foot}{end}}}\n}}\n"
        f"{head}{end}}}\n}}\nMOTION\nFrames: 3\nFrame Time: 0.04\n" + "\n".join(rows) + "\n"
    )


def places(model, frame):
    (clip,) = model.json["animations"]
    for channel in clip["channels"]:
        keys = model.array(clip["samplers"][channel["sampler"]]["output"])
        model.nodes[channel["target"]["node"]][channel["target"]["path"]] = keys[frame].tolist()
    return model.world()[model.joints, :3, 3]


def test_bvh_plays_as_in_three_whatever_its_order_unit_and_axes(shop):
    cases = [("ZXY", 100, np.eye(3)), ("XYZ", 1, Z_UP), ("YZX", 1000, Z_UP), ("ZYX", 1 / 0.0254, np.eye(3))]
    paths = [saved(shop, ".bvh", bvh(*case)) for case in cases]
    answers = ask_three(shop, [{"file": path, "frame": 2} for path in paths])
    models = [shop.call("convert", path) for path in paths]
    shop.assert_valid(*models)
    for (_, per_metre, axes), path, answer, model in zip(cases, paths, answers, models):
        assert model.json["animations"][0]["name"] == path.stem and "units_assumed" in model.codes
        assert np.allclose(model.world()[model.node("Foot"), :3, 3], 0, atol=1e-5)
        expected = np.array([answer["places"][name] for name in model.names]) @ axes.T / per_metre
        assert np.allclose(places(model, 2), expected, atol=1e-5)


@pytest.mark.parametrize("positions", [0, 1])
def test_bvh_positions_may_replace_offsets_or_add_to_them(shop, positions):
    plain, moving = opened(shop, ".bvh", bvh()), opened(shop, ".bvh", bvh(positions=positions))
    assert np.allclose(places(plain, 1), places(moving, 1), atol=1e-5)


def test_bvh_keeps_names_and_several_roots(shop):
    names = ["rig:Bip01 Pelvis", "Knie #2", "Bip01 L Foot", "頭"]
    text = bvh(names=names).replace("MOTION", "ROOT Prop {\nOFFSET 0 9 0\nCHANNELS 0\n}\nMOTION")
    model = opened(shop, ".BVH", "\ufeff" + text.replace("\n", "\r\n"))
    assert model.names == [*names, "Prop"] and model.parent(model.node("頭_end")) == model.node("頭")
    shop.assert_valid(model)


def test_bvh_cut_short_is_reported(shop):
    assert "frame_count_wrong" in opened(shop, ".bvh", bvh()[:-12]).codes


def ply(encoding):
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex 4\nproperty double x\nproperty short y\nproperty float z\n"
        "element odd 1\nproperty list uchar ushort things\nelement face 1\nproperty list int uint vertex_index\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
    )
    rows = [*(("dhf", row) for row in SQUARE.tolist()), ("BHH", [2, 7, 8]), ("i4I3B", [4, 0, 1, 2, 3, 255, 0, 188])]
    if encoding == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    return header.encode() + b"".join(struct.pack("<>"["big" in encoding] + form, *row) for form, row in rows)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_in_every_encoding(shop, encoding):
    model = opened(shop, ".ply", ply(encoding))
    assert np.allclose(model.points(), SQUARE) and len(model.triangles()) == 2 and "data_skipped" in model.codes
    assert np.allclose(model.attribute("COLOR_0"), [1, 0, 0.5, 1], atol=0.005)
    assert b"element face 1\n" in exported(shop, model.path, ".ply")[0].read_bytes()


@pytest.fixture
def textured(shop):
    (shop.folder / "my skin.png").write_bytes(png((255, 255, 0)))
    return opened(
        shop,
        ".ply",
        "ply\nformat ascii 1.0\ncomment TextureFile C:\\scan\\My Skin.png\nelement vertex 3\n"
        "property float x\nproperty float y\nproperty float z\nelement face 1\n"
        "property list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n"
        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0.5 0.75\n",
    )


@pytest.mark.parametrize("suffix", [".ply", ".3mf"])
def test_textures_survive(shop, textured, suffix):
    for model in textured, shop.call("convert", exported(shop, textured.path, suffix)[0]):
        assert np.allclose(model.attribute("TEXCOORD_0"), [[0, 1], [1, 1], [0.5, 0.25]])
        assert model.images() == [png((255, 255, 0))]


def test_3mf_tints_a_texture_by_its_factor(shop, textured):
    textured.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.5, 1, 1, 1]
    (image,) = shop.call("convert", exported(shop, textured, ".3mf")[0]).images()
    assert Image.open(io.BytesIO(image)).getpixel((0, 0))[:3] == (188, 255, 0)


def binary_stl(header, spare=0):
    return header.ljust(80) + struct.pack("<I12fH", 1, 0, 0, 0, *SQUARE[:3].ravel(), spare)


@pytest.mark.parametrize(
    "header, spare, color",
    [
        (b"solid by VisCAM", 0x8000 | 31, [0, 0, 1]),
        (b"COLOR=\0\xff\0\xff", 31, [1, 0, 0]),
        (b"COLOR=\0\xff\0\xff", 0x8000, [0, 1, 0]),
    ],
)
def test_binary_stl_colours(shop, header, spare, color):
    model = opened(shop, ".stl", binary_stl(header, spare))
    assert np.allclose(model.points(), SQUARE[:3] @ Z_UP.T / 1000, atol=1e-7) and "units_assumed" in model.codes
    assert np.allclose(model.attribute("COLOR_0")[:, :3], color)


def test_text_stl_has_an_object_for_each_solid(shop):
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1,5 0 0\nvertex 0 1e0 0\nendloop\nendfacet\n"
    model = opened(shop, ".stl", f"solid left arm\n{facet}endsolid left arm\n" + f"solid b\n{facet}endsolid".upper())
    assert np.allclose(model.points("left arm"), [[0, 0, 0], [1.5, 0, 0], [0, 0, -1]], atol=1e-6)
    assert len(model.triangles("B")) == 1


def model_xml(resources, build="", unit="millimeter"):
    return (
        f'<model unit="{unit}" xmlns:p="p" xmlns:m="m"><resources>{resources}</resources><build>{build}</build></model>'
    )


def mesh_xml(paint=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in SQUARE[:3])
    return (
        f'<mesh><vertices>{vertices}</vertices><triangles><triangle v1="0" v2="1" v3="2" {paint}/></triangles></mesh>'
    )


def archive(model, others=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in {"3D/3dmodel.model": model, **(others or {})}.items():
            packed.writestr(name, content)
    return file.getvalue()


def test_3mf_components_across_parts(shop):
    turn = Rotation.from_rotvec([0.3, 0.2, 0.5]).as_matrix()
    component = (
        f'<component p:path="/3D/a%20b.model" objectid="1" transform="{" ".join(map(str, turn.ravel()))} 0 0 3"/>'
    )
    root = model_xml(
        f'<object id="1"><components>{component}</components></object>',
        '<item objectid="1" transform="2 0 0 1 1 0 0 0 1 5 0 0"/><item objectid="1"/>',
        "inch",
    )
    part = model_xml(
        '<basematerials id="7"><base name="red" displaycolor="#ff0000"/></basematerials>'
        f'<object id="1" pid="7" pindex="0">{mesh_xml()}</object>',
        unit="inch",
    )
    settings = '<config><object id="1"><metadata key="name" value="Boat"/></object></config>'
    model = opened(shop, ".3mf", archive(root, {"3D/a b.model": part, "Metadata/model_settings.config": settings}))
    inner = SQUARE[:3] @ turn + [0, 0, 3]
    expected = np.concatenate([inner, inner @ [[2, 0, 0], [1, 1, 0], [0, 0, 1]] + [5, 0, 0]]) @ Z_UP.T * 0.0254
    assert np.allclose(np.sort(model.points(), axis=0), np.sort(expected, axis=0), atol=1e-5)
    assert model.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 1]
    assert "Boat" in [node.get("name") for node in model.nodes]
    shop.assert_valid(model)


def test_3mf_colours_and_names_survive(shop):
    colors = "".join(f'<m:color color="#{color}"/>' for color in ("FF0000", "00FF00", "0000FF"))
    mesh = mesh_xml('pid="2" p1="2" p2="0" p3="1"')
    text = model_xml(
        f'<m:colorgroup id="2">{colors}</m:colorgroup><object id="1" name="&lt;é&quot;&amp;">{mesh}</object>',
        '<item objectid="1"/>',
    )
    model = shop.call("convert", exported(shop, saved(shop, ".3mf", archive(text)), ".3mf")[0])
    assert np.allclose(model.attribute("COLOR_0", '<é"&')[:, :3], [[0, 0, 1], [1, 0, 0], [0, 1, 0]])


def test_round_trips_keep_size_and_stance_and_report_the_rig(shop):
    source = shop.call("convert", shop.sample(rigged=True))
    paths = {}
    for suffix in ".ply", ".stl", ".3mf":
        paths[suffix], said = exported(shop, source.path, suffix)
        back = shop.call("convert", paths[suffix])
        assert "cannot hold the skeleton" in said and "units_assumed" not in back.codes
        assert np.allclose(np.sort(corners(back), axis=0), np.sort(corners(source), axis=0), atol=1e-5)
    in_ply, in_stl = (
        np.reshape(answer["corners"], (-1, 3, 3))
        for answer in ask_three(shop, [{"file": paths[".ply"]}, {"file": paths[".stl"]}])
    )
    for theirs in in_ply, in_stl @ Z_UP.T / 1000:
        assert np.allclose(np.sort(theirs, axis=0), np.sort(corners(source), axis=0), atol=1e-5)


def test_3mf_is_welded_and_the_same_in_any_time_zone(shop, monkeypatch):
    faces = "".join(f"f {a}//{n} {b}//{n} {c}//{n}\n" for n, (a, b, c) in enumerate(["132", "124", "234", "314"], 1))
    source = saved(shop, ".obj", "o t\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + "vn 0 0 1\n" * 4 + faces)
    path, said = exported(shop, source, ".3mf")
    root = ElementTree.fromstring(zipfile.ZipFile(path).read("3D/3dmodel.model"))
    edges = Counter(
        (triangle.get(f"v{k + 1}"), triangle.get(f"v{(k + 1) % 3 + 1}"))
        for triangle in root.iterfind(".//{*}triangle")
        for k in range(3)
    )
    assert len(edges) == 12 and all(edges[b, a] == 1 for a, b in edges) and "holes" not in said
    monkeypatch.setenv("TZ", "XXX-13")
    assert exported(shop, source, ".3mf")[0].read_bytes() == path.read_bytes()


@pytest.fixture
def lib3mf():
    """It sets the process's locale to C, and leaves it so."""
    before = locale.setlocale(locale.LC_ALL)
    yield ctypes.CDLL(ctypes.util.find_library("3MF"))
    locale.setlocale(locale.LC_ALL, before)


def test_3mf_passes_the_consortiums_reader_in_strict_mode(shop, textured, lib3mf):
    def ask(name, *arguments, kind=ctypes.c_void_p):
        answer = kind()
        assert getattr(lib3mf, f"lib3mf_{name}")(*arguments, ctypes.byref(answer)) == 0, name
        return answer

    for source, is_closed in (textured, False), (shop.sample(hat=1), True):
        model = ask("createmodel")
        reader = ask("model_queryreader", model, b"3mf")
        lib3mf.lib3mf_reader_setstrictmodeactive(reader, 1)
        assert lib3mf.lib3mf_reader_readfromfileutf8(reader, bytes(exported(shop, source, ".3mf")[0])) == 0
        assert not ask("reader_getwarningcount", reader, kind=ctypes.c_uint32).value
        meshes, triangles = ask("model_getmeshobjects", model), 0
        while ask("resourceiterator_movenext", meshes, kind=ctypes.c_int).value:
            mesh = ask("resourceiterator_getcurrent", meshes)
            triangles += ask("meshobject_gettrianglecount", mesh, kind=ctypes.c_uint32).value
            assert bool(ask("meshobject_ismanifoldandoriented", mesh, kind=ctypes.c_int).value) == is_closed
        assert triangles == len(shop.call("convert", source).triangles())


def test_3mf_ignores_the_type_of_an_object_with_components(shop):
    text = nested(2, 1).replace('<object id="2"', '<object id="2" type="other"')
    assert len(opened(shop, ".3mf", archive(text)).triangles()) == 1


def nested(levels, uses):
    objects = "".join(
        f'<object id="{n + 1}"><components>' + f'<component objectid="{n}"/>' * uses + "</components></object>"
        for n in range(1, levels)
    )
    return model_xml(f'<object id="1">{mesh_xml()}</object>{objects}', f'<item objectid="{levels}"/>')


CLOUD = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float {}\nend_header\n0 0\n"
REFUSALS = {
    "point cloud": CLOUD.format("y"),
    "Gaussian splat": CLOUD.format("f_dc_0"),
    "line 3: expected a count": CLOUD.replace("vertex 1", "vertex 2000000000"),
    "face 1 of 1: the file ends early": ply("binary_big_endian")[:-2],
    "names a vertex": ply("ascii").replace(b"4 0 1 2 3", b"4 0 1 2 4"),
    "has 130 of its 134 bytes": binary_stl(b"solid")[:-4],
    "line 5: expected a channel": bvh().replace("Xposition", "Wposition"),
    "numbers in each frame": bvh().replace(" -7 12", " -7 12 0 0"),
    "joints nest": "HIERARCHY\n" + "ROOT a {\n" * 300,
    "contains itself": archive(nested(2, 1).replace('<component objectid="1"', '<component objectid="2"')),
    "multiply": archive(nested(12, 10)),
    "requires the extension p": archive(nested(1, 0).replace("<model", '<model requiredextensions="p"')),
    "DOCTYPE": archive("<!DOCTYPE model []>" + nested(1, 0)),
    "line 1: the v3 of a <triangle>": archive(nested(1, 0).replace('v3="2"', 'v3="3"')),
    "lacks /gone.model": archive(nested(1, 0).replace("<item", '<item p:path="/gone.model"')),
    "cut short": archive(nested(1, 0))[:-30],
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_files_are_refused(shop, message):
    assert message in shop.refusal("convert", saved(shop, ".bin", REFUSALS[message]))


def test_3mf_is_held_to_the_limit_once_unpacked(shop):
    path = saved(shop, ".3mf", archive(nested(1, 0) + " " * 2**21))
    assert "unpacks to" in shop.refusal("convert", path, "--max-file-mib", "1")


@pytest.mark.parametrize("suffix", [".obj", ".ply", ".stl"])
def test_stated_units_and_axes_override_a_guess(shop, suffix):
    rows = [" ".join(map(str, corner)) + "\n" for corner in SQUARE[:3]]
    texts = {
        ".obj": "".join(f"v {row}" for row in rows) + "f 1 2 3\n",
        ".ply": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face 1\nproperty list uchar int vertex_indices\nend_header\n{''.join(rows)}3 0 1 2\n",
        ".stl": f"solid\nfacet normal 0 0 1\nouter loop\nvertex {'vertex '.join(rows)}endloop\nendfacet\nendsolid\n",
    }
    path = saved(shop, suffix, texts[suffix])
    for axes, turn in ("y-up", np.eye(3)), ("z-up", Z_UP.T):
        model = shop.call("convert", path, "--input-units", "cm", "--input-axes", axes)
        assert np.allclose(model.points()[model.triangles()[0]], SQUARE[:3] @ turn / 100, atol=1e-6)
