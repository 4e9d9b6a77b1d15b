"""`sinew run`: graphs of steps, their cache, users' programs and notes."""

import json
import shutil
import sys

import pytest

from driver import run
from glb import Glb

CHAIN = [{"run": "repair"}, {"run": "rig"}, {"run": "normalize", "options": {"height": 2}}]
PAINT = """import sys
text = open(sys.argv[1], "rb").read()
open(sys.argv[2], "wb").write(text.replace(b'"sinew"', b'"other"'))
open("seen", "a").write(sys.argv[3])
"""


@pytest.fixture
def kitchen(shop, tmp_path):
    shutil.copy(shop.sample(triangles=2000), tmp_path / "a.glb")

    def cook(steps, *options, code=0, **fields):
        (tmp_path / "r.json").write_text(json.dumps({"version": 1, "model": "a.glb", "steps": steps, **fields}))
        done = run("run", tmp_path / "r.json", "--json", *options)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout) if code in (0, 3) else done.stderr

    return cook


def states(answer):
    return [step["state"] for step in answer["steps"]]


def test_only_what_follows_a_change_runs_again(kitchen, tmp_path):
    first = kitchen(CHAIN)
    result = (tmp_path / "a.run.glb").read_bytes()
    assert states(first) == ["done"] * 3 and first["height"] == pytest.approx(2) and first["plan"] == "biped"
    again = kitchen(CHAIN)
    assert states(again) == ["cached"] * 3 and again["findings"] == first["findings"]
    assert (tmp_path / "a.run.glb").read_bytes() == result
    assert states(kitchen(CHAIN, "--no-fingers")) == ["cached", "done", "done"]
    assert states(kitchen(CHAIN, "--restart-at", "normalize")) == ["cached", "cached", "done"]

    for entry in (tmp_path / ".sinew-cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert states(kitchen(CHAIN)) == ["done"] * 3 and (tmp_path / "a.run.glb").read_bytes() == result


def test_the_cache_goes_by_what_files_hold(kitchen, tmp_path):
    steps = [{"run": "rig", "options": {"hints": "h.json", "save-hints": ".hints.json"}}]
    (tmp_path / "h.json").write_text('{"version": 1, "joints": []}')
    assert states(kitchen(steps)) == ["done"]
    saved = (tmp_path / "a.run.hints.json").rename(tmp_path / "saved")
    shutil.copy(tmp_path / "a.glb", tmp_path / "b.glb")
    assert states(kitchen(steps, "--model", tmp_path / "b.glb")) == ["cached"]
    assert (tmp_path / "b.run.hints.json").read_bytes() == saved.read_bytes()
    saved.rename(tmp_path / "h.json")
    assert states(kitchen(steps)) == ["done"]


def test_branches_by_kind_and_variants(kitchen, tmp_path):
    answer = kitchen(
        [
            {"run": "parts", "when": {"kind": ["mechanical", "static"]}},
            {"run": "rig", "when": [{"rigged": True}, {"plan": "biped", "without": "like"}]},
            {"name": "ue", "run": "convert", "options": {"target": "unreal"}, "save": "_ue"},
            {"run": "render", "from": "rig", "options": {"size": "32"}, "save": ".png"},
            {"run": "skin", "from": "model", "options": {"copy-weights": "@rig"}},
        ],
        "--no-cache",
    )
    assert states(answer) == ["skipped"] + ["done"] * 4 and answer["steps"][0]["why"] == "it is deforming"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a.glb",
        "a.run.glb",
        "a.run.png",
        "a.run_ue.fbx",
        "r.json",
    ]
    assert b"pelvis" in (tmp_path / "a.run_ue.fbx").read_bytes()
    assert "mixamorig:Hips" in Glb(tmp_path / "a.run.glb").names and answer["read_back"] == "matches"


def test_a_program_runs_only_when_allowed_and_the_notes_outlive_it(kitchen, tmp_path):
    prompt = "a guard; $(touch x) {input}"
    run("convert", tmp_path / "a.glb", "-o", tmp_path / "a.glb", "--prompt", prompt, "--note", "too tall")
    (tmp_path / "paint.py").write_text(PAINT)
    paint = {"program": [sys.executable, "paint.py", "{input}", "{output}", "{prompt}"], "reads": ["paint.py"]}
    steps = [{"run": "repair"}, paint]
    assert "--allow-commands" in kitchen(steps, code=2)
    assert states(kitchen(steps, "--dry-run")) == ["planned"] * 2 and len(list(tmp_path.iterdir())) == 3

    notes = {"generator": "maker 2", "reference-image": ["front.png"], "intended-motion": "patrol", "note": "fine now"}
    for expected in ("done", "cached"):
        assert states(kitchen(steps, "--allow-commands", options=notes)) == [expected] * 2
    assert (tmp_path / "seen").read_text() == prompt
    shown = json.loads(run("inspect", tmp_path / "a.run.glb", "--json").stdout)
    assert shown["notes"] == {
        "prompt": prompt,
        "generator": "maker 2",
        "reference_images": ["front.png"],
        "intended_motion": "patrol",
        "review_notes": ["too tall", "fine now"],
    }
    assert [step["stage"] for step in shown["history"]] == ["convert", "repair", "program", "convert"]

    (tmp_path / "paint.py").write_text("raise SystemExit('no paint left')")
    assert "no paint left" in kitchen(steps, "--allow-commands", code=1)


@pytest.mark.parametrize(
    "step, told",
    [
        ({"run": "rigg"}, "did you mean 'rig'"),
        ({"run": "make"}, "steps[0]"),
        ({"run": "rig", "option": {}}, "did you mean 'options'"),
        ({"run": "rig", "options": {"plann": "biped"}}, "did you mean 'plan'"),
        ({"run": "rig", "options": {"plan": "bipod"}}, "steps[0]: options: plan"),
        ({"run": "rig", "when": {"riged": True}}, "did you mean 'rigged'"),
        ({"run": "rig", "when": {"kind": "statik"}}, "did you mean 'static'"),
        ({"run": "rig", "from": "later"}, "later"),
        ({"run": "rig", "options": {"like": "@later"}}, "later"),
        ({"run": "rig", "save": "/../x"}, "cannot name a folder"),
        ({"run": "rig", "options": {"save-hints": "../x"}}, "cannot name a folder"),
        ({"run": "rig", "options": {"allow-commands": True}}, "unknown option"),
        ({"run": "render"}, 'needs "save"'),
        ({}, 'needs "run"'),
    ],
)
def test_a_wrong_recipe_is_refused_with_its_place(step, told, kitchen, tmp_path):
    message = kitchen([step], code=1)
    assert "r.json" in message and told in message and len(list(tmp_path.iterdir())) == 2
