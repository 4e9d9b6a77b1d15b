"""Run by Blender: how long the add-on holds up the interface on a large mesh, beside Blender's own glTF exporter.

    blender -b --factory-startup -P bench/addon_blender.py -- build MODEL.glb
"""

import importlib
import sys
import time
from pathlib import Path
from typing import Any, Callable

import bpy

sys.path.append(str(Path(__file__).parents[1] / "tests/blender"))
stagehand = importlib.import_module("stagehand")


def seconds(call: Callable[[], Any]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def main() -> None:
    build, model = (Path(word).resolve() for word in sys.argv[-2:])
    stagehand.install({"zip": str(build / "sinew-blender.zip"), "program": str(build / "sinew")})
    bpy.ops.wm.read_homefile(use_empty=True)
    thing, queue = stagehand.load(str(model)), stagehand.module("jobs")
    peer = seconds(lambda: bpy.ops.export_scene.gltf(filepath=bpy.app.tempdir + "peer.glb"))
    for name in ("generate", "rebind", "inspect", "review", "animate", "correctives", "retopologise"):
        longest = seconds(lambda: getattr(bpy.ops.sinew, name)(object=thing.name))
        may_apply, queue.may_apply = queue.may_apply, lambda: False
        while queue.JOBS[-1].state in ("queued", "copying", "running"):
            # Lateness counts too, since a worker's thread may hold Python's lock.
            longest = max(longest, seconds(queue.tick), seconds(lambda: time.sleep(0.005)) - 0.005)
        queue.may_apply = may_apply
        print(
            f"{name:14}{longest:.3f} s, {longest / peer:.3f} of an export; applying {seconds(stagehand.finish):.2f} s"
        )


main()
