"""The zips for Windows, under Wine, with spaces and other scripts in their paths. scripts/try-windows runs it."""

import http.client
import json
import os
import shutil
import subprocess
import time
import zipfile
from urllib.parse import urlsplit

import pytest

import interface
from driver import ROOT, TIME_LIMIT, Workshop, assert_clean_rig, assert_same_shape
from glb import Glb

WORK = ROOT / "build/windows"
NAME = "héros 勇者 герой"


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(*words, **options):
    return subprocess.run(["wine", *map(str, words)], capture_output=True, timeout=TIME_LIMIT, **options)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    os.environ.update(WINEPREFIX=str(WORK / "wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    os.environ["WINEDLLOVERRIDES"] = "mscoree=;mshtml="
    folder = tmp_path_factory.mktemp("home") / "Mes modèles 模型"
    folder.mkdir()
    os.environ["XDG_STATE_HOME"] = windows(folder / "état")
    assert wine("wineboot", "--init").returncode == 0
    yield folder
    subprocess.run(["wineserver", "--kill"])


@pytest.fixture(scope="module")
def program(home):
    zipfile.ZipFile(next(WORK.glob("sinew-[0-9]*.zip"))).extractall(home / "Program Files")
    return next(home.glob("Program Files/*/sinew.exe"))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def model(shop, home):
    return shutil.copy(shop.sample(), home / f"{NAME}.glb")


def sinew(program, *words, **options):
    done = wine(program, *words, "--json", **options)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout.decode())


def result(path):
    model = Glb(path)
    model.path = path
    return model


def test_it_rigs(shop, program, model, home):
    said = sinew(program, "rig", windows(model))
    assert said["plan"] == "biped" and said["output"].endswith(f"{NAME}.rig.glb")
    rigged = result(home / f"{NAME}.rig.glb")
    shop.assert_valid(rigged)
    assert_clean_rig(rigged)
    assert_same_shape(Glb(model), rigged)
    native = shop.call("rig", model)
    assert rigged.names == native.names and abs(rigged.world() - native.world()).max() < 0.01


def test_it_makes_and_finds_the_files_beside_a_model(program, model, home):
    sinew(program, "convert", model.name, "-o", f"{NAME}.obj", cwd=home)
    for _ in "new", "over the old":
        said = sinew(program, "make", f"{NAME}.obj", "--target", "godot", "--faces", 1500, "-o", "fini ✓.glb", cwd=home)
    assert said["status"] in ("pass", "conditional") and "texture_missing" not in str(said["findings"])
    assert len(Glb(home / "fini ✓.glb").json["animations"]) >= 5


def test_it_runs_every_stored_command(program, home):
    folder = interface.unpack(home / "stored")
    for line in (folder / "commands.txt").read_text().splitlines():
        assert "findings" in sinew(program, *line.split(), cwd=folder)


def test_it_runs_a_batch_and_expands_wildcards(program, model, home):
    (home / "lot 1/深").mkdir(parents=True)
    shutil.copy(model, home / "lot 1/深")
    shutil.copy(model, home / "seul.model.glb")
    line = ["batch", "lot 1", "seul.*.glb", "-o", "résultats 1"]
    assert (sinew(program, *line, cwd=home)["done"], sinew(program, *line, cwd=home)["added"]) == (2, 0)
    assert_clean_rig(Glb(home / "résultats 1/lot 1/深" / model.name))
    assert NAME in (home / "résultats 1/batch.csv").read_text()


def test_an_agent_is_kept_in_its_folder(shop, program, model, home):
    def call(number, path):
        parameters = {"name": "inspect", "arguments": {"model": path}}
        return json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": parameters}) + "\n"

    with subprocess.Popen(["wine", program, "mcp", windows(home)], stdin=-1, stdout=-1, encoding="utf-8") as server:
        for number, (path, refused) in enumerate([(model.name, False), (windows(shop.sample()), True)]):
            server.stdin.write(call(number, path))
            server.stdin.flush()
            assert json.loads(server.stdout.readline())["result"]["isError"] == refused


def get(address, path):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=TIME_LIMIT)
    connection.request("GET", urlsplit(address).path + path)
    return connection.getresponse().read()


def until(look):
    deadline = time.monotonic() + 60
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return seen


@pytest.mark.parametrize("drops", [False, True])
def test_a_double_click_or_a_drop_opens_the_studio(program, model, tmp_path, drops):
    """`start` gives the program a console of its own, as Explorer does. The browser only notes its address."""
    browser, noted = tmp_path / "browser", tmp_path / "address"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" >{noted}.new && mv {noted}.new {noted}\n')
    browser.chmod(0o755)
    wine("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser, "/f")
    subprocess.run(["wine", "start", "/unix", program, *[windows(model)] * drops], check=True)
    try:
        address = until(lambda: noted.exists() and noted.read_text())
        assert b"<script" in get(address, "")
        opening = json.loads(get(address, "session")).get("opening")
        assert bool(opening) == drops
        if drops:
            assert opening["name"] == model.name
            until(lambda: json.loads(get(address, f"jobs/{opening['job']}"))["state"] == "done")
    finally:
        wine("taskkill", "/f", "/im", "sinew.exe")


def test_the_studios_page_rigs_paints_and_exports(shop, program, home):
    line = ["wine", program, "studio", "--no-browser", "--folder", windows(home / "atelier")]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            script = ROOT / "web/tests/character.js"
            subprocess.run(["node", script, address, home, shop.sample(), shop.sample(rigged=True)], check=True)
        finally:
            wine("taskkill", "/f", "/im", "sinew.exe")
    assert_clean_rig(Glb(home / "exported.glb"))


def test_the_add_on_has_a_program_that_runs(home):
    zipfile.ZipFile(next(WORK.glob("sinew-blender-*.zip"))).extractall(home / "add-ons")
    assert (home / "add-ons/sinew/__init__.py").exists() and (home / "add-ons/sinew/bin/licences/embree.txt").exists()
    assert wine(home / "add-ons/sinew/bin/sinew.exe", "--version").stdout.startswith(b"sinew ")
