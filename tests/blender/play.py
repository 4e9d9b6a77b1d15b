"""Installs the add-on and plays the scenes that test_blender.py asks for: blender -b -P play.py -- REQUEST.json"""

import json
import sys
import traceback
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent))
import stagehand  # noqa: E402

stagehand.install(json.loads(Path(sys.argv[-1]).read_text()))
import scenes_controls  # noqa: E402
import scenes_jobs  # noqa: E402

outcomes = {}
for scene in stagehand.ASKED["scenes"]:
    name, *arguments = scene.split()
    bpy.ops.wm.read_homefile(use_empty=True)
    try:
        (getattr(scenes_jobs, name, None) or getattr(scenes_controls, name))(*arguments)
        outcomes[scene] = "passed"
    except Exception:
        outcomes[scene] = traceback.format_exc() + str([(job.state, job.findings) for job in stagehand.jobs()])
Path(stagehand.ASKED["folder"], "outcomes.json").write_text(json.dumps(outcomes))
