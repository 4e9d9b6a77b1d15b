import numpy as np
import pytest

import solids
from glb import Glb


@pytest.fixture
def hero(shop):
    return shop.sample(rigged=True, mittens=1, triangles=2000)


def corners(model):
    return model.points()[model.triangles()]


def loops(result):
    return {each["role"]: each["loops"] for each in result.said["loops"]}


def levels_that_ring(model, role, child):
    """How many planes near the joint hold a closed ring of edges, found without Sinew's counter."""
    points, faces = solids.weld(corners(model))
    joint, bone = model.place(role), model.place(child) - model.place(role)
    old = set(map(tuple, model.old))
    new = np.array([tuple(p) not in old for p in points]) & (np.linalg.norm(points - joint, axis=1) < 0.1)
    heights = np.sort((points[new] - joint) @ bone / np.linalg.norm(bone))
    return sum(len(group) >= 4 for group in np.split(heights, np.flatnonzero(np.diff(heights) > 0.008) + 1))


def test_joints_get_loops_and_the_shape_stays(shop, hero):
    source, result = Glb(hero), shop.call("retopo", hero, "--joints-only")
    assert len(loops(result)) == 8
    assert all(count >= (3 if role.endswith("[1]") else 1) for role, count in loops(result).items())
    result.old = source.points()
    assert levels_that_ring(result, "leg[0].left[1]", "leg[0].left[2]") >= 2  # the sample has one there already
    assert set(map(tuple, source.points())) < set(map(tuple, result.points()))
    assert solids.fault(corners(result)) is None
    assert solids.volumes(corners(result)).sum() == pytest.approx(solids.volumes(corners(source)).sum(), rel=1e-5)
    assert len(result.triangles()) < 1.5 * len(source.triangles()) and result.images() == source.images()
    shop.assert_valid(result)


def test_uvs_weights_and_morphs_are_those_of_the_old_surface(shop, hero):
    source = Glb(hero)
    for _, primitive in source.primitives():
        primitive["targets"] = [{"POSITION": source.add_array(source.array(primitive["attributes"]["POSITION"]) ** 2)}]
    result = shop.call("retopo", source, "--joints-only")

    def integrals(model):
        shifts = np.concatenate([model.array(p["targets"][0]["POSITION"]) for _, p in model.primitives()])
        values = np.c_[model.attribute("TEXCOORD_0"), shifts, model.weights()][model.triangles()].mean(axis=1)
        return np.linalg.norm(solids.normals(corners(model)), axis=1) @ values

    assert integrals(result)[:5] == pytest.approx(integrals(source)[:5], rel=1e-5)
    assert integrals(result)[5:] == pytest.approx(integrals(source)[5:], abs=1e-3)
    rows = np.c_[result.points(), result.attribute("TEXCOORD_0"), result.attribute("NORMAL")]
    assert len(np.unique(rows, axis=0)) == len(rows)


def test_a_second_run_cuts_nothing(shop, hero):
    once = shop.call("retopo", hero, "--joints-only")
    assert len(shop.call("retopo", once.path, "--joints-only").triangles()) == len(once.triangles())


def test_quads_stay_quads(shop, hero):
    model = Glb(hero)
    hip, knee, ankle = (model.place(f"leg[0].left[{i}]") for i in range(3))
    centres = [hip, 0.4 * hip + 0.6 * knee, 0.6 * knee + 0.4 * ankle, ankle]
    # Its rings are tilted, so that a plane would cross them.
    ring = [0.06 * np.array([np.cos(a), 1.2 * np.cos(a), -np.sin(a)]) for a in np.arange(8) * np.pi / 4]
    lines = ["v %f %f %f" % tuple(centre + offset) for centre in centres for offset in ring]
    lines += [
        f"f {r + k + 1} {r + k + 9} {r + (k + 1) % 8 + 9} {r + (k + 1) % 8 + 1}" for r in (0, 8, 16) for k in range(8)
    ]
    tube = shop.new_path(".obj")
    tube.write_text("\n".join(lines))
    result = shop.call("retopo", shop.call("skin", tube, "--copy-weights", hero).path, "--joints-only")
    assert result.said["quads"] == result.said["faces"] > 24


def test_a_kept_object_and_a_prop_are_left_alone(shop, hero):
    source = Glb(hero)
    body = max(source.primitives(), key=lambda each: len(source.array(each[1]["indices"])))[0]
    kept = shop.call("retopo", hero, "--joints-only", "--keep", source.nodes[body]["name"])
    assert np.array_equal(corners(kept), corners(source))
    assert "no_joints" in shop.call("retopo", shop.sample("mug"), "--joints-only").codes


def test_a_model_with_no_rig_borrows_one(shop, person):
    result = shop.call("retopo", person, "--joints-only")
    assert "skins" not in result.json and loops(result)["arm[0].left[1]"] >= 3
