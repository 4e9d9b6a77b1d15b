"""Each kind of bad input exits 1, names the file and the fault, and leaves no output."""

import numpy as np
import pytest

from driver import assert_clean_rig, run
from glb import Glb


def without_triangles(model):
    for _, primitive in model.primitives():
        primitive["mode"] = 0


def with_nan(model):
    model.change("POSITION", lambda points: np.where(np.arange(len(points))[:, None] == 7, np.nan, points))


def with_wild_index(model):
    model.primitives()[0][1]["indices"] = model.add_array([0, 1, 999999], "u4")


def with_cycle(model):
    model.nodes.extend([{"children": [len(model.nodes) + 1]}, {"children": [len(model.nodes)]}])


def with_no_area(model):
    model.change("POSITION", np.zeros_like)


@pytest.mark.parametrize("spoil, words", [
    (without_triangles, "no triangle"), (with_nan, "NaN"), (with_wild_index, "999999"), (with_cycle, "cycle"),
    (with_no_area, "no measurable size"),
])
def test_a_broken_model(shop, person, spoil, words):
    model = Glb(person)
    spoil(model)
    path = shop.save(model)
    message = shop.refusal("rig", path)
    assert message.startswith(str(path)) and words in message


@pytest.mark.parametrize("command", ["rig", "skin"])
def test_a_file_that_is_cut_short_or_no_model_or_missing(shop, rigged, tmp_path, command):
    path = tmp_path / "in.glb"
    assert str(path) in shop.refusal(command, path)
    assert str(tmp_path) in shop.refusal(command, tmp_path)
    cut = rigged.path.read_bytes()[:-999]
    for content, words in [(cut, "cut short"), (b"Dear reader,\n", "not a"), (b"", "empty")]:
        path.write_bytes(content)
        message = shop.refusal(command, path)
        assert message.startswith(str(path)) and words in message


@pytest.mark.parametrize("option, value", [("--max-triangles", 1000), ("--max-nesting", 2), ("--max-file-mib", 1)])
def test_a_limit_names_its_option(shop, person, option, value):
    model = Glb(person)
    model.binary += bytes(1 << 20)
    assert option in shop.refusal("rig", model, option, value)


def test_the_memory_limit(shop, person):
    assert "out of memory" in shop.refusal("rig", person, "--max-memory-mib", 1)


@pytest.mark.parametrize("option, name", [("-o", "absent/a.glb"), ("-o", "folder.glb"), ("--save-hints", "absent/h")])
def test_an_unwritable_output(person, tmp_path, option, name):
    (tmp_path / "folder.glb").mkdir()
    done = run("rig", person, "-o", "out.glb", option, name, cwd=tmp_path)
    assert done.returncode == 1 and name in done.stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.glb"]


def test_skin_needs_a_skeleton(shop, person):
    assert "sinew rig" in shop.refusal("skin", person)
    assert "no skeleton" in shop.refusal("skin", person, "--copy-weights", person)


@pytest.mark.parametrize("points", [
    "v 0 0 0\nv 1 0 0\nv 0 1 0", "v 0 0 0\nv 1e-20 0 0\nv 0 1e-20 0", "v 0 0 0\nv 1e15 0 0\nv 0 1e15 0",
    "v 0 0 0\nv 1 0 0\nv 0.5 1e-4 0",
])
def test_a_single_triangle_is_rigged_cleanly_or_refused(tmp_path, points):
    (tmp_path / "a.obj").write_text(points + "\nf 1 2 3\n")
    done = run("rig", tmp_path / "a.obj")
    if done.returncode == 0:
        assert_clean_rig(Glb(tmp_path / "a.rig.glb"))
    else:
        assert done.returncode == 1 and not (tmp_path / "a.rig.glb").exists(), done.stderr


@pytest.mark.parametrize("axis", range(3))
def test_a_normal_is_mended_on_a_face_whose_area_overflows(shop, axis):
    path = shop.new_path(".obj")
    points = np.roll([[0, 0, 0], [1e30, 1e30, 1], [1e30, 2e30, 3]], axis, axis=1)
    path.write_text("".join("v %g %g %g\n" % tuple(point) for point in points) + "vn 0 0 0\nf 1//1 2//1 3//1\n")
    assert np.allclose(np.linalg.norm(shop.call("convert", path).attribute("NORMAL"), axis=1), 1)


def test_a_model_too_large_to_measure_is_refused(shop):
    path = shop.new_path(".obj")
    path.write_text("v 1e30 0 0\nv 2e30 0 0\nv 1e30 1e30 0\nf 1 2 3\n")
    done = run("inspect", path)
    assert done.returncode == 1 and "huge" in done.stderr
