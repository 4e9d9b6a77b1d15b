"""`--paint`: weights that are kept by place."""

import json

import numpy as np
import pytest

from driver import assert_clean_rig


def paint_file(shop, *points):
    path = shop.new_path(".json")
    entries = [{"position": list(map(float, place)), "weights": weights} for place, weights in points]
    path.write_text(json.dumps({"version": 1, "points": entries}))
    return path


@pytest.fixture
def toe(rigged):
    return rigged.points()[rigged.points()[:, 1].argmin()]


@pytest.mark.parametrize("command", ["skin", "rig"])
def test_only_the_painted_place_changes_and_the_last_word_stands(shop, rigged, toe, command):
    paint = paint_file(shop, (toe, {"spine[0]": 1}), (toe, {"head": 0.3, "LeftHand": 0.1}))
    painted = shop.call(command, rigged.path, "--paint", paint)
    assert_clean_rig(painted)
    there = np.linalg.norm(painted.points() - toe, axis=1) < 1e-5
    columns = [painted.names.index(f"mixamorig:{name}") for name in ("Head", "LeftHand")]
    assert there.any() and np.allclose(painted.weights()[there][:, columns], [0.75, 0.25])
    unpainted = rigged if command == "skin" else shop.call("rig", rigged.path)
    assert np.array_equal(painted.weights()[~there], unpainted.weights()[~there])


def test_paint_that_finds_no_vertex_or_no_joint_is_reported(shop, rigged, toe):
    paint = paint_file(shop, (toe + 0.001, {"head": 1}), (toe, {"wing[0].left[0]": 1}))
    painted = shop.call("skin", rigged.path, "--paint", paint)
    assert {"paint_missed", "paint_joint_missing"} <= set(painted.codes)
    assert np.array_equal(painted.weights(), rigged.weights())


@pytest.mark.parametrize("point", [((0, 0), {"head": 1}), ((0, 0, 0), {"head": -1}), ((0, 0, 0), ["head"])])
def test_a_bad_point_is_named(shop, rigged, point):
    assert "points[0]" in shop.refusal("skin", rigged.path, "--paint", paint_file(shop, point))
