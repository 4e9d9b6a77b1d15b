"""Principled materials, to a file and from one, for the commands that keep a model's look."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from .glb import Glb

MEDIA_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg"}


@dataclass
class Look:
    name: str = "Material"
    colour: list[float] = field(default_factory=lambda: [0.8, 0.8, 0.8, 1])
    metal: float = 0
    roughness: float = 0.5
    painted: bool = False  # by the mesh's own colours
    images: dict[str, bytes | Path] = field(default_factory=dict)  # by the shader's input


def source_of(socket: Any, kinds: tuple[str, ...]) -> Any:
    """The first node of these kinds that feeds the socket, through any others."""
    for link in socket.links:
        node = link.from_node
        found = node if node.type in kinds else next(filter(None, (source_of(s, kinds) for s in node.inputs)), None)
        if found:
            return found
    return None


def look_of(material: Any) -> Look:
    if not material:
        return Look()
    look = Look(material.name, list(material.diffuse_color), material.metallic, material.roughness)
    nodes = material.node_tree.nodes if material.node_tree else []
    if not (shader := next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)):
        return look
    base = shader.inputs["Base Color"]
    look.colour = [1, 1, 1, 1] if base.links else list(base.default_value)
    look.metal, look.roughness = (shader.inputs[name].default_value for name in ("Metallic", "Roughness"))
    look.painted = bool(source_of(base, ("VERTEX_COLOR", "ATTRIBUTE")))
    for name in ("Base Color", "Normal"):
        if (node := source_of(shader.inputs[name], ("TEX_IMAGE",))) and (image := node.image):
            path = Path(bpy.path.abspath(image.filepath, library=image.library))
            look.images[name] = image.packed_file.data if image.packed_file else path
    return look


def add_material(file: Glb, look: Look, has_uvs: bool) -> int:
    """An image that is missing, or of a kind that GLB cannot hold, is left out."""
    surface: dict[str, Any] = {
        "baseColorFactor": look.colour,
        "metallicFactor": look.metal,
        "roughnessFactor": look.roughness,
    }
    material = {"name": look.name, "pbrMetallicRoughness": surface}
    for name, image in look.images.items() if has_uvs else ():
        data = image if isinstance(image, bytes) else image.read_bytes() if image.is_file() else b""
        if data[:2] in MEDIA_TYPES:
            source = file.add("images", {"bufferView": file.add_bytes(data), "mimeType": MEDIA_TYPES[data[:2]]})
            owner, key = (material, "normalTexture") if name == "Normal" else (surface, "baseColorTexture")
            owner[key] = {"index": file.add("textures", {"source": source})}
    return file.add("materials", material)


def image_node(file: Glb, material: Any, texture: dict[str, Any], use: str) -> Any:
    data = file.bytes_of(file.json["images"][file.json["textures"][texture["index"]]["source"]]["bufferView"])
    image = bpy.data.images.new(f"{material.name} {use}", 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    if use != "colour":
        image.colorspace_settings.name = "Non-Color"
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image, node.location = image, (-600, 900 - 280 * len(material.node_tree.nodes))
    return node


def material_from(file: Glb, index: int) -> Any:
    given = file.json["materials"][index]
    surface = given.get("pbrMetallicRoughness", {})
    material = bpy.data.materials.new(given.get("name", "Baked"))
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    inputs = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = material.diffuse_color = surface.get("baseColorFactor", [1, 1, 1, 1])
    inputs["Metallic"].default_value = surface.get("metallicFactor", 1)
    inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
    if "metallicRoughnessTexture" in surface:
        channels = nodes.new("ShaderNodeSeparateColor")
        channels.location = (-250, 100)
        link(image_node(file, material, surface["metallicRoughnessTexture"], "surface").outputs[0], channels.inputs[0])
        link(channels.outputs[1], inputs["Roughness"])
        link(channels.outputs[2], inputs["Metallic"])
    if "normalTexture" in given:
        bumps = nodes.new("ShaderNodeNormalMap")
        bumps.location = (-250, -200)
        link(image_node(file, material, given["normalTexture"], "normals").outputs[0], bumps.inputs["Color"])
        link(bumps.outputs[0], inputs["Normal"])
    if "baseColorTexture" in surface:
        nodes.active = image_node(file, material, surface["baseColorTexture"], "colour")
        link(nodes.active.outputs[0], inputs["Base Color"])
    return material
