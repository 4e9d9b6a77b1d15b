"""Faults are planted in known numbers; inspect counts them, repair removes them, and inspect agrees."""

import json

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from driver import run
from glb import Glb

MENDED = ["holes", "non_manifold", "flipped", "internal", "degenerate", "loose"]
CHECKS = [*MENDED, "self_intersections", "thin"]
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def ball(radius=1.0, centre=(0, 0, 0), count=600):
    """Shapes are triangles by corners by axes."""
    height, turn = 1 - (2 * np.arange(count) + 1) / count, 2.399963 * np.arange(count)
    points = np.stack(
        [np.sqrt(1 - height**2) * np.cos(turn), height, np.sqrt(1 - height**2) * np.sin(turn)], axis=1
    )
    triangles = points[ConvexHull(points).simplices]
    inward = np.linalg.det(triangles) < 0
    triangles[inward] = triangles[inward, ::-1]
    return triangles * radius + centre


def box_quads(low=(0, 0, 0), size=1.0):
    return (np.array(list(np.ndindex(2, 2, 2))) * size + low)[QUADS]


def box(low=(0, 0, 0), size=1.0):
    return box_quads(low, size)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def near(triangles, place, reach):
    return np.linalg.norm(triangles.mean(axis=1) - place, axis=1) < reach


def nearest(triangles, place):
    return np.linalg.norm(triangles.mean(axis=1) - place, axis=1).argmin()


def model_of(shop, *shapes, uvs=None):
    path = shop.new_path(".obj")
    faces = [face for shape in shapes for face in shape]
    lines = ["v %.9g %.9g %.9g" % tuple(point) for face in faces for point in face]
    lines += [] if uvs is None else ["vt %.9g %.9g" % tuple(uv) for uv in uvs.reshape(-1, 2)]
    corners = iter(range(1, len(lines) + 1))
    pattern = "{0}" if uvs is None else "{0}/{0}"
    lines += ["f " + " ".join(pattern.format(next(corners)) for _ in face) for face in faces]
    path.write_text("\n".join(lines) + "\n")
    return shop.call("convert", path).path


def counts(path):
    checks = json.loads(run("inspect", path, "--json").stdout)["checks"]
    return {check["id"]: check["count"] for check in checks if check["id"] in CHECKS and check["count"]}


def shape_of(model):
    return model.points()[model.triangles()]


def edge_uses(triangles):
    """How often each edge is run along, and how often against, once equal positions are one."""
    faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    which = np.unique(np.sort(edges, axis=1), axis=0, return_inverse=True)[1].ravel()
    return np.bincount(which, edges[:, 0] < edges[:, 1]), np.bincount(which, edges[:, 0] >= edges[:, 1])


def assert_closed(model):
    triangles = shape_of(model)
    assert all((uses == 1).all() for uses in edge_uses(triangles))
    assert np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).transpose(1, 0, 2)), axis=1).min() > 1e-9
    assert np.linalg.det(triangles).sum() > 0


def assert_mends(shop, path, planted, left=None):
    assert counts(path) == {**planted, **(left or {})}
    result = shop.call("repair", path)
    assert {kind: result.said[kind] for kind in MENDED if result.said[kind]} == planted
    assert counts(result.path) == (left or {})
    assert not shop.call("repair", result.path).said["changed"]
    return result


def test_every_fault_at_once(shop):
    body = ball()
    turned = [nearest(body, place) for place in [(0, 1, 0), (0, -1, 0), (0.6, 0.8, 0), (0, 0.6, -0.8), (0, 0.8, 0.6)]]
    body[turned] = body[turned, ::-1]
    body = body[~(near(body, (1, 0, 0), 0.3) | near(body, (-1, 0, 0), 0.2))]
    body = np.delete(body, nearest(body, (0, 0, 1)), axis=0)
    twice = body[[nearest(body, (0, 0, -1)), nearest(body, (0.6, -0.8, 0))]]
    useless = [twice[0], twice[1, ::-1], twice[0, [0, 0, 1]], [(0, 2, 0), (0, 2.1, 0), (0, 2.1, 0)]]
    inner = [ball(0.2, (0, y, 0), 20) for y in (-0.4, 0.4)]
    specks = [ball(0.01, (x, 1.3, 0), 6) for x in (-0.5, 0, 0.5)]
    path = model_of(shop, body, np.array(useless), *inner, *specks, box((2, 0, 0), 0.5), box((2.5, 0.5, 0), 0.5))
    result = assert_mends(shop, path, dict(holes=3, flipped=5, degenerate=4, internal=2, loose=3, non_manifold=1))
    assert_closed(result)
    shop.assert_valid(result)


def test_a_clean_model_comes_back_unchanged(shop, rigged):
    result = shop.call("repair", rigged.path)
    assert not result.said["changed"] and result.binary == rigged.binary


def test_inside_out(shop):
    assert_closed(assert_mends(shop, model_of(shop, box()[:, ::-1]), dict(flipped=12)))


def test_a_sliver_goes_without_leaving_a_gap(shop):
    (a, b, c), *rest = box()
    middle = (a + b) / 2
    path = model_of(shop, np.array([(a, middle, c), (middle, b, c), (a, b, middle), *rest]))
    assert_closed(assert_mends(shop, path, dict(degenerate=1)))


def test_boxes_that_share_a_wall_are_parted(shop):
    result = shop.call("repair", model_of(shop, box(), box((1, 0, 0))))
    assert_closed(result)
    assert abs(result.points() - result.points().round()).max() < 1e-3


def test_a_fin_is_split_off_and_stays(shop):
    body = ball()
    a, b, _ = body[0]
    result = assert_mends(shop, model_of(shop, body, np.array([(a, b, a + b)])), dict(non_manifold=1), dict(thin=1))
    assert len(result.triangles()) == len(body) + 1 and sum(edge_uses(shape_of(result))).max() == 2


def test_crossings_and_thin_walls_are_counted(shop):
    body = ball()
    body[(body == body[0, 0]).all(axis=2)] *= -1.3  # a dent that comes out at the far side
    assert counts(model_of(shop, body, body + 3, ball(centre=(0.5, 0, 0)))) == dict(self_intersections=2)
    assert counts(model_of(shop, ball(), box((2, 0, 0), np.array([1, 1, 0.001])))) == dict(thin=1)


def test_what_an_artist_means_stays(shop):
    head = ball()
    socket = near(head, (0, 0, 1), 0.2)
    sleeve = ball(0.5, (3, 0, 0))
    card = box_quads((-3, 0, 0))[0][[0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    path = model_of(
        shop,
        head[~socket],
        ball(0.25, (0, 0, 0.8), 60),
        ball(0.01, (0, 1, 0), 8),
        card,
        card[:, ::-1],
        sleeve[abs(sleeve.mean(axis=1)[:, 1]) < 0.42],
        box((2.85, -1, -0.15), np.array([0.3, 2, 0.3])),
    )
    assert counts(path) == {} and not shop.call("repair", path).said["changed"]


def test_sheets_that_touch_back_to_front_are_not_turned(shop):
    strip = np.array([[(x, 0, 0), (x + 1, 0, 0), (x, 1, 0), (x + 1, 0, 0), (x + 1, 1, 0), (x, 1, 0)] for x in range(9)])
    strip = strip.reshape(-1, 3, 3).astype(float)
    result = shop.call("repair", model_of(shop, strip[:10], strip[10:, ::-1]))
    assert (result.said["flipped"], result.said["non_manifold"]) == (0, 1)


def test_teeth_in_a_closed_mouth_stay(shop):
    model = Glb(model_of(shop, ball()))
    model.add_node(name="Teeth", mesh=1, scale=[0.1] * 3)
    model.json["meshes"].append(model.json["meshes"][0])
    assert not shop.call("repair", model).said["changed"]
    model.nodes[-1]["name"] = "Lump"
    assert shop.call("repair", model).said["internal"] == 1


@pytest.mark.parametrize("islands", [1, 2])
def test_a_patch_is_round_and_keeps_to_its_islands(shop, islands):
    body = ball()
    body = body[~near(body, (0, 0, 1), 0.45)]
    uvs = 0.15 + 0.1 * body[..., :2] + 0.6 * (islands - 1) * (body[..., 0].mean(axis=1) > 0)[:, None, None]
    result = assert_mends(shop, model_of(shop, body, uvs=uvs), dict(holes=1))
    assert_closed(result)
    assert abs(np.linalg.norm(shape_of(result).mean(axis=1), axis=1) - 1).max() < 0.03
    assert np.ptp(result.attribute("TEXCOORD_0")[result.triangles()], axis=1).max() < 0.05


def test_cracks_close_and_the_distance_can_be_set(shop):
    noise = np.random.default_rng(0).uniform(-1, 1, box().shape)
    assert_closed(shop.call("repair", model_of(shop, box() + 1e-5 * noise)))
    assert_closed(shop.call("repair", model_of(shop, box() + 1e-3 * noise), "--merge-distance", "5mm"))
    assert "--merge-distance" in shop.refusal("repair", model_of(shop, box()), "--merge-distance", "9")


def test_quads_and_instances_survive(shop):
    quads = box_quads()
    quads[2] = quads[2, ::-1]
    model = Glb(model_of(shop, quads))
    model.add_node(name="copy", mesh=0, translation=[3, 0, 0])
    result = shop.call("repair", model)
    assert len(result.json["meshes"]) == 1 and sum("mesh" in node for node in result.nodes) == 2
    assert_closed(result)
    assert run("convert", result.path, "-o", (flat := shop.new_path(".obj"))).returncode == 0
    assert {len(line.split()) for line in flat.read_text().splitlines() if line.startswith("f ")} == {5}


def test_weights_follow_so_that_patches_hold_in_a_pose(shop, rigged):
    rigged.keep_triangles(lambda triangles: np.random.default_rng(0).random(len(triangles)) > 0.03)
    result = shop.call("repair", rigged)
    assert result.said["holes"] > 50 and abs(result.weights().sum(axis=1) - 1).max() < 1e-5
    posed = result.points(turns=[(joint, (0.2, 0.1, 0)) for joint in result.joints])
    same = np.unique(result.points(), axis=0, return_index=True, return_inverse=True)
    assert abs(posed - posed[same[1]][same[2].ravel()]).max() < 1e-5


def test_a_step_can_be_skipped(shop):
    body = ball()[1:]
    body[300] = body[300, ::-1]
    assert counts(shop.call("repair", model_of(shop, body), "--keep-holes").path) == dict(holes=1)
    assert counts(shop.call("repair", model_of(shop, body), "--keep-flipped").path) == dict(flipped=1)
