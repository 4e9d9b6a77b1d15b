"""sinew pose: rest stances, and frozen frames."""

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from driver import PLANS, assert_clean_rig, run
from glb import Glb

SMALL = 3000
MIXAMO_X_AND_Y = {
    "Hips Spine Spine1 Spine2 Neck Head": ((1, 0, 0), (0, 1, 0)),
    "LeftArm LeftForeArm LeftHand LeftHandIndex2": ((0, 0, -1), (1, 0, 0)),
    "RightArm RightForeArm RightHand": ((0, 0, 1), (-1, 0, 0)),
    "LeftUpLeg LeftLeg RightUpLeg RightLeg": ((-1, 0, 0), (0, -1, 0)),
    "LeftFoot RightFoot": ((-1, 0, 0), (0, -0.6, 0.8)),
    "LeftToeBase RightToeBase": ((-1, 0, 0), (0, 0, 1)),
}


def angle(a, b):
    return np.degrees(np.arccos(np.clip(np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b), -1, 1)))


def bone(model, chain, index):
    return model.place(f"{chain}[{index + 1}]") - model.place(f"{chain}[{index}]")


def volume(model):
    a, b, c = np.moveaxis(model.points()[model.triangles()], 1, 0)
    return np.einsum("ij,ij", a, np.cross(b, c))


def lopsidedness(model):
    points = model.points() - [model.place("spine[0]")[0], 0, 0]
    return cKDTree(points).query(points * [-1, 1, 1])[0].mean() / np.ptp(points, axis=0).max()


def play(model, key):
    """Sets the nodes to one key of the first clip; a channel with fewer keys gives its last."""
    clip = model.json["animations"][0]
    for channel in clip["channels"]:
        values = model.array(clip["samplers"][channel["sampler"]]["output"])
        model.nodes[channel["target"]["node"]][channel["target"]["path"]] = values[min(key, len(values) - 1)].tolist()
    return model


def add_clip(model, node, path, values):
    sampler = {"input": model.add_array(np.arange(len(values))), "output": model.add_array(values)}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    model.json["animations"] = [{"name": "move", "samplers": [sampler], "channels": [channel]}]
    return model


def add_morph(model, chosen):
    """One target on the first object, which moves the chosen points forward by a centimetre."""
    node, primitive = model.primitives()[0]
    shifts = np.outer(chosen(model.array(primitive["attributes"]["POSITION"])), [0, 0, 0.01])
    primitive["targets"] = [{"POSITION": model.add_array(shifts)}]
    return node, shifts


@pytest.fixture
def artist(shop):
    return Glb(shop.sample(rigged=True, triangles=SMALL))


@pytest.mark.parametrize("rest, drop", [("t", 0), ("a", 45)])
def test_a_stride_becomes_a_symmetric_stance(shop, rest, drop):
    striding = Glb(shop.sample(rigged=True, triangles=SMALL, stride=1))
    posed = shop.call("pose", striding, "--rest", rest)
    assert_clean_rig(posed)
    for side, sign in (("left", 1), ("right", -1)):
        out = (sign * np.cos(np.radians(drop)), -np.sin(np.radians(drop)), 0)
        for index in (0, 1):
            assert angle(bone(posed, f"arm[0].{side}", index), out) < 0.5
            assert angle(bone(posed, f"leg[0].{side}", index), (0, -1, 0)) < 6
        across = posed.place(f"arm[0].{side}.digit[1][1]") - posed.place(f"arm[0].{side}.digit[4][1]")
        assert angle(across, (0, 0, 1)) < 20
        assert abs(posed.points()[posed.share(posed.joint(f"leg[0].{side}[2]")) > 0.5, 1].min()) < 0.005
    assert lopsidedness(posed) < 0.6 * lopsidedness(striding)
    assert volume(posed) == pytest.approx(volume(striding), rel=0.03)
    seams = cKDTree(striding.points()).query_pairs(0, output_type="ndarray")
    assert len(seams) and np.array_equal(*posed.points()[seams.T])
    corners = posed.points()[posed.triangles()]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (np.einsum("ij,ij->i", faces, posed.attribute("NORMAL")[posed.triangles()[:, 0]]) > 0).mean() > 0.97


@pytest.mark.parametrize("arm_angle", [0, 45])
def test_a_bare_model_gets_a_rig_with_mixamo_frames(shop, arm_angle):
    posed = shop.call("pose", shop.sample(arm_angle=arm_angle), "--rest", "t")
    assert_clean_rig(posed)
    for names, (x, y) in MIXAMO_X_AND_Y.items():
        for name in names.split():
            frame = posed.world()[posed.node("mixamorig:" + name)]
            assert max(angle(frame[:3, 0], x), angle(frame[:3, 1], y)) < 1, name
    assert abs(shop.call("pose", posed, "--rest", "t").points() - posed.points()).max() < 0.005


def test_new_frames_leave_clips_as_they_were(shop, rigged):
    add_clip(rigged, rigged.joint("arm[0].left[1]"), "rotation", Rotation.from_euler("z", [0, 1]).as_quat())
    posed = shop.call("pose", rigged, "--rest", "t")
    before, after = (play(model, 1).world()[model.joints, :3, 3] for model in (rigged, posed))
    assert abs(before - after).max() < 1e-5


def test_clips_keep_every_joint_under_a_scaled_parent(shop, artist):
    add_clip(artist, artist.joint("leg[0].left[0]"), "rotation", Rotation.from_euler("x", [0, 1]).as_quat())
    artist.put_under(scale=[2, 2, 2], rotation=[0, 0.5**0.5, 0, 0.5**0.5])
    posed = shop.call("pose", artist, "--rest", "t")
    shop.assert_valid(posed)
    assert angle(bone(posed, "arm[0].left", 0), (0, 0, -1)) < 0.5
    play(artist, 1), play(posed, 1)
    assert abs(artist.world() - posed.world()).max() < 1e-5
    assert posed.said["deviation"] == pytest.approx(
        np.linalg.norm(artist.points() - posed.points(), axis=1).max(), rel=0.2
    )


def test_morphs_and_held_things_follow(shop, artist):
    hand = artist.joint("arm[0].left[2]")
    reach, neck = artist.place("arm[0].left[2]")[0] + 0.03, artist.place("head")[1]
    _, shifts = add_morph(artist, lambda points: (points[:, 1] > neck) | (points[:, 0] < -reach))
    held = artist.add_node(hand, name="held", translation=[0, 0.1, 0])
    posed = shop.call("pose", artist, "--rest", "t")
    after = posed.array(posed.primitives()[0][1]["targets"][0]["POSITION"])
    assert np.allclose(np.linalg.norm(after, axis=1), np.linalg.norm(shifts, axis=1), atol=1e-6)
    assert not after[~shifts.any(axis=1)].any()
    assert posed.parent(held) == hand and posed.nodes[held]["translation"] == pytest.approx([0, 0.1, 0])


def test_feet_under_controls_stay_on_their_legs(shop):
    whole = Glb(shop.sample(rigged=True, triangles=SMALL, stride=1))
    del whole.json["animations"]
    wanted = shop.call("pose", whole, "--rest", "t").points()
    feet = {foot: whole.world()[foot] for foot in (whole.joint(f"leg[0].{side}[2]") for side in ("left", "right"))}
    for foot in feet:
        whole.nodes[whole.parent(foot)].pop("children")
    whole.roots.extend(feet)
    whole.put_under(name="controls")
    whole.set_world(feet)
    assert abs(shop.call("pose", whole, "--rest", "t").points() - wanted).max() < 1e-3


def test_a_crouch_in_the_nodes_leaves_no_creases(shop, artist):
    wanted = shop.call("pose", artist, "--rest", "t").points()
    for role in ("leg[0].left[1]", "leg[0].right[1]", "arm[0].left[1]"):
        artist.nodes[artist.joint(role)]["rotation"] = Rotation.from_euler("x", -2).as_quat().tolist()
    assert abs(shop.call("pose", artist, "--rest", "t").points() - wanted).max() < 5e-3


@pytest.mark.parametrize("plan", PLANS[1:])
def test_other_plans_take_a_neutral_stance(shop, plan):
    moving = Glb(shop.sample(plan, rigged=True, triangles=SMALL, stride=1, coil=0.5))
    posed = shop.call("pose", moving, "--rest", "neutral")
    middle = posed.place("spine[0]")[0]
    for n in posed.joints:
        role = posed.role(n)
        if not role.startswith(("extra", "eye", "jaw")):
            twin = posed.place(role.replace("left", "right")) if "left" in role else posed.place(role)
            assert "right" in role or np.allclose(
                posed.place(role),
                twin * [-1, 1, 1] + [2 * middle, 0, 0],
                atol=0.01 * np.ptp(posed.points(), axis=0).max(),
            ), role
    assert volume(posed) == pytest.approx(volume(moving), rel=0.08)


def test_a_head_that_no_joint_shows_to_be_turned_faces_forward(shop, rigged):
    head = rigged.joint("head")
    wanted = shop.call("pose", rigged, "--rest", "t").points()
    for name in {rigged.nodes[n]["name"] for n, _ in rigged.primitives()}:
        turned = rigged.points(name, turns=[(head, (0, 0.6, 0))])
        rigged.change("POSITION", lambda _: turned, name)
    skull = rigged.share(head) > 0.99
    assert abs(shop.call("pose", rigged, "--rest", "t").points() - wanted)[skull].max() < 0.015


def test_what_cannot_be_posed_is_refused(shop, artist):
    fox = shop.sample("quadruped", rigged=True, triangles=SMALL)
    assert "--rest neutral" in shop.refusal("pose", fox, "--rest", "t")
    for node in artist.nodes:
        node.pop("skin", None)
    done = run("pose", shop.save(artist), "--json", "-o", shop.new_path())
    assert "sinew skin" in done.stderr and (done.returncode == 1 or "need_supplied" in done.stdout)


def test_a_frame_is_frozen(shop, artist):
    times = artist.array(artist.json["animations"][0]["samplers"][0]["input"])
    frozen = shop.call("pose", artist, "--clip", "test", "--time", times[2, 0])
    assert_clean_rig(frozen)
    assert "animations" not in frozen.json
    assert abs(frozen.attribute("POSITION") - play(artist, 2).points()).max() < 1e-5
    assert "'test'" in shop.refusal("pose", artist, "--clip", "walk")
    assert "time_past_end" in shop.call("pose", artist, "--clip", "0", "--time", 9).codes


def test_morphs_and_nodes_are_frozen_without_a_skin(shop):
    model = Glb(shop.sample(triangles=SMALL))
    node, shifts = add_morph(model, lambda points: points[:, 1] > 1)
    name = model.nodes[node]["name"]
    morphed = shop.call("pose", add_clip(model, node, "weights", [0, 1]), "--clip", "move", "--time", 0.5)
    assert "skins" not in morphed.json and np.allclose(morphed.points(name), model.points(name) + shifts / 2)
    moved = shop.call(
        "pose", add_clip(model, node, "translation", [[0, 0, 0], [2, 0, 0]]), "--clip", "move", "--time", 0.5
    )
    assert np.allclose(moved.points(name), model.points(name) + [1, 0, 0])


def test_a_rearing_snake_keeps_its_heading(shop):
    model = Glb(shop.sample("serpentine", rigged=True, triangles=SMALL, coil=0))
    length = np.ptp(model.points(), axis=0).max()
    world = model.world()
    head, tail = model.joint("head"), [n for n in model.joints if model.role(n).startswith("tail")]
    world[head][:3, 3] = np.mean([world[n][:3, 3] for n in tail], axis=0) + [0, 0.5 * length, -0.05 * length]
    model.set_world({head: world[head]})
    posed = shop.call("pose", model, "--rest", "neutral")
    assert posed.place("head")[2] > posed.place("spine[0]")[2] > posed.place("tail[1]")[2]
