"""OpenUSD and Godot as readers, asked as those of posed.py are."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import posed
from posed import HERE, TIME_LIMIT, Json

OPENUSD = Path(os.environ.get("SINEW_OPENUSD", HERE.parents[1] / "build/openusd"))
GODOT = "godot3-server"

# Left alone, the importer drops keys and packs vertices into half floats.
IMPORT_SETTINGS = """[remap]
importer="scene"
type="PackedScene"
[params]
meshes/compress=false
materials/storage=0
animation/fps=60
animation/optimizer/enabled=false
"""


def in_openusd(requests: list[Json]) -> list[Json]:
    """For USDA and USDZ files. Installs OpenUSD, which takes 1.5 GB, if it is absent."""
    if not (OPENUSD / "bin/usdchecker").exists():
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", OPENUSD, "-c", "conda-forge", "openusd"], check=True)
    return posed.ask([OPENUSD / "bin/python", HERE / "read_usd.py"], requests)


def import_scenes(project: Path, count: int, environment: dict[str, str]) -> None:
    """The editor never exits, so it is stopped once it has written each scene's checksum."""
    command = [GODOT, "--path", str(project), "--editor"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as editor:
        end = time.monotonic() + TIME_LIMIT
        while len(list(project.glob(".import/*.glb-*.md5"))) < count and editor.poll() is None:
            if time.monotonic() > end:
                break
            time.sleep(0.2)
        editor.kill()


def in_godot(requests: list[Json]) -> list[Json]:
    """For GLB files."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        project.mkdir()
        environment = {**os.environ, **{f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "CACHE")}}
        (project / "project.godot").write_text("config_version=4\n")
        for index, request in enumerate(requests):
            shutil.copyfile(request["file"], project / f"{index}.glb")
            (project / f"{index}.glb.import").write_text(IMPORT_SETTINGS)
        import_scenes(project, len(requests), environment)
        asked = [{**request, "file": f"{index}.glb"} for index, request in enumerate(requests)]
        (project / "requests.json").write_text(json.dumps(asked))
        shutil.copy(HERE / "read_godot.gd", project)
        command = [GODOT, "--path", str(project), "--script", "read_godot.gd"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=TIME_LIMIT)
        if not (project / "answers.json").exists():
            raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
        return json.loads((project / "answers.json").read_text())
