"""The command line's contract, and the C API's example."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess

import pytest

from driver import BUILD, ROOT, SINEW, assert_clean_rig, run
from glb import Glb


def on_terminal(*arguments, interrupt=False, **environment):
    """The exit code, and what a terminal was sent. An interrupt comes when the progress bar first shows."""
    screen, terminal = pty.openpty()
    child = subprocess.Popen([SINEW, *arguments], stderr=terminal,
                             env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
    os.close(terminal)
    with open(screen, "rb", buffering=0) as stream:
        shown = stream.read(1)
        if interrupt:
            child.send_signal(signal.SIGINT)
        with pytest.raises(OSError):  # how a terminal ends
            while piece := stream.read(4096):
                shown += piece
    return child.wait(), shown.decode()


def test_the_result_lands_beside_the_input_which_is_untouched(person, tmp_path):
    model = shutil.copy(person, tmp_path / "héro v1.2.glb")
    done = run("rig", model)
    assert (done.returncode, done.stdout) == (0, "")
    assert "héro v1.2.rig.glb" in done.stderr and not re.search("[\x1b\r]", done.stderr)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["héro v1.2.glb", "héro v1.2.rig.glb"]
    assert model.read_bytes() == person.read_bytes()


def test_quiet_json_is_one_object_and_may_replace_the_input(person, tmp_path):
    model = shutil.copy(person, tmp_path / "a.glb")
    done = run("rig", "--quiet", "--json", f"--output={model}", "--", model)
    assert (done.returncode, done.stderr) == (0, "")
    assert [joint["name"] for joint in json.loads(done.stdout)["joints"]] == Glb(model).names


def test_no_other_name_replaces_an_input(rigged, person, tmp_path):
    coat, donor = shutil.copy(person, tmp_path / "coat.glb"), shutil.copy(rigged.path, tmp_path / "coat.skin.glb")
    assert run("skin", coat, "--copy-weights", donor).returncode == 2
    assert run("rig", coat, "--save-hints", tmp_path / ".." / tmp_path.name / "coat.glb").returncode == 2
    assert run("rig", coat, "--save-hints", tmp_path / "coat.rig.glb").returncode == 2
    assert (coat.read_bytes(), donor.read_bytes()) == (person.read_bytes(), rigged.path.read_bytes())


@pytest.mark.parametrize("arguments, advice", [
    ("", "sinew rig model.glb"),
    ("rgi a.glb", "did you mean 'rig'?"),
    ("rig", "name a model"),
    ("rig a.glb b.glb", "-o"),
    ("rig a.glb --plna biped", "did you mean --plan?"),
    ("rig a.glb -plan biped", "did you mean --plan?"),
    ("rig a.glb --plan quadraped", "did you mean 'quadruped'?"),
    ("rig a.glb --plan", "needs a value"),
    ("rig a.glb --hints --root", "needs a value"),
    ("rig a.glb --root=no", "takes no value"),
    ("rig a.glb --influences 9", "from 1 to 8"),
    ("rig a.glb --influences 2.5", "whole number"),
    ("rig a.glb --threads -1", "whole number"),
    ("rig a.glb --up 0,0,0", "an axis"),
    ("rig a.glb --up 1,nan,0", "an axis"),
    ("rig a.glb --up 1,0", "an axis"),
    ("rig a.glb --clean", "option of 'sinew skin'"),
    ("skin a.glb --clean --only a", "together"),
    ("skin a.glb --mirror left", "only with --clean"),
])
def test_wrong_usage_exits_2_with_advice(arguments, advice, tmp_path):
    done = run(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and advice in done.stderr


def test_wrong_usage_is_json_on_request(shop, person):
    assert "--bogus" in shop.refusal("rig", person, "--bogus", code=2)


@pytest.mark.parametrize("arguments", ["--help", "rig --help", "skin a.glb -h", "help skin"])
def test_help_has_an_example(arguments):
    done = run(*arguments.split())
    assert (done.returncode, done.stderr) == (0, "") and re.search(r"Example:\n  sinew \w+ ", done.stdout)


def test_version():
    assert re.fullmatch(r"sinew \d+\.\d+\.\d+\n", run("--version").stdout)


def test_the_reference_page_is_current():
    assert run("--reference").stdout == (ROOT / "docs/reference.md").read_text()


def test_a_terminal_gets_a_bar_and_colour_unless_it_declines(person, tmp_path):
    arguments = ["rig", person, "-o", tmp_path / "out.glb"]
    code, shown = on_terminal(*arguments)
    percents = [int(percent) for percent in re.findall(r"\] +(\d+)%", shown)]
    assert code == 0 and "\x1b[1;32m" in shown
    assert len(set(percents)) > 4 and percents == sorted(percents)
    assert not re.search(r"\x1b\[[\d;]*m", on_terminal(*arguments, NO_COLOR="1")[1])


def test_ctrl_c_cancels_and_keeps_the_old_result(person, tmp_path):
    old = tmp_path / "out.glb"
    old.write_text("old")
    code, shown = on_terminal("rig", person, "-o", old, interrupt=True)
    assert code == 1 and "cancelled" in shown
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "old"


def test_the_example_gives_the_bytes_that_the_command_does(shop, person, tmp_path):
    subprocess.run([BUILD / "rig-example", person, tmp_path / "out.glb"], check=True, capture_output=True)
    assert_clean_rig(Glb(tmp_path / "out.glb"))
    assert (tmp_path / "out.glb").read_bytes() == shop.call("rig", person, "--root").path.read_bytes()


def test_the_library_exports_its_public_functions_and_no_others():
    declared = {name for header in (ROOT / "include/sinew").iterdir()
                for name in re.findall(r"^SINEW_API [^(]*?(\w+)\(", header.read_text(), re.MULTILINE)}
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "libsinew.so"], text=True)
    assert set(re.findall(r" T (\S+)", symbols)) == declared
