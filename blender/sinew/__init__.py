"""Sinew in Blender: a thin front on the `sinew` command, and a control rig made of Blender's own constraints."""

import bpy

from . import jobs, operators, panel, posing, settings

bl_info = {
    "name": "Sinew",
    "description": "Rig, animate and retopologise any creature, offline",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Sinew",
    "category": "Rigging",
}

CLASSES = (*settings.CLASSES, *operators.CLASSES, *posing.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.sinew = bpy.props.PointerProperty(type=settings.Choices)
    bpy.app.handlers.load_pre.append(jobs.forget_all)


def unregister() -> None:
    jobs.forget_all()
    bpy.app.handlers.load_pre.remove(jobs.forget_all)
    del bpy.types.Scene.sinew
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
