"""What the user has chosen: in the preferences, and in the panel."""

import os
import shutil
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

PLANS = ("auto", "biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic")
NAMINGS = ("auto", "mixamo", "unity", "unreal", "godot", "roblox", "vrm", "tripo", "plain")
CLIPS = ("idle", "walk", "run", "jump", "turn", "attack", "hit", "defeat", "wave", "dance", "fly", "swim", "slither")
HOW_TO_GET = (
    "The sinew program was not found. Install its package, or build it with scripts/setup, "
    "and choose it in this add-on's preferences."
)


def items(words: tuple[str, ...]) -> list[tuple[str, str, str]]:
    return [(word, word.upper() if word == "vrm" else word.capitalize(), "") for word in words]


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    program: StringProperty(name="Program", subtype="FILE_PATH", description="The sinew command, if not on the PATH")
    max_triangles: IntProperty(
        name="Most Triangles", default=5_000_000, min=1, description="A larger object is skipped"
    )

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")
        self.layout.label(text=f"Using {find_program()}" if find_program() else HOW_TO_GET)
        self.layout.prop(self, "max_triangles")


class Choices(bpy.types.PropertyGroup):
    plan: EnumProperty(name="Body Plan", items=items(PLANS))
    names: EnumProperty(name="Naming", items=items(NAMINGS), description="Whose names the bones get")
    together: BoolProperty(name="One Character", description="Give all the selected meshes one rig")
    faces: IntProperty(name="Faces", default=5000, min=24, max=500_000)
    clip: EnumProperty(name="Clip", items=[("usual", "Game Set", "Idle, move, attack, hit, defeat"), *items(CLIPS)])


def preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


def find_program() -> str | None:
    """The chosen one, one that came with the add-on, or one on the PATH."""
    if preferences().program:
        return shutil.which(bpy.path.abspath(preferences().program))
    folders = [str(Path(__file__).with_name("bin")), *os.get_exec_path(), "/opt/homebrew/bin", "/usr/local/bin"]
    return shutil.which("sinew", path=os.pathsep.join(folders))


CLASSES = (Preferences, Choices)
