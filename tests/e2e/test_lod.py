import numpy as np
import pytest

import solids
from driver import assert_clean_rig
from glb import Glb


def levels_of(result):
    return [Glb(result.path.with_name(result.path.stem + level["ending"] + ".glb")) for level in result.said["levels"]]


def corners(model, turns=()):
    return model.points(turns=turns)[model.triangles()]


def bent(model):
    elbows = [(model.joint(f"arm[0].{side}[1]"), [0, way * 1.6, 0]) for side, way in (("left", -1), ("right", 1))]
    return corners(model, elbows + [(model.joint(f"leg[0].{side}[1]"), [1.6, 0, 0]) for side in ("left", "right")])


@pytest.fixture
def hero(shop):
    return shop.sample(rigged=True)


def test_levels_meet_their_budgets_and_their_figures_are_true(shop, hero):
    result = shop.call("lod", hero, "--levels", "600,50%")
    whole = len(Glb(hero).triangles())
    assert [level["ending"] for level in result.said["levels"]] == ["", "_LOD1", "_LOD2"]
    for level, said, budget in zip(levels_of(result), result.said["levels"], (whole, whole // 2, 600)):
        assert budget - 2 <= len(level.triangles()) == said["triangles"] <= budget
        assert (said["joints"], said["skinning_cost"]) == (len(level.joints), (level.weights() > 0).sum())
        arrays = [i for _, p in level.primitives() for i in (p["indices"], *p["attributes"].values())]
        assert said["bytes"] == sum(level.array(i).nbytes for i in arrays)
        places, _ = solids.scatter(corners(Glb(hero)), 1000)
        assert said["error"] == pytest.approx(solids.distances(places, corners(level)).mean(), rel=0.2, abs=1e-5)
        assert_clean_rig(level)


def test_a_level_is_closed_and_bends_as_its_source_does(shop):
    hero = shop.sample(rigged=True, mittens=1)
    level = levels_of(shop.call("lod", hero, "--levels", "40%"))[1]
    assert solids.fault(corners(level)) is None
    assert solids.distances(solids.scatter(bent(Glb(hero)), 1000)[0], bent(level)).mean() < 0.002


def test_no_triangle_crosses_a_uv_seam(shop, hero):
    source, level = Glb(hero), levels_of(shop.call("lod", hero, "--levels", "600,50%"))[1]
    uvs, faces = np.unique(source.attribute("TEXCOORD_0"), axis=0, return_inverse=True)
    faces = faces.ravel()[source.triangles()]
    islands = dict(zip(map(tuple, uvs), solids.components(len(uvs), faces.ravel(), np.roll(faces, 1, 1).ravel())[1]))
    found = np.array([islands[tuple(uv)] for uv in level.attribute("TEXCOORD_0")])[level.triangles()]
    assert len(set(islands.values())) > 5 and (found == found[:, :1]).all()


def test_a_budget_alone_reduces_the_model_and_writes_no_level(shop, person):
    result = shop.call("lod", person, "--levels", "none", "--budget", 1000)
    assert 998 <= len(result.triangles()) <= 1000 and not result.codes
    assert not list(result.path.parent.glob(result.path.stem + "_LOD*"))
    within = shop.call("lod", person, "--levels", "none", "--budget", 100000)
    assert within.codes == ["nothing_reduced"] and np.array_equal(corners(within), corners(Glb(person)))


def test_fingers_go_first_and_what_stays_is_as_it_was(shop, hero):
    result = shop.call("lod", hero, "--levels", "100%,100%", "--level-joints", "24,3")
    source, (_, fewer, fewest) = Glb(hero), levels_of(result)
    gone = set(source.names) - set(fewer.names)
    assert len(fewer.joints) <= 24 and all("digit" in name or name.endswith(".end") for name in gone)
    assert abs(bent(fewer) - bent(source)).max() < 1e-5
    assert "level_over_joints" in result.codes and {"head", "leg[0].left[1]"} <= set(fewest.names)
    assert abs(corners(fewest) - corners(source)).max() < 1e-5 and len(fewest.json["animations"]) == 1
    answers = shop.ask_node([{"file": path} for path in result.path.parent.glob(result.path.stem + "_LOD*")])
    assert [answer["errors"] for answer in answers] == [[], []]


def test_a_morph_target_keeps_the_vertices_that_it_needs(shop, person):
    model = Glb(person)
    peak = model.points()[np.argmin(np.linalg.norm(model.points() - [0, 1.2, 0.3], axis=1))]
    for _, primitive in model.primitives():
        near = np.linalg.norm(model.array(primitive["attributes"]["POSITION"]) - peak, axis=1) < 1e-6
        primitive["targets"] = [{"POSITION": model.add_array(near[:, None] * [0, 0, 0.2])}]
    result = shop.call("lod", model, "--levels", "none", "--budget", 500)
    assert max(result.array(p["targets"][0]["POSITION"]).max() for _, p in result.primitives()) == pytest.approx(0.2)


def test_levels_are_fitted_to_the_target_as_the_model_is(shop, hero):
    options = "--target", "unreal", "--levels", "30%", "--level-joints", 30, "--max-texture", 64, "--influences", 2
    model, level = levels_of(shop.call("lod", hero, *options))
    assert "upperarm_l" in level.names and len(level.joints) <= 30 and level.images() == model.images()
    assert abs(level.world()[level.joints] - model.world()[[model.node(name) for name in level.names]]).max() < 1e-5
    assert_clean_rig(level, influences=2)


def test_a_target_gives_its_budget_and_levels(shop):
    result = shop.call("lod", shop.sample("mug", triangles=32000), "--target", "web")
    assert [level["budget"] for level in result.said["levels"]] == [30000, 7500]


def test_a_budget_too_small_for_the_shape_is_a_warning(shop, person):
    assert "level_coarse" in shop.call("lod", person, "--levels", 20).codes


@pytest.mark.parametrize("levels", ["0", "150%", "half", "2.5", "50%,,none", ",".join(["9"] * 17)])
def test_bad_levels_are_refused(shop, person, levels):
    assert "--levels" in shop.refusal("lod", person, "--levels", levels, code=2)
