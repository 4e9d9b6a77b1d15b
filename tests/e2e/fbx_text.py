"""Writes small ASCII FBX files, as inputs."""

import numpy as np

TICKS = 46186158000
CONSTANT, CONSTANT_NEXT, LINEAR, USER, TCB = 0x2, 0x102, 0x4, 0x408, 0x208
AUTO, MAYA_AUTO, WEIGHTED = 0x108, 0x6108, 0x3000408
WEDGE = [[0, 0, 0], [10, 0, 0], [10, 20, 0], [0, 20, 0], [3, 4, 30]]
FACES = [[0, 3, 2, 1], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]


def array(name, values):
    flat = np.ravel(values).tolist()
    return f"{name}: *{len(flat)} {{\n a: {','.join(map(str, flat))}\n}}\n"


def properties(values):
    lines = []
    for key, value in values.items():
        name = key.replace("Lcl", "Lcl ")
        if isinstance(value, str):
            kind, text = '"KString", "", ""', f'"{value}"'
        elif np.ndim(value):
            kind = f'"{name}", "", "A"' if "Lcl" in name else '"Vector3D", "Vector", ""'
            text = ",".join(map(str, value))
        else:
            whole = '"KTime", "Time", ""' if name.startswith("Local") else '"int", "Integer", ""'
            kind, text = '"double", "Number", ""' if isinstance(value, float) else whole, value
        lines.append(f'P: "{name}", {kind},{text}\n')
    return f"Properties70:  {{\n{''.join(lines)}}}\n"


def layer(kind, mapping, arrays, name=""):
    reference = "IndexToDirect" if len(arrays) > 1 or kind == "Material" else "Direct"
    return (
        f'LayerElement{kind}: 0 {{\nName: "{name}"\nMappingInformationType: "{mapping}"\n'
        f'ReferenceInformationType: "{reference}"\n{"".join(array(*each) for each in arrays.items())}}}\n'
    )


class Scene:
    def __init__(self, **settings):
        axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
        self.settings = {**axes, "UnitScaleFactor": 1.0, "TimeMode": 3, **settings}
        self.objects, self.links, self.template = [], [], {}

    def link(self, child, parent, name=None):
        self.links.append(f'C: "OP",{child},{parent}, "{name}"\n' if name else f'C: "OO",{child},{parent}\n')

    def add(self, record, name, kind, parent=None, body="", on=None, **values):
        made = 2**60 + len(self.objects)
        self.objects.append(f'{record}: {made}, "{record}::{name}", "{kind}" {{\n{body}{properties(values)}}}\n')
        if parent is not None:
            self.link(made, parent, on)
        return made

    def model(self, name, parent=0, kind="Null", **values):
        return self.add("Model", name, kind, parent, "Version: 232\n", DefaultAttributeIndex=0, **values)

    def wedge(self, name="wedge", parent=0, layers="", **values):
        """Returns the model and its geometry."""
        model = self.model(name, parent, "Mesh", **values)
        indices = [index for face in FACES for index in (*face[:-1], ~face[-1])]
        body = array("Vertices", WEDGE) + array("PolygonVertexIndex", indices) + "GeometryVersion: 124\n" + layers
        return model, self.add("Geometry", name, "Mesh", model, body)

    def clip(self, name, seconds=1):
        return self.add("AnimationStack", name, "", LocalStart=0, LocalStop=seconds * TICKS)

    def layer(self, clip, **values):
        return self.add("AnimationLayer", f"layer{len(self.objects)}", "", clip, **values)

    def animate(self, on_layer, target, name, times, rows, flags=LINEAR, data=(0, 0, 0, 0)):
        """`data` is each key's four floats."""
        parts = ["d|X", "d|Y", "d|Z"] if np.ndim(rows) > 1 else [f"d|{name}"]
        node = self.add("AnimationCurveNode", name[4], "", on_layer, **dict.fromkeys(parts, 0.0))
        self.link(node, target, name)
        for part, values in zip(parts, np.reshape(rows, (len(times), -1)).T):
            body = "Default: 0\nKeyVer: 4009\n" + array("KeyTime", [round(time * TICKS) for time in times])
            body += array("KeyValueFloat", values) + array("KeyAttrFlags", [flags])
            body += array("KeyAttrDataFloat", np.array(data, "f4").view("i4")) + array("KeyAttrRefCount", [len(times)])
            self.add("AnimationCurve", "", "", node, body, on=part)

    def text(self):
        kinds = "".join(
            f'ObjectType: "{kind}" {{\nCount: 1\n}}\n'
            for kind in sorted({each.split(":")[0] for each in self.objects} - {"Model"})
        )
        return (
            "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
            f"GlobalSettings:  {{\nVersion: 1000\n{properties(self.settings)}}}\n"
            'Documents:  {\nCount: 1\nDocument: 1, "", "Scene" {\nRootNode: 0\n}\n}\n'
            f'Definitions:  {{\nVersion: 100\n{kinds}ObjectType: "Model" {{\nCount: 1\n'
            f'PropertyTemplate: "FbxNode" {{\n{properties(self.template)}}}\n}}\n}}\n'
            f"Objects:  {{\n{''.join(self.objects)}}}\nConnections:  {{\n{''.join(self.links)}}}\n"
        )

    def save(self, path):
        path.write_text(self.text(), encoding="utf-8")
        return path
