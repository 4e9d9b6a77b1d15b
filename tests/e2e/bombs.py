"""Small files that would unpack past a default limit. Each gives its bytes and the option that lifts the limit."""

import base64
import io
import json
import struct
import zipfile
import zlib

GIB = 1 << 30
BOMBS = {}


def bomb(option):
    def register(make):
        BOMBS[make.__name__] = (make, option)
        return make

    return register


def gltf(count=3, primitives=1, **members):
    """Its positions are zeros, which take no room in the file."""
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "accessors": [{"componentType": 5126, "type": "VEC3", "count": count}] * primitives,
            "meshes": [{"primitives": [{"attributes": {"POSITION": p}, "mode": 4} for p in range(primitives)]}],
            **members,
        }
    ).encode()


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def with_view(data):
    return {
        "buffers": [{"uri": uri(data), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    }


@bomb("--max-file-mib")
def gltf_count_that_lies():
    return gltf(500_000_000)


@bomb("--max-file-mib")
def gltf_many_arrays_each_within_the_limit():
    return gltf(9_000_000, 10)


@bomb("--max-triangles")
def gltf_many_meshes_each_within_the_limit():
    return gltf(9_000_000, 7)


@bomb("--max-triangles")
def gltf_nodes_that_share_a_mesh():
    return gltf(30_000, nodes=[{"mesh": 0}] * 2001)


@bomb("--max-file-mib")
def gltf_instances():
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    return gltf(300_000, nodes=[{"mesh": 0, "extensions": instancing}])


@bomb("--max-file-mib")
def gltf_meshopt_stream():
    packed = {"buffer": 0, "byteLength": 4, "byteStride": 256, "count": 5_000_000, "mode": "ATTRIBUTES"}
    return gltf(**with_view(bytes(4)) | {"bufferViews": [{"extensions": {"EXT_meshopt_compression": packed}}]})


@bomb("--max-triangles")
def gltf_draco_header():
    stream = b"DRACO\2\2\1\1\0\0\0" + b"\3" + b"\x80\x80\x80\x20" + bytes(64)
    packed = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
    return gltf(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "extensions": packed}]}], **with_view(stream))


@bomb("--max-nesting")
def gltf_deep_json():
    return b'{"asset": {}, "extras": ' + b"[" * 500_000 + b"]" * 500_000 + b"}"


@bomb("--max-nesting")
def gltf_deep_nodes():
    return gltf(nodes=[{"children": [n + 1]} for n in range(50_000)] + [{"mesh": 0}])


@bomb("--max-file-mib")
def gltf_empty_objects():
    return b'{"asset": {}, "extras": [' + b"{}," * 1_500_000 + b"{}]}"


@bomb("--max-file-mib")
def huge_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 60_000, 60_000, 1, 0, 0, 0, 0))
    return gltf(images=[{"uri": uri(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", bytes(20)) + chunk(b"IEND", b""))}])


@bomb("--max-file-mib")
def huge_tga():
    return gltf(images=[{"uri": uri(struct.pack("<BBB9xHHBB", 0, 0, 10, 30_000, 30_000, 32, 8) + bytes(64))}])


def deflated_zeros(mebibytes):
    """A raw stream, made without packing them all: after a full flush, each mebibyte packs to the same bytes."""
    packer = zlib.compressobj(9, wbits=-15)
    return (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)) * mebibytes + packer.flush()


def binary_fbx(name, mebibytes, copies):
    size = mebibytes << 20
    stream = b"\x78\x9c" + deflated_zeros(mebibytes) + struct.pack(">HH", size % 65521, 1)
    value = b"i" + struct.pack("<III", size // 4, 1, len(stream)) + stream
    data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for _ in range(copies):
        data += struct.pack("<IIIB", len(data) + 13 + len(name) + len(value), 1, len(value), len(name)) + name + value
    return data + bytes(13)


@bomb("--max-file-mib")
def fbx_many_arrays_each_within_the_limit():
    return binary_fbx(b"Vertices", 300, 4)


@bomb("--max-triangles")
def fbx_polygons():
    return binary_fbx(b"PolygonVertexIndex", 500, 1)


@bomb("--max-nesting")
def fbx_deep_text():
    return b"; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n" + b"Objects: {\n" * 100_000


def archive(model, stated=None):
    """With a stated size, the entry and a second one claim that."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
        for name in "3D/3dmodel.model", "3D/other.model":
            out.writestr(name, model)
            out.getinfo(name).file_size = stated or len(model)
    return file.getvalue()


@bomb("--max-file-mib")
def zip_that_unpacks_too_large():
    return archive("<model/>", 5 * GIB)


@bomb("--max-file-mib")
def zip_of_parts_each_within_the_limit():
    return archive("<model/>", GIB * 2 // 3)


@bomb("--max-nesting")
def zip_deep_xml():
    return archive("<a>" * 1_000_000)


@bomb("--max-file-mib")
def zip_components_that_multiply():
    objects = "".join(
        f'<object id="{n + 1}"><components>' + f'<component objectid="{n}"/>' * 10 + "</components></object>"
        for n in range(12)
    )
    return archive(
        f'<model><resources><object id="0"/>{objects}</resources><build><item objectid="12"/></build></model>'
    )


@bomb("--max-nesting")
def bvh_deep_joints():
    return b"HIERARCHY\nROOT a\n{\n" + b"JOINT a\n{\n" * 100_000
