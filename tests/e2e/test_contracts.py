"""Contracts in a GLB and beside other formats, and the scripts that apply them in engines."""

import json
import runpy
import sys
from unittest.mock import MagicMock

import pytest

from driver import ROOT, run
from glb import Glb

EVENTS = [
    {"name": "footstep", "time": 0.125, "duration": 0.25, "joint": "leg[0].left[2]"},
    {"name": "attack_active", "time": 0.25, "duration": 0.125},
    {"name": 'shout "now"', "time": 0.5},
]
TERMS = {"loop": True, "root_motion": "root", "speed": 1.5, "priority": 2, "cancel": [[0.25, 0.5]], "events": EVENTS}


@pytest.fixture(scope="module")
def striker(shop):
    model = Glb(shop.sample(rigged=True))
    (clip,) = model.json["animations"]
    model.json["animations"] = [{**clip, "name": "heavy slash", "extras": {"sinew": TERMS}}, {**clip, "name": "slash"}]
    return shop.save(model)


def convert(model, output, *options):
    done = run("convert", model, "-o", output, *options)
    assert done.returncode == 0, done.stderr
    return sorted(path.name for path in output.parent.iterdir())


def test_a_glb_holds_its_contract(striker, tmp_path):
    assert convert(striker, tmp_path / "a.glb") == ["a.glb"]
    assert Glb(tmp_path / "a.glb").json["animations"][0]["extras"]["sinew"] == TERMS


def test_other_formats_get_it_beside_them(striker, tmp_path):
    assert convert(striker, tmp_path / "a.fbx") == ["a.contract.json", "a.fbx"]
    contract = json.loads((tmp_path / "a.contract.json").read_text())
    assert contract["version"] == 1 and TERMS.items() <= contract["clips"][0].items()
    skeleton, model = contract["skeleton"], Glb(striker)
    assert (skeleton["plan"], skeleton["units"]) == ("biped", "m")
    for joint in skeleton["joints"]:
        assert joint["position"] == pytest.approx(model.world()[model.node(joint["name"])][:3, 3], abs=1e-5)


@pytest.mark.parametrize(
    "target, model, script",
    [
        ("unity", "a.fbx", "SinewImport.cs"),
        ("unreal", "a.fbx", "sinew_import.py"),
        ("godot", "a.glb", "sinew_import.gd"),
    ],
)
def test_a_target_brings_its_import_script_if_there_are_clips(target, model, script, striker, rigged, tmp_path):
    assert convert(rigged.path, tmp_path / model, "--target", target) == [model]
    assert convert(striker, tmp_path / model, "--target", target) == sorted(["a.contract.json", model, script])
    assert (tmp_path / script).read_bytes() == (ROOT / "data/engines" / script).read_bytes()


def test_unreals_script_gives_each_sequence_its_own_clip(striker, tmp_path, monkeypatch):
    convert(striker, tmp_path / "a.fbx", "--import-script", "unreal")
    heavy, light, stranger = sequences = [MagicMock() for _ in range(3)]
    for sequence, name in zip(sequences, ["a_Anim_heavy_slash", "a_Anim_slash", "a_Anim_other"]):
        sequence.get_name.return_value = name
        sequence.get_editor_property.return_value.get_first_filename.return_value = str(tmp_path / "a.fbx")
    unreal = MagicMock(AnimSequence=MagicMock)
    unreal.EditorUtilityLibrary.get_selected_assets.return_value = sequences
    library = unreal.AnimationLibrary
    library.get_sequence_length.return_value = 1
    monkeypatch.setitem(sys.modules, "unreal", unreal)
    runpy.run_path(str(tmp_path / "sinew_import.py"), run_name="__main__")

    settings = [dict(call.args for call in sequence.set_editor_property.call_args_list) for sequence in sequences]
    assert settings == [{"loop": True, "enable_root_motion": True}, {"loop": False, "enable_root_motion": False}, {}]
    library.add_animation_sync_marker.assert_called_once_with(heavy, "leg[0].left[2]", 0.125, "Sinew")
    assert library.add_animation_notify_state_event.call_args.args[:4] == (heavy, "Sinew", 0.25, 0.125)
    assert [call.args[2] for call in library.add_animation_notify_event.call_args_list] == [0.125, 0.5]
    assert "a_Anim_other" in unreal.log_warning.call_args.args[0]
