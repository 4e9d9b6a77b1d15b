"""Roles are recovered from rigs that other tools made. Our own rig, disguised, is the truth to compare with."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import PLANS, disown
from glb import Glb, matrix_of

SIDES = ("left", "right")
HINGES = [f"{limb}[0].{side}[{i}]" for limb in ("arm", "leg") for side in SIDES for i in range(3)]
CORE = ["spine[0]", "head", "clavicle[0].left", "leg[0].right[3]", "arm[0].left.digit[0][1]", *HINGES]


def forget(model, rename=None):
    """Drops the roles and returns them by node. With no `rename`, the names say nothing."""
    truth = {n: model.role(n) for n in model.joints}
    names = {n: model.nodes[n]["name"] for n in model.joints}
    disown(model)
    for n, number in zip(truth, np.random.default_rng(0).permutation(len(truth))):
        model.nodes[n]["name"] = rename(names[n]) if rename else str(number)
    return truth


def assert_recovered(shop, model, truth, roles=CORE):
    result = shop.call("convert", model)
    wanted = {model.nodes[n]["name"]: role for n, role in truth.items() if roles is None or role in roles}
    assert {name: result.role(result.node(name)) for name in wanted} == wanted
    found = [result.role(n) for n in range(len(result.nodes)) if result.role(n)]
    assert len(found) == len(set(found))
    return result


def rehang(model, node, parent):
    """Gives a node another parent, and leaves it where it is."""
    world, old = model.world()[node], model.parent(node)
    (model.roots if old is None else model.nodes[old]["children"]).remove(node)
    if old is not None and not model.nodes[old]["children"]:
        del model.nodes[old]["children"]
    (model.roots if parent is None else model.nodes[parent].setdefault("children", [])).append(node)
    model.set_world({node: world})


def add_joint(model, name, parent, world):
    node = model.add_node(parent, name=name)
    model.set_world({node: world})
    model.joints.append(node)
    return node


def drop_mesh(model):
    for node in model.nodes:
        node.pop("mesh", None)
        node.pop("skin", None)
    del model.json["skins"], model.json["meshes"]


def test_shuffled_numbers_give_every_role(shop, rigged):
    assert_recovered(shop, rigged, forget(rigged), None)


@pytest.mark.parametrize("prefix", ["mixamorig12:", "mixamorig_", "mixamorig", ""])
def test_any_mixamo_prefix(shop, rigged, prefix):
    truth = forget(rigged, lambda name: name.replace("mixamorig:", prefix))
    drop_mesh(rigged)
    assert_recovered(shop, rigged, truth, None)


@pytest.mark.parametrize("plan", PLANS[1:])
def test_every_plan_without_names(shop, plan):
    model = Glb(shop.sample(plan, rigged=True))
    truth = {n: model.nodes[n]["name"] for n in model.joints}
    forget(model)
    result = shop.call("convert", model)
    assert result.json["extras"]["sinew"]["plan"] == plan
    for n, role in truth.items():
        if role == "head" or (role.startswith(("leg", "wing", "fin")) and role.endswith("[1]")):
            assert result.role(result.node(model.nodes[n]["name"])) == role


@pytest.mark.parametrize("turn", [(-90, 0, 0), (0, 90, 0), (0, 180, 0), (180, 0, 0), (20, 35, 70)])
def test_bare_nameless_joints_in_any_orientation_and_unit(shop, rigged, turn):
    truth = forget(rigged)
    drop_mesh(rigged)
    rigged.put_under(rotation=Rotation.from_euler("xyz", turn, degrees=True).as_quat().tolist(), scale=[100] * 3)
    assert_recovered(shop, rigged, truth)


def test_a_rest_pose_in_mid_action(shop, rigged):
    for role, turn in {
        "leg[0].left[0]": (-1, 0, 0),
        "leg[0].left[1]": (1.3, 0, 0),
        "arm[0].right[0]": (0, 0, -2),
    }.items():
        world = rigged.world()[rigged.joint(role)]
        world[:3, :3] = Rotation.from_rotvec(turn).as_matrix() @ world[:3, :3]
        rigged.set_world({rigged.joint(role): world})
    assert_recovered(shop, rigged, forget(rigged))


def test_a_clip_stands_in_for_a_collapsed_rest_pose(shop, rigged):
    truth = forget(rigged)
    times = rigged.add_array([0])
    samplers = [{"input": times, "output": rigged.add_array([rigged.nodes[n].pop("translation")])} for n in truth]
    channels = [{"sampler": i, "target": {"node": n, "path": "translation"}} for i, n in enumerate(truth)]
    rigged.json["animations"] = [{"samplers": samplers, "channels": channels}]
    drop_mesh(rigged)
    assert_recovered(shop, rigged, truth)


def test_parentless_controls_get_no_role(shop, rigged):
    hips = rigged.place("spine[0]")
    truth = forget(rigged)
    for side in (-1, 1):
        truth[add_joint(rigged, f"thing{side}", None, matrix_of(hips + [0.2 * side, 0, 0]))] = None
    rigged.bind_at_rest()
    assert_recovered(shop, rigged, truth, [*CORE, None])


def test_three_overlapping_skins_make_one_skeleton(shop, rigged):
    truth, weights, binds = forget(rigged), rigged.weights(), rigged.inverse_binds()
    (node, primitive), *_ = rigged.primitives()
    triangles, joints = rigged.array(primitive["indices"]).reshape(-1, 3), rigged.joints[:]
    positions = rigged.array(primitive["attributes"]["POSITION"])
    for other, _ in rigged.primitives():
        del rigged.nodes[other]["mesh"], rigged.nodes[other]["skin"]
    rigged.json.update(skins=[], meshes=[])
    weights = weights[: len(positions)]
    for i, band in enumerate(np.array_split(triangles[np.argsort(positions[triangles[:, 0], 1])], 3)):
        own = weights[band.ravel()]
        used = np.flatnonzero(own.any(axis=0))
        rigged.json["skins"].append({"joints": [joints[j] for j in used]})
        rigged.set_inverse_binds(binds[used], i)
        rigged.json["meshes"].append(
            {"primitives": [{"attributes": {"POSITION": rigged.add_array(positions[band.ravel()])}}]}
        )
        rigged.add_node(name=f"band{i}", mesh=i, skin=i)
        rigged.set_weights(own[:, used], f"band{i}")
    assert_recovered(shop, rigged, truth)


def test_feet_that_hang_from_the_root_end_their_legs(shop, rigged):
    moved = [rigged.joint(role) for role in ("spine[0]", "leg[0].left[2]", "leg[0].right[2]")]
    truth = forget(rigged)
    root = add_joint(rigged, "base", None, np.eye(4))
    for node in moved:
        rehang(rigged, node, root)
    rigged.bind_at_rest()
    assert_recovered(shop, rigged, {**truth, root: "root"}, [*CORE, "root"])


@pytest.mark.parametrize("named", [True, False])
def test_rigify_limbs_hang_from_machinery(shop, rigged, named):
    worlds, parents = rigged.world(), {n: rigged.parent(n) for n in rigged.joints}
    truth = forget(rigged, (lambda name: "DEF-" + name.split(":")[1]) if named else None)
    root = add_joint(rigged, "root", None, np.eye(4))
    twins = {None: root}
    for n in truth:
        twins[n] = add_joint(rigged, f"ORG-{n}" if named else f"b{n}", twins[parents[n]], worlds[n])
    for n, role in truth.items():
        if role.startswith(("clavicle", "spine[0]")) or (role.startswith(("arm", "leg")) and role.endswith("[0]")):
            rehang(rigged, n, twins[parents[n]])
    rigged.bind_at_rest()
    assert_recovered(shop, rigged, {**truth, **{twins[n]: None for n in truth}}, [*CORE, None])


def test_a_split_bone_is_a_twist(shop, rigged):
    splits = [(side, *(rigged.joint(f"arm[0].{side}[{i}]") for i in (0, 1))) for side in SIDES]
    truth = forget(rigged)
    for side, upper, lower in splits:
        middle = rigged.world()[upper]
        middle[:3, 3] = (middle[:3, 3] + rigged.world()[lower, :3, 3]) / 2
        split = add_joint(rigged, f"split {len(truth)}", upper, middle)
        rehang(rigged, lower, split)
        truth[split] = f"arm[0].{side}[0].twist[0]"
    rigged.bind_at_rest()
    assert_recovered(shop, rigged, truth, None)


@pytest.mark.parametrize("named", [True, False])
def test_tripo_twists_root_and_pelvis(shop, person, named):
    model = shop.call("rig", person, "--names", "tripo")
    assert_recovered(shop, model, forget(model, str if named else None), None)


def test_names_that_contradict_the_shape_lose(shop, rigged):
    lies = {"LeftUpLeg": "Spine_7", "LeftArm": "Spine_3", "LeftForeArm": "Spine_4", "RightArm": "Tail_0"}

    def mislabel(name):
        name = name.split(":")[1]
        return "tripo::" + lies.get(name, name.replace("Left", "?").replace("Right", "Left").replace("?", "Right"))

    assert_recovered(shop, rigged, forget(rigged, mislabel))


def test_correctives_are_neither_fingers_nor_toes(shop, rigged):
    hosts = {"wrist_inner": "arm[0].left[2]", "ankle_back": "leg[0].right[2]", "index_half": "arm[0].left.digit[1][0]"}
    hosts = {name: rigged.joint(role) for name, role in hosts.items()}
    truth = forget(rigged, str)
    for name, host in hosts.items():
        add_joint(rigged, name, host, matrix_of(rigged.world()[host, :3, 3] + [0, 0.02, -0.02]))
    drop_mesh(rigged)
    assert_recovered(shop, rigged, truth, None)


def test_fingers_may_start_at_the_forearm(shop, rigged):
    hands = [rigged.joint(f"arm[0].{side}[2]") for side in SIDES]
    truth = forget(rigged, str)
    for hand in hands:
        for finger in rigged.nodes[hand]["children"][:]:
            rehang(rigged, finger, rigged.parent(hand))
        rehang(rigged, hand, None)
        rigged.nodes[hand]["name"] = "unused"
        del truth[hand]
    drop_mesh(rigged)
    assert_recovered(shop, rigged, truth, None)


def test_a_headless_spider_keeps_its_abdomen_behind(shop):
    model = Glb(shop.sample("octopod", rigged=True))
    body, tail = model.node("spine[0]"), model.node("tail[0]")
    front = [n for n in model.joints if n != body and model.nodes[n]["name"].startswith(("spine", "neck", "head"))]
    for n in model.joints:
        if model.parent(n) in front and model.nodes[n]["name"].startswith("leg"):
            rehang(model, n, body)
    gone = model.below(front[0])
    rehang(model, front[0], None)
    for n in gone:
        model.nodes[n]["name"] = f"target{n}"
    drop_mesh(model)
    model.json.pop("animations")
    for n in model.below(body):
        side = [word for word in SIDES if word in model.nodes[n]["name"]]
        model.nodes[n].update(name=" ".join([f"bone{n}", *side]), extras={})
    result = shop.call("convert", model)
    assert result.role(result.node(f"bone{tail}")) == "tail[0]"


def test_a_flag_is_no_creature(shop):
    model = Glb(shop.sample("flag", rigged=True))
    forget(model)
    assert shop.call("convert", model).json["extras"]["sinew"]["plan"] == "chain"


def test_saved_roles_are_kept_as_they_are(shop, rigged):
    rigged.nodes[rigged.joint("head.end")]["extras"]["sinew"]["role"] = "extra[7][0]"
    assert_recovered(shop, rigged, {n: rigged.role(n) for n in rigged.joints}, None)


def test_an_unclear_rig_is_reported_when_its_roles_matter(shop):
    model = Glb(shop.sample("flag", rigged=True))
    forget(model)
    assert "roles_unsure" not in shop.call("convert", model).codes
    assert "roles_unsure" in shop.call("convert", model, "--root").codes
    assert "roles_unsure" in shop.call("pose", model).codes
