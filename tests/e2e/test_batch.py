"""Batches, their sheet of guesses, and the queue behind them."""

import csv
import json
import os
import random
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

import props
from driver import SINEW, run
from glb import Glb

QUICK = ("--command", "convert", "--no-pictures")


def said(*arguments, code=0):
    done = run(*arguments, "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def counts(answer):
    return [answer[key] for key in ("added", "done", "failed", "skipped")]


def files(folder):
    return sorted(
        str(path.relative_to(folder))
        for path in folder.rglob("*")
        if path.is_file() and ".sinew-pictures" not in path.parts
    )


def read_sheet(path):
    with open(path, encoding="utf-8-sig", newline="") as sheet:
        return {row["file"]: row for row in csv.DictReader(sheet)}


def write_sheet(path, rows, **dialect):
    with open(path, "w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, list(next(iter(rows.values())))[::-1], **dialect)
        writer.writeheader()
        writer.writerows(rows.values())
    return path


@pytest.fixture
def models(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def tables(folder, count):
    return [props.write_obj(folder / f"{n}.obj", [piece * (n + 1) for piece in props.table()]) for n in range(count)]


def test_folders_are_mirrored_and_bad_files_stop_nothing(shop, models, person, rigged):
    out = models / "out"
    (models / "deep").mkdir()
    shutil.copy(person, models / "deep/hero.glb")
    shutil.copy(shop.sample(triangles=20000), models / "huge.glb")
    (models / "<script>=broken.glb").write_bytes(person.read_bytes()[:999])
    (models / "=notes.obj").write_text("not a model")
    (models / "readme.txt").write_text("not a job")
    (models / "deep/loop").symlink_to(models)
    answer = said("batch", models, "-o", out, "--max-triangles", 10000, code=1)
    assert counts(answer) == [4, 1, 2, 1] and files(out) == ["batch.csv", "batch.html", "deep/hero.glb"]
    assert (out / "deep/hero.glb").read_bytes() == rigged.path.read_bytes()
    assert any("huge.glb" in f["message"] and "--max-triangles" in f["message"] for f in answer["findings"])
    rows = read_sheet(out / "batch.csv")
    hero = rows["deep/hero.glb"]
    assert (hero["kind"], hero["plan"], hero["needs_review"]) == ("deforming", "biped", "no") and hero["runner_up"]
    assert 0.5 < float(hero["confidence"]) <= 1 and 1 < float(hero["height"]) < 3
    assert rows["'=notes.obj"]["needs_review"] == "yes"
    page = (out / "batch.html").read_text()
    assert page.count("data:image/png") == 1 and "<script>" not in page and "&#60;script&#62;" in page

    assert counts(said("batch", models, "-o", out, "--max-triangles", 10000, code=1)) == [0, 1, 2, 1]
    (models / "=notes.obj").unlink()
    shutil.copy(person, models / "<script>=broken.glb")
    assert counts(said("batch", models, "-o", out)) == [2, 3, 0, 0]


def test_inputs_of_one_name_do_not_overwrite_each_other(models, tmp_path):
    paths = []
    for path, name in zip(tables(models, 4), ("a/Wolf.obj", "b/Wolf.obj", "c/wolf.obj", "d/wolf_LOD1.obj")):
        (models / name).parent.mkdir()
        paths.append(path.rename(models / name))
    answer = said("batch", *paths, paths[0], "-o", tmp_path / "out", *QUICK)
    outputs = [job["output"] for job in answer["jobs"]]
    assert len({path.lower() for path in outputs}) == len({open(path).read() for path in outputs}) == 4
    again = said("batch", *paths[::-1], "-o", tmp_path / "out", *QUICK, "--format", "obj")
    assert [job["output"] for job in again["jobs"]] == outputs and again["added"] == 4


def test_each_mesh_can_be_a_job(models, tmp_path):
    props.write_obj(models / "cart.obj", props.cart(), apart=True)
    assert said("batch", models, "-o", tmp_path / "out", *QUICK, "--per-mesh", "--format", "glb")["done"] == 5
    assert len(Glb(tmp_path / "out/cart_piece3.glb").primitives()) == 1


def test_only_corrected_rows_run_again(shop, models, tmp_path):
    out = tmp_path / "out"
    for name in "abcd":
        shutil.copy(shop.sample("quadruped", triangles=2000), models / f"{name}.glb")
    said("batch", models, "-o", out, "--no-pictures")
    rows = read_sheet(out / "batch.csv")
    rows["a.glb"]["plan"], rows["b.glb"]["height"], rows["c.glb"]["kind"] = "Hexapod", "2,5", "static"
    rows["d.glb"]["height"] += "0"
    saved = write_sheet(tmp_path / "mine.csv", rows, delimiter=";")
    assert counts(said("batch", saved, "-o", out)) == [3, 3, 0, 1]
    assert Glb(out / "a.glb").joint("leg[2].left[0]") and abs(np.ptp(Glb(out / "b.glb").points()[:, 1]) - 2.5) < 0.01
    for again in ([saved, "-o", out], [out / "batch.csv"], [models, "-o", out, "--no-pictures"]):
        assert counts(said("batch", *again)) == [0, 3, 0, 1]

    rows["d.glb"]["plan"] = "dragon"
    message = said("batch", write_sheet(saved, rows), "-o", out, code=1)["findings"][-1]["message"]
    assert "mine.csv: row 5, column 'plan'" in message and "quadruped" in message


def test_a_detached_batch_is_followed_cancelled_and_retried(models, tmp_path):
    out = tmp_path / "out"
    tables(models, 2)
    (tmp_path / "slow.json").write_text(
        json.dumps(
            {
                "version": 1,
                "steps": [
                    {
                        "name": "gate",
                        "program": [
                            "sh",
                            "-c",
                            'until [ -e open ]; do sleep 0.1; done; cp "$0" "$1"',
                            "{input}",
                            "{output}",
                        ],
                    }
                ],
            }
        )
    )
    command = ["batch", models, "-o", out, "--recipe", tmp_path / "slow.json", "--allow-commands", "--jobs", 1]
    first, second = (job["id"] for job in said(*command, "--detach")["jobs"])
    assert said("jobs", "wait", "--batch", out, "--timeout", 1, code=1)["done"] == 0
    assert said("jobs", "cancel", second)["cancelled"] == 1
    (tmp_path / "open").touch()
    assert said("jobs", "wait", "--batch", out, code=1)["done"] == 1
    assert files(out) == ["0.glb", "batch.csv", "batch.html"]
    said("jobs", "retry", second)
    assert (
        said("jobs", "wait", "--batch", out)["done"] == 2 and read_sheet(out / "batch.csv")["1.obj"]["state"] == "done"
    )
    assert said("jobs", "show", first)["jobs"][0]["result"]["output"] == str(out / "0.glb")


@pytest.mark.parametrize(
    "script, state, told", [("sleep 5", "skipped", "--time-limit"), ("kill -KILL $PPID", "failed", "signal 9")]
)
def test_a_job_that_hangs_or_crashes_is_named(models, tmp_path, script, state, told):
    tables(models, 1)
    (tmp_path / "r.json").write_text(
        json.dumps({"version": 1, "steps": [{"name": "x", "program": ["sh", "-c", script, "{input}", "{output}"]}]})
    )
    answer = said(
        "batch",
        models,
        "-o",
        tmp_path / "out",
        "--recipe",
        tmp_path / "r.json",
        "--allow-commands",
        "--time-limit",
        2,
        code=1,
    )
    assert answer[state] == 1 and "0.obj" in answer["findings"][0]["message"] and told in answer["jobs"][0]["message"]
    assert files(tmp_path / "out") == ["batch.csv", "batch.html"]


def test_a_batch_that_is_killed_resumes(models, tmp_path):
    tables(models, 30)
    began = time.monotonic()
    said("batch", models, "-o", tmp_path / "whole", *QUICK)
    seconds, out, chance, first_seen = time.monotonic() - began, tmp_path / "out", random.Random(1), {}
    for _ in range(6):
        with subprocess.Popen([SINEW, "batch", models, "-o", out, *QUICK, "-q"], start_new_session=True) as batch:
            time.sleep(chance.uniform(0, seconds / 3))
            os.killpg(batch.pid, signal.SIGKILL)
        for path in out.glob("*.obj"):
            first_seen.setdefault(path, path.stat().st_mtime_ns)
            assert path.read_bytes() == (tmp_path / "whole" / path.name).read_bytes()
    assert said("batch", models, "-o", out, *QUICK)["done"] == 30 and files(out) == files(tmp_path / "whole")
    assert all(path.stat().st_mtime_ns == written for path, written in first_seen.items())


@pytest.mark.parametrize(
    "more, told",
    [
        ([], "name a folder"),
        (["-o", "in"], "another folder"),
        (["-o", "out", "--command", "rigg"], "did you mean"),
        (["-o", "out", "--faces", "100"], "faces"),
        (["-o", "out", "--save-hints", "h.json"], "one file for all"),
    ],
)
def test_a_wrong_command_line_writes_nothing(models, tmp_path, more, told):
    tables(models, 1)
    done = run("batch", "in", *more, cwd=tmp_path)
    assert done.returncode == 2 and told in done.stderr and files(tmp_path) == ["in/0.obj"]
