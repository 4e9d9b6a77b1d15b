"""As much of GLB as Sinew and the add-on say to each other. Blender's own importer and exporter would hold up the
interface, and lose quads and the order of vertices. Nothing here touches Blender, so any thread may use it."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

SCALARS = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TO_GLTF = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)  # from Z up to Y up


def carry(matrix: Any, points: Any) -> Any:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


class Glb:
    def __init__(self, path: Path | None = None) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = bytearray()
        if path:
            data = path.read_bytes()
            (length,) = struct.unpack_from("<I", data, 12)
            self.json, self.binary = json.loads(data[20 : 20 + length]), bytearray(data[28 + length :])

    def save(self, path: Path) -> None:
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.json).encode()
        chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": self.binary + bytes(-len(self.binary) % 4)}
        body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks.items())
        path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def add_bytes(self, data: bytes) -> int:
        self.binary += bytes(-len(self.binary) % 4)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data
        return view

    def add_array(self, values: Any, scalar: str = "f4") -> int:
        values = np.ascontiguousarray(values, scalar).reshape(len(values), -1)
        accessor = {
            "bufferView": self.add_bytes(values.tobytes()),
            "count": len(values),
            "componentType": next(code for code, name in SCALARS.items() if name == scalar),
            "type": next(name for name, width in WIDTHS.items() if width == values.shape[1]),
        }
        return self.add("accessors", accessor)

    def bytes_of(self, view: int) -> bytes:
        start = self.json["bufferViews"][view].get("byteOffset", 0)
        return bytes(self.binary[start : start + self.json["bufferViews"][view]["byteLength"]])

    def _rows(self, place: dict[str, Any], scalar: str, count: int, width: int) -> Any:
        view, size = self.json["bufferViews"][place["bufferView"]], np.dtype(scalar).itemsize
        start = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        return np.ndarray((count, width), scalar, self.binary, start, (view.get("byteStride", size * width), size))

    def array(self, index: int) -> Any:
        accessor = self.json["accessors"][index]
        scalar, width = SCALARS[accessor["componentType"]], WIDTHS[accessor["type"]]
        values = np.zeros((accessor["count"], width), scalar)
        if "bufferView" in accessor:
            values[:] = self._rows(accessor, scalar, len(values), width)
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], SCALARS[sparse["indices"]["componentType"]], sparse["count"], 1)
            values[rows.ravel()] = self._rows(sparse["values"], scalar, sparse["count"], width)
        return np.maximum(values / np.iinfo(scalar).max, -1) if accessor.get("normalized") else values

    def primitives(self, name: str) -> list[dict[str, Any]]:
        node = next(node for node in self.json["nodes"] if node.get("name") == name and "mesh" in node)
        return self.json["meshes"][node["mesh"]]["primitives"]

    def attribute(self, name: str, kind: str) -> Any:
        """Of all the vertices of the object of that name."""
        return np.concatenate([self.array(each["attributes"][kind]) for each in self.primitives(name)])

    def joint_names(self) -> list[str]:
        return [self.json["nodes"][node]["name"] for node in self.json["skins"][0]["joints"]]

    def joint_frames(self) -> Any:
        """At rest, in Blender's axes."""
        inverses = self.array(self.json["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        return TO_GLTF.T @ np.linalg.inv(inverses)
