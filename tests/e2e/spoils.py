"""Faults to put in a good biped on purpose. Each changes the model, and gives the words that should name the place."""

import numpy as np


def hand_on_hip(model):
    """A patch of the left hip follows the left hand."""
    weights, points = model.weights(), model.points()
    on_hips = model.share(model.joint("clavicle[0].left")) < 0.01
    gaps = np.where(on_hips, np.linalg.norm(points - model.place("leg[0].left[0]"), axis=1), np.inf)
    patch = gaps <= np.sort(gaps)[len(gaps) // 50]
    weights[patch] *= 0.4
    weights[patch, model.joints.index(model.joint("arm[0].left[2]"))] += 0.6
    model.set_weights(weights / np.sort(weights, axis=1)[:, -4:].sum(axis=1, keepdims=True))
    return "left hand"


def misplaced_knee(model):
    """The left knee is moved four tenths of the way to the ankle."""
    worlds, knee, ankle = model.world(), model.joint("leg[0].left[1]"), model.joint("leg[0].left[2]")
    worlds[knee, :3, 3] += 0.4 * (worlds[ankle, :3, 3] - worlds[knee, :3, 3])
    model.set_world({n: worlds[n] for n in model.below(knee)})
    model.bind_at_rest()
    return "left knee"


def split_seam(model):
    """The two sides of a cut round the left elbow follow different bones."""
    model.keep_triangles(lambda corners: np.ones(len(corners), bool))
    upper, lower = (model.joint(f"arm[0].left[{k}]") for k in (0, 1))
    weights, below = model.weights(), model.share(lower).reshape(-1, 3).mean(axis=1).repeat(3)
    blended = (below > 0.02) & (below < 0.98) & (model.share(upper) > 0.9)
    weights[blended] = 0
    weights[blended, np.where(below[blended] > 0.5, model.joints.index(lower), model.joints.index(upper))] = 1
    model.set_weights(weights)
    return "left elbow"


def _walk(model):
    return next(clip for clip in model.json["animations"] if clip["name"] == "walk")


def sliding_walk(model):
    """The walk is played at half the rate that its speed calls for."""
    for sampler in _walk(model)["samplers"]:
        sampler["input"] = model.add_array(2 * model.array(sampler["input"]))
    _walk(model)["extras"]["sinew"].pop("events")
    return "walk"


def broken_loop(model):
    """The walk stops a third short of its cycle."""
    for sampler in _walk(model)["samplers"]:
        times, values = model.array(sampler["input"]), model.array(sampler["output"])
        values = values / 32767 if values.dtype == "i2" else values
        kept = times[:, 0] <= 0.67 * times[-1, 0]
        sampler.update(input=model.add_array(times[kept]), output=model.add_array(values[kept]))
    _walk(model)["extras"]["sinew"].pop("events")
    return "walk"


# With the code of the concern that each must raise.
SPOILS = {
    hand_on_hip: "stray_influence",
    misplaced_knee: "joint_misplaced",
    split_seam: "seam_tears",
    sliding_walk: "foot_slides",
    broken_loop: "loop_broken",
}


def is_caught(said, code, place):
    return said["status"] in ("revise", "reject") and any(
        concern["code"] == code and concern["status"] != "conditional" and place in concern["message"]
        for concern in said["concerns"]
    )
