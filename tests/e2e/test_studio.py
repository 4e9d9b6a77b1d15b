"""The studio: its server's guards and jobs, and its page in Chromium."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

import props
from driver import ROOT, SINEW, TIME_LIMIT, assert_clean_rig, assert_same_shape, run
from glb import Glb

SHELF = "0123456789ab"


class Studio:
    def __init__(self, address, home):
        self.address, self.home, self.folder = address, home, home / "studio"
        self.port, self.root = urlsplit(address).port, urlsplit(address).path

    def ask(self, method, path, body=None, **headers):
        """The status and the body. A path that does not start with a slash follows the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIME_LIMIT)
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path if path.startswith("/") else self.root + path, body, names)
        response = connection.getresponse()
        self.headers = response.headers
        return response.status, response.read()

    def submit(self, stage, model=f"{SHELF}/a.glb", output=f"{SHELF}/b.glb", **options):
        options = {name.replace("_", "-"): value for name, value in options.items()}
        return self.ask("POST", "jobs", json.dumps(dict(stage=stage, model=model, output=output, options=options)))

    def wait(self, job, until=lambda state: state not in ("queued", "running")):
        deadline = time.monotonic() + TIME_LIMIT
        while not until((said := json.loads(self.ask("GET", f"jobs/{int(job)}")[1]))["state"]):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return said

    def visit(self, script, *files):
        done = subprocess.run(
            ["node", ROOT / "web/tests" / script, self.address, self.home, *files],
            capture_output=True,
            text=True,
            timeout=TIME_LIMIT,
        )
        assert done.returncode == 0, done.stderr


def places(home):
    return ["--folder", home / "studio", "--queue", home / "queue.db"]


@contextmanager
def serving(home, *arguments):
    with subprocess.Popen(
        [SINEW, "studio", "--no-browser", *places(home), *arguments], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield Studio(address, home)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(TIME_LIMIT) == 0


@pytest.fixture(scope="module")
def studio(tmp_path_factory, shop):
    with serving(tmp_path_factory.mktemp("studio"), "--max-upload-mib", "4") as running:
        assert running.ask("PUT", f"files/{SHELF}/a.glb", shop.sample().read_bytes())[0] == 200
        yield running


def test_it_listens_on_loopback_only(studio):
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{studio.port:04X}")]
    assert listening == [f"0100007F:{studio.port:04X}"]


def test_everything_needs_the_token(studio):
    wrong = studio.root[:-2] + ("0" if studio.root[-2] != "0" else "1") + "/"
    for method, path in [("GET", ""), ("GET", "session"), ("GET", f"files/{SHELF}/a.glb"), ("DELETE", "jobs/1")]:
        assert [studio.ask(method, start + path)[0] for start in ("/", wrong, studio.root[:-2] + "/")] == [403] * 3
    assert studio.ask("GET", "")[0] == 200
    assert "default-src 'self'" in studio.headers["Content-Security-Policy"]


def test_host_and_origin_must_be_its_own(studio):
    own = f"localhost:{studio.port}"
    assert studio.ask("GET", "session", Host=own, Origin=f"http://{own}")[0] == 200
    for host in (f"other.invalid:{studio.port}", f"127.0.0.1.invalid:{studio.port}", "127.0.0.1", "127.0.0.1:1"):
        assert studio.ask("GET", "session", Host=host)[0] == 403
    for origin in ("http://other.invalid", "null", "http://127.0.0.1:1"):
        assert studio.ask("GET", "session", Origin=origin)[0] == 403
        assert studio.ask("OPTIONS", "jobs", Origin=origin, Access_Control_Request_Method="POST")[0] == 403
        assert "Access-Control-Allow-Origin" not in studio.headers


def test_an_upload_over_the_limit_is_refused_unread(studio):
    assert studio.ask("PUT", f"files/{SHELF}/big.glb", Content_Length=str((4 << 20) + 1))[0] == 413
    assert studio.ask("GET", f"files/{SHELF}/big.glb")[0] == 404


def test_it_serves_and_writes_nothing_outside_its_folder(studio):
    outside = studio.home / "outside.txt"
    outside.write_text("private")
    (studio.folder / "sinew-shelves" / SHELF / "link.txt").symlink_to(outside)
    for name in ["../../../outside.txt", "..%2f..%2f..%2foutside.txt", "..%5c..%5c..%5coutside.txt", "link.txt", ".."]:
        status, body = studio.ask("GET", f"files/{SHELF}/{name}")
        assert status in (400, 403, 404) and b"private" not in body
        assert studio.ask("PUT", f"files/{SHELF}/{name}", b"")[0] in (400, 403, 404)
    assert studio.ask("GET", f"files/{outside}")[0] == 400
    assert outside.read_text() == "private"


def test_an_uploaded_page_is_not_served_as_one(studio):
    studio.ask("PUT", f"files/{SHELF}/a.html", b"<p>")
    assert studio.ask("GET", f"files/{SHELF}/a.html") == (200, b"<p>")
    assert studio.headers["Content-Type"] == "application/octet-stream"


def test_a_job_reaches_nothing_outside_the_folder(studio, rigged):
    outside = str(rigged.path)
    for stage, request in [
        ("rig", {"model": outside}),
        ("rig", {"output": str(studio.home / "b.glb")}),
        ("rig", {"like": outside}),
        ("rig", {"save_hints": f"{SHELF}/../../../b.json"}),
        ("rig", {"assets": str(studio.home)}),
        ("make", {"allow_commands": "true"}),
        ("run", {}),
        ("studio", {}),
        ("rig", {"plan": "teapot"}),
    ]:
        assert studio.submit(stage, **request)[0] == 400, request
    studio.ask("PUT", f"files/{SHELF}/target.json", json.dumps({"version": 1, "like": outside}))
    said = studio.wait(studio.submit("rig", target=f"{SHELF}/target.json")[1])
    assert said["state"] == "failed" and rigged.path.name in said["message"]


@pytest.mark.parametrize("body", ["", "{", "[]", '{"stage": "rig"}', '{"stage": "rig", "model": 1, "options": 2}'])
def test_a_malformed_job_is_refused(studio, body):
    assert studio.ask("POST", "jobs", body)[0] == 400


def test_a_running_job_can_be_cancelled_and_leaves_nothing(studio):
    status, job = studio.submit("retopo", output=f"{SHELF}/slow.glb", faces="200000")
    assert status == 200
    studio.wait(job, lambda state: state != "queued")
    studio.ask("DELETE", f"jobs/{int(job)}")
    assert studio.wait(job)["state"] == "cancelled"
    assert studio.wait(studio.submit("inspect")[1])["result"]["plan"] == "biped"
    assert studio.ask("GET", f"files/{SHELF}/slow.glb")[0] == 404


def test_a_folder_or_a_port_in_use_is_an_error(studio, tmp_path):
    assert "another studio" in run("studio", *places(studio.home)).stderr
    assert "--port" in run("studio", *places(tmp_path), "--port", studio.port).stderr
    assert "no such file" in run("studio", *places(tmp_path), tmp_path / "none.glb").stderr


def test_a_restart_keeps_what_the_page_saved_and_clears_the_rest(tmp_path):
    with serving(tmp_path) as first:
        for path in (f"files/{SHELF}/kept", "files/ffffffffffff/spare", "state"):
            first.ask("PUT", path, f"{SHELF}/kept")
    with serving(tmp_path) as second:
        assert second.root != first.root
        assert [second.ask("GET", path)[0] for path in (f"files/{SHELF}/kept", "files/ffffffffffff/spare")] == [
            200,
            404,
        ]


def test_drop_rig_drag_paint_animate_and_export(shop, person, tmp_path):
    with serving(tmp_path) as studio:
        studio.visit("character.js", person, shop.sample(rigged=True))
    model = Glb(tmp_path / "exported.glb")
    model.path = tmp_path / "exported.glb"
    shop.assert_valid(model)
    assert_clean_rig(model)
    assert_same_shape(Glb(person), model)
    clips = {clip["name"] for clip in model.json["animations"]}
    assert clips == {"idle", "walk", "attack", "hit", "defeat", "borrowed"}

    joints = dict(zip(model.names, model.world()[model.joints][:, :3, 3]))
    knee = json.loads((tmp_path / "knee.json").read_text())
    assert knee["before"][1] - knee["after"][1] > 0.03
    assert joints["mixamorig:LeftLeg"] == pytest.approx(knee["after"], abs=1e-4)
    assert joints["mixamorig:RightLeg"] * [-1, 1, 1] == pytest.approx(knee["after"], abs=0.01)

    # The belly was painted before the refit, and the knee just before the reload.
    heads = model.points()[model.weights()[:, model.names.index("mixamorig:Head")] > 0.4]
    for place in ("mixamorig:Spine", "mixamorig:RightLeg"):
        assert np.linalg.norm(heads - joints[place], axis=1).min() < 0.2, place
    assert np.linalg.norm(heads - joints["mixamorig:LeftFoot"], axis=1).min() > 0.25

    assert {".fbx", ".json", ".cs"} <= {
        os.path.splitext(n)[1] for n in zipfile.ZipFile(tmp_path / "unity.zip").namelist()
    }
    assert np.asarray(Image.open(tmp_path / "still.png").convert("L")).std() > 5


def test_correct_a_pivot_and_run_a_stage_from_its_form(shop, tmp_path):
    props.write_obj(tmp_path / "cart.obj", props.cart())
    (tmp_path / "broken.glb").write_bytes(b"glTF\2\0\0\0")
    with serving(tmp_path, tmp_path / "cart.obj") as studio:
        studio.visit("machine.js", tmp_path / "broken.glb")
    pivoted = Glb(tmp_path / "pivoted.glb")
    moving = [
        n for n, node in enumerate(pivoted.nodes) if "axis" in node.get("extras", {}).get("sinew", {}).get("part", {})
    ]
    assert sum(abs(pivoted.world()[n][1, 3] - 0.123) < 1e-4 for n in moving) == 1
    assert np.ptp(Glb(tmp_path / "tall.glb").points()[:, 1]) == pytest.approx(3, abs=1e-3)


def test_the_edits_that_a_release_saved_open_whole(tmp_path):
    shelf = tmp_path / "studio/sinew-shelves" / SHELF
    shutil.copytree(ROOT / "tests/stored/1", shelf)
    (shelf / "sinew-studio.json").rename(tmp_path / "studio/sinew-studio.json")
    with serving(tmp_path) as studio:
        studio.visit("stored.js")
    model = Glb(tmp_path / "exported.glb")
    (point,) = json.loads((ROOT / "tests/stored/1/paint.json").read_text())["points"]
    knee = np.linalg.norm(model.points() - point["position"], axis=1).argmin()
    assert model.weights()[knee, model.names.index("mixamorig:Head")] == pytest.approx(0.3, abs=0.01)
