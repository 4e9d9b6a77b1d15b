"""Reads USD files with OpenUSD, in its own Python.

    python read_usd.py REQUESTS.json ANSWERS.json

A request is {file, moments}, each moment with a `time` in seconds. Its answer has usdchecker's `errors`, the names of
the `joints`, and the points for each moment in metres with +Y up.
"""

import json
import subprocess
import sys
from pathlib import Path

from pxr import Gf, Usd, UsdGeom, UsdSkel


def complaints(file):
    done = subprocess.run([Path(sys.executable).with_name("usdchecker"), file], capture_output=True, text=True)
    return (done.stdout + done.stderr).strip().splitlines() if done.returncode else []


def points_in(stage):
    points, unit = [], UsdGeom.GetStageMetersPerUnit(stage)
    for mesh in (UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)):
        matrix = mesh.ComputeLocalToWorldTransform(0)
        points += [unit * matrix.Transform(Gf.Vec3d(point)) for point in mesh.GetPointsAttr().Get(0)]
    return [(x, z, -y) if UsdGeom.GetStageUpAxis(stage) == "Z" else (x, y, z) for x, y, z in points]


def baked(file, seconds):
    """The stage, frozen at one time, with its meshes morphed and skinned by UsdSkel."""
    stage = Usd.Stage.CreateInMemory()
    stage.GetRootLayer().TransferContent(Usd.Stage.Open(file).Flatten())
    time = seconds * stage.GetTimeCodesPerSecond()
    for attribute in (each for prim in stage.Traverse() for each in prim.GetAttributes() if each.GetNumTimeSamples()):
        value = attribute.Get(time)
        attribute.Clear()
        attribute.Set(value)
    if stage.GetDefaultPrim().IsA(UsdSkel.Root):
        UsdSkel.BakeSkinning(UsdSkel.Root(stage.GetDefaultPrim()))
    return stage


def answer(request):
    stage = Usd.Stage.Open(request["file"])
    skeletons = [UsdSkel.Skeleton(prim) for prim in stage.Traverse() if prim.IsA(UsdSkel.Skeleton)]
    times = [moment["time"] for moment in request["moments"]]
    return {
        "errors": complaints(request["file"]),
        "joints": [list(skeleton.GetJointNamesAttr().Get()) for skeleton in skeletons],
        "moments": [points_in(baked(request["file"], time)) for time in times],
    }


Path(sys.argv[2]).write_text(json.dumps([answer(request) for request in json.loads(Path(sys.argv[1]).read_text())]))
