"""The keyed actions of `animate`, measured on skinned vertices."""

import functools
import json
import re
import sys

import numpy as np
import pytest

import props
from driver import PLANS, ROOT

sys.path.append(str(ROOT / "bench"))
from skinned_motion import Figure, seam  # noqa: E402

ACTIONS = "idle,attack,hit,defeat,jump,wave,dance"


def body(shop, plan="biped", **shape):
    return shop.sample(plan, rigged=True, triangles=2000, **shape)


@functools.cache
def perform(shop, model, *options):
    figure = Figure(shop.call("animate", model, *options).path)
    return figure, {each["name"]: figure.play(each) for each in figure.json["animations"] if each["name"] != "test"}


def event(terms, name):
    (found,) = (each for each in terms["events"] if each["name"] == name)
    return found


def clip_file(shop, **variant):
    path = shop.new_path("") / "mine.json"
    path.parent.mkdir()
    path.write_text(json.dumps({"version": 1, "variants": [{"maker": "action", "seconds": 1, **variant}]}))
    return path


@pytest.mark.parametrize("plan", PLANS)
def test_actions_move_keep_to_the_ground_and_meet_the_idle(shop, plan):
    figure, clips = perform(shop, body(shop, plan), "--clips", ACTIONS)
    assert list(clips) == ACTIONS.split(",")
    stand = clips["idle"].points[0]
    for name, clip in clips.items():
        apart = abs(clip.points - stand).max(axis=(1, 2)) / figure.size
        near = 0.05 if name == "dance" else 0.01  # tails swing on through a loop's first frame
        assert apart.max() > 0.02 and apart[0] < near and (name == "defeat" or apart[-1] < near), name
        assert max(figure.slides(clip), default=0) <= 0.5, name
        assert figure.sinking(clip) <= 0.5 or (plan == "aquatic" and clip.terms["airborne"]), name
        assert not clip.terms["loop"] or seam(clip) <= 1, name


@pytest.mark.parametrize("plan,shape", [("biped", {"head_size": 2}), ("biped", {}), ("quadruped", {})])
def test_a_defeat_ends_lying_still_on_the_ground(shop, plan, shape):
    figure, clips = perform(shop, body(shop, plan, **shape), "--clips", "defeat" if shape else ACTIONS)
    clip = clips["defeat"]
    heights = (clip.points[:, :, 1] - figure.ground) / figure.size
    assert heights[-1].mean() < 0.45 * heights[0].mean()
    assert np.ptp(clip.points[-1][heights[-1] < 0.01], axis=0).max() > 0.4 * figure.size
    assert abs(np.diff(clip.points[-10:], axis=0)).max() < 0.003 * figure.size
    assert 0 < event(clip.terms, "collision_off")["time"] < clip.times[-1]


def test_thick_short_legs_crouch_without_kneeling(shop):
    figure, clips = perform(shop, body(shop, leg_length=0.5, girth=1.5), "--clips", "jump", "--mood", "lively")
    assert max(figure.slides(clips["jump"])) <= 0.5 and figure.sinking(clips["jump"]) <= 0.5


@pytest.mark.parametrize("reach", [0.8, 1.8])
def test_an_attack_keeps_to_its_timing_and_reach(shop, reach):
    timing = ("--anticipation", 0.8, "--active", 0.2, "--recovery", 0.4)
    figure, clips = perform(shop, body(shop), "--clips", "attack", "--reach", reach, *timing)
    clip = clips["attack"]
    active = event(clip.terms, "attack_active")
    assert (active["time"], active["duration"], clip.times[-1]) == pytest.approx((0.8, 0.2, 1.4), abs=1e-3)
    assert active["joint"] == clip.terms["striking_joint"] == "arm[0].right[2]"
    assert 1 < clip.terms["cancel"][-1][0] < clip.terms["cancel"][-1][1] == pytest.approx(1.4)
    arm = clip.points[24:31][:, figure.limb_vertices(active["joint"])] - figure.rest[figure.roles["spine[0]"], :3, 3]
    assert np.hypot(arm[..., 0], arm[..., 2]).max() == pytest.approx(reach, abs=0.04)
    assert max(figure.slides(clip)) <= 0.5


def test_a_reach_beyond_the_body_is_reported(shop):
    assert "reach_missed" in shop.call("animate", body(shop), "--clips", "attack", "--reach", 40).codes


def test_a_hit_pushes_away_from_the_blow(shop):
    for direction, away in (("forward", (0, 0, -1)), ("left", (-1, 0, 0))):
        figure, clips = perform(shop, body(shop), "--clips", "hit", "--direction", direction)
        head = clips["hit"].worlds[:, figure.roles["head"], :3, 3]
        assert (head[4] - head[0]) @ away > 0.8 * np.linalg.norm(head[4] - head[0]) > 0.05


def test_a_mood_changes_pace_and_size(shop):
    tired, lively = (perform(shop, body(shop), "--clips", "jump", "--mood", m)[1]["jump"] for m in ("tired", "lively"))
    assert tired.times[-1] > 1.3 * lively.times[-1]
    assert lively.points[:, :, 1].min(axis=1).max() > 1.5 * tired.points[:, :, 1].min(axis=1).max()


def test_the_manuals_clip_plays_and_mirrors(shop):
    text = re.search(r"```json\n(.*?)```", (ROOT / "docs/clip-files.md").read_text(), re.DOTALL)[1]
    hands = []
    for mirror, side in ((False, "right"), (True, "left")):
        file = clip_file(shop, **json.loads(text)["variants"][0], mirror=mirror)
        figure, clips = perform(shop, body(shop), "--clip-file", file)
        hands.append(clips["mine"].worlds[:, figure.roles[f"arm[0].{side}[2]"], :3, 3])
    assert np.ptp(hands[0], axis=0).max() > 0.1 and abs(hands[0] * (-1, 1, 1) - hands[1]).max() < 0.01


@pytest.mark.parametrize(
    "key,words",
    [
        ({"at": 0.5, "spnie": [1, 0, 0]}, "spine"),
        ({"at": 0.5, "arm.up": "rest"}, "arm.left"),
        ({"at": 0.5, "head": {"step": [0, 0, 0]}}, "bend"),
        ({"at": 0.5, "head": [1, 2]}, "3 numbers"),
        ({"at": 0.5, "body": {"shift": [1e9, 0, 0]}}, "from -100 to 100"),
        ({"at": 2}, "within the clip"),
    ],
)
def test_a_wrong_key_is_named(shop, key, words):
    message = shop.refusal("animate", body(shop), "--clip-file", clip_file(shop, keys=[key]))
    assert "mine.json" in message and "keys[0]" in message and words in message


def played(model):
    """Each channel's node, path and values, in the only clip."""
    (clip,) = model.json["animations"]
    for channel in clip["channels"]:
        target = channel["target"]
        yield target["node"], target["path"], model.array(clip["samplers"][channel["sampler"]]["output"])


def test_wheels_are_found_and_roll_the_same_way(shop):
    model = shop.call("animate", props.write_obj(shop.new_path(".obj"), props.cart()), "--clips", "spin")
    wheels = [values for _, path, values in played(model) if path == "rotation"]
    assert len(wheels) == 4
    for turns in wheels:
        steps = np.diff(np.unwrap(2 * np.arctan2(turns[:, 0], turns[:, 3])))
        assert steps == pytest.approx(2 * np.pi / len(steps), abs=1e-3)


def test_a_lid_larger_than_its_chest_opens_alone(shop):
    chest, lid = props.box((0, 0.2, 0), (0.5, 0.2, 0.3)), props.box((0, 0.66, 0), (0.51, 0.25, 0.31))
    latch = props.box((0, 0.38, 0.33), (0.04, 0.05, 0.03))
    model = shop.call("animate", props.write_obj(shop.new_path(".obj"), [chest, lid, latch]), "--clips", "open")
    ((moved, _, turns),) = played(model)
    assert model.nodes[moved]["name"] == "lid" and model.points("lid")[:, 1].min() > 0.3
    angles = np.degrees(2 * np.arctan2(turns[:, 0], turns[:, 3]))
    assert angles[0] == 0 and -105.1 < angles.min() < angles[-1] < -90


def test_a_static_model_hovers_on_one_carrier(shop):
    once = shop.call(
        "animate", props.write_obj(shop.new_path(".obj"), props.table()), "--clips", "hover", "--kind", "static"
    )
    twice = shop.call("animate", once.path, "--clips", "hover", "--kind", "static")
    assert len(twice.nodes) == len(once.nodes)
    places = next(values for _, path, values in played(twice) if path == "translation")
    assert places[:, 1].min() > 0.1 and np.ptp(places[:, 1]) > 0.05 and places[0] == pytest.approx(places[-1], abs=1e-5)


def test_a_chain_sways_most_at_its_tip(shop):
    figure, clips = perform(shop, body(shop, "plant"), "--clips", "sway")
    points = clips["sway"].points
    travel = np.ptp(points, axis=0).max(axis=1) / figure.size
    assert travel[points[0, :, 1].argmin()] < 0.005 and travel[points[0, :, 1].argmax()] > 0.08
    assert seam(clips["sway"]) <= 1
