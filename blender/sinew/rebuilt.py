"""Makes an object of each mesh that a command has rebuilt. The old one is hidden, and otherwise left as it was."""

from typing import Any

import bpy
import numpy as np

from .binding import attach, living_pieces, set_weights
from .glb import TO_GLTF, Glb, carry
from .jobs import Job
from .materials import material_from
from .snapshot import Piece


def faces_of(file: Glb, primitive: dict[str, Any]) -> list[list[int]]:
    """A polygon is saved as a run of triangles, each of which adds a corner on a side of those before it."""
    triangles = iter(file.array(primitive["indices"]).reshape(-1, 3).tolist())
    runs, faces = primitive.get("extras", {}).get("sinew", {}).get("faces", []), []
    for size in (size for size, count in zip(runs[::2], runs[1::2]) for _ in range(count)):
        faces.append(face := next(triangles))
        for _ in range(size - 3):
            after, _, corner = next(triangles)
            face.insert(face.index(after), corner)
    return faces + list(triangles)


def rebuild(job: Job, piece: Piece, materials: dict[int, Any]) -> None:
    file, old = job.result, piece.handle.get()
    mesh = bpy.data.meshes.new(f"{old.name} Retopo")
    faces: list[list[int]] = []
    slots: list[int] = []
    first = 0
    for slot, primitive in enumerate(file.primitives(piece.key)):
        faces += [[first + vertex for vertex in face] for face in faces_of(file, primitive)]
        slots += [slot] * (len(faces) - len(slots))
        first += file.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
        if (index := primitive.get("material", -1)) >= 0 and index not in materials:
            materials[index] = material_from(file, index)
        mesh.materials.append(materials.get(index))
    points, firsts, welds = np.unique(file.attribute(piece.key, "POSITION") + 0.0, True, True, axis=0)
    local = carry(np.linalg.pinv(TO_GLTF @ piece.matrix), points)
    faces = [face[::-1] for face in faces] if np.linalg.det(piece.matrix) < 0 else faces
    mesh.from_pydata(local.tolist(), [], [welds.ravel()[face].tolist() for face in faces])
    mesh.polygons.foreach_set("material_index", slots)
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    if all("TEXCOORD_0" in primitive["attributes"] for primitive in file.primitives(piece.key)):
        uvs = file.attribute(piece.key, "TEXCOORD_0")[np.concatenate(faces)] * (1, -1) + (0, 1)
        mesh.uv_layers.new().data.foreach_set("uv", uvs.ravel())
    mesh.validate()
    new = bpy.data.objects.new(mesh.name, mesh)
    old.users_collection[0].objects.link(new)
    new.matrix_world = old.matrix_world
    if job.armature and (armature := job.armature.find()):
        attach(new, armature)
        joints, weights = (file.attribute(piece.key, kind)[firsts] for kind in ("JOINTS_0", "WEIGHTS_0"))
        set_weights(new, armature, file.joint_names(), joints, weights)
    old.hide_set(True)
    old.hide_render = True


def apply_retopo(job: Job) -> None:
    materials: dict[int, Any] = {}
    for piece in living_pieces(job):
        rebuild(job, piece, materials)
    job.note("info", f"{job.said['faces']} faces, of which {job.said['quads']} are quads")
