"""The agent server, through the official TypeScript client and by hand."""

import base64
import json
import shutil
import subprocess

import pytest

import props
from driver import SINEW, run
from glb import Glb

WAIT = ("wait_for_job", {"id": None, "seconds": 55})


@pytest.fixture
def folder(tmp_path, person):
    (tmp_path / "work").mkdir()
    shutil.copy(person, tmp_path / "work/hero.glb")
    return tmp_path / "work"


def agent(shop, folder, *calls):
    return shop.ask_node({"server": [SINEW, "mcp", folder], "calls": calls}, "mcp_client.js")


def words(result):
    return result["content"][0]["text"]


def test_an_agent_lists_the_tools_starts_a_rig_and_waits_for_it(shop, folder, rigged):
    answer = agent(
        shop,
        folder,
        ("rig", {"model": "hero.glb", "plan": "auto", "twist": False}),
        WAIT,
        ("job_status", {"id": None}),
        ("list_jobs", {}),
    )
    tools = {tool["name"]: tool for tool in answer["tools"]}
    assert {"rig", "make", "run", "animate", "review", "wait_for_job", "job_status", "cancel_job"} <= set(tools)
    assert "add a skeleton" in tools["rig"]["description"] and "posable" in tools["rig"]["description"]
    assert "octopod" in tools["rig"]["inputSchema"]["properties"]["plan"]["enum"]
    assert str(folder) in answer["instructions"]
    started, waited, asked, listed = answer["results"]
    assert started["structuredContent"]["state"] == "started" and "done" not in words(started)
    for result in (waited, asked):
        job = result["structuredContent"]
        assert job["state"] == "done" and job["result"]["plan"] == "biped" and not result["isError"]
        assert json.loads(result["content"][1]["text"]) == job
        assert base64.b64decode(result["content"][2]["data"]).startswith(b"\x89PNG")
    assert job["output"] == str(folder / "hero.rig.glb") and Glb(folder / "hero.rig.glb").names == rigged.names
    assert [each["id"] for each in listed["structuredContent"]["jobs"]] == [job["id"]]
    assert sorted(path.name for path in folder.iterdir()) == ["hero.glb", "hero.rig.glb"]


def test_it_works_on_a_named_object(shop, folder):
    props.write_obj(folder / "cart.obj", props.cart(), apart=True)
    seen, _, made = agent(
        shop,
        folder,
        ("inspect", {"model": "cart.obj", "objects": True}),
        ("convert", {"model": "cart.obj", "object": "piece2", "output": "one.glb"}),
        WAIT,
    )["results"]
    assert "piece2" in seen["structuredContent"]["result"]["objects"] and not made["isError"]
    assert len(Glb(folder / "one.glb").primitives()) == 1


def test_nothing_outside_the_folders_is_read_or_written(shop, folder, person):
    outside = shutil.copy(person, folder.parent / "outside.glb")
    (folder / "link").symlink_to(folder.parent)
    (folder / "recipe.json").write_text(
        json.dumps({"version": 1, "model": "../outside.glb", "steps": [{"run": "rig"}]})
    )
    refused = [("rig", {"model": model}) for model in (outside, "../outside.glb", "link/outside.glb")]
    refused += [("rig", {"model": "hero.glb", "output": to}) for to in ("../new.glb", "no/../../new.glb", folder)]
    failing = [
        ("rig", {"model": "hero.glb", "like": "../outside.glb"}),
        WAIT,
        ("rig", {"model": "hero.glb", "save-hints": "link/hints.json"}),
        WAIT,
        ("run", {"recipe": "recipe.json"}),
        WAIT,
    ]
    results = agent(shop, folder, *refused, *failing)["results"]
    for result in results[: len(refused)] + results[len(refused) + 1 :: 2]:
        assert result["isError"] and "outside the folders" in words(result)
    assert sorted(path.name for path in folder.parent.iterdir()) == ["outside.glb", "work"]


def test_a_mistake_is_told_to_the_agent_at_once(shop, folder):
    told = {
        "did you mean": ("rig", {"model": "hero.glb", "plann": "biped"}),
        "quadruped": ("rig", {"model": "hero.glb", "plan": "dog"}),
        "no argument 'allow-commands'": ("make", {"model": "hero.glb", "allow-commands": True}),
        "no such file": ("rig", {"model": "absent.glb"}),
        "needs a 'model'": ("rig", {}),
        "no job": ("job_status", {"id": 987654}),
    }
    for expected, result in zip(told, agent(shop, folder, *told.values())["results"]):
        assert result["isError"] and expected in words(result)


def test_the_server_answers_while_a_call_waits_and_outlives_bad_lines(folder, shop):
    shutil.copy(shop.sample(triangles=60000), folder / "big.glb")

    def call(number, name, **arguments):
        return json.dumps(
            {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        )

    with subprocess.Popen([SINEW, "mcp", folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def ask(*lines):
            server.stdin.write("".join(f"{line}\r\n" for line in lines))
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        assert ask("", "{broken")["error"]["code"] == -32700
        for line in ("[]", '{"jsonrpc": "2.0", "id": null, "method": "ping"}', '{"method": "ping"}'):
            refusal = ask(line)
            assert refusal["error"]["code"] == -32600 and "id" not in refusal
        response = '{"jsonrpc": "2.0", "id": 7, "result": {}}'
        assert ask(response, '{"jsonrpc": "2.0", "id": 8, "method": "ping"}')["id"] == 8
        for method, params in ("tools/list", {"cursor": "2"}), ("tools/call", {"name": "list_jobs", "arguments": []}):
            line = json.dumps({"jsonrpc": "2.0", "id": 9, "method": method, "params": params})
            assert ask(line)["error"]["code"] == -32602
        assert ask('{"jsonrpc": "2.0", "id": "a", "method": "resources/list"}')["error"]["code"] == -32601
        assert ask(call(1, "teleport"))["error"]["code"] == -32602
        job = ask(call(2, "make", model="big.glb", faces=9000))["result"]["structuredContent"]["id"]
        assert ask(call(3, "wait_for_job", id=job), call(4, "cancel_job", id=job))["id"] == 4
        waited = ask()
        assert waited["id"] == 3 and waited["result"]["structuredContent"]["state"] == "cancelled"
    assert server.returncode == 0 and not list(folder.glob("big.make*"))


def test_it_will_not_start_without_a_folder():
    done = run("mcp")
    assert done.returncode == 2 and "folders" in done.stderr and not done.stdout
