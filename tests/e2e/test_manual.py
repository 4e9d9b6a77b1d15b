"""Each `sinew` command in the manual runs as it is written, and each link leads somewhere."""

import os
import re
import shutil
import subprocess

import pytest

import props
from capture import write_glide
from driver import BUILD, ROOT, TIME_LIMIT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    """Slurm is left to scripts/try-slurm. An example in the reference that is on another page runs there."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines = [re.sub(" +#.*", "", line) for line in lines if re.match("(build/)?sinew", line) and "--slurm" not in line]
    elsewhere = page.name == "reference.md" and "".join(other.read_text() for other in PAGES if other != page) or ""
    return [line for line in lines if line not in elsewhere]


@pytest.fixture(scope="module")
def stage(shop, tmp_path_factory):
    """A folder with the files that the manual speaks of."""
    folder = tmp_path_factory.mktemp("manual")
    bare, beast = shop.sample(triangles=2000), shop.sample("quadruped", triangles=2000)
    hero = shop.call("animate", shop.sample(triangles=2000, sword=1), "--clips", "idle,walk,run,attack").path
    take = shop.call("animate", bare, "--clips", "dance")
    take.json["animations"][0]["name"] = "Take 001"
    models = {
        bare: "goblin.glb generated.glb guard.glb coat.glb low.glb sculpt.glb before.glb after.glb statue.obj scan.glb "
              "scan.obj scan.ply figure.glb models/goblin.glb",
        hero: "hero.glb hero.fbx hero.rig.glb old.glb",
        beast: "wolf.glb wolf.obj statue.glb models/beasts/wolf.glb",
        shop.call("animate", bare, "--clips", "run").path: "run.fbx",
        shop.call("animate", beast, "--clips", "walk").path: "fox-clips/walk.glb",
        shop.call("rig", bare).path: "base-skeleton.glb",
        props.write_obj(shop.new_path(".obj"), props.table()): "crowd.glb",
        shop.save(take): "take.fbx",
        props.write_obj(shop.new_path(".obj"), props.cart()): "truck.glb",
    }
    for source, names in models.items():
        for path in map(folder.joinpath, names.split()):
            path.parent.mkdir(parents=True, exist_ok=True)
            assert run("convert", source, "-o", path).returncode == 0
    write_glide(folder / "walk.bvh")
    pages = {"hero.intent.json": "animation", "crowd.json": "recipes", "crowd-target.json": "engines"}
    for name, page in pages.items():
        (folder / name).write_text(blocks(ROOT / f"docs/{page}.md", "json")[0])
    assert run("convert", hero, "-o", shop.new_path(), "--save-contract", folder / "hero.contract.json").returncode == 0
    (folder / "build").symlink_to(BUILD)
    return folder


def run_line(line, folder):
    serves = "sinew studio" in line
    # The shell becomes the command, so that Ctrl-C reaches it.
    words = ["bash", "-c", f"exec {line}{' --no-browser' * serves}"]
    own = {"PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(folder), "XDG_STATE_HOME": str(folder / "state")}
    with subprocess.Popen(words, cwd=folder, env=os.environ | own, text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if serves:
            assert process.stdout.readline().startswith("http://127.0.0.1:")
            process.terminate()
        errors = process.communicate(timeout=TIME_LIMIT)[1]
    return process.returncode, errors


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_a_pages_commands_run(stage, tmp_path, page):
    folder = shutil.copytree(stage, tmp_path / "here", symlinks=True)
    for line in commands(page):
        code, errors = run_line(line, folder)
        assert code == 0, f"{line}\n{errors}"


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_each_link_leads_somewhere_and_each_page_is_listed():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {name}#{anchor}"
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()]
