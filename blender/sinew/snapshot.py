"""Copies objects out of Blender. That can be done on its own thread alone, so the slow parts are generators, which
the queue runs a slice at a time."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generator, Iterator

import bpy
import numpy as np
from mathutils import Matrix

from . import roles
from .materials import Look, look_of

COSMETIC = {"ARMATURE", "SUBSURF", "MULTIRES", "BEVEL", "WEIGHTED_NORMAL", "EDGE_SPLIT", "TRIANGULATE"}
SLICE = 2000  # vertices
INFLUENCES = 4


class Refusal(Exception):
    """Its text is for the user."""


class Handle:
    """Finds an object again after it was renamed, or after an undo. Blender's own reference could then crash it."""

    def __init__(self, thing: Any) -> None:
        self.name, self.address, self.data = thing.name, thing.as_pointer(), thing.data.name

    def find(self) -> Any:
        same = (o for o in bpy.data.objects if o.as_pointer() == self.address and o.data and o.data.name == self.data)
        thing = next(same, None) or bpy.data.objects.get(self.name)
        return thing if thing and thing.users_scene else None

    def get(self) -> Any:
        if not (thing := self.find()):
            raise Refusal(f"{self.name} was deleted meanwhile")
        return thing


@dataclass
class Piece:
    """A mesh object as it was."""

    handle: Handle
    key: str  # its node's name in the file
    matrix: Any
    own_count: int | None  # of its vertices, if `points` are those and not its modifiers' result
    points: Any = None  # in the object's space
    corners: Any = None
    sizes: Any = None  # of the faces
    joints: Any = None
    weights: Any = None
    extras: dict[str, Any] = field(default_factory=dict)  # `slots` by face, `NORMAL` by point, and more by corner
    looks: list[Look] = field(default_factory=list)


@dataclass
class Joint:
    name: str
    parent: int  # or -1
    frame: Any  # in the world, with no scale
    role: str | None


@dataclass
class Snapshot:
    pieces: list[Piece]
    joints: list[Joint]
    plan: str | None


def column(rows: Any, name: str, width: int = 1, scalar: str = "f4") -> Any:
    values = np.empty(len(rows) * width, scalar)
    rows.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def armature_of(thing: Any) -> Any:
    if thing is None or thing.type == "ARMATURE":
        return thing
    return next((each.object for each in thing.modifiers if each.type == "ARMATURE" and each.object), None)


def meshes_of(armature: Any) -> list[Any]:
    return [each for each in bpy.context.scene.objects if each.type == "MESH" and armature_of(each) == armature]


def is_mirrored(thing: Any) -> bool:
    return any(each.type == "MIRROR" and each.show_viewport for each in thing.modifiers)


def is_reshaped(thing: Any) -> bool:
    return any(each.show_viewport and each.type not in COSMETIC for each in thing.modifiers)


@contextmanager
def unposed(thing: Any) -> Iterator[None]:
    posing = [each for each in thing.modifiers if each.type == "ARMATURE" and each.show_viewport]
    for each in posing:
        each.show_viewport = False
    try:
        yield
    finally:
        for each in posing:
            each.show_viewport = True


def take_joints(armature: Any) -> list[Joint]:
    """With a marker at each tip, since a file's joints have no length."""
    bones = roles.own_bones(armature)
    places = {bone.name: place for place, bone in enumerate(bones)}
    joints, ends = [], []
    for bone in bones:
        at, turn, _ = (armature.matrix_world @ bone.matrix_local).decompose()
        role, parent = bone.get(roles.ROLE), places.get(bone.parent.name, -1) if bone.parent else -1
        joints.append(Joint(bone.name, parent, np.array(Matrix.LocRotScale(at, turn, None)), role))
        if bone.get(roles.HAS_END) or not (role or bone.children):
            tip = np.array(Matrix.LocRotScale(armature.matrix_world @ bone.tail_local, turn, None))
            ends.append(Joint(f"{bone.name}_end", places[bone.name], tip, role and f"{roles.split(role)[0]}.end"))
    return joints + ends


def take_look(piece: Piece, mesh: Any) -> Iterator[None]:
    piece.extras["slots"] = column(mesh.polygons, "material_index", scalar="i4")
    piece.looks = [look_of(slot.material) for slot in piece.handle.get().material_slots]
    if column(mesh.polygons, "use_smooth", scalar="?").any():
        piece.extras["NORMAL"] = column(mesh.vertex_normals, "vector", 3)
    name = mesh.name
    yield
    mesh = bpy.data.meshes[name]
    if mesh.uv_layers.active:
        piece.extras["TEXCOORD_0"] = column(mesh.uv_layers.active.data, "uv", 2) * (1, -1) + (0, 1)
    if (colours := mesh.color_attributes.active_color) and (not piece.looks or any(k.painted for k in piece.looks)):
        values = column(colours.data, "color", 4)
        piece.extras["COLOR_0"] = values[piece.corners] if colours.domain == "POINT" else values


def take_weights(piece: Piece, mesh_name: str, joints: list[Joint]) -> Iterator[None]:
    places = {joint.name: place for place, joint in enumerate(joints)}
    groups = {group.index: places[group.name] for group in piece.handle.get().vertex_groups if group.name in places}
    table = np.zeros((len(piece.points), INFLUENCES, 2), "f4")
    for first in range(0, len(table), SLICE):
        for vertex in bpy.data.meshes[mesh_name].vertices[first : min(first + SLICE, len(table))]:
            pairs = sorted(((g.weight, groups[g.group]) for g in vertex.groups if g.group in groups), reverse=True)
            if pairs:
                table[vertex.index, : min(len(pairs), INFLUENCES)] = pairs[:INFLUENCES]
        yield
    table[table[:, 0, 0] == 0, 0, 0] = 1
    piece.weights, piece.joints = table[..., 0] / table[..., 0].sum(axis=1, keepdims=True), table[..., 1]


def take_piece(handle: Handle, key: str, joints: list[Joint], with_look: bool) -> Generator[None, None, Piece]:
    thing = handle.get()
    thing.update_from_editmode()
    mesh, is_copy = thing.data, is_reshaped(thing)
    if is_copy:
        with unposed(thing):
            mesh = bpy.data.meshes.new_from_object(thing.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    name = mesh.name
    try:
        piece = Piece(handle, key, np.array(thing.matrix_world), None if is_copy else len(mesh.vertices))
        piece.points = column(mesh.vertices, "co", 3)
        piece.corners = column(mesh.loops, "vertex_index", scalar="i4")
        piece.sizes = column(mesh.polygons, "loop_total", scalar="i4")
        if not len(piece.sizes):
            raise Refusal(f"{thing.name} has no faces")
        if with_look:
            yield from take_look(piece, mesh)
        yield
        if joints:
            yield from take_weights(piece, name, joints)
        return piece
    finally:
        if is_copy and name in bpy.data.meshes:
            bpy.data.meshes.remove(bpy.data.meshes[name])


def take(meshes: list[Handle], armature: Handle | None, with_look: bool) -> Generator[None, None, Snapshot]:
    joints = take_joints(armature.get()) if armature else []
    snapshot = Snapshot([], joints, armature.get().data.get(roles.RECORD, {}).get("plan") if armature else None)
    for number, handle in enumerate(meshes):
        key = handle.name if all(joint.name != handle.name for joint in joints) else f"{handle.name} {number}"
        snapshot.pieces.append((yield from take_piece(handle, key, joints, with_look)))
    return snapshot
