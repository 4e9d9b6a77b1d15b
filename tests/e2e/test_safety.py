"""Files from strangers, and the user's only copy: limits, folders, a full disk and signals."""

import ctypes
import json
import os
import resource
import signal
import struct
import subprocess

import pytest

import bombs
from driver import SINEW, TIME_LIMIT, run


@pytest.mark.parametrize("name", bombs.BOMBS)
def test_a_bomb_is_refused_before_it_is_unpacked(shop, tmp_path, name):
    make, option = bombs.BOMBS[name]
    (tmp_path / name).write_bytes(make())
    message = shop.refusal("rig", tmp_path / name, "--max-memory-mib", 200)
    assert f"raise the limit with {option}" in message and name in message


def test_an_image_that_is_too_short_for_its_header_is_not_made_up(shop, tmp_path):
    header = struct.pack("<BBB9xHHBB", 0, 0, 10, 15_000, 15_000, 32, 8)
    (tmp_path / "a.gltf").write_bytes(bombs.gltf(images=[{"uri": bombs.uri(header + bytes(8))}]))
    assert "texture_unreadable" in shop.call("convert", tmp_path / "a.gltf").codes


TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"
PLY = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
PLY += "property list uchar int vertex_indices\nproperty int texnumber\nend_header\n0 0 0 1 0 0 0 1 0\n3 0 1 2 0\n"


def naming(path):
    """Models that each name the file in one way."""
    view = {"bufferViews": [{"buffer": 0, "byteLength": 4}], "images": [{"bufferView": 0}]}
    yield {"a.gltf": bombs.gltf(images=[{"uri": path}]).decode()}
    yield {"a.gltf": bombs.gltf(buffers=[{"uri": path}], **view).decode()}
    yield {"a.obj": f"mtllib {path}\n{TRIANGLE}"}
    yield {"b.obj": f"mtllib b.mtl\n{TRIANGLE}", "b.mtl": f"newmtl a\nmap_Kd {path}\n"}
    yield {"a.ply": f"ply\nformat ascii 1.0\ncomment TextureFile {path}\n{PLY}"}


def test_no_file_outside_the_models_folder_is_opened(tmp_path):
    home, secret = tmp_path / "model", tmp_path / "model-not/secret.png"
    home.mkdir()
    secret.parent.mkdir()
    secret.write_text("newmtl a\n")
    (home / "link.png").symlink_to(secret)
    (home / "door").symlink_to(secret.parent)
    libc, opened = ctypes.CDLL(None), 0x20
    watch = libc.inotify_init1(os.O_NONBLOCK)
    for path in secret, secret.parent:
        assert libc.inotify_add_watch(watch, bytes(path), opened) >= 0

    def convert(files, *options):
        for name, text in files.items():
            (home / name).write_text(text)
        assert run("convert", home / next(iter(files)), "-o", tmp_path / "out.glb", *options).returncode in (0, 1)
        try:
            return os.read(watch, 4096)
        except BlockingIOError:
            return None

    ways = ["../model-not/secret.png", "..\\model-not\\secret.png", "%2E%2E/model-not/secret.png", "link.png"]
    for path in *ways, "door/secret.png", "DOOR/SECRET.png", str(secret), f"file://{secret}", f"{home}/{ways[0]}":
        for files in naming(path):
            assert not convert(files), files
    assert all(convert(files, "--assets", secret.parent) for files in naming(str(secret)))


def test_a_target_cannot_allow_a_recipe_its_programs(person, tmp_path):
    recipe = {"version": 1, "steps": [{"name": "a", "program": ["touch", str(tmp_path / "ran")]}]}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    (tmp_path / "target.json").write_text(json.dumps({"version": 1, "allow-commands": True}))
    done = run("make", person, "--recipe", "recipe.json", "--target", "target.json", "-o", "a.glb", cwd=tmp_path)
    assert done.returncode in (1, 2) and not (tmp_path / "ran").exists()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.obj", "a.fbx", "a.usdz", "a.3mf"])
def test_a_disk_that_fills_leaves_what_was_there(rigged, person, tmp_path, name):
    assert run("convert", person, "-o", tmp_path / name).returncode == 0
    before = contents(tmp_path)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = run("convert", rigged.path, "-o", tmp_path / name, preexec_fn=little_room)
    assert done.returncode == 1 and f"{tmp_path}/a" in done.stderr and "has room" in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("locked, words", [(".", "may be written to"), ("a.glb", "read-only")])
def test_what_is_read_only_is_left_alone(person, tmp_path, locked, words):
    (tmp_path / "a.glb").write_text("old")
    (tmp_path / locked).chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    done = subprocess.run([*as_a_user, SINEW, "rig", person, "-o", tmp_path / "a.glb"], capture_output=True, text=True)
    (tmp_path / locked).chmod(0o755)
    assert done.returncode == 1 and words in done.stderr and contents(tmp_path) == {"a.glb": b"old"}


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_file_that_is_replaced_keeps_its_permissions(person, tmp_path, mode):
    (tmp_path / "a.glb").touch()
    (tmp_path / "a.glb").chmod(mode)
    assert run("convert", person, "-o", tmp_path / "a.glb").returncode == 0
    assert (tmp_path / "a.glb").stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_only_copy_as_it_was(person, tmp_path, number):
    model = tmp_path / "a.glb"
    model.write_bytes(person.read_bytes())
    line = [SINEW, "make", model, "-o", model, "--force", "--faces", "2000", "--progress"]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        assert process.stderr.readline().startswith("progress:")
        process.send_signal(number)
        assert "cancelled" in process.communicate(timeout=TIME_LIMIT)[1]
    assert process.returncode == 1 and contents(tmp_path) == {"a.glb": person.read_bytes()}
