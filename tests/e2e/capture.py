"""Motion capture, made up."""

import numpy as np


def write_glide(path):
    """A BVH in centimetres: a T pose, then a second of gliding along +X with the arms down, far from the origin."""

    def joint(name, offset, inner):
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{inner}}}\n"

    def chain(side, sign, bones, beside=""):
        text = f"End Site\n{{\nOFFSET {sign * bones[-1][1]} {bones[-1][2]}\n}}\n"
        for index, (name, x, rest) in reversed(list(enumerate(bones[:-1]))):
            text = joint(side + name, f"{sign * x} {rest}", text + (beside if index == 0 else ""))
        return text

    leg = [("UpLeg", 9, "-5 0"), ("Leg", 0, "-42 0"), ("Foot", 0, "-42 0"), ("", 0, "-7 15")]
    arm = [("Arm", 18, "35 0"), ("ForeArm", 28, "0 0"), ("Hand", 26, "0 0"), ("", 15, "0 0")]
    trunk = [("Spine", 0, "12 0"), ("Neck", 0, "42 0"), ("Head", 0, "10 0"), ("", 0, "20 0")]
    body = chain("Left", 1, leg) + chain("Right", -1, leg)
    body += chain("", 1, trunk, chain("Left", 1, arm) + chain("Right", -1, arm))
    frames = np.zeros((32, 6 + 3 * 15))
    frames[:, 1] = 96
    frames[1:, 0], frames[1:, 5] = 300 + 5 * np.arange(31), 90
    frames[1:, 6 + 3 * 9], frames[1:, 6 + 3 * 12] = -100, 100
    channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
    rows = "\n".join(" ".join(f"{value:g}" for value in frame) for frame in frames)
    path.write_text(f"HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\n{channels}\n{body}}}\n"
                    f"MOTION\nFrames: 32\nFrame Time: 0.0333333\n{rows}\n")
    return path
