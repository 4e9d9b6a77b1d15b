"""The sidebar."""

import textwrap
from pathlib import Path
from typing import Any, Iterator

import bpy

from . import controls, jobs, settings
from .controls import snapping
from .snapshot import armature_of

STATE_ICONS = {"done": "CHECKMARK", "failed": "CANCEL", "skipped": "ERROR", "cancelled": "X", "queued": "SORTTIME"}
SEVERITY_ICONS = {"info": "INFO", "warning": "ERROR", "error": "CANCEL"}
LETTER_WIDTH, MARGINS = 6.5, 75  # pixels


def paragraph(layout: Any, text: str, icon: str) -> None:
    room = bpy.context.region.width / bpy.context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(int(room / LETTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def remarks(job: jobs.Job) -> Iterator[tuple[str, str]]:
    if verdict := job.said.get("verdict") or job.said.get("status"):
        yield "info", f"{job.said['kind']}: {verdict}"
    for check in job.said.get("checks", []):
        if not check["ok"]:
            yield "warning", check["message"]
    for finding in job.findings:
        yield finding["severity"], finding["message"]


class Sidebar(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Sinew"


class Rig(Sidebar):
    bl_idname, bl_label = "SINEW_PT_rig", "Rig"

    def draw(self, context: Any) -> None:
        layout, choices = self.layout, context.scene.sinew
        if not settings.find_program():
            paragraph(layout, settings.HOW_TO_GET, "ERROR")
            layout.prop(settings.preferences(), "program", text="")
            return
        fields = layout.column()
        fields.use_property_split, fields.use_property_decorate = True, False
        fields.prop(choices, "plan")
        fields.prop(choices, "names")
        layout.prop(choices, "together")
        button = layout.row()
        button.scale_y, button.enabled = 1.5, any(each.type == "MESH" for each in context.selected_objects)
        button.operator("sinew.generate", icon="OUTLINER_OB_ARMATURE")
        rigged = layout.column(align=True)
        rigged.enabled = bool(armature_of(context.active_object))
        rigged.operator("sinew.rebind", icon="MOD_VERTEX_WEIGHT")
        rigged.operator("sinew.add_controls", icon="CON_KINEMATIC")
        rigged.operator("sinew.correctives", icon="SHAPEKEY_DATA")


class Tools(Sidebar):
    bl_idname, bl_label = "SINEW_PT_tools", "Mesh and Motion"

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.operator("sinew.inspect", icon="VIEWZOOM")
        row.operator("sinew.review", icon="POSE_HLT")
        column = self.layout.column(align=True)
        column.prop(context.scene.sinew, "faces")
        column.operator("sinew.retopologise", icon="MOD_REMESH")
        motion = self.layout.column()
        motion.enabled = bool(armature_of(context.active_object))
        row = motion.row(align=True)
        row.prop(context.scene.sinew, "clip", text="")
        row.operator("sinew.animate")
        motion.operator("sinew.retarget", text="Retarget from File...", icon="IMPORT")


class Controls(Sidebar):
    bl_idname, bl_label = "SINEW_PT_controls", "Controls"

    @classmethod
    def poll(cls, context: Any) -> bool:
        armature = armature_of(context.active_object)
        return bool(armature and controls.has_controls(armature))

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for bone, switch in controls.switches(armature_of(context.active_object)):
            row = column.row(align=True)
            row.prop(bone, f'["{switch}"]', text=bone.name, slider=True)
            if snapping.LIMB in bone:
                button = row.row(align=True)
                button.ui_units_x = 3
                asked = button.operator("sinew.switch", text="To FK" if bone[switch] > 0.5 else "To IK")
                asked.limb, asked.ik = bone.name, bone[switch] <= 0.5
        self.layout.operator("sinew.bake", icon="ACTION")


class Jobs(Sidebar):
    bl_idname, bl_label = "SINEW_PT_jobs", "Jobs"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(jobs.JOBS)

    def draw(self, context: Any) -> None:
        for index, job in reversed(list(enumerate(jobs.JOBS))):
            box = self.layout.box()
            row = box.row()
            row.label(text=f"{job.name}: {job.command[1]}", icon=STATE_ICONS.get(job.state, "PLAY"), translate=False)
            row.operator("sinew.cancel", text="", icon="X", emboss=False).index = index
            if not job.has_ended:
                box.label(text=f"{job.progress:.0%} {job.step}" if job.step else job.state.capitalize())
            for severity, text in remarks(job):
                paragraph(box, text, SEVERITY_ICONS[severity])
            for word in job.command:
                if word.startswith("--report=") and job.state == "done":
                    box.operator("wm.url_open", text="Open Report").url = Path(word.partition("=")[2]).as_uri()


CLASSES = (Rig, Tools, Controls, Jobs)
