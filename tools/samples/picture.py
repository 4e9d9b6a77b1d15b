#!/usr/bin/python3
"""Draws GLBs side by side, textured, with their skeletons on top, into one PNG.

It reads what Sinew writes for the samples: triangles with normals, at their rest pose, in world space.
Needs NumPy and Pillow.
"""

import argparse
import io
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Array = NDArray[Any]

MOST_BYTES = 300_000
OVERSAMPLING = 2
MARGIN = 0.05  # of a tile
BACKGROUND = (243, 241, 236)
BONE, OUTLINE = (255, 255, 255), (30, 32, 44)
LIGHT = np.array([-0.36, 0.6, 0.71])  # towards it, in view space
SCALARS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass
class Part:
    points: Array
    normals: Array
    uvs: Array
    triangles: Array
    texture: Array  # rows of RGB


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.tree = json.loads(data[20:20 + size])
        self.binary = data[28 + size:]

    def view(self, index: int) -> bytes:
        view = self.tree["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0):][:view["byteLength"]]

    def array(self, index: int) -> Array:
        accessor = self.tree["accessors"][index]
        scalar, width = np.dtype(SCALARS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        stride = self.tree["bufferViews"][accessor["bufferView"]].get("byteStride", width * scalar.itemsize)
        return np.ndarray((accessor["count"], width), scalar, self.view(accessor["bufferView"]),
                          accessor.get("byteOffset", 0), (stride, scalar.itemsize))

    def texture(self, primitive: dict[str, Any]) -> Array:
        try:
            index = self.tree["materials"][primitive["material"]]["pbrMetallicRoughness"]["baseColorTexture"]["index"]
        except KeyError:
            return np.full((1, 1, 3), 190)
        image = self.tree["images"][self.tree["textures"][index]["source"]]
        return np.asarray(Image.open(io.BytesIO(self.view(image["bufferView"]))).convert("RGB"))

    def parts(self) -> Iterator[Part]:
        for mesh in self.tree["meshes"]:
            for primitive in mesh["primitives"]:
                found = {name: self.array(index) for name, index in primitive["attributes"].items()}
                uvs = found.get("TEXCOORD_0", found["POSITION"][:, :2])
                triangles = self.array(primitive["indices"]).reshape(-1, 3)
                yield Part(found["POSITION"], found["NORMAL"], uvs, triangles, self.texture(primitive))

    def bones(self) -> Iterator[Array]:
        """Each bone's two ends. Those that lead to the eyes are left out, as they would cross the face."""
        nodes = self.tree["nodes"]
        for skin in self.tree.get("skins", []):
            binds = np.linalg.inv(self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4))
            for joint, bind in zip(skin["joints"], binds):
                for child in nodes[joint].get("children", []):
                    if nodes[child].get("extras", {}).get("sinew", {}).get("role", "").startswith("eye"):
                        continue
                    yield np.array([[0, 0, 0, 1], [*nodes[child].get("translation", [0, 0, 0]), 1]]) @ bind[:, :3]


def view_of(points: Array, yaw: float | None, pitch: float | None) -> Array:
    """The rotation into view space. Unless told, it looks at a long body from the side and a flat one from above."""
    width, height, length = np.ptp(points, axis=0)
    a = np.radians(yaw if yaw is not None else 55 if length > 1.5 * width else 28)
    b = np.radians(pitch if pitch is not None else np.interp(height / max(width, length), [0.2, 1], [36, 6]))
    turn = np.array([[np.cos(a), 0, -np.sin(a)], [0, 1, 0], [np.sin(a), 0, np.cos(a)]])
    tilt = np.array([[1, 0, 0], [0, np.cos(b), -np.sin(b)], [0, np.sin(b), np.cos(b)]])
    return np.asarray(tilt @ turn).T


def fragments(corners: Array) -> tuple[Array, Array, Array]:
    """For every pixel of every triangle (n, 3, 2): the triangle, the pixel's x and y, and its barycentric weights."""
    low = np.ceil(corners.min(axis=1)).astype(int)
    size = np.floor(corners.max(axis=1)).astype(int) - low + 1
    counts = size.prod(axis=1)
    owner = np.repeat(np.arange(len(corners)), counts)
    rank = np.arange(counts.sum()) - (counts.cumsum() - counts)[owner]
    pixels = low[owner] + np.stack([rank % size[owner, 0], rank // size[owner, 0]], axis=1)
    spokes = corners[owner] - pixels[:, None]
    after, before = np.roll(spokes, -1, axis=1), np.roll(spokes, 1, axis=1)
    areas = after[..., 1] * before[..., 0] - after[..., 0] * before[..., 1]
    inside = (areas >= 0).all(axis=1) & (areas.sum(axis=1) > 0)
    return owner[inside], pixels[inside], areas[inside] / areas[inside].sum(axis=1, keepdims=True)


def shade(colours: Array, normals: Array) -> Array:
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    light = 0.3 + 0.14 * normals[:, 1] + 0.75 * np.clip(normals @ LIGHT, 0, 1)
    halfway = (LIGHT + [0, 0, 1]) / np.linalg.norm(LIGHT + [0, 0, 1])
    gloss = 0.04 * np.clip(normals @ halfway, 0, 1) ** 30
    linear = (colours / 255) ** 2.2 * light[:, None] + gloss[:, None]
    return np.asarray(255 * np.clip(linear, 0, 1) ** (1 / 2.2))


def draw_part(canvas: Array, depths: Array, part: Part, screen: Array, view: Array) -> None:
    owner, pixels, weights = fragments(screen[part.triangles][..., :2])
    vertices = np.hstack([screen[:, 2:], part.uvs, part.normals @ view])
    values = np.einsum("ij,ijk->ik", weights, vertices[part.triangles[owner]])
    np.maximum.at(depths, (pixels[:, 1], pixels[:, 0]), values[:, 0])
    seen = values[:, 0] == depths[pixels[:, 1], pixels[:, 0]]
    pixels, values = pixels[seen], values[seen]
    rows, columns = part.texture.shape[:2]
    colours = part.texture[(values[:, 2] * rows).astype(int) % rows, (values[:, 1] * columns).astype(int) % columns]
    canvas[pixels[:, 1], pixels[:, 0]] = shade(colours, values[:, 3:])


def draw_bones(image: Image.Image, bones: list[Array]) -> None:
    pen = ImageDraw.Draw(image)
    for colour, swell in ((OUTLINE, OVERSAMPLING), (BONE, 0)):
        for (x0, y0, _), (x1, y1, _) in bones:
            thickness = min(image.width / 220, np.hypot(x1 - x0, y1 - y0) / 5)
            pen.line((x0, y0, x1, y1), colour, max(1, round(thickness)) + swell)
            radius = 1.3 * thickness + swell / 2
            pen.ellipse((x0 - radius, y0 - radius, x0 + radius, y0 + radius), colour)


def draw_tile(parts: list[Part], bones: list[Array], size: int, view: Array) -> Image.Image:
    side = size * OVERSAMPLING
    seen = np.vstack([part.points for part in parts]) @ view
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    scale = side * (1 - 2 * MARGIN) / np.ptp(seen[:, :2], axis=0).max()

    def to_screen(points: Array) -> Array:
        return np.asarray((points @ view - centre) * [scale, -scale, 1] + [side / 2, side / 2, 0])

    canvas, depths = np.full((side, side, 3), BACKGROUND, np.uint8), np.full((side, side), -np.inf)
    for part in parts:
        draw_part(canvas, depths, part, to_screen(part.points), view)
    image = Image.fromarray(canvas)
    draw_bones(image, [to_screen(bone) for bone in bones])
    return image.reduce(OVERSAMPLING)


def arrange(tiles: list[Image.Image], columns: int) -> Image.Image:
    """In rows, with a short last one centred."""
    size = tiles[0].width
    rows = [tiles[first:first + columns] for first in range(0, len(tiles), columns)]
    sheet = Image.new("RGB", (size * len(rows[0]), size * len(rows)), BACKGROUND)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            sheet.paste(tile, ((sheet.width - size * len(row)) // 2 + size * x, size * y))
    return sheet


def encode(sheet: Image.Image) -> bytes:
    """In full colour if that is small enough, else with a palette."""
    for image in (sheet, sheet.quantize(256, kmeans=1)):
        png = io.BytesIO()
        image.save(png, "PNG", optimize=True)
        if png.tell() < MOST_BYTES:
            return png.getvalue()
    raise SystemExit(f"the picture would be over {MOST_BYTES // 1000} KB; use a smaller --size")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, metavar="GLB")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="PNG")
    parser.add_argument("--size", type=int, default=400, help="of a tile, in pixels (default: %(default)s)")
    parser.add_argument("--columns", type=int, default=4, help="tiles in a row (default: %(default)s)")
    parser.add_argument("--yaw", type=float, help="degrees round from the front (default: to suit each model)")
    parser.add_argument("--pitch", type=float, help="degrees above level (default: to suit each model)")
    arguments = parser.parse_args()
    tiles = []
    for path in arguments.models:
        model = Glb(path)
        parts = list(model.parts())
        view = view_of(np.vstack([part.points for part in parts]), arguments.yaw, arguments.pitch)
        tiles.append(draw_tile(parts, list(model.bones()), arguments.size, view))
    arguments.output.write_bytes(encode(arrange(tiles, arguments.columns)))


if __name__ == "__main__":
    main()
