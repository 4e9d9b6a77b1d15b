"""How the controls look: their shapes, their colours by side, and their groups."""

import itertools
import math
from typing import Any

import bpy

from .. import roles
from .kit import Kit

GROUPS = ("Main", "IK", "Detail", "FK", "Mechanism")  # the last two start hidden
COLOURS = {"left": (0.2, 0.6, 1), "right": (1, 0.3, 0.3), "middle": (1, 0.8, 0.15)}

CIRCLE = [(math.cos(k * math.tau / 24), math.sin(k * math.tau / 24)) for k in range(25)]
SQUARE = [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1), (-1, -1)]
LOZENGE = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)]
# Lines through points, in the bone's space.
SHAPES: dict[str, list[list[tuple[float, float, float]]]] = {
    "ring": [[(a, 0, b) for a, b in CIRCLE]],
    "wheel": [[(0, a, b) for a, b in CIRCLE]],
    "compass": [[(a, b, 0) for a, b in CIRCLE], [(-0.25, -0.97, 0), (0, -1.3, 0), (0.25, -0.97, 0)]],
    "box": [[(a, b, z) for a, b in SQUARE] for z in (-0.4, 0.4)] + [[(a, b, -0.4), (a, b, 0.4)] for a, b in SQUARE],
    "diamond": [[(a, b, 0) for a, b in LOZENGE], [(a, 0, b) for a, b in LOZENGE], [(0, a, b) for a, b in LOZENGE]],
    "flag": [[(0, 0, 0), (0, 0, -0.7)], [(0.12 * a, 0, 0.12 * b - 0.82) for a, b in LOZENGE]],
}


def widget(shape: str) -> Any:
    """It is in no scene, so that no export takes it along."""
    name = f"WGT-sinew-{shape}"
    if name not in bpy.data.objects:
        lines, mesh = SHAPES[shape], bpy.data.meshes.new(name)
        ends = list(itertools.accumulate(map(len, lines)))
        edges = [(k - 1, k) for k in range(1, ends[-1]) if k not in ends]
        mesh.from_pydata([point for line in lines for point in line], edges, [])
        bpy.data.objects.new(name, mesh)
    return bpy.data.objects[name]


def paint(colours: Any, side: str) -> None:
    colours.normal, colours.active = COLOURS[side], (1, 1, 1)
    colours.select = [(2 + part) / 3 for part in COLOURS[side]]


def sort_into(armature: Any, bone: Any, group: str, side: str) -> None:
    if hasattr(armature.data, "collections"):  # from Blender 4.0
        collections = armature.data.collections
        collection = collections.get(group) or collections.new(group)
        collection.is_visible = group in GROUPS[:-2]
        for old in list(bone.bone.collections):
            old.unassign(bone.bone)
        collection.assign(bone.bone)
        bone.color.palette = "CUSTOM"
        paint(bone.color.custom, side)
    else:
        groups, name = armature.pose.bone_groups, f"{group} {side}"
        bone.bone_group = groups.get(name) or groups.new(name=name)
        bone.bone_group.color_set = "CUSTOM"
        paint(bone.bone_group.colors, side)
        bone.bone.layers = [layer == GROUPS.index(group) for layer in range(32)]
        armature.data.layers = [layer < len(GROUPS) - 2 for layer in range(32)]


def dress(kit: Kit) -> None:
    for bone in kit.armature.pose.bones:
        side = roles.side(bone.bone.get(roles.ROLE, ""))
        plain = (
            ("Mechanism", side, "", 0) if roles.ADDED in bone.bone else ("FK", side, "ring", 0.25 * bone.bone.length)
        )
        group, side, shape, radius = kit.dress.get(bone.name, plain)
        sort_into(kit.armature, bone, group, side)
        if shape:
            bone.custom_shape, bone.use_custom_shape_bone_size = widget(shape), False
            bone.custom_shape_scale_xyz = [radius] * 3
            bone.custom_shape_translation = (0, bone.bone.length / 2 if group == "FK" or "twist" in bone.name else 0, 0)


def undress(armature: Any) -> None:
    for bone in armature.pose.bones:
        bone.custom_shape = None
        sort_into(armature, bone, GROUPS[0], roles.side(bone.bone.get(roles.ROLE, "")))
