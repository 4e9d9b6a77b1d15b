"""Edits an armature's bones without disturbing what the user has selected."""

from contextlib import contextmanager
from typing import Any, Iterator

import bpy


@contextmanager
def edit_bones(armature: Any) -> Iterator[Any]:
    objects = bpy.context.view_layer.objects
    active, selected, hidden = objects.active, list(objects.selected), armature.hide_get()
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for each in selected:  # or other armatures would be edited too
        each.select_set(False)
    armature.hide_set(False)
    objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield armature.data.edit_bones
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        armature.select_set(False)
        armature.hide_set(hidden)
        for each in selected:
            each.select_set(True)
        objects.active = active
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
