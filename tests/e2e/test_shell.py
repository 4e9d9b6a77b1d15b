"""repair --watertight, repair --solidify and the print target."""

import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
import solids
from driver import run
from glb import Glb

SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
FAR = [[[12, 0, 0], [12, 0.1, 0], [12, 0, 0.1]]]  # a grid has only so many cells across, so this makes it coarse


def split(quads):
    return np.array(quads, float)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


def box(low, high):
    return split(np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low)[SIDES])


def model_of(shop, *objects):
    """Each object is triangles' corners, or a dictionary of attributes on them."""
    model = Glb(shop.sample())
    model.json["meshes"], model.nodes[:], model.json["scenes"] = [], [], [{"nodes": list(range(len(objects)))}]
    for n, given in enumerate(objects):
        rows = given if isinstance(given, dict) else {"POSITION": given}
        attributes = {kind: model.add_array(np.concatenate(values)) for kind, values in rows.items()}
        indices = model.add_array(np.arange(3 * len(rows["POSITION"])), "u4")
        model.json["meshes"].append({"primitives": [{"attributes": attributes, "indices": indices}]})
        model.nodes.append({"name": f"object {n}", "mesh": n})
    return model


def solid(model):
    corners = model.points()[model.triangles()].astype(float)
    assert solids.fault(corners) is None
    return corners


def test_a_broken_box_keeps_its_creases_and_its_uv_seams(shop):
    sides = box([0, 0, 0], [1, 1, 1])
    uvs = np.repeat(np.arange(6), 2)[:, None, None] + np.zeros((12, 3, 2))
    sides[::3] = sides[::3, ::-1]
    broken = model_of(shop, {"POSITION": sides[1:], "TEXCOORD_0": uvs[1:]}, box([0.2] * 3, [0.5] * 3), np.array(FAR))
    result = shop.call("repair", broken, "--watertight", "--keep-holes", "--keep-internal", "--keep-loose")
    corners = solid(result)
    assert sorted(solids.volumes(corners)) == pytest.approx([0, 1], abs=2e-3) and "separate_pieces" in result.codes
    assert len(result.json["meshes"]) == 1 and len(corners) < 2000
    along = np.linspace(0.1, 0.9, 50)[:, None] * [0, 1, 0] + [1, 0, 1]
    assert solids.distances(along, corners).max() < 1e-3
    _, outer = result.primitives()[0]
    faces = result.array(outer["attributes"]["TEXCOORD_0"])[result.array(outer["indices"]).reshape(-1, 3), 0]
    assert np.ptp(faces, axis=1).max() < 1e-4 and set(faces.round().ravel()) == set(range(6))


@pytest.mark.parametrize("seed", range(3))
def test_any_soup_becomes_a_closed_manifold(shop, seed):
    random = np.random.default_rng(seed)
    soup = np.r_[random.random((20, 1, 3)) * 0.4 + random.normal(0, 0.12, (20, 3, 3)), FAR]
    model = model_of(shop, soup).save(shop.new_path())
    result = shop.call("repair", model, "--watertight", "--keep-loose", "--threads", 3)
    corners = solid(result)
    assert solids.crossings(corners) == 0
    assert np.median(solids.distances(solids.scatter(soup, 500)[0], corners)) < 0.02
    if not seed:
        alone = shop.call("repair", model, "--watertight", "--keep-loose", "--threads", 1)
        assert alone.path.read_bytes() == result.path.read_bytes()


def test_joined_objects_keep_their_motion_and_morphs(shop):
    model = model_of(shop, box([0, 0, 0], [1, 1, 1]), box([12, 0, 0], [13, 1, 1]))
    for mesh, name in zip(model.json["meshes"], ["lift", "rise"]):
        mesh["primitives"][0]["targets"] = [{"POSITION": model.add_array(np.tile([0, 1, 0], (36, 1)))}]
        mesh["extras"] = {"targetNames": [name]}
    times = model.add_array([0, 1])
    model.json["animations"] = [{
        "name": "part",
        "samplers": [{"input": times, "output": model.add_array(keys)} for keys in ([[0, 0, 0], [0, 0, 2]], [0, 1])],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}},
                     {"sampler": 1, "target": {"node": 1, "path": "weights"}}],
    }]  # fmt: skip
    result = shop.call("repair", model, "--watertight")
    shop.assert_valid(result)
    assert [mesh["extras"]["targetNames"] for mesh in result.json["meshes"]] == [["lift", "rise"]]
    points = shop.call("pose", result.path, "--clip", "part", "--time", 1).points()
    assert points[points[:, 0] < 6].min(0) == pytest.approx([0, 0, 2], abs=0.02)
    assert points[points[:, 0] > 6].min(0) == pytest.approx([12, 1, 0], abs=0.02)


def test_weights_follow_the_shell(shop):
    # Finer than the shell: a triangle that runs from hip to knee bends otherwise once it is divided.
    sample = shop.sample(rigged=True, triangles=20000)
    source, result = Glb(sample), shop.call("repair", sample, "--watertight", "--cells", 8000)
    assert len(solids.volumes(solid(result))) == 1
    bent = [model.points(turns=[(model.joint("leg[0].left[1]"), [1, 0, 0])]) for model in (source, result)]
    leg = bent[1][(result.points()[:, 1] < 0.85) & (result.points()[:, 0] > 0)]  # the fingers swell on this grid
    assert len(leg) > 100 and np.quantile(solids.distances(leg, bent[0][source.triangles()]), 0.98) < 0.005


def test_solidify_thickens_sheets_only(shop):
    cape = split([[[0, 0, 2], [1, 0, 2], [1, 1, 2], [0, 1, 2]], [[1, 1, 2], [2, 1, 2], [2, 0, 2], [1, 0, 2]]])
    body = box([0, 0, 0], [1, 1, 1])
    model = model_of(shop, *({"POSITION": part, "TEXCOORD_0": part[..., :2]} for part in (body, cape)))
    result = shop.call("repair", model, "--solidify", "--thickness", "2cm")
    assert sorted(solids.volumes(solid(result))) == pytest.approx([0.04, 1], rel=1e-4)
    assert result.said["solidified"] == 1 and len(result.triangles("object 0")) == 12
    assert np.allclose(result.attribute("TEXCOORD_0"), result.points()[:, :2])


def test_a_print_is_one_piece_with_thick_walls_on_the_bed(shop):
    plate = split([[[0, 1, 0.1], [0.2, 1, 0.1], [0.2, 2, 0.1], [0, 2, 0.1]]])
    model = model_of(shop, box([0, 0, 0], [0.2, 1, 0.2]), plate, box([0.4, 0.5, 0], [0.6, 0.7, 0.2]))
    output = shop.new_path(".3mf")
    done = run("convert", shop.save(model), "--target", "print", "--height", "120mm", "--min-wall", "4mm", "--base",
               "-o", output)  # fmt: skip
    assert "struts" in done.stderr
    root = ElementTree.fromstring(zipfile.ZipFile(output).read("3D/3dmodel.model"))
    points = np.array([[float(vertex.get(k)) for k in "xyz"] for vertex in root.findall(".//{*}vertex")])
    corners = points[[[int(face.get(f"v{k}")) for k in "123"] for face in root.findall(".//{*}triangle")]]
    assert root.get("unit") == "millimeter" and solids.fault(corners) is None and len(solids.volumes(corners)) == 1
    assert [*points.min(0), points[:, 2].max()] == pytest.approx([0, 0, 0, 120], abs=1e-3)

    def depth(low, high):
        return np.ptp(points[(points[:, 2] > low) & (points[:, 2] < high), 1])

    assert 4 <= depth(80, 110) < 4.5 and depth(15, 25) == pytest.approx(11.2, abs=0.3) and depth(-1, 0.1) > 30


def test_a_print_has_no_rig_and_says_when_it_is_too_large(shop):
    model = Glb(shop.sample(rigged=True))
    model.keep_triangles(lambda corners: np.arange(len(corners)) % 200 == 0)
    result = shop.call("convert", model, "--target", "print", "--min-wall", "1cm")
    assert "too_large_to_print" in result.codes and "skins" not in result.json and len(result.nodes) == 1
    assert "--min-wall" in shop.refusal("convert", shop.sample(), "--target", "print", "--height", "1mm")
