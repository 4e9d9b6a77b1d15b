"""What programs rely on, as lines that a later release may add to but never take from.

/usr/bin/python3 tests/e2e/interface.py > tests/stored/interface-VERSION.txt
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from driver import BUILD, ROOT, run

STORED = ROOT / "tests/stored"


def unpack(folder, version=1):
    shutil.copytree(STORED / str(version), folder, dirs_exist_ok=True)
    (folder / "out").mkdir()
    return folder


def run_stored_commands(folder):
    """Each line, and what it said."""
    for line in (folder / "commands.txt").read_text().splitlines():
        done = run(*line.split(), "--json", cwd=folder)
        assert done.returncode == 0, (line, done.stderr)
        yield line, json.loads(done.stdout)


def fields(place, value):
    """Down to the fields that each item of a list has. An empty list may have any."""
    for key, inner in value.items():
        yield f"{place} {key}"
        if isinstance(inner, list) and all(isinstance(item, dict) for item in inner):
            shared = set.intersection(*map(set, inner)) if inner else "*"
            yield from (f"{place} {key}[].{name}" for name in shared)


def flags():
    for section in run("--reference").stdout.split("\n## ")[1:]:
        command = section.split("\n")[0]
        for form, meaning in re.findall(r"^\| `(-.*?)` \| (.*) \|$", section, re.MULTILINE):
            takes = "a value" if re.search(r"--\S+ \S", form) else "none"
            names = re.findall(r"(?<!\S)--?[\w-]+", form)
            yield from (f"flag: {command} {name} takes {takes}" for name in names)
            choices = re.search(r"One of (.*?)(, or a file)?\.( |$)", meaning)
            yield from (f"choice: {command} {names[-1]} {word}" for word in (choices[1].split(", ") if choices else ()))
        yield from (f"result: {command} {name}" for name in re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE))


def library():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "libsinew.so"], text=True)
    yield from (f"symbol: {name}" for name in re.findall(r" T (\S+)", symbols))
    text = "".join(path.read_text() for path in sorted((ROOT / "include/sinew").iterdir()))
    text = " ".join(re.sub(r"//.*|^#.*", "", text, flags=re.MULTILINE).split())
    yield from (f"function: {each}" for each in re.findall(r"(?:SINEW_API|typedef(?= void)) (.*?);", text))
    for kind, body, name in re.findall(r"typedef (enum|struct) \{(.*?)\} (\w+);", text):
        members = filter(None, map(str.strip, body.split("," if kind == "enum" else ";")))
        yield from (f"{kind}: {name} {place} {member}" for place, member in enumerate(members))


def tools(folder):
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    done = run("mcp", folder, "--queue", folder / "agent.db", input=request + "\n")
    for tool in json.loads(done.stdout)["result"]["tools"]:
        yield f"tool: {tool['name']}"
        for name, value in tool["inputSchema"]["properties"].items():
            yield f"tool: {tool['name']} {name} {value['type']}"


def fronts(folder):
    for line in "batch cart.glb -o out/batch --command convert", "jobs", "jobs show 1":
        said = json.loads(run(*line.split(), "--queue", "fronts.db", "--json", cwd=folder).stdout)
        yield from fields(f"field: {' '.join(line.split()[:2])}", said)
    routes = re.findall(r'\{"(GET|PUT|POST|DELETE)", "(.*?)"', (ROOT / "app/studio/routes.c").read_text())
    yield from (f"route: {method} {path}" for method, path in routes)


def describe(folder, said):
    """`said` has each stored command's line and its result."""
    results = (each for line, result in said for each in fields(f"field: {line.split()[0]}", result))
    return {*flags(), *library(), *tools(folder), *fronts(folder), *results}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = unpack(Path(name))
        lines = describe(folder, run_stored_commands(folder))
        print("\n".join(sorted(line for line in lines if not line.endswith("*"))))
