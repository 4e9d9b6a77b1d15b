"""Fails allocations and cancels at checkpoints all through the stored commands. scripts/sweep does so in more depth."""

import subprocess

import interface
from driver import BUILD


def test_each_place_that_allocates_or_can_be_cancelled(tmp_path):
    with (interface.unpack(tmp_path) / "commands.txt").open() as lines:
        done = subprocess.run([BUILD / "sinew-sweep", "1"], stdin=lines, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    allocations, checkpoints, _ = (int(part.split()[0]) for part in done.stdout.split(","))
    assert allocations > 1000 and checkpoints > 30
