"""Measures UV atlases and draws textured models, sharing nothing with Sinew's code."""

import io

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from solids import components, normals


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def cross2(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def fragments(corners, side):
    """For each pixel whose middle is strictly inside a triangle: the triangle, the pixel and the corners' shares."""
    low = np.clip(np.ceil(corners.min(1) - 0.5), 0, side).astype(int)
    size = np.maximum(np.clip(np.floor(corners.max(1) - 0.5), -1, side - 1).astype(int) - low + 1, 0)
    counts = size.prod(1)
    owner = np.repeat(np.arange(len(corners)), counts)
    index = np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts)
    place = low[owner] + np.stack([index % size[owner, 0], index // size[owner, 0]], 1)
    rays = corners[owner] - (place + [0.500013, 0.500007])[:, None]  # off any edge that runs through middles
    shares = cross2(rays[:, [1, 2, 0]], rays[:, [2, 0, 1]])
    inside = (shares > 0).all(1) | (shares < 0).all(1)
    return owner[inside], place[inside] @ [1, side], shares[inside] / shares[inside].sum(1, keepdims=True)


def measure(model, side=1024):
    """Charts, fill, Sander's L2 stretch, and the share of covered texels that are covered twice."""
    faces = model.triangles()
    points, uvs = model.points()[faces].astype(float), model.attribute("TEXCOORD_0")[faces].astype(float)
    areas = np.linalg.norm(normals(points), axis=1) / 2
    points, uvs, areas = points[areas > 0], uvs[areas > 0], areas[areas > 0]
    ids = np.unique(np.concatenate([points, uvs], 2).reshape(-1, 5).round(6), axis=0, return_inverse=True)[1]
    ids = ids.reshape(-1, 3)
    labels = components(ids.max() + 1, ids[:, :2].ravel(), ids[:, 1:].ravel())[1][ids[:, 0]]
    (p, q), (a, b) = ((each[:, 1] - each[:, 0], each[:, 2] - each[:, 0]) for each in (uvs, points))
    doubled = cross2(p, q)
    squares = ((a * q[:, 1:] - b * p[:, 1:]) ** 2 + (b * p[:, :1] - a * q[:, :1]) ** 2).sum(1) / 2
    scale = abs(doubled).sum() / 2 / areas.sum()
    stretch = np.minimum(squares * scale / np.maximum(doubled**2, 1e-40), 100)  # no one sliver decides it
    owner, pixel, _ = fragments(uvs * side, side)
    layers, chart = np.bincount(pixel, minlength=side * side), np.full(side * side, -1)
    chart[pixel] = labels[owner]
    return {
        "charts": len(set(labels)),
        "fill": (layers > 0).mean(),
        "overlap": (layers > 1).sum() / (layers > 0).sum(),
        "stretch": np.sqrt(np.average(stretch, weights=areas)),
        "mirrored": areas[doubled > 0].sum() / areas.sum(),
        "picture": chart.reshape(side, side),
    }


def texture(model, use):
    image = model.json["images"][model.json["textures"][use["index"]]["source"]]
    return np.asarray(Image.open(io.BytesIO(model.view(image["bufferView"]))).convert("RGBA"), "f4") / 255


def sample(pixels, uvs):
    places = (uvs * pixels.shape[1::-1] - 0.5).T[::-1]
    return np.stack([map_coordinates(pixels[..., c], places, order=1, mode="grid-wrap") for c in range(4)], 1)


def add_texture(model, pixels):
    """Returns what a material names it by."""
    data = io.BytesIO()
    Image.fromarray(np.uint8(np.clip(pixels, 0, 1) * 255 + 0.5)).save(data, "PNG")
    accessor = model.add_array(np.frombuffer(data.getvalue(), "u1"), "u1")
    view = model.json["accessors"].pop(accessor)["bufferView"]
    model.json.setdefault("images", []).append({"bufferView": view, "mimeType": "image/png"})
    model.json.setdefault("textures", []).append({"source": len(model.json["images"]) - 1})
    return {"index": len(model.json["textures"]) - 1}


class Surface:
    """A model's base colour, in sRGB, and shading normal at any place on its triangles."""

    def __init__(self, model):
        self.model, self.faces = model, model.triangles()
        self.corners = model.points()[self.faces].astype(float)
        self.parts, self.textures, first = [], {}, 0
        for _, primitive in model.primitives():
            arrays = {kind: model.array(index) for kind, index in primitive["attributes"].items()}
            faces = model.array(primitive["indices"]).reshape(-1, 3).astype(int)
            local = np.c_[arrays["POSITION"], np.ones(len(arrays["POSITION"]))][faces.ravel()]
            world = self.corners[first : first + len(faces)].reshape(-1, 3)
            turn = np.eye(3) + np.linalg.lstsq(local, world - local[:, :3], rcond=None)[0][:3]
            self.parts.append((first, faces, arrays, turn, primitive.get("material")))
            first += len(faces)

    def _read(self, use, blend):
        if use["index"] not in self.textures:
            self.textures[use["index"]] = texture(self.model, use)
        return sample(self.textures[use["index"]], blend(f"TEXCOORD_{use.get('texCoord', 0)}"))

    def at(self, triangles, shares):
        colors, bent = np.ones((len(triangles), 3)), unit(normals(self.corners))[triangles]
        for first, faces, arrays, turn, index in self.parts:
            own = (triangles >= first) & (triangles < first + len(faces))

            def blend(kind):
                values = arrays[kind][faces[triangles[own] - first]]
                whole = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
                return np.einsum("nk,nkc->nc", shares[own], values) / whole

            material = {} if index is None else self.model.json["materials"][index]
            surface = material.get("pbrMetallicRoughness", {})
            color = np.array(surface.get("baseColorFactor", [1, 1, 1])[:3], float)
            if "baseColorTexture" in surface:
                stored = self._read(surface["baseColorTexture"], blend)[:, :3]
                color = color * np.where(stored < 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
            colors[own] = color * blend("COLOR_0")[:, :3] if "COLOR_0" in arrays else color
            if "NORMAL" in arrays:
                normal = blend("NORMAL")
                if "normalTexture" in material and "TANGENT" in arrays:
                    bump, tangent = self._read(material["normalTexture"], blend) * 2 - 1, blend("TANGENT")
                    bitangent = np.cross(normal, tangent[:, :3]) * tangent[:, 3:]
                    normal = tangent[:, :3] * bump[:, :1] + bitangent * bump[:, 1:2] + normal * bump[:, 2:3]
                bent[own] = unit(normal @ turn)
        return np.where(colors < 0.0031308, colors * 12.92, 1.055 * abs(colors) ** (1 / 2.4) - 0.055), bent

    def draw(self, angle, frame, side):
        """Lit from the viewer's upper left, with two samples a pixel each way. `frame` is the points to fit in."""
        cosine, sine, fine = np.cos(angle), np.sin(angle), 2 * side
        turn = np.array([[cosine, 0, sine], [0, -1, 0], [-sine, 0, cosine]])
        middle = (frame.min(0) + frame.max(0)) / 2
        seen = (self.corners - middle) @ turn * (0.49 * fine / abs((frame - middle) @ turn)[:, :2].max()) + fine / 2
        owner, pixel, shares = fragments(seen[..., :2], fine)
        order = np.argsort((seen[owner, :, 2] * shares).sum(1))
        front = np.full(fine * fine, -1)
        front[pixel[order]] = order
        shown = front[front >= 0]
        colors, bent = self.at(owner[shown], shares[shown])
        bent = bent @ turn
        light = np.clip(bent * np.where(bent[:, 2:] < -0.2, -1, 1) @ unit(np.array([-0.4, -0.5, 0.75])), 0, 1)
        picture = np.zeros((fine * fine, 4))
        picture[front >= 0] = np.c_[colors * (0.25 + 0.75 * light[:, None]) ** (1 / 2.2), np.ones(len(shown))]
        return picture.reshape(side, 2, side, 2, 4).mean((1, 3))


def similarity(source, other):
    """Mean SSIM (Wang 2004) of two pictures' colours, inside the first one's silhouette."""

    def blur(values):
        return gaussian_filter(values, (1.5, 1.5, 0), truncate=3.5)

    a, b = source[..., :3], other[..., :3]
    mean_a, mean_b = blur(a), blur(b)
    spreads, shared = blur(a * a + b * b) - mean_a**2 - mean_b**2, blur(a * b) - mean_a * mean_b
    scores = (
        (2 * mean_a * mean_b + 1e-4) * (2 * shared + 9e-4) / ((mean_a**2 + mean_b**2 + 1e-4) * (spreads + 9e-4))
    )
    return scores[source[..., 3] == 1].mean()


def pattern(points, waves=9):
    """Linear colours in blotches with fairly sharp edges, so many across the model."""
    phases = (points - points.min(0)) / np.ptp(points, axis=0).max() * 2 * np.pi * waves
    mixed = np.sin(phases @ [[1, 0.3, -0.7], [0.4, 1.1, 0.5], [-0.3, 0.6, 1]] + np.sin(phases[:, [1, 2, 0]] * 0.7))
    return (0.45 + 0.4 * np.tanh(3 * mixed)).astype("f4")


def paint(model, colors):
    """Gives the model vertex colours, and no material."""
    for _, primitive in model.primitives():
        count = model.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
        primitive["attributes"]["COLOR_0"], colors = model.add_array(colors[:count]), colors[count:]
        primitive.pop("material", None)
    return model
