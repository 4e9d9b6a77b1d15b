"""Writes a snapshot as a GLB file, in world space. It touches nothing of Blender's, and runs on a worker's thread."""

from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from .glb import TO_GLTF, Glb, carry
from .materials import add_material
from .snapshot import Piece, Snapshot


def fans(sizes: Any) -> tuple[Any, Any]:
    """The corners of each triangle, and its face."""
    faces = np.repeat(np.arange(len(sizes)), sizes - 2)
    firsts = (np.cumsum(sizes) - sizes)[faces]
    steps = np.arange(len(faces)) - (np.cumsum(sizes - 2) - (sizes - 2))[faces]
    return np.stack([firsts, firsts + steps + 1, firsts + steps + 2], axis=1), faces


def vertices_of(piece: Piece, corners: Any) -> tuple[Any, dict[str, Any], Any]:
    """The point of each vertex, what else differs by corner, and each corner's vertex."""
    varying = {kind: piece.extras[kind][corners] for kind in ("TEXCOORD_0", "COLOR_0") if kind in piece.extras}
    if not piece.extras:
        return np.arange(len(piece.points)), {}, piece.corners[corners]
    # A corner shares the vertex of one of its point's, if they are alike. Sorting whole rows would hold Python's lock.
    points, own = piece.corners[corners], np.arange(len(corners))
    leaders = np.zeros(len(piece.points), int)
    leaders[points] = own
    shared = leaders[points]
    for values in varying.values():
        shared = np.where((values == values[shared]).all(axis=1), shared, own)
    firsts, indices = np.unique(shared, return_inverse=True)
    return points[firsts], {kind: each[firsts] for kind, each in varying.items()}, indices


def primitive_of(file: Glb, piece: Piece, corners: Any, sizes: Any) -> dict[str, Any]:
    matrix = TO_GLTF @ piece.matrix
    points, values, indices = vertices_of(piece, corners)
    values["POSITION"] = carry(matrix, piece.points[points])
    if "NORMAL" in piece.extras:
        normals = piece.extras["NORMAL"][points] @ np.linalg.pinv(matrix[:3, :3])
        values["NORMAL"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    attributes = {kind: file.add_array(each) for kind, each in values.items()}
    if piece.weights is not None:
        attributes["JOINTS_0"] = file.add_array(piece.joints[points], "u2")
        attributes["WEIGHTS_0"] = file.add_array(piece.weights[points])
    runs = [number for size, run in groupby(sizes.tolist()) for number in (size, len(list(run)))]
    return {"attributes": attributes, "indices": file.add_array(indices, "u4"), "extras": {"sinew": {"faces": runs}}}


def add_piece(file: Glb, piece: Piece) -> None:
    triangles, faces = fans(piece.sizes)
    if np.linalg.det(piece.matrix) < 0:  # each face's corners, backwards
        ends = np.cumsum(piece.sizes)
        triangles = (2 * ends - piece.sizes - 1)[faces, None] - triangles
    slots, primitives = piece.extras.get("slots", np.zeros_like(piece.sizes)), []
    for slot in np.unique(slots):
        primitives.append(
            primitive_of(file, piece, triangles[slots[faces] == slot].ravel(), piece.sizes[slots == slot])
        )
        if slot < len(piece.looks):
            primitives[-1]["material"] = add_material(file, piece.looks[slot], "TEXCOORD_0" in piece.extras)
    node = {"name": piece.key, "mesh": file.add("meshes", {"primitives": primitives})}
    file.json["scenes"][0]["nodes"].append(file.add("nodes", node | ({"skin": 0} if "skins" in file.json else {})))


def add_skeleton(file: Glb, snapshot: Snapshot) -> None:
    frames = TO_GLTF @ np.array([joint.frame for joint in snapshot.joints])
    for joint, frame in zip(snapshot.joints, frames):
        local = frame if joint.parent < 0 else np.linalg.inv(frames[joint.parent]) @ frame
        extras = {"extras": {"sinew": {"role": joint.role}}} if joint.role else {}
        node = file.add("nodes", {"name": joint.name, "matrix": local.T.ravel().tolist(), **extras})
        if joint.parent < 0:
            file.json["scenes"][0]["nodes"].append(node)
        else:
            file.json["nodes"][joint.parent].setdefault("children", []).append(node)
    inverses = file.add_array(np.linalg.inv(frames).transpose(0, 2, 1))
    file.add("skins", {"joints": list(range(len(frames))), "inverseBindMatrices": inverses})


def write(snapshot: Snapshot, path: Path) -> None:
    file = Glb()
    file.json["extras"] = {"sinew": {"version": 1, **({"plan": snapshot.plan} if snapshot.plan else {})}}
    if snapshot.joints:
        add_skeleton(file, snapshot)
    for piece in snapshot.pieces:
        add_piece(file, piece)
    file.save(path)
