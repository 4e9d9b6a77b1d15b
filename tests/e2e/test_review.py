"""The movement test: its verdicts on good and spoilt rigs, its gate, its record and its page."""

import json
import shutil
from html.parser import HTMLParser

import pytest

import props
from driver import run
from spoils import SPOILS, is_caught, misplaced_knee


def review(shop, model, *options, code=0):
    done = run("review", shop.save(model), *options, "--json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def codes(said):
    return [concern["code"] for concern in said["concerns"]]


@pytest.fixture
def walker(shop, rigged):
    return shop.call("animate", rigged.path, "--clips", "walk,idle")


@pytest.fixture
def lame(shop, walker):
    misplaced_knee(walker)
    del walker.json["animations"]
    return shop.save(walker)


def test_a_good_rig_passes(shop, walker):
    said = review(shop, walker.path, "--require", "conditional")
    assert set(codes(said)) <= {"lost_volume"} and said["plan"] == "biped" and said["advice"] is None
    assert {"crouch", "arms_raised", "twist", "wide_step", "elbows", "knees"} <= {p["name"] for p in said["poses"]}
    assert [clip["name"] for clip in said["clips"]] == ["walk", "idle"] and said["transitions"]


@pytest.mark.parametrize("spoil", SPOILS)
def test_a_spoilt_rig_is_sent_back_with_the_place(shop, walker, spoil):
    place = spoil(walker)
    said = review(shop, walker, "--require", "conditional", code=3)
    assert is_caught(said, SPOILS[spoil], place), said["concerns"]
    assert all(concern["fix"] for concern in said["concerns"])


def test_other_plans_get_poses_of_their_own(shop):
    said = review(shop, shop.sample("serpentine", rigged=True))
    names = [pose["name"] for pose in said["poses"]]
    assert said["status"] in ("pass", "conditional") and names and "crouch" not in names


def test_a_model_with_no_rig_gets_advice_and_stays_as_it_is(shop, person):
    before = sorted(person.parent.iterdir())
    said = review(shop, person)
    assert said["advice"] in ("rig", "retopologise") and "no_rig" in codes(said) and said["poses"]
    assert sorted(person.parent.iterdir()) == before


def test_a_machines_parts_are_swept_and_a_prop_has_only_the_checklist(shop, tmp_path):
    cart = shop.call("parts", props.write_obj(tmp_path / "cart.obj", props.cart()))
    said = review(shop, cart.path)
    assert said["kind"] == "mechanical" and len(said["parts"]) == 4 and "part_collides" not in codes(said)
    wheel = cart.nodes[cart.node("wheel_front_left")]
    cart.change("POSITION", lambda points: points * [1, 1, 0.2] - [0, 0.3, 0], "wheel_front_left")
    wheel["translation"] = [0, 0.25, 0]
    assert [c["place"] for c in review(shop, cart)["concerns"] if c["code"] == "part_collides"] == ["wheel_front_left"]
    said = review(shop, props.write_obj(tmp_path / "table.obj", props.table()))
    assert (said["kind"], said["advice"], said["poses"]) == ("static", "static_prop", [])


def test_a_users_pose_is_tried_and_a_wrong_joint_is_named(shop, rigged, tmp_path):
    poses = tmp_path / "poses.json"
    poses.write_text(json.dumps({"version": 1, "poses": [
        {"name": "wrung", "moves": [{"joint": "arm[0].left[1]", "roll": 175}]}]}))
    said = review(shop, rigged.path, "--poses", poses)
    assert any(c["pose"] == "wrung" and c["place"] == "left elbow" for c in said["concerns"])
    poses.write_text(poses.read_text().replace("arm[0].left[1]", "Tentacle"))
    error = review(shop, rigged.path, "--poses", poses, code=1)["findings"][-1]["message"]
    assert "poses.json" in error and "Tentacle" in error


def test_budgets_and_contracts_are_held_to(shop, walker, rigged, tmp_path):
    assert "over_triangle_budget" in codes(review(shop, walker.path, "--budget", 100))
    assert run("convert", walker.path, "--save-contract", tmp_path / "c.json", "-o", tmp_path / "a.glb").returncode == 0
    assert review(shop, walker.path, "--contract", tmp_path / "c.json")["status"] in ("pass", "conditional")
    said = review(shop, rigged.path, "--contract", tmp_path / "c.json")
    assert said["status"] == "revise" and "walk" in said["concerns"][0]["message"]


def test_the_record_names_the_file_and_the_owners_of_exceptions(shop, lame, tmp_path):
    accepts = [word for code in set(codes(review(shop, lame))) for word in ("--accept", f"{code}=Rigging team")]
    records = []
    for model in (lame, shop.sample(rigged=True)):
        review(shop, model, *accepts, "--require", "conditional", "--reviewer", "QA", "--revision", "7",
               "--record", tmp_path / "record.json")
        records.append(json.loads((tmp_path / "record.json").read_text()))
    record = records[0]
    assert (record["version"], record["status"], record["reviewer"], record["revision"]) == (1, "pass", "QA", "7")
    assert record["hash"] != records[1]["hash"] and record["settings"]["require"] == "conditional"
    assert not record["concerns"] and {each["owner"] for each in record["exceptions"]} == {"Rigging team"}


def test_two_versions_are_compared(shop, walker):
    assert review(shop, walker.path, "--against", walker.path)["differences"] == []
    walker.nodes[walker.joint("head")]["name"] = "Noggin"
    walker.change("POSITION", lambda points: points * [1.2, 1, 1])
    differences = review(shop, walker, "--against", walker.path)["differences"]
    assert "Noggin" in json.dumps(differences) and len({each["subject"] for each in differences}) >= 2


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = [], [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_whole_in_itself_and_shows_names_as_text(shop, lame, tmp_path):
    model = shutil.copy(lame, tmp_path / "<script>.glb")
    review(shop, model, "--report", tmp_path / "report.html", "--reviewer", "<b>QA")
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags and "<script>.glb" in page.text and "<b>QA" in page.text
    assert len(page.sources) >= 6 and all(source.startswith(("data:image/", "#")) for source in page.sources)
    assert page.text.index("revise") < page.text.index("left knee")
