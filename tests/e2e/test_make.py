"""make: which steps each kind of model gets, and what is handed over."""

import json

import numpy as np

import props
from driver import run
from glb import Glb
from spoils import misplaced_knee


def make(model, *options, code=0):
    done = run("make", model, *options, "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def steps(said, state="done"):
    return [step["name"] for step in said["steps"] if step["state"] == state]


def test_a_dense_character_becomes_a_finished_asset(shop, tmp_path):
    said = make(shop.sample(triangles=8000), "--target", "web", "--budget", 4000, "--height", "1.2m",
                "--texture-size", 128, "--clips", "walk", "-o", tmp_path / "hero.glb")
    assert steps(said) == ["repair", "free-limbs", "rig", "pose", "normalize", "retopo", "unwrap", "bake", "skin",
                           "animate", "convert", "lod", "review"]
    assert said["read_back"] == "matches" and said["status"] in ("pass", "conditional") and not said["draft"]
    assert not [finding for finding in said["findings"] if finding["severity"] == "warning"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hero.glb", "hero.report.html", "hero_LOD1.glb"]
    hero, far = Glb(tmp_path / "hero.glb"), Glb(tmp_path / "hero_LOD1.glb")
    assert 3000 < len(hero.triangles()) <= 4000 and len(far.triangles()) < 1100 and far.names == hero.names
    assert abs(hero.points()[:, 1].max() - 1.2) < 0.02 and "normalTexture" in hero.json["materials"][0]
    assert abs(hero.place("arm[0].left[2]")[1] - hero.place("arm[0].left[0]")[1]) < 0.01
    assert not any(each["errors"] for each in shop.ask_node([{"file": path} for path in tmp_path.glob("*.glb")]))


def test_a_dry_run_says_why_and_writes_nothing(shop, person, tmp_path):
    def planned(model, *options):
        return steps(make(model, "--dry-run", "-o", tmp_path / "out.glb", *options), "planned")

    assert planned(person) == ["repair", "free-limbs", "rig", "pose", "normalize", "animate", "convert", "review"]
    assert planned(person, "--kind", "static", "--skip", "repair") == ["parts", "normalize", "convert", "review"]
    assert planned(shop.sample(rigged=True)) == ["repair", "normalize", "convert", "review"]
    assert {"rig", "pose"} <= set(planned(shop.sample(rigged=True), "--rerig"))
    assert "within the budget" in run("make", person, "--dry-run").stdout and not list(tmp_path.iterdir())


def test_a_rig_and_its_clips_stay_while_the_mesh_is_reduced(shop):
    source = shop.sample(rigged=True)
    result = shop.call("make", source, "--budget", 3000, "--skip", "review")
    assert "reduce" in steps(result.said) and len(result.triangles()) <= 3000
    assert result.names == Glb(source).names and [clip["name"] for clip in result.json["animations"]] == ["test"]


def test_a_skeleton_that_moves_nothing_is_bound(shop):
    model = Glb(shop.sample(rigged=True))
    for node, primitive in model.primitives():
        model.nodes[node].pop("skin", None)
        del primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
    result = shop.call("make", model, "--target", "godot", "--skip", "review")
    assert "bind" in steps(result.said) and np.allclose(result.weights().sum(axis=1), 1)


def test_a_machine_gets_parts_and_a_prop_none(shop, tmp_path):
    cart = shop.call("make", props.write_obj(tmp_path / "cart.obj", props.cart()))
    table = shop.call("make", props.write_obj(tmp_path / "table.obj", props.table()))
    assert cart.said["kind"] == "mechanical" and cart.node("wheel_front_left") and "skins" not in cart.json
    assert table.said["kind"] == "static" and len(table.primitives()) == 1 and table.said["height"] == 0.75


def test_a_result_that_fails_its_review_is_a_draft_unless_forced(shop, rigged, tmp_path):
    misplaced_knee(rigged)
    options = [shop.save(rigged), "--skip", "animate", "-o", tmp_path / "hero.glb"]
    said = make(*options, code=3)
    assert said["status"] == "revise" and said["draft"] and "left knee" in (tmp_path / "hero.report.html").read_text()
    assert [path.name for path in tmp_path.glob("*.glb")] == ["hero.draft.glb"]
    assert any(f"rig {tmp_path}/hero." in finding.get("fix", "") for finding in said["findings"])
    assert make(*options, "--force", code=3)["output"] == str(tmp_path / "hero.glb")
