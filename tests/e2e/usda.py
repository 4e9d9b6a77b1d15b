"""A reader of the USD text that Sinew writes, which poses its meshes by UsdSkel's rules. Matrices act on columns."""

import ast
import re

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from glb import apply, matrix_of


class Prim(dict):
    """Its properties by name. Time samples are under NAME.timeSamples."""

    def __init__(self, kind, path, parent):
        self.kind, self.path, self.parent = kind, path, parent

    def at(self, name, time, default=None):
        samples = self.get(name + ".timeSamples")
        if not samples:
            return np.array(self.get(name, default), float)
        low = max((each for each in samples if each <= time), default=min(samples))
        high = min((each for each in samples if each >= time), default=max(samples))
        a, b, share = np.array(samples[low], float), np.array(samples[high], float), (time - low) / (high - low or 1)
        if a.shape[-1] != 4 or "Weights" in name:
            return a + share * (b - a) if high > low else a
        pairs = zip(a.reshape(-1, 4), b.reshape(-1, 4))
        turns = [Slerp([0, 1], Rotation.from_quat(pair))(share if high > low else 0).as_quat() for pair in pairs]
        return np.reshape(turns, a.shape)

    def world(self, time):
        parts = (self.at("xformOp:" + name, time, rest) for name, rest in OPS.items())
        return (self.parent.world(time) if self.parent is not None else np.eye(4)) @ transform(*parts)


OPS = {"translate": (0, 0, 0), "orient": (1, 0, 0, 0), "scale": (1, 1, 1)}


def transform(translation, rotation, scale):
    return matrix_of(translation, np.roll(rotation, -1), scale)


def value_of(text):
    text = re.sub(r" \((elementSize|interpolation) = .*\)$", "", text)
    return ast.literal_eval(re.sub(r"<(/[^>]*)>|^@+(.*?)@+$", lambda match: repr(match[1] or match[2]), text))


class Stage:
    def __init__(self, text):
        self.settings, self.prims = Prim("", "", None), {}
        prim, block = self.settings, None
        for line in map(str.strip, text.split("\n")[1:]):
            if match := re.match(r'def (\w+) "([A-Za-z_]\w*)"', line, re.ASCII):
                prim = Prim(match[1], f"{prim.path}/{match[2]}", prim)
                assert self.prims.setdefault(prim.path, prim) is prim
            elif line == "}":
                prim, block = (prim, None) if block is not None else (prim.parent, None)
            elif block is not None:
                block.update(ast.literal_eval("{" + line + "}") if line[0].isdigit() else {})
            elif " = " in line:
                declaration, value = line.split(" = ", 1)
                block = {} if value == "{" else None
                prim[declaration.split()[-1]] = block if value == "{" else value_of(value)
            else:
                assert line in ("", "(", ")", "{") or " outputs:" in line, line
        assert prim is self.settings

    def all(self, kind):
        return [prim for prim in self.prims.values() if prim.kind == kind]

    def _skinning(self, skeleton, time):
        animation, worlds = self.prims.get(skeleton.get("skel:animationSource"), {}), {"": skeleton.world(time)}
        locals_ = np.transpose(skeleton["restTransforms"], (0, 2, 1))
        if "joints" in animation:
            assert animation["joints"] == skeleton["joints"]
            parts = (animation.at(name, time) for name in ("translations", "rotations", "scales"))
            locals_ = [transform(*each) for each in zip(*parts)]
        for path, local in zip(skeleton["joints"], locals_, strict=True):
            worlds[path] = worlds[path.rpartition("/")[0]] @ local
        binds = np.transpose(skeleton["bindTransforms"], (0, 2, 1))
        return [worlds[path] for path in skeleton["joints"]] @ np.linalg.inv(binds)

    def _posed(self, mesh, time):
        points, skeleton = np.array(mesh["points"], float), self.prims.get(mesh.get("skel:skeleton"))
        for name, path in zip(mesh.get("skel:blendShapes", []), mesh.get("skel:blendShapeTargets", [])):
            animation, shape = self.prims[skeleton["skel:animationSource"]], self.prims[path]
            weight = animation.at("blendShapeWeights", time)[animation["blendShapes"].index(name)]
            points[shape["pointIndices"]] += weight * np.array(shape["offsets"])
        if "primvars:skel:jointIndices" not in mesh:
            return apply(mesh.world(time), points)
        rows = len(points) if len(mesh["primvars:skel:jointIndices"]) > 1 else 1
        joints, weights = (
            np.reshape(mesh["primvars:skel:joint" + each], (rows, -1)) for each in ("Indices", "Weights")
        )
        blended = (self._skinning(skeleton, time)[joints] * weights[:, :, None, None]).sum(axis=1)
        points = apply(np.transpose(mesh["primvars:skel:geomBindTransform"]), points)
        return (blended[:, :3, :3] @ points[:, :, None])[:, :, 0] + blended[:, :3, 3]

    def points(self, seconds):
        """In metres, with +Y up."""
        time = seconds * self.settings.get("timeCodesPerSecond", 24)
        points = np.concatenate([self._posed(mesh, time) for mesh in self.all("Mesh")]) * self.settings["metersPerUnit"]
        return points[:, [0, 2, 1]] * [1, 1, -1] if self.settings["upAxis"] == "Z" else points
