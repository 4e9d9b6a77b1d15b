"""Runs each check of scripts/lint as a test, so that CI has one tally."""

import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.mark.parametrize("check", ["format", "layers", "python", "types", "shell", "javascript", "windows", "tidy"])
def test_check(check):
    done = subprocess.run([SCRIPTS / "lint", check], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        pytest.fail(done.stdout, pytrace=False)


@pytest.mark.parametrize("path, header", [
    ("src/geom/a.c", '"body/fit.h"'), ("src/geom/a.c", '"image/encoded.h"'), ("app/cli/a.c", '"doc/document.h"'),
    ("src/skin/a.c", "<uv.h>"), ("src/base/a.c", '"../run/call.h"'),
])
def test_the_layer_check_sees_a_breach(tmp_path, path, header):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(f"#include {header}\n")
    done = subprocess.run(["/usr/bin/python3", SCRIPTS / "layers.py", tmp_path], capture_output=True, text=True)
    assert done.returncode == 1 and path in done.stdout
