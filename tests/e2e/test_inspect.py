"""sinew inspect: kinds, checks and verdicts."""

import io
import json
import subprocess

import numpy as np
import pytest
from PIL import Image

from driver import run
from glb import Glb
from props import cart, table, write_obj

SMALL = 3000
INTEGRITY = {"holes", "non_manifold", "flipped", "internal", "degenerate", "self_intersections", "loose", "thin"}


def inspect(shop, model, *options):
    done = run("inspect", shop.save(model), *options, "--json")
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    said["checks"] = {check["id"]: check for check in said["checks"]}
    said["failed"] = {name for name, check in said["checks"].items() if not check["ok"]}
    assert INTEGRITY < said["checks"].keys()
    for check in said["checks"].values():
        assert check["ok"] == (check["count"] == 0)
        assert check["ok"] or (check["place"] and check["fix"].startswith("sinew "))
    return said


def prop(shop, pieces, apart=False):
    return shop.call("convert", write_obj(shop.new_path(".obj"), pieces, apart))


@pytest.fixture
def artist(shop):
    return Glb(shop.sample(rigged=True, triangles=SMALL))


@pytest.mark.parametrize("plan", ["biped", "quadruped", "aquatic"])
def test_a_bare_creature_deforms(shop, plan):
    said = inspect(shop, shop.sample(plan))
    assert (said["kind"], said["plan"]) == ("deforming", plan)
    assert said["triangles"] == len(Glb(shop.sample(plan)).triangles())
    assert not said["failed"] & {"rest_pose", "scale", "transforms", "orientation", "pivots", "materials", "format"}


def test_a_prop_is_not_held_to_a_characters_checks(shop):
    said = inspect(shop, prop(shop, table()).path)
    assert (said["kind"], said["plan"], said["verdict"]) == ("static", None, "ready")
    assert not said["checks"].keys() & {"joint_loops", "rest_pose", "parts"}
    assert inspect(shop, shop.sample("mug"))["kind"] == "static"


def test_the_user_and_the_file_settle_the_kind(shop, person):
    assert inspect(shop, person, "--kind", "static")["kind"] == "static"
    assert inspect(shop, shop.sample("flag"), "--kind", "deforming")["kind"] == "deforming"
    assert inspect(shop, shop.sample("flag", rigged=True))["plan"] == "chain"
    model = prop(shop, table(), apart=True)
    sampler = {"input": model.add_array([0, 1]), "output": model.add_array([[0, 0, 0], [0, 1, 0]])}
    channel = {"sampler": 0, "target": {"node": model.node("piece0"), "path": "translation"}}
    model.json["animations"] = [{"samplers": [sampler], "channels": [channel]}]
    assert inspect(shop, model)["kind"] == "mechanical"
    model.put_under()
    channel["target"]["node"] = model.roots[0]
    assert inspect(shop, model)["kind"] == "static"


def test_wheels_need_objects_and_pivots_until_parts_has_run(shop):
    merged = prop(shop, cart()).path
    said = inspect(shop, merged)
    assert (said["kind"], said["checks"]["parts"]["count"], said["verdict"]) == ("mechanical", 4, "fix")
    checks = inspect(shop, prop(shop, cart(), apart=True).path)["checks"]
    assert (checks["parts"]["count"], checks["pivots"]["count"]) == (0, 4)
    after = inspect(shop, shop.call("parts", merged).path)
    assert (after["kind"], after["verdict"]) == ("mechanical", "ready")
    assert [step["stage"] for step in after["history"]] == ["convert", "parts"]


def test_a_hole_is_placed_in_words_and_in_space(shop, artist):
    middle = (artist.place("arm[0].left[1]") + artist.place("arm[0].left[2]")) / 2

    def all_but_the_nearest(corners):
        gaps = np.linalg.norm(corners.mean(axis=1) - middle, axis=1)
        return (gaps > gaps.min()) | (gaps > 0.1)

    artist.keep_triangles(all_but_the_nearest)
    said = inspect(shop, artist)
    holes = said["checks"]["holes"]
    assert (holes["count"], holes["place"], said["verdict"]) == (1, "left forearm", "fix")
    assert np.linalg.norm(holes["points"][0] - middle) < 0.1 and "repair" in holes["fix"]


def test_normalize_mends_what_it_is_named_for(shop, artist):
    mended = {"scale", "transforms", "orientation", "pivots"}
    artist.put_under(scale=[100] * 3, rotation=[0.5**0.5, 0, 0, 0.5**0.5], translation=[300, 0, 0])
    said = inspect(shop, artist)
    assert mended <= said["failed"] and all("normalize" in said["checks"][name]["fix"] for name in mended)
    assert not mended & inspect(shop, shop.call("normalize", artist, "--height", "1.8m").path)["failed"]


def test_a_stride_is_no_rest_pose(shop):
    striding = shop.sample(rigged=True, triangles=SMALL, stride=1)
    assert "thigh" in inspect(shop, striding)["checks"]["rest_pose"]["place"]
    assert inspect(shop, shop.call("pose", striding, "--rest", "a").path)["checks"]["rest_pose"]["ok"]


def test_a_decimated_character_needs_new_edges_and_a_riddled_one_making_again(shop):
    model = Glb(shop.sample(triangles=12000))
    said = inspect(shop, model)
    assert {"topology", "joint_loops"} <= said["failed"] and said["verdict"] == "retopologise"
    model.keep_triangles(lambda corners: np.random.default_rng(0).random(len(corners)) > 0.25)
    assert inspect(shop, model)["verdict"] == "regenerate"


def paint(model, pixels):
    picture = io.BytesIO()
    Image.fromarray(pixels.astype("u1")).save(picture, "PNG")
    model.add_array(np.frombuffer(picture.getvalue(), "u1"), "u1")
    model.json["images"][0]["bufferView"] = model.json["accessors"].pop()["bufferView"]
    return model


def test_stretch_counts_on_a_picture_but_not_on_a_gradient(shop, artist):
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 3))
    assert inspect(shop, paint(artist, noise))["checks"]["uv_stretch"]["ok"]
    artist.change("TEXCOORD_0", lambda uvs: uvs * [0.05, 0.9] + [0.5, 0.05])
    assert inspect(shop, artist)["checks"]["uv_stretch"]["count"] > SMALL / 2
    assert inspect(shop, paint(artist, np.indices((128, 128, 3))[0]))["checks"]["uv_stretch"]["ok"]


def test_the_format_must_hold_the_kind(shop):
    assert "format" in inspect(shop, write_obj(shop.new_path(".obj"), cart()))["failed"]
    assert "format" not in inspect(shop, write_obj(shop.new_path(".obj"), table()))["failed"]


def test_the_checklist_is_printed_alike_on_any_threads_and_nothing_is_written(rigged):
    before = set(rigged.path.parent.iterdir())
    one, four = (run("inspect", rigged.path, "--threads", count).stdout for count in (1, 4))
    assert one == four and set(rigged.path.parent.iterdir()) == before
    assert all(words in one for words in ("Kind: deforming (biped)", "ok    Holes", "sinew rig", "Verdict: "))


@pytest.mark.parametrize("name", ["my cart.obj", "cart $5 `x`.obj", "Jo's 12\" cart.obj"])
def test_a_fix_can_be_pasted_into_a_shell(shop, name):
    path = write_obj(shop.folder / name, cart())
    fix = inspect(shop, path)["checks"]["format"]["fix"]
    words = subprocess.run(["sh", "-c", f"printf '%s\\n' {fix}"], capture_output=True, text=True).stdout
    assert words.splitlines() == ["sinew", "convert", str(path), "--format", "glb"]
