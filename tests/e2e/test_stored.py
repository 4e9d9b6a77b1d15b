"""What was written against a release, or stored by one, still works. Nothing in tests/stored is ever changed."""

import json
import sqlite3

import numpy as np
import pytest

import interface
from driver import run
from glb import Glb


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return interface.unpack(tmp_path_factory.mktemp("stored"))


@pytest.fixture(scope="module")
def said(stored):
    return dict(interface.run_stored_commands(stored))


def read(path):
    return json.loads(path.read_text())


def holds(now, then):
    """Whether all that was there still is. Objects may have gained keys."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=1e-5) if isinstance(then, float) else then)


def ours(value, place=""):
    """Each extras.sinew in a glTF's JSON, by its place."""
    if isinstance(value, dict) and "sinew" in value.get("extras", {}):
        yield place, value["extras"]["sinew"]
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from ours(inner, f"{place}/{key}")


def test_the_interface_of_each_release_is_still_there(stored, said):
    now = interface.describe(stored, said.items())
    snapshots = list(interface.STORED.glob("interface-*.txt"))
    then = {line for path in snapshots for line in path.read_text().splitlines()}
    assert snapshots and not sorted(line for line in then - now if line.rsplit(".", 1)[0] + ".*" not in now)


@pytest.mark.parametrize("name", ["rigged.glb", "cart.glb"])
def test_extras_open_whole(shop, stored, name):
    then, now = (dict(ours(model.json)) for model in (Glb(stored / name), shop.call("convert", stored / name)))
    del now[""]["history"][len(then[""]["history"]) :]
    assert len(then) > 5 and holds(now, then)


def test_a_contract_still_describes_its_model(shop, stored, said):
    shop.call("convert", stored / "rigged.glb", "--save-contract", stored / "again.json")
    assert holds(read(stored / "again.json"), read(stored / "contract.json"))
    assert set(read(stored / "record.json")) <= set(read(stored / "out/record.json"))


def test_the_files_that_users_write_keep_their_meaning(stored, said):
    def result(name):
        return Glb(stored / "out" / name)

    def clips(name):
        return {clip["name"]: clip["extras"]["sinew"] for clip in result(name).json["animations"]}

    hinted = result("hints.glb")
    for joint in read(stored / "hints.json")["joints"]:
        if not joint["role"].endswith(".end"):  # saved with --no-fingers, and used without
            assert hinted.world()[hinted.node(joint["name"])][:3, 3] == pytest.approx(joint["position"], abs=1e-4)
    assert {"b_root", "b_L_hand"} <= set(result("names.glb").names)
    assert {"castor", "hatch"} <= set(result("parts.glb").names) and "piece2" not in result("parts.glb").names
    painted = result("paint.glb")
    knee = np.linalg.norm(painted.points() - read(stored / "paint.json")["points"][0]["position"], axis=1).argmin()
    assert painted.weights()[knee, painted.names.index("mixamorig:Head")] == pytest.approx(0.3, abs=0.01)
    assert clips("intent.glb")["patrol"]["speed"] == pytest.approx(0.9) and "bite" in clips("intent.glb")
    retimed = 0.7 * 1.75 / 1.8  # to whole frames
    assert {"name": "deepest", "time": pytest.approx(retimed)} in clips("bow.glb")["bow"]["events"]
    assert clips("cuts.glb")["stride"]["loop"] and "slash" in clips("cuts.glb")
    assert "Hips" in [node["name"] for node in read(stored / "out/target.gltf")["nodes"]]
    assert np.ptp(result("recipe.glb").points()[:, 1]) == pytest.approx(1.8, abs=1e-3)
    assert (stored / "out/recipe_far.fbx").exists() and (stored / "out/recipe.png").exists()
    by_command = {line.split()[0]: result for line, result in reversed(said.items())}
    assert {"bow", "strike"} <= {pose["name"] for pose in by_command["review"]["poses"]}
    saved = read(stored / "out/map.json")
    pairs = {pair["joint"]: pair.get("from") for pair in saved["pairs"]}
    assert pairs["mixamorig:Head"] == "mixamorig:Neck" and saved["ignore"] == ["mixamorig:LeftHand"]


def moved(stored, name):
    """The batch was run in a folder /models."""
    return (stored / name).read_text().replace("/models", str(stored))


def test_a_queue_keeps_its_jobs_runs_those_that_wait_and_takes_its_corrected_sheet(stored):
    with sqlite3.connect(stored / "queue.db") as queue:
        queue.executescript(moved(stored, "queue.sql"))
    assert holds(
        json.loads(run("jobs", "--queue", stored / "queue.db", "--json").stdout), json.loads(moved(stored, "jobs.json"))
    )
    run("jobs", "wait", "--queue", stored / "queue.db")
    assert Glb(stored / "batch/cart.glb").json["skins"]

    sheet = (interface.STORED / "1/batch/batch.csv").read_text()
    (stored / "batch/batch.csv").write_text(sheet.replace(",biped,octopod,", ",avian,octopod,"))
    assert run("batch", stored / "batch/batch.csv", "--queue", stored / "queue.db").returncode == 0
    assert Glb(stored / "batch/person.glb").json["extras"]["sinew"]["plan"] == "avian"


def test_a_clusters_jobs_are_read(stored):
    (job,) = (stored / "cluster/.sinew-slurm").glob("*.job")
    job.write_text(moved(stored, job))
    done = run("batch", "--summarize", "--slurm", "-o", stored / "cluster", "--json")
    assert [job["name"] for job in json.loads(done.stdout)["jobs"]] == ["cart.glb"]
