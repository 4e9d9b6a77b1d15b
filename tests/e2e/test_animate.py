"""sinew animate: the command, its files, and locomotion."""

import json
import sys

import numpy as np
import pytest

from driver import ROOT, disown, run
from glb import Glb

sys.path.append(str(ROOT / "bench"))
from skinned_motion import Figure, seam  # noqa: E402

SMALL = 2000
LEGS = {"biped": 2, "quadruped": 4, "hexapod": 6, "octopod": 8, "avian": 2}


def body(shop, plan="biped", **settings):
    return shop.sample(plan, rigged=True, triangles=SMALL, **settings)


def play(result):
    figure, made = Figure(result.path), [clip["name"] for clip in result.said["clips"]]
    return figure, {clip.name: clip for clip in figure.clips() if clip.name in made}


def path_of(figure, clip, role):
    return clip.worlds[:, figure.roles[role], :3, 3]


def footsteps(clip):
    return [event for event in clip.terms["events"] if event["name"] == "footstep"]


def feet_down(clip):
    """How many are planted in each frame."""
    lap = clip.times[-1]
    return sum((clip.times - step["time"] + 1e-4) % lap <= step["duration"] + 2e-4 for step in footsteps(clip))


def landing(clip, leg):
    return next(step["time"] for step in footsteps(clip) if step["joint"].startswith(leg)) / clip.times[-1]


def assert_sound(figure, clip):
    assert max(figure.slides(clip)) < 0.5 and max(figure.hovers(clip)) < 0.5, clip.name
    assert figure.sinking(clip) < 0.5 and seam(clip) <= 1, clip.name


def write(shop, content, name="file"):
    folder = shop.new_path("")
    folder.mkdir()
    (folder / f"{name}.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return folder / f"{name}.json"


@pytest.mark.parametrize("plan", LEGS)
def test_every_leg_steps_without_sliding(shop, plan):
    figure, clips = play(shop.call("animate", body(shop, plan), "--clips", "walk,run,turn,walk_left,run_backward"))
    for clip in clips.values():
        assert_sound(figure, clip)
        assert len({step["joint"] for step in footsteps(clip)}) == LEGS[plan]
    assert feet_down(clips["walk"]).min() >= LEGS[plan] // 2
    assert clips["run"].terms["speed"] > 1.5 * clips["walk"].terms["speed"] > 0
    assert [round(abs(clips[name].terms["heading"])) for name in ("walk_left", "run_backward")] == [90, 180]
    assert (round(clips["turn"].terms["turn"]), clips["turn"].terms["speed"]) == (90, 0)


@pytest.mark.parametrize("plan", ["biped", "avian", "serpentine", "aquatic"])
def test_the_usual_set_has_the_bodys_own_locomotion(shop, plan):
    way = {"avian": "fly", "serpentine": "slither", "aquatic": "swim"}.get(plan, "walk")
    result = shop.call("animate", body(shop, plan))
    assert [clip["name"] for clip in result.said["clips"]] == ["idle", way, "attack", "hit", "defeat"]
    assert result.said["clips"][1]["speed"] > 0 and seam(play(result)[1][way]) <= 1
    assert [clip["name"] for clip in result.json["animations"]][0] == "test"


def test_a_person_walks_like_one(shop):
    figure, clips = play(shop.call("animate", body(shop), "--clips", "walk,run"))
    walk = clips["walk"]
    hips, hand, foot = (path_of(figure, walk, role) for role in ("spine[0]", "arm[0].left[2]", "leg[0].left[2]"))
    assert np.corrcoef(hand[:, 2], foot[:, 2])[0, 1] < -0.7
    assert hand[:, 1].max() < path_of(figure, walk, "arm[0].left[1]")[:, 1].min()
    assert np.ptp(hips[:, 0]) > 0.02 and np.ptp(hips[:, 1]) > 0.015
    pitch = foot[:, 1] - path_of(figure, walk, "leg[0].left[3]")[:, 1]
    flat = figure.rest[figure.roles["leg[0].left[2]"], 1, 3] - figure.rest[figure.roles["leg[0].left[3]"], 1, 3]
    assert pitch.min() < flat - 0.02 and pitch.max() > flat + 0.04
    assert clips["run"].points[:, :, 1].min(axis=1).max() > 0.02


def test_the_gait_follows_the_speed(shop):
    asked = [{"name": str(speed), "clip": "walk", "speed": speed} for speed in (0.5, 2, 5)]
    intent = write(shop, {"version": 1, "clips": asked})
    figure, clips = play(shop.call("animate", body(shop, "quadruped"), "--intent", intent))
    for name, clip in clips.items():
        assert clip.terms["speed"] == pytest.approx(float(name))
        assert_sound(figure, clip)
    walk, trot, gallop = clips.values()
    assert feet_down(walk).min() >= 2 and feet_down(gallop).min() == 0
    assert landing(trot, "leg[0].left") == landing(trot, "leg[1].right")
    assert (landing(gallop, "leg[1].right") - landing(gallop, "leg[1].left")) % 1 < 0.25


def test_a_mood_changes_carriage_and_pace(shop):
    (figure, plain), (_, sneaky) = (
        play(shop.call("animate", body(shop), "--clips", "walk", "--mood", mood)) for mood in ("neutral", "sneaky")
    )
    assert sneaky["walk"].terms["speed"] < 0.7 * plain["walk"].terms["speed"]
    assert (
        path_of(figure, sneaky["walk"], "head")[:, 1].max() < path_of(figure, plain["walk"], "head")[:, 1].min() - 0.1
    )
    assert_sound(figure, sneaky["walk"])


def test_root_motion_is_travel_and_yaw_alone(shop):
    result = shop.call("animate", body(shop), "--clips", "walk,turn_right", "--root-motion", "--fps", 60)
    figure, clips = play(result)
    walk, turn = clips.values()
    assert walk.times[1] == pytest.approx(1 / 60, rel=1e-3)
    travel = path_of(figure, walk, "root") - path_of(figure, walk, "root")[0]
    assert abs(travel - np.outer(walk.times, [0, 0, walk.terms["speed"]])).max() < 2e-3
    root = turn.worlds[:, figure.roles["root"], :3, :3]
    assert root[-1] @ root[0].T @ [0, 0, 1] == pytest.approx([-1, 0, 0], abs=1e-3)
    assert_sound(figure, walk)
    shop.assert_valid(result)


def test_wings_fold_on_the_way_up(shop):
    figure, clips = play(shop.call("animate", body(shop, "avian"), "--clips", "fly"))
    tip = clips["fly"].points[:, figure.skin(figure.rest[None])[0, :, 0].argmax()]
    span = np.linalg.norm(tip - path_of(figure, clips["fly"], "wing[0].left[0]"), axis=1)[:-1]
    rising = np.diff(tip[:, 1]) > 0
    assert np.ptp(tip[:, 1]) > 0.3 * figure.size and span[rising].mean() < 0.97 * span[~rising].mean()


def test_a_fishs_wave_grows_towards_its_tail(shop):
    figure, clips = play(shop.call("animate", body(shop, "aquatic"), "--clips", "swim"))
    swing, along = np.ptp(clips["swim"].points[:, :, 0], axis=0), clips["swim"].points[0, :, 2]
    assert swing[along.argmin()] > 3 * swing[along.argmax()]


def test_a_snake_keeps_its_back_up(shop):
    figure, clips = play(shop.call("animate", body(shop, "serpentine"), "--clips", "slither"))
    joints = [n for role, n in figure.roles.items() if role.startswith(("spine", "tail", "head"))]
    turns = clips["slither"].worlds[:, joints, :3, :3] @ np.linalg.inv(figure.rest[joints, :3, :3])
    assert turns[:, :, 1, 1].min() > 0.3 and figure.sinking(clips["slither"]) < 0.5


def test_a_bird_that_trails_its_legs_flies_level(shop):
    model = Glb(body(shop, "avian"))
    worlds = model.world()
    for side in ("left", "right"):
        hip = model.joint(f"leg[0].{side}[0]")
        for n in set(model.below(hip)) - {hip}:
            worlds[n][:3, 3] = worlds[hip][:3, 3] - [0, 0, np.linalg.norm(worlds[n][:3, 3] - worlds[hip][:3, 3])]
    model.set_world(dict(enumerate(worlds)))
    figure, clips = play(shop.call("animate", model, "--clips", "fly", "--root-motion"))
    travel = np.diff(path_of(figure, clips["fly"], "spine[0]")[[0, -1]], axis=0)[0]
    assert travel[2] > 0.99 * np.linalg.norm(travel)


def test_a_foreign_rig_walks(shop):
    model = disown(Glb(body(shop)))
    model.json.pop("extras", None)
    figure, clips = play(shop.call("animate", model, "--clips", "walk", "--root-motion"))
    assert len(footsteps(clips["walk"])) == 2 and figure.sinking(clips["walk"]) < 0.5
    assert clips["walk"].points[-1, :, 2].mean() - clips["walk"].points[0, :, 2].mean() > 0.8


def test_a_creature_is_rigged_first_and_a_mug_is_not(shop):
    result = shop.call("animate", shop.sample("quadruped", triangles=SMALL), "--clips", "move")
    assert "need_supplied" in result.codes
    figure, clips = play(result)
    assert_sound(figure, clips["move"])
    mug = shop.sample("mug", triangles=SMALL)
    assert "skins" not in shop.call("animate", mug, "--kind", "static").json
    assert "--kind deforming" in shop.refusal("animate", mug, "--kind", "static", "--clips", "walk")


def test_a_clip_file_is_saved_edited_and_passed_back(shop):
    saved = write(shop, "", "walk")
    usual = shop.call("animate", body(shop), "--clips", "walk", "--save-clip", saved)
    same = shop.call("animate", body(shop), "--clip-file", saved)
    assert np.array_equal(play(usual)[1]["walk"].points, play(same)[1]["walk"].points)
    edited = json.loads(saved.read_text())
    edited["variants"][0]["feet"]["lift"] = [0.2, 0.4, 0.2]
    figure, clips = play(shop.call("animate", body(shop), "--clip-file", write(shop, edited, "march")))
    assert path_of(figure, clips["march"], "leg[0].left[2]")[:, 1].max() > 0.35


def test_a_clip_of_the_same_name_is_replaced_and_said_to_be(shop):
    first = shop.call("animate", body(shop), "--clips", "walk,run")
    again = shop.call("animate", first.path, "--clips", "walk", "--no-loop")
    assert [clip["name"] for clip in again.json["animations"]] == ["test", "walk", "run"]
    assert "clip_replaced" in again.codes and not again.said["clips"][0]["loop"]


def test_threads_do_not_change_the_bytes(shop):
    paths = [shop.new_path(), shop.new_path()]
    for threads, path in enumerate(paths, 1):
        assert run("animate", body(shop), "--clips", "run", "--threads", threads, "-o", path).returncode == 0
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize(
    "options, code, words",
    [
        (["--clips", "walk,fly"], 1, ["biped body cannot do 'fly'", "it can do", "run"]),
        (["--clips", "walk", "--speed", 900], 1, ["cannot", "speed"]),
        (["--clips", "wlak"], 2, ["did you mean 'walk'"]),
        (["--clips", "walk,walk"], 2, ["twice"]),
        (["--mood", "heavvy"], 2, ["did you mean 'heavy'"]),
        (["--direction", "up"], 2, ["--direction", "left"]),
    ],
)
def test_what_cannot_be_done_is_said(shop, options, code, words):
    message = shop.refusal("animate", body(shop), *options, code=code)
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    "option, content, words",
    [
        ("--intent", {"clips": []}, '"version": 1'),
        ("--intent", {"version": 2}, "newer Sinew"),
        ("--intent", {"version": 1, "clips": [{"name": "walk", "sped": 1}]}, "clips[0]: unknown key 'sped'"),
        ("--intent", {"version": 1, "clips": [{"name": "walk", "speed": "1"}]}, '"speed" must be a number'),
        ("--clip-file", {"version": 1, "variants": [{"maker": "gait"}]}, "variants[0]: footfalls"),
        ("--clip-file", {"version": 1, "variants": [{"like": "none"}]}, "names no earlier variant"),
        ("--clip-file", {"version": 1, "variants": [{"maker": "wave", "swing": [1, "a"]}]}, '"swing" must be'),
    ],
)
def test_a_bad_file_is_refused_with_its_place(shop, option, content, words):
    message = shop.refusal("animate", body(shop), option, write(shop, content))
    assert "file.json" in message and words in message
