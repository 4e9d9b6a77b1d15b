"""Turns a result's corrective shapes into shape keys, each driven by the bend of its bone."""

import math
from typing import Any

import numpy as np

from .binding import living_pieces, result_rows
from .glb import TO_GLTF
from .jobs import Job
from .snapshot import Piece, column, is_mirrored

PREFIX = "corrective_"


def drive(key: Any, armature: Any, shape: dict[str, Any]) -> None:
    """The expression is one of those that Blender works out by itself, even where scripts are forbidden."""
    curve = key.driver_add("value")
    for letter in "wxyz":
        variable = curve.driver.variables.new()
        variable.name, variable.type = letter, "TRANSFORMS"
        target = variable.targets[0]
        target.id, target.bone_target, target.transform_type = armature, shape["joint"], f"ROT_{letter.upper()}"
        target.rotation_mode, target.transform_space = "QUATERNION", "LOCAL_SPACE"
    curve.driver.expression = "2*atan2({:.5f}*x+{:.5f}*y+{:.5f}*z, w)".format(*shape["axis"])
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    while curve.keyframe_points:
        curve.keyframe_points.remove(curve.keyframe_points[0])
    for angle, weight in shape["curve"]:
        curve.keyframe_points.insert(math.radians(angle), weight).interpolation = "LINEAR"
    curve.extrapolation = "CONSTANT"


def add_keys(job: Job, piece: Piece, armature: Any) -> None:
    thing, rows = piece.handle.get(), result_rows(job, piece)
    for key in list(thing.data.shape_keys.key_blocks) if thing.data.shape_keys else ():
        if key.name.startswith(PREFIX):
            key.driver_remove("value")
            thing.shape_key_remove(key)
    (primitive,) = job.result.primitives(piece.key)
    mesh = next(each for each in job.result.json["meshes"] if each["primitives"][0] is primitive)
    targets = dict(zip(mesh.get("extras", {}).get("targetNames", []), primitive.get("targets", [])))
    inward = np.linalg.pinv((TO_GLTF @ piece.matrix)[:3, :3])
    for shape in (each for each in job.said["shapes"] if each["name"] in targets):
        basis = thing.data.shape_keys.reference_key if thing.data.shape_keys else thing.shape_key_add(name="Basis")
        shifts = job.result.array(targets[shape["name"]]["POSITION"])[rows] @ inward.T
        places = column(basis.data, "co", 3) + shifts
        key = thing.shape_key_add(name=shape["name"], from_mix=False)
        key.data.foreach_set("co", places.astype("f4").ravel())
        drive(key, armature, shape)


def apply_correctives(job: Job) -> None:
    assert job.armature
    for piece in living_pieces(job):
        if is_mirrored(piece.handle.get()):
            job.note("warning", f"apply {piece.handle.name}'s Mirror modifier first: a shape key would move both sides")
        else:
            add_keys(job, piece, job.armature.get())
    job.note("info", f"{len(job.said['shapes'])} corrective shapes")
