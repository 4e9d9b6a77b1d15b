"""Runs the programs under test, and the independent readers."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

from glb import Glb

ROOT = Path(__file__).parents[2]
BUILD = ROOT / os.environ.get("SINEW_BUILD", "build")
SINEW = BUILD / "sinew"
PLANS = ["biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic"]
TIME_LIMIT = 300


def run(*arguments, **options):
    return subprocess.run([SINEW, *map(str, arguments)], capture_output=True, text=True, timeout=TIME_LIMIT, **options)


class Result(Glb):
    """A model that a command wrote, with what the command said."""

    def __init__(self, done):
        assert done.returncode == 0, done.stderr
        self.said = json.loads(done.stdout)
        self.path = Path(self.said["output"])
        self.codes = [finding["code"] for finding in self.said["findings"]]
        super().__init__(self.path)


class Workshop:
    """Makes samples and results in one folder, each once."""

    def __init__(self, folder):
        self.folder, self.made, self.count = folder, {}, 0

    def new_path(self, suffix=".glb"):
        self.count += 1
        return self.folder / f"{self.count}{suffix}"

    def sample(self, name="biped", rigged=False, triangles=5000, **settings):
        key = (name, rigged, triangles, *settings.items())
        if key not in self.made:
            folder = self.new_path("")
            pairs = [f"{setting}={value}" for setting, value in {"triangles": triangles, **settings}.items()]
            subprocess.run([ROOT / "build/sinew-samples", folder, name, *["--rigged"] * rigged, "--set", *pairs],
                           check=True, capture_output=True)
            self.made[key] = folder / f"{name}.glb"
        return self.made[key]

    def save(self, model):
        return model.save(self.new_path()) if isinstance(model, Glb) else model

    def call(self, command, model, *options):
        """`model` is a path or a Glb. The result is the caller's to edit."""
        key = (command, self.save(model), *options)
        if key not in self.made:
            self.made[key] = run(*key, "--json", "-o", self.new_path())
        return Result(self.made[key])

    def refusal(self, command, model, *options, code=1):
        """The message of a command that must fail and leave nothing behind."""
        folder = self.new_path("")
        folder.mkdir()
        done = run(command, self.save(model), *options, "--json", "-o", folder / "out.glb")
        assert done.returncode == code, done.stderr
        assert not list(folder.iterdir())
        error = json.loads(done.stdout)["findings"][-1]
        assert error["severity"] == "error" and error["message"] in done.stderr
        return error["message"]

    def _ask(self, reader, requests):
        asked, answered = self.new_path(".json"), self.new_path(".json")
        asked.write_text(json.dumps(requests, default=str))
        # Blender finds its Python through the path, where another one may come first.
        system_first = {**os.environ, "PATH": "/usr/bin:" + os.environ["PATH"]}
        done = subprocess.run([*reader, asked, answered], capture_output=True, text=True, timeout=TIME_LIMIT,
                              env=system_first)
        assert answered.exists(), done.stdout[-2000:] + done.stderr
        return json.loads(answered.read_text())

    def ask_node(self, requests, script="read.js"):
        return self._ask(["node", ROOT / "tests/readers" / script], requests)

    def ask_blender(self, requests):
        script = ROOT / "tests/readers/read_blender.py"
        return self._ask(["blender", "--background", "--factory-startup", "--python", script, "--"], requests)

    def assert_valid(self, *results):
        answers = self.ask_node([{"file": result.path} for result in results])
        assert [answer["errors"] for answer in answers] == [[]] * len(results)


def assert_clean_rig(model, influences=4):
    """What every rig that Sinew makes must be."""
    (skin,), worlds = model.json["skins"], model.world()[model.joints]
    assert "skeleton" not in skin and len(set(model.names)) == len(model.names)
    assert [model.parent(n) for n in model.joints if model.parent(n) not in model.joints] == [None]
    assert all(model.nodes[n].get("scale", [1, 1, 1]) == [1, 1, 1] for n in model.joints)
    assert abs(worlds @ model.inverse_binds() - np.eye(4)).max() < 1e-5 * max(1, abs(worlds).max())
    weights = model.weights()
    assert weights.min() >= 0 and abs(weights.sum(axis=1) - 1).max() < 1e-6
    assert (weights > 0).sum(axis=1).max() <= influences


def assert_same_shape(before, after):
    """Every triangle is where it was, whichever way it is wound."""
    old, new = (np.sort(model.points()[model.triangles()], axis=1) for model in (before, after))
    assert old.shape == new.shape and abs(old - new).max() < 1e-5 * abs(old).max()


def disown(model):
    """Makes a rig foreign: no roles, no clips, and names that say nothing."""
    model.json.pop("animations", None)
    for n in model.joints:
        model.nodes[n].update(name=f"bone{n}", extras={})
    return model
