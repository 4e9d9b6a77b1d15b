"""The queue. A job copies its objects a slice at a time, runs the command on a worker's thread, and applies the result
on Blender's. A timer moves all of that along."""

import json
import os
import subprocess
import tempfile
import threading
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Generator

import bpy

from . import export, snapshot
from .glb import Glb
from .snapshot import Handle, Refusal, Snapshot

WORKERS = max(1, (os.cpu_count() or 1) // 2)
SLICE_SECONDS, PAUSE_SECONDS = 0.02, 0.05
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
LIMITS = ("over_limit", "out_of_memory")


@dataclass(eq=False)
class Job:
    name: str
    command: list[str]  # the program, its command, and the options
    meshes: list[Handle]
    armature: Handle | None = None
    apply: Callable[["Job"], None] | None = None  # changes the scene; a command with none writes no model
    with_look: bool = False
    state: str = "queued"  # then copying, running and arriving; and at last done, failed, skipped or cancelled
    step: str = ""
    progress: float = 0
    findings: list[dict[str, Any]] = field(default_factory=list)
    said: dict[str, Any] = field(default_factory=dict)  # what the command printed
    taken: Snapshot = field(default_factory=lambda: Snapshot([], [], None))
    result: Glb = field(default_factory=Glb)
    cancelled: bool = False
    process: Any = None
    copying: Generator[None, None, Snapshot] | None = None

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "failed", "skipped", "cancelled")

    def note(self, severity: str, message: str) -> None:
        self.findings.append({"severity": severity, "message": message})

    def end(self, state: str, message: str = "") -> None:
        if message:
            self.note("error", message if self.name in message else f"{self.name}: {message}")
        self.state, self.taken, self.result = state, Snapshot([], [], None), Glb()

    def cancel(self) -> None:
        self.cancelled = True
        if self.process:
            self.process.terminate()


JOBS: list[Job] = []


def run_command(job: Job, folder: Path) -> None:
    source, result = folder / f"{bpy.path.clean_name(job.name)}.glb", folder / "result" / "result.glb"
    result.parent.mkdir()
    export.write(job.taken, source)
    line = [*job.command, str(source), "--json", "--progress", "--quiet", *(["-o", str(result)] if job.apply else [])]
    with open(folder / "said.json", "w+b") as said:
        with subprocess.Popen(line, stdout=said, stderr=subprocess.PIPE, creationflags=NO_WINDOW) as job.process:
            for text in job.process.stderr or ():
                if job.cancelled:
                    job.process.terminate()
                if text.startswith(b"progress: "):
                    percent, _, job.step = text.decode(errors="replace").strip().partition(" ")[2].partition(" ")
                    job.progress = int(percent) / 100
        said.seek(0)
        if job.process.returncode not in (0, 1, 2, 3):
            raise Refusal(f"sinew crashed with code {job.process.returncode}")
        job.said = json.load(said)
    for finding in job.said["findings"]:
        job.findings.append(finding | {"message": finding["message"].replace(str(source), job.name)})
    if job.process.returncode in (1, 2):
        raise Refusal(job.findings.pop()["message"])
    if job.apply:
        job.result = Glb(result)


def work(job: Job) -> None:
    try:
        with tempfile.TemporaryDirectory(prefix="sinew-") as folder:
            run_command(job, Path(folder))
        job.state = "arriving"
    except Exception as error:  # whatever it is, the job must end and say so
        over = any(finding["code"] in LIMITS for finding in job.said.get("findings", []))
        job.end(*(("cancelled",) if job.cancelled else ("skipped" if over else "failed", str(error))))


def copy_some(job: Job, until: float) -> None:
    job.state, job.copying = "copying", job.copying or snapshot.take(job.meshes, job.armature, job.with_look)
    try:
        while time.perf_counter() < until:
            next(job.copying)
    except StopIteration as finished:
        job.state, job.taken = "running", finished.value
        threading.Thread(target=work, args=(job,), daemon=True).start()


def may_apply() -> bool:
    """Not while the user is editing, painting or dragging something."""
    dragging = (op for w in bpy.context.window_manager.windows for op in getattr(w, "modal_operators", ()))
    return bpy.context.mode in ("OBJECT", "POSE") and not any("TRANSFORM" in op.bl_idname for op in dragging)


def arrive(job: Job) -> None:
    if job.apply and not may_apply():
        job.step = "waiting for Object Mode"
        return
    if job.apply:
        with bpy.context.temp_override(window=next(iter(bpy.context.window_manager.windows), None)):
            job.apply(job)
            bpy.ops.ed.undo_push(message=f"Sinew: {job.command[1]} {job.name}")
    job.end("done")


def advance(job: Job, until: float) -> None:
    busy = sum(each.state in ("copying", "running") for each in JOBS)
    try:
        if job.cancelled and job.state != "running":
            job.copying = None
            job.end("cancelled")
        elif job.state == "copying" or (job.state == "queued" and busy < WORKERS):
            copy_some(job, until)
        elif job.state == "arriving":
            arrive(job)
    except Refusal as refusal:
        job.end("skipped", str(refusal))
    except Exception as error:  # one job's fault must not stop the timer that the others need
        traceback.print_exc()
        job.end("failed", str(error))


def tick() -> float | None:
    until = time.perf_counter() + SLICE_SECONDS
    for job in JOBS:
        if not job.has_ended and time.perf_counter() < until:
            advance(job, until)
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()
    if all(job.has_ended for job in JOBS):
        return None
    return 0 if any(job.state == "copying" for job in JOBS) else PAUSE_SECONDS


def submit(job: Job) -> None:
    JOBS.append(job)
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick)


@bpy.app.handlers.persistent
def forget_all(*_: Any) -> None:
    """A result must not arrive in another file."""
    for job in JOBS:
        job.cancel()
    JOBS.clear()
