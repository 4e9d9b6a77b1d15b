"""The add-on, installed from its zip in a headless Blender. SINEW_BLENDER names another Blender to use."""

import json
import os
import shlex
import subprocess

import pytest

from driver import BUILD, PLANS, ROOT, SINEW, TIME_LIMIT

SCENES = ["selection", "meanwhile", "together", "mirrored", "rebind", "tools", "correctives", "foreign", "baking",
          *(f"controls {plan}" for plan in PLANS)]


@pytest.fixture(scope="module")
def outcomes(shop):
    """One Blender plays every scene of tests/blender, since it is slow to start."""
    home = shop.new_path("")
    home.mkdir()
    request = {"zip": BUILD / "sinew-blender.zip", "program": SINEW, "folder": home, "scenes": SCENES,
               "models": {plan: shop.sample(plan, triangles=3000) for plan in PLANS},
               "large": shop.sample(triangles=20000), "rigged": shop.sample(rigged=True, triangles=3000)}
    (home / "request.json").write_text(json.dumps(request, default=str))
    line = [*shlex.split(os.environ.get("SINEW_BLENDER", "blender")), "--background", "--factory-startup", "--python",
            ROOT / "tests/blender/play.py", "--", home / "request.json"]
    settings = {"PATH": "/usr/bin:" + os.environ["PATH"], "HOME": str(home), "XDG_CONFIG_HOME": str(home)}
    done = subprocess.run(line, capture_output=True, text=True, timeout=2 * TIME_LIMIT, env=os.environ | settings)
    assert (home / "outcomes.json").exists(), done.stdout[-2000:] + done.stderr
    assert "Dependency cycle" not in done.stdout + done.stderr
    return json.loads((home / "outcomes.json").read_text())


@pytest.mark.parametrize("scene", SCENES)
def test_scene(outcomes, scene):
    if outcomes[scene] != "passed":
        pytest.fail(outcomes[scene], pytrace=False)
