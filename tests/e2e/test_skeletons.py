"""Conventions for skeletons, on new and existing rigs, and fitting another model's skeleton."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from driver import ROOT, assert_clean_rig, assert_same_shape
from glb import Glb, matrix_of

X, Y, Z = np.eye(3)
BONES = [f"{limb}[0].{side}[{index}]" for limb in ("arm", "leg") for side in ("left", "right") for index in range(3)]


def add_clip(model, seed=0):
    """Turns every joint between three keys, and moves the pelvis. Each has translation keys, as baked clips do."""
    random, times = np.random.default_rng(seed), model.add_array([0, 0.5, 1])
    clip = {"name": "sway", "channels": [], "samplers": []}
    for n in model.joints:
        node = model.nodes[n]
        turns = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])) * Rotation.from_rotvec(
            random.normal(0, 0.15, (3, 3))
        )
        places = np.tile(node.get("translation", [0.0, 0, 0]), (3, 1))
        if model.role(n) == "spine[0]":
            places *= [[1], [1.1], [0.9]]
        for path, values in (("rotation", turns.as_quat()), ("translation", places)):
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": n, "path": path}})
            clip["samplers"].append({"input": times, "output": model.add_array(values)})
    model.json["animations"] = [clip]
    return model


def play(model, time, source=None):
    """Poses the model by the first clip of `source`, or its own, matching nodes by name."""
    source = source or model
    clip = source.json["animations"][0]
    for channel in clip["channels"]:
        sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
        times, values = source.array(sampler["input"])[:, 0], source.array(sampler["output"])
        if target["path"] == "rotation" and len(times) > 1:
            value = Slerp(times, Rotation.from_quat(values))(time).as_quat()
        else:
            value = [np.interp(time, times, column) for column in values.T]
        model.nodes[model.node(source.nodes[target["node"]]["name"])][target["path"]] = list(map(float, value))
    return model


def scrambled(model):
    """Random joint frames, in centimetres under a turned parent, with a sword scaled a hundredfold in one hand."""
    worlds, random = model.world(), np.random.default_rng(1)
    model.put_under(name="Armature", scale=[0.01] * 3, rotation=[0.5**0.5, 0, 0, 0.5**0.5])
    model.set_world(
        {
            n: matrix_of(worlds[n, :3, 3], Rotation.random(random_state=random).as_quat(), [0.01] * 3)
            for n in model.joints
        }
    )
    model.bind_at_rest()
    primitive = model.primitives()[0][1]
    model.json["meshes"].append(
        {
            "primitives": [
                {"attributes": {"POSITION": primitive["attributes"]["POSITION"]}, "indices": primitive["indices"]}
            ]
        }
    )
    model.add_node(model.joint("arm[0].right[2]"), name="sword", mesh=len(model.json["meshes"]) - 1, scale=[100] * 3)
    return model


def parents(model):
    return {model.nodes[n]["name"]: model.nodes[model.parent(n)]["name"] for n in model.joints}


def assert_chains(model, sides, *lines):
    for names in (line.replace("@", side).split() for line in lines for side in sides):
        assert [model.nodes[model.parent(model.node(name))]["name"] for name in names[1:]] == names[:-1]


def assert_unreal(model):
    assert_chains(
        model,
        "lr",
        "root pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 neck_02 head",
        "spine_05 clavicle_@ upperarm_@ lowerarm_@ hand_@ index_metacarpal_@ index_01_@ index_02_@ index_03_@",
        "hand_@ thumb_01_@",
        "pelvis thigh_@ calf_@ foot_@ ball_@",
        "upperarm_@ upperarm_twist_02_@",
        "calf_@ calf_twist_01_@",
        "root ik_foot_root ik_foot_@",
        "root ik_hand_root ik_hand_gun ik_hand_@",
    )


def direction(model, role):
    way = model.place(role[:-2] + f"{int(role[-2]) + 1}]") - model.place(role)
    return way / np.linalg.norm(way)


@pytest.fixture
def foreign(shop, rigged):
    return shop.save(add_clip(scrambled(rigged)))


def test_unreal_and_roblox_have_their_joints(shop, person):
    unreal, roblox = (shop.call("rig", person, "--names", names) for names in ("unreal", "roblox"))
    assert_unreal(unreal)
    assert not unreal.weights()[:, [name.startswith("ik_") for name in unreal.names]].any()
    assert len(roblox.names) == 17
    assert_chains(
        roblox,
        ("Left", "Right"),
        "Root HumanoidRootPart LowerTorso UpperTorso Head",
        "UpperTorso @UpperArm @LowerArm @Hand",
        "LowerTorso @UpperLeg @LowerLeg @Foot",
    )
    for rig in (unreal, roblox):
        assert_clean_rig(rig)
    shop.assert_valid(unreal, roblox)


@pytest.mark.parametrize("names", ["unreal", "roblox"])
def test_saved_hints_give_the_same_joints(shop, person, names):
    hints = shop.new_path(".json")
    first = shop.call("rig", person, "--names", names, "--save-hints", hints)
    second = shop.call("rig", person, "--names", names, "--hints", hints)
    assert second.names == first.names
    assert abs(second.world()[second.joints, :3, 3] - first.world()[first.joints, :3, 3]).max() < 0.01


def test_humanoid_names_are_for_bipeds_only(shop):
    rig = shop.call("convert", shop.sample("quadruped", rigged=True), "--names", "godot")
    assert {"root", "hind_foot_left"} <= set(rig.names) and "Hips" not in rig.names


def table(prefix, **rows):
    return {prefix + name: axes for name, axes in rows.items()}


FRAMES = {
    "mixamo": table(
        "mixamorig:",
        **dict.fromkeys(["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"], (X, Y)),
        **dict.fromkeys(["LeftShoulder", "LeftArm", "LeftForeArm", "LeftHand", "LeftHandIndex1"], (-Z, X)),
        **dict.fromkeys(["RightArm", "RightForeArm", "RightHand", "RightHandPinky3"], (Z, -X)),
        **dict.fromkeys(["LeftUpLeg", "RightLeg"], (-X, -Y)),
        LeftFoot=(-X, [0, -0.6, 0.8]),
        RightToeBase=(-X, Z),
        LeftHandThumb1=([0.4, -0.2, -0.9], [0.8, -0.4, 0.5]),
    ),
    "godot": table(
        "",
        Root=(X, Y),
        UpperChest=(X, Y),
        LeftShoulder=(Z, X),
        LeftUpperArm=(-Z, X),
        LeftLowerArm=(-Y, X),
        RightLowerArm=(Y, -X),
        RightHand=(Z, -X),
        LeftLittleDistal=(-Z, X),
        LeftUpperLeg=(-X, -Y),
        RightLowerLeg=(X, -Y),
        LeftFoot=(-X, Z),
        LeftToes=(X, Z),
        LeftThumbMetacarpal=([1, 1, 0], [1, -1, 1]),
    ),
    "vrm": dict.fromkeys(
        [
            "hips",
            "upperChest",
            "head",
            "leftShoulder",
            "rightUpperArm",
            "leftHand",
            "leftThumbDistal",
            "rightRingProximal",
            "leftLowerLeg",
            "rightFoot",
            "leftToes",
        ],
        (X, Y),
    ),
    "unreal": table(
        "",
        root=(X, -Z),
        spine_05=(Y, -Z),
        upperarm_l=(X, -Z),
        lowerarm_r=(X, Z),
        hand_l=(X, -Y),
        thigh_l=(Y, -Z),
        foot_r=(-Y, Z),
        ball_l=(Z, Y),
    ),
}


@pytest.mark.parametrize("names, arm_angle", [("mixamo", 0), *((names, 45) for names in FRAMES)])
def test_frames_are_the_conventions_in_a_t_pose(shop, names, arm_angle):
    named = shop.call("convert", shop.call("rig", shop.sample(arm_angle=arm_angle)).path, "--names", names)
    posed = shop.call("pose", named.path, "--rest", "t")
    assert_frames(posed, names)


@pytest.mark.parametrize("names", FRAMES)
def test_a_foreign_rig_takes_the_frames_with_the_t_pose(shop, foreign, names):
    assert_frames(shop.call("convert", foreign, "--rest", "t", "--names", names), names)


def assert_frames(posed, names):
    worlds, errors = posed.world(), {}
    for name, (x, y) in FRAMES[names].items():
        wanted = Rotation.align_vectors([x / np.linalg.norm(x), y / np.linalg.norm(y)], [X, Y])[0]
        errors[name] = np.degrees((wanted.inv() * Rotation.from_matrix(worlds[posed.node(name), :3, :3])).magnitude())
    assert {name: round(error) for name, error in errors.items() if error > 5} == {}


@pytest.mark.parametrize("options", [("--names", "unreal"), ("--names", "roblox"), ("--root",)])
def test_renaming_moves_nothing_in_any_frame(shop, foreign, options):
    after = shop.call("convert", foreign, *options)
    worlds = after.world()
    assert abs(worlds[after.joints] @ after.inverse_binds() - np.eye(4)).max() < 1e-4
    assert np.allclose(np.linalg.svd(worlds[after.joints, :3, :3])[1], 1, atol=1e-4)
    assert np.allclose(worlds[after.node("Armature")], np.eye(4)) and after.role(after.joint("root"))
    assert after.joints[: len(Glb(foreign).joints)] == Glb(foreign).joints
    assert_same_shape(Glb(foreign), after)
    for time in (0.3, 1):
        assert abs(play(after, time).points() - play(Glb(foreign), time).points()).max() < 1e-3
    if "roblox" in options:
        assert_chains(
            after, ("Left", "Right"), "Root HumanoidRootPart LowerTorso UpperTorso @UpperArm", "UpperTorso Head"
        )
    if "unreal" in options:
        assert_unreal(after)
        for name in ("hand_l", "foot_r"):
            assert abs(after.world()[after.node("ik_" + name)] - after.world()[after.node(name)]).max() < 1e-3
        shop.assert_valid(after)


def test_renaming_hangs_a_foot_from_its_shin_and_takes_over_a_moving_parent(shop, rigged):
    foot, worlds = rigged.joint("leg[0].left[2]"), rigged.world()
    rigged.nodes[rigged.parent(foot)]["children"] = []
    rigged.nodes[rigged.joint("spine[0]")]["children"].append(foot)
    rigged.set_world({foot: worlds[foot]})
    del rigged.nodes[rigged.joint("leg[0].left[1]")]["children"]
    rigged.put_under(name="Armature")
    clip = add_clip(rigged).json["animations"][0]
    clip["channels"].append({"sampler": 1, "target": {"node": rigged.node("Armature"), "path": "translation"}})
    before = shop.save(rigged)
    after = shop.call("convert", before, "--names", "unity")
    assert parents(after)["LeftFoot"] == "LeftLowerLeg"
    assert abs(play(after, 0.4).points() - play(Glb(before), 0.4).points()).max() < 1e-3
    assert np.allclose(after.world()[after.node("Armature")], np.eye(4))


@pytest.mark.parametrize("clips", [False, True])
def test_renaming_a_rig_that_rests_in_a_crouch(shop, rigged, clips):
    rigged.nodes[rigged.joint("leg[0].left[1]")]["rotation"] = [-0.6, 0, 0, 0.8]
    before = shop.save(add_clip(rigged) if clips else rigged)
    after = shop.call("convert", before, "--names", "vrm")
    assert_same_shape(Glb(before), after)
    assert ("rest_not_bind" in after.codes) == clips
    if clips:
        assert abs(play(after, 0.4).points() - play(Glb(before), 0.4).points()).max() < 1e-4
    else:
        assert_clean_rig(after)


def write(shop, content):
    path = shop.new_path(".json")
    path.write_text(json.dumps(content))
    return path


def test_a_studios_own_file(shop, rigged):
    copy = json.loads((ROOT / "data/names/godot.json").read_text())
    assert (
        shop.call("convert", rigged.path, "--names", write(shop, copy)).names
        == shop.call("convert", rigged.path, "--names", "godot").names
    )
    own = {"version": 1, "base": "unity", "all": {"names": {"arm[*].*[2]": "手_{L}"}, "requires": ["root"]}}
    assert {"手_L", "手_R", "Hips", "Root"} <= set(shop.call("convert", rigged.path, "--names", write(shop, own)).names)


@pytest.mark.parametrize("path", sorted((ROOT / "data/names").glob("*.json")), ids=lambda path: path.stem)
def test_a_built_in_names_file_passes_the_checks_on_a_users(shop, rigged, path):
    assert shop.call("convert", rigged.path, "--names", path).joints


@pytest.mark.parametrize(
    "content, said",
    [
        ({"all": {}}, "version"),
        ({"version": 1, "bipd": {}}, "'biped'"),
        ({"version": 1, "all": {"names": {"amr[*].*[0]": "a"}}}, "matches no role"),
        ({"version": 1, "avian": {"frames": {"amr": {"x": [1, 0, 0], "y": [0, 1, 0]}}}}, "matches no role"),
        ({"version": 1, "other": {"without": ["amr"]}}, "matches no role"),
        ({"version": 1, "all": {"names": {"head": "{Q}"}}}, "brace"),
        ({"version": 1, "all": {"frames": {"head": {"x": [1, 0, 0], "y": [1, 0, 0]}}}}, "right angles"),
        ({"version": 1, "all": {"without": ["*"]}}, "pelvis"),
    ],
)
def test_a_wrong_names_file_is_refused(shop, person, content, said):
    path = write(shop, content)
    message = shop.refusal("rig", person, "--names", path)
    assert said in message and path.name in message


def test_like_plays_the_references_clips_on_a_body_in_another_pose(shop, foreign):
    body = Glb(shop.sample(arm_angle=0))
    body.change("POSITION", lambda points: points * [2.2, 2, 2])
    like = shop.call("rig", body, "--like", foreign, "--names", "godot")
    reference = Glb(foreign)
    assert like.names == reference.names and parents(like) == parents(reference)
    assert {"like_placed", "like_overrides"} <= set(like.codes)
    assert_same_shape(body, like)
    shop.assert_valid(like)
    play(reference, 0.4)
    for posed in (play(Glb(like.path), 0.4, reference), play(Glb(like.path), 0.4)):
        assert min(direction(posed, role) @ direction(reference, role) for role in BONES if "[2]" not in role) > 0.999
        assert abs(posed.place("spine[0]")[1] / reference.place("spine[0]")[1] - 2) < 0.15
    upper, lower = "arm[0].left[0]", "arm[0].left[1]"
    assert np.isclose(*(np.linalg.norm(each.place(upper) - each.place(lower)) for each in (posed, like)), rtol=1e-3)


def test_like_keeps_ik_and_twist_joints_and_other_chain_lengths(shop, person):
    reference = shop.save(add_clip(shop.call("rig", person, "--names", "unreal")))
    like = shop.call("rig", shop.sample(arm_angle=0), "--like", reference)
    assert_clean_rig(like)
    assert_unreal(like)
    assert like.weights()[:, like.names.index("lowerarm_twist_01_l")].any()
    for posed in (like, play(Glb(like.path), 0.5)):
        assert np.allclose(*(posed.world()[posed.node(name), :3, 3] for name in ("ik_hand_l", "hand_l")), atol=1e-3)
    assert "animations" not in shop.call("rig", person, "--like", reference, "--no-clips").json


def test_like_lays_a_reared_snake_on_the_floor(shop):
    reference = shop.save(add_clip(shop.call("rig", shop.sample("serpentine"))))
    body = Glb(shop.sample("serpentine"))
    body.change(
        "POSITION", lambda points: points + np.outer(0.8 * np.maximum(points[:, 2] - points[:, 2].mean(), 0), Y)
    )
    like = shop.call("rig", body, "--like", reference, "--up", "+y")
    reared, lying = like.place("spine[0]")[1], Glb(reference).place("spine[0]")[1]
    assert reared > 3 * lying and play(like, 0).place("spine[0]")[1] < 1.5 * lying


def test_like_needs_a_skeleton(shop, person):
    assert "no skeleton" in shop.refusal("rig", person, "--like", shop.sample(arm_angle=0))
