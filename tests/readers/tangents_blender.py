"""Blender's MikkTSpace tangents for a mesh given as JSON: `blender -b -P tangents_blender.py -- ASKED ANSWERED`."""

import json
import sys
from pathlib import Path

import bpy

asked, answered = map(Path, sys.argv[sys.argv.index("--") + 1 :])
given = json.loads(asked.read_text())
mesh = bpy.data.meshes.new("mesh")
mesh.from_pydata(given["points"], [], given["faces"])
mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
if bpy.app.version < (4, 1):
    mesh.use_auto_smooth = True
mesh.normals_split_custom_set_from_vertices(given["normals"])
for corner, place in zip(mesh.loops, mesh.uv_layers.new().data):
    u, v = given["uvs"][corner.vertex_index]
    place.uv = u, 1 - v
mesh.calc_tangents()
answered.write_text(json.dumps([[*corner.tangent, corner.bitangent_sign] for corner in mesh.loops]))
