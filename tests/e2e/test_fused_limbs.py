"""repair --free-limbs, and the T pose that follows it."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from driver import assert_same_shape
from glb import Glb

HUGGED = dict(arm_angle=82, girth=1.3, triangles=8000)  # the upper arms are on the ribs, and the hands on the thighs
BURIED = dict(arm_angle=88, girth=1.3, triangles=8000)  # one seam runs from each armpit round the fingertips


def freed(shop, model, *options):
    return shop.call("repair", model, "--free-limbs", *options)


def corners(model):
    return model.points()[model.triangles()]


def web(shop, model):
    """The share of the surface in a T pose that is drawn out to over twice its length."""
    old, new = corners(Glb(model)), corners(shop.call("pose", model, "--rest", "t"))
    was, now = (np.linalg.norm(c - np.roll(c, 1, axis=1), axis=2).max(axis=1) for c in (old, new))
    areas = np.linalg.norm(np.cross(new[:, 1] - new[:, 0], new[:, 2] - new[:, 0]), axis=1)
    return areas[now > 2 * was].sum() / areas.sum()


def topology(model):
    """Pieces and handles, once welded by position. The surface must be closed, manifold and consistently wound."""
    places, welded = np.unique(np.round(corners(model).reshape(-1, 3), 5), axis=0, return_inverse=True)
    faces = welded.reshape(-1, 3)
    sides = np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2)
    distinct = set(map(tuple, sides))
    assert len(distinct) == len(sides) and distinct == set(map(tuple, sides[:, ::-1]))
    pieces = connected_components(coo_matrix((np.ones(len(sides)), sides.T), (len(places),) * 2))[0]
    return pieces, pieces - (len(places) - len(sides) // 2 + len(faces)) // 2


def volume(model):
    return np.linalg.det(corners(model)).sum() / 6


def test_freed_arms_leave_no_web(shop):
    fused = shop.sample(**HUGGED)
    result = freed(shop, fused)
    assert result.said["freed"] >= 4 and "skins" not in result.json
    assert web(shop, fused) > 0.1 and web(shop, result.path) < 0.025


def test_both_sides_are_closed_and_keep_their_volume(shop):
    fused = shop.sample(**HUGGED)
    before, after = Glb(fused), freed(shop, fused)
    pieces, handles = topology(before)
    assert handles >= 2 and topology(after) == (pieces, 0)
    assert volume(after) == pytest.approx(volume(before), rel=0.02)
    shop.assert_valid(after)


def test_no_patch_spans_two_charts_of_the_texture(shop):
    fused = shop.sample(**HUGGED)
    before, after = (np.ptp(m.attribute("TEXCOORD_0")[m.triangles()], axis=1) for m in (Glb(fused), freed(shop, fused)))
    assert after.max() <= before.max()


def test_a_rig_is_kept_and_its_weights_are_parted(shop):
    fused = shop.sample(rigged=True, **BURIED)
    before, after = Glb(fused), freed(shop, fused)
    assert after.names == before.names and len(after.json["animations"]) == len(before.json["animations"])
    assert abs(after.weights().sum(axis=1) - 1).max() < 1e-3
    assert web(shop, fused) > 0.3 and web(shop, after.path) < 0.03
    assert topology(after)[0] == topology(shop.call("repair", fused))[0]
    shop.assert_valid(after)


def test_legs_that_touch_are_parted(shop):
    def crease(points):
        """Presses the robe in from front and back, so that it is two legs side by side."""
        pressed = (points[:, 1] < fused.place("leg[0].left[0]")[1] - 0.1) * np.clip(1 - abs(points[:, 0]) / 0.1, 0, 1)
        return points * (1 - 0.8 * np.outer(pressed, [0, 0, 1]))

    fused = Glb(shop.sample(rigged=True, robe=1, triangles=12000))
    fused.change("POSITION", crease)
    result = freed(shop, fused)
    assert {f["message"][:3] for f in result.said["findings"] if f["code"] == "limb_freed"} == {"leg"}
    assert topology(result) == topology(shop.call("repair", fused))
    weights, shin = result.weights()[result.triangles()], result.joints.index(result.joint("leg[0].left[1]"))
    other = result.joints.index(result.joint("leg[0].right[1]"))
    assert not (weights[:, :, shin].any(axis=1) & weights[:, :, other].any(axis=1)).any()


@pytest.mark.parametrize("name, settings", [("biped", {}), ("biped", {"robe": 1}), ("quadruped", {}), ("hexapod", {})])
def test_free_limbs_and_robes_are_left_alone(shop, name, settings):
    model = shop.sample(name, **settings)
    result = freed(shop, model)
    assert result.said["freed"] == 0 and "limb_not_freed" not in result.codes
    assert ("limb_draped" in result.codes) == bool(settings)
    assert_same_shape(shop.call("repair", model), result)


def test_a_seam_through_holes_is_reported(shop):
    model = Glb(shop.sample(rigged=True, **BURIED))
    elbow = model.place("arm[0].left[1]")
    model.keep_triangles(lambda t: (abs(t[:, 0, 1] - elbow[1]) > 0.02) | (t[:, 0, 2] < elbow[2]))
    assert "limb_not_freed" in freed(shop, model, "--keep-holes").codes
