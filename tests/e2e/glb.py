"""A small GLB reader and editor that shares nothing with Sinew's, for checking outputs and making inputs."""

import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

SCALARS = {5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def apply(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def matrix_of(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(rotation).as_matrix() * scale
    matrix[:3, 3] = translation
    return matrix


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + length])
        self.binary = bytearray(data[28 + length:])
        self.nodes = self.json["nodes"]

    def save(self, path):
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.json).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.binary + bytes(-len(self.binary) % 4))]
        body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks)
        path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)
        return path

    def view(self, index):
        view = self.json["bufferViews"][index]
        return bytes(self.binary[view.get("byteOffset", 0):][:view["byteLength"]])

    def array(self, index):
        accessor = self.json["accessors"][index]
        width = WIDTHS[accessor["type"]]
        return np.frombuffer(self.view(accessor["bufferView"]), SCALARS[accessor["componentType"]],
                             accessor["count"] * width, accessor.get("byteOffset", 0)).reshape(-1, width).copy()

    def add_array(self, values, scalar="f4"):
        values = np.ascontiguousarray(values, scalar).reshape(len(values), -1)
        self.binary += bytes(-len(self.binary) % 4)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": values.nbytes})
        self.binary += values.tobytes()
        finite = np.nan_to_num(values)
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "count": len(values),
            "componentType": next(code for code, name in SCALARS.items() if name == scalar),
            "type": next(name for name, width in WIDTHS.items() if width == values.shape[1]),
            "min": finite.min(axis=0).tolist(), "max": finite.max(axis=0).tolist(),
        })
        return len(self.json["accessors"]) - 1

    def images(self):
        return [self.view(image["bufferView"]) for image in self.json["images"]]

    # Nodes

    @property
    def roots(self):
        return self.json["scenes"][0]["nodes"]

    def node(self, name):
        return next(n for n, node in enumerate(self.nodes) if node.get("name") == name)

    def parent(self, child):
        return next((n for n, node in enumerate(self.nodes) if child in node.get("children", [])), None)

    def add_node(self, parent=None, **fields):
        self.nodes.append(fields)
        (self.roots if parent is None else self.nodes[parent].setdefault("children", [])).append(len(self.nodes) - 1)
        return len(self.nodes) - 1

    def put_under(self, **transform):
        self.nodes.append({"children": self.roots[:], **transform})
        self.roots[:] = [len(self.nodes) - 1]

    def world(self):
        worlds = np.zeros((len(self.nodes), 4, 4))

        def walk(n, above):
            node = self.nodes[n]
            local = matrix_of(**{key: node[key] for key in ("translation", "rotation", "scale") if key in node})
            worlds[n] = above @ local
            for child in node.get("children", []):
                walk(child, worlds[n])

        for root in self.roots:
            walk(root, np.eye(4))
        return worlds

    def set_world(self, worlds):
        """Places the nodes given as a dictionary of matrices with no shear, parents first."""
        for n, world in worlds.items():
            parent = self.parent(n)
            local = world if parent is None else np.linalg.inv(self.world()[parent]) @ world
            scale = np.linalg.norm(local[:3, :3], axis=0)
            self.nodes[n].update(translation=local[:3, 3].tolist(), scale=scale.tolist(),
                                 rotation=Rotation.from_matrix(local[:3, :3] / scale).as_quat().tolist())

    def below(self, n):
        """The node and all under it."""
        return [n] + [each for child in self.nodes[n].get("children", []) for each in self.below(child)]

    # The rig

    @property
    def joints(self):
        return self.json["skins"][0]["joints"]

    @property
    def names(self):
        return [self.nodes[n]["name"] for n in self.joints]

    def role(self, n):
        return self.nodes[n].get("extras", {}).get("sinew", {}).get("role")

    def joint(self, role):
        return next(n for n in self.joints if self.role(n) == role)

    def place(self, role):
        return self.world()[self.joint(role), :3, 3]

    def inverse_binds(self, skin=0):
        return self.array(self.json["skins"][skin]["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)

    def set_inverse_binds(self, matrices, skin=0):
        matrices = np.array(matrices)
        matrices[:, 3] = [0, 0, 0, 1]
        self.json["skins"][skin]["inverseBindMatrices"] = self.add_array(matrices.transpose(0, 2, 1))

    def bind_at_rest(self):
        self.set_inverse_binds(np.linalg.inv(self.world()[self.joints]))

    # Geometry: each gives the named object's, or that of all in the scene, in the order of their names.

    def primitives(self, name=None):
        shown = sorted((n for root in self.roots for n in self.below(root) if "mesh" in self.nodes[n]),
                       key=lambda n: self.nodes[n].get("name", ""))
        return [(n, primitive) for n in shown if name in (None, self.nodes[n].get("name"))
                for primitive in self.json["meshes"][self.nodes[n]["mesh"]]["primitives"]]

    def attribute(self, kind, name=None):
        return np.concatenate([self.array(primitive["attributes"][kind]) for _, primitive in self.primitives(name)])

    def triangles(self, name=None):
        parts, first = [], 0
        for _, primitive in self.primitives(name):
            parts.append(self.array(primitive["indices"]).reshape(-1, 3).astype(int) + first)
            first += self.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
        return np.concatenate(parts)

    def _weights(self, n, primitive):
        attributes, joints = primitive["attributes"], self.json["skins"][self.nodes[n]["skin"]]["joints"]
        dense = np.zeros((len(self.array(attributes["POSITION"])), len(joints)), "f4")
        for index in (key[len("JOINTS_"):] for key in attributes if key.startswith("JOINTS_")):
            np.add.at(dense, (np.arange(len(dense))[:, None], self.array(attributes["JOINTS_" + index])),
                      self.array(attributes["WEIGHTS_" + index]))
        return dense

    def weights(self, name=None):
        """Vertices by joints."""
        return np.concatenate([self._weights(*each) for each in self.primitives(name)])

    def set_weights(self, dense, name=None, slots=4, shuffle=False):
        for _, primitive in self.primitives(name):
            count = self.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
            own, dense = dense[:count], dense[count:]
            joints = np.argsort(-own, axis=1, kind="stable")[:, :slots]
            joints = np.random.default_rng(0).permuted(joints, axis=1) if shuffle else joints
            amounts = np.take_along_axis(own, joints, axis=1)
            for index in range(slots // 4):
                four = slice(4 * index, 4 * index + 4)
                primitive["attributes"][f"JOINTS_{index}"] = self.add_array((joints * (amounts > 0))[:, four], "u2")
                primitive["attributes"][f"WEIGHTS_{index}"] = self.add_array(amounts[:, four])

    def share(self, node, name=None):
        """How much of each vertex follows a joint or those under it."""
        return self.weights(name)[:, np.isin(self.joints, self.below(node))].sum(axis=1)

    def points(self, name=None, turns=()):
        """In world space, after each (node, world rotation vector) of `turns` in order."""
        worlds, parts = self.world(), []
        for node, vector in turns:
            about = matrix_of(worlds[node, :3, 3], Rotation.from_rotvec(vector).as_quat())
            worlds[self.below(node)] = about @ matrix_of(-worlds[node, :3, 3]) @ worlds[self.below(node)]
        for n, primitive in self.primitives(name):
            local, skin = self.array(primitive["attributes"]["POSITION"]), self.nodes[n].get("skin")
            if skin is None:
                parts.append(apply(worlds[n], local))
                continue
            matrices = worlds[self.json["skins"][skin]["joints"]] @ self.inverse_binds(skin)
            # Not `@`: OpenBLAS rounds some rows differently, which would part the copies of a vertex.
            blended = np.einsum("vj,jab->vab", self._weights(n, primitive), matrices)
            parts.append(np.einsum("vij,vj->vi", blended[:, :3, :3], local) + blended[:, :3, 3])
        return np.concatenate(parts)

    def change(self, kind, function, name=None):
        for _, primitive in self.primitives(name):
            primitive["attributes"][kind] = self.add_array(function(self.array(primitive["attributes"][kind])))

    def keep_triangles(self, choose, name=None):
        """`choose` takes each triangle's three points. The vertices are split at every edge."""
        for _, primitive in self.primitives(name):
            attributes, triangles = primitive["attributes"], self.array(primitive["indices"]).reshape(-1, 3)
            corners = triangles[choose(self.array(attributes["POSITION"])[triangles])].ravel()
            for kind, index in attributes.items():
                values = self.array(index)
                attributes[kind] = self.add_array(values[corners], values.dtype.str[1:])
            primitive["indices"] = self.add_array(np.arange(len(corners)), "u4")
