"""`sinew polish`, on a walk that the tests key themselves, measured on skinned vertices."""

import json
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from driver import ROOT
from glb import Glb

sys.path.append(str(ROOT / "bench"))
from skinned_motion import Figure, seam  # noqa: E402

RATE = 60
SHOUT = {"name": "shout", "time": 0.5, "joint": "arm[0].left[2]"}


def walker(shop, seconds=1.0, speed=0.0, damage=lambda role, angles: angles):
    """A stride a second, of plain waves: its feet slide and dip into the ground."""
    model = Glb(shop.call("rig", shop.sample(triangles=2000)).path)
    times = np.arange(round(seconds * RATE) + 1) / RATE
    phase, worlds = 2 * np.pi * times, model.world()
    swings = {"arm[0].left[1]": -0.5 - 0.3 * np.sin(phase)}
    for side, own in (("left", phase), ("right", phase + np.pi)):
        hip, knee = 0.3 * np.sin(own), 0.9 * np.maximum(-np.cos(own), 0) ** 2
        swings |= {f"leg[0].{side}[{i}]": angles for i, angles in enumerate((hip - knee / 2, knee, -hip - knee / 2))}
    keys = []
    for role, angles in swings.items():
        n = model.joint(role)
        turn = Rotation.from_rotvec(np.outer(damage(role, angles), worlds[n][0, :3]))
        rest = Rotation.from_quat(model.json["nodes"][n].get("rotation", [0, 0, 0, 1]))
        keys.append((n, "rotation", (rest * turn).as_quat()))
    hips = model.joint("spine[0]")
    keys.append(
        (hips, "translation", model.json["nodes"][hips]["translation"] + np.outer(times, [0, 0, speed]) - [0, 0.03, 0])
    )
    clip = {
        "samplers": [{"input": model.add_array(times), "output": model.add_array(values)} for _, _, values in keys],
        "channels": [{"sampler": s, "target": {"node": n, "path": path}} for s, (n, path, _) in enumerate(keys)],
    }
    model.json["animations"] = [{**clip, "name": "walk"}]
    return shop.save(model)


@pytest.fixture(scope="module")
def walk(shop):
    return walker(shop)


def played(result, index=0):
    figure = Figure(result.path)
    return figure, list(figure.clips())[index]


def assert_clean(result):
    figure, clip = played(result)
    slides = figure.slides(clip)
    assert len(slides) >= 2 and max(slides) <= 0.5 and figure.sinking(clip) <= 0.5
    assert clip.terms["loop"] and seam(clip) <= 1
    return clip


def contract(shop, *clips):
    path = shop.new_path(".json")
    path.write_text(json.dumps({"version": 1, "clips": clips}))
    return path


def test_feet_are_planted_and_figures_given(shop, walk):
    result = shop.call("polish", walk)
    assert assert_clean(result).terms["speed"] > 0.8
    (clip,) = result.said["clips"]
    assert clip["before"]["penetration"] > 0.02 > 0.005 > clip["after"]["penetration"]
    assert clip["before"]["slide"] > 0.01 > clip["after"]["slide"]
    shop.assert_valid(result)


def test_a_good_clip_is_left_as_it_is(shop, walk):
    once = shop.call("polish", walk)
    assert abs(played(shop.call("polish", once.path))[1].points - played(once)[1].points).max() < 0.005


def test_a_loop_that_starts_at_frame_one_loses_its_held_frame(shop, walk):
    model = Glb(walk)
    for sampler in model.json["animations"][0]["samplers"]:
        sampler["input"] = model.add_array(model.array(sampler["input"]) + 1 / RATE)
    assert assert_clean(shop.call("polish", model)).times[-1] == pytest.approx(1)


def test_keys_are_dropped_within_the_error(shop, walk):
    every, few = shop.call("polish", walk, "--skip", "keys"), shop.call("polish", walk, "--key-error", "2mm")
    assert np.linalg.norm(played(every)[1].points - played(few)[1].points, axis=-1).max() <= 0.0022
    assert few.said["clips"][0]["after"]["key_bytes"] < every.said["clips"][0]["after"]["key_bytes"] / 2


def test_a_take_becomes_a_cycle_in_place_and_then_travels_on_its_root(shop):
    cycle = shop.call("polish", walker(shop, seconds=2.7, speed=1.3), "--cycle", "--in-place")
    clip = assert_clean(cycle)
    assert (clip.times[-1], clip.terms["speed"]) == pytest.approx((1, 1.3), abs=0.02)
    assert clip.terms["root_motion"] == "in_place"
    rooted = shop.call("polish", cycle.path, "--root-motion")
    root = assert_clean(rooted).worlds[:, rooted.joint("root")]
    assert root[-1, :3, 3] - root[0, :3, 3] == pytest.approx([0, 0, 1.3], abs=0.03)
    assert np.ptp(root[:, 1], axis=0).max() < 1e-4


def test_events_follow_retiming_and_mirroring(shop, walk):
    terms = contract(shop, {"name": "go", "from": "walk", "loop": True, "events": [SHOUT]})
    plain = shop.call("polish", walk, "--contract", terms)
    speed = round(2 * played(plain)[1].terms["speed"], 2)
    clip = assert_clean(shop.call("polish", plain.path, "--speed", speed))
    assert (clip.name, clip.terms["speed"], clip.times[-1]) == ("go", pytest.approx(speed), pytest.approx(0.5))
    assert {**SHOUT, "time": 0.25} in clip.terms["events"]
    mirrored = assert_clean(shop.call("polish", plain.path, "--mirrored"))
    assert {**SHOUT, "joint": "arm[0].right[2]"} in mirrored.terms["events"]
    left, right = (
        played(plain)[1].worlds[:, plain.joint(SHOUT["joint"])],
        mirrored.worlds[:, plain.joint("arm[0].right[2]")],
    )
    assert right[:, :3, 3] == pytest.approx(left[:, :3, 3] * [-1, 1, 1], abs=0.03)


def test_pops_and_noise_go_and_an_impact_stays(shop):
    def damage(role, angles):
        if role != "arm[0].left[1]":
            return angles
        strike = -np.clip(np.arange(len(angles)) - 20, 0, 10) * 0.12  # stops dead at frame 30
        return strike + np.random.default_rng(1).normal(0, 0.005, len(angles)) - 0.8 * (np.arange(len(angles)) == 45)

    result = shop.call("polish", walker(shop, damage=damage), "--no-loop")
    before, after = (result.said["clips"][0][when] for when in ("before", "after"))
    assert before["pop"] > 40 and after["pop"] == 0 and after["noise"] < before["noise"] / 2
    turns = Rotation.from_matrix(played(result)[1].worlds[:, result.joint("arm[0].left[1]"), :3, :3])
    steps = (turns[1:] * turns[:-1].inv()).magnitude()
    assert steps[29] > 0.09 and steps[30:].max() < 0.03


def test_a_transition_meets_both_clips(shop, walk):
    halves = contract(
        shop, {"name": "a", "from": "walk", "range": [0, 15]}, {"name": "b", "from": "walk", "range": [40, 60]}
    )
    result = shop.call("polish", walk, "--contract", halves, "--transition", "a,b", "--fps", 24)
    first, second, between = Figure(result.path).clips()
    assert (between.name, len(first.times), between.terms["exit"]) == ("a_to_b", 7, "b")
    assert abs(between.points[0] - first.points[-1]).max() < 0.01
    assert abs(between.points[-1] - second.points[0]).max() < 0.01


def test_what_cannot_be_done_is_refused(shop, walk, rigged):
    assert "no clips" in shop.refusal("polish", rigged.path)
    assert "no step 'feet'" in shop.refusal("polish", walk, "--skip", "feet", code=2)
    assert "two clips" in shop.refusal("polish", walk, "--transition", "walk", code=2)
