"""The operators of a control rig. The rig works without them."""

from typing import Any

from bpy.props import BoolProperty, StringProperty

from . import actions, controls
from .controls import snapping
from .operators import Named
from .snapshot import Refusal


class Switch(Named):
    """Change between IK and FK, and keep the limb where it is"""

    bl_idname, bl_label, bl_options = "sinew.switch", "Switch IK and FK", {"UNDO"}
    limb: StringProperty(description="The name of its IK control")
    ik: BoolProperty()

    def act(self, context: Any) -> None:
        armature = self.armature(context)
        if snapping.LIMB not in armature.pose.bones.get(self.limb, {}):
            raise Refusal(f"{armature.name} has no IK control named {self.limb}")
        snapping.switch(armature, armature.pose.bones[self.limb], self.ik)


class Bake(Named):
    """Key what the controls do in this action on the skeleton itself, and remove them, for a clean export"""

    bl_idname, bl_label, bl_options = "sinew.bake", "Bake to Skeleton", {"UNDO"}

    def act(self, context: Any) -> None:
        armature = self.armature(context)
        if armature.animation_data and armature.animation_data.action:
            actions.bake(armature)
        controls.remove(armature)


CLASSES = (Switch, Bake)
