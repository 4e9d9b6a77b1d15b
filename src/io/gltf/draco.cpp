#include "io/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

// The layout is that of bitstream 2.2, which is the one that glTF's extension allows.
static bool read_counts(draco::DecoderBuffer *buffer, uint32_t *vertices, uint32_t *triangles)
{
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor != 2)
        return false;
    if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(buffer, &metadata))
        return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(triangles, buffer) && draco::DecodeVarint(vertices, buffer);
    uint8_t traversal = 0;
    return buffer->Decode(&traversal) && draco::DecodeVarint(vertices, buffer) &&
           draco::DecodeVarint(triangles, buffer);
}

bool draco_stated_size(const uint8_t *data, size_t size, uint32_t *vertices, uint32_t *triangles)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        return read_counts(&buffer, vertices, triangles);
    } catch (const std::exception &) {
        return false;
    }
}

draco_mesh_t *draco_decode(const uint8_t *data, size_t size)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_release(void *mesh)
{
    delete static_cast<draco_mesh_t *>(mesh);
}

size_t draco_vertex_count(const draco_mesh_t *mesh)
{
    return mesh->decoded->num_points();
}

size_t draco_triangle_count(const draco_mesh_t *mesh)
{
    return mesh->decoded->num_faces();
}

void draco_copy_corners(const draco_mesh_t *mesh, uint32_t *corners)
{
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->decoded->face(face))
            *corners++ = corner.value();
}

template <typename Number> static bool copy_rows(const draco::Mesh &mesh, int id, int width, void *rows)
{
    const draco::PointAttribute *attribute = mesh.GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() != width)
        return false;
    auto *row = static_cast<Number *>(rows);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, row += width) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, static_cast<int8_t>(width), row))
            return false;
    }
    return true;
}

bool draco_copy_attribute(const draco_mesh_t *mesh, int id, int component_type, int width, void *rows)
{
    switch (component_type) {
    case 5120:
        return copy_rows<int8_t>(*mesh->decoded, id, width, rows);
    case 5121:
        return copy_rows<uint8_t>(*mesh->decoded, id, width, rows);
    case 5122:
        return copy_rows<int16_t>(*mesh->decoded, id, width, rows);
    case 5123:
        return copy_rows<uint16_t>(*mesh->decoded, id, width, rows);
    case 5125:
        return copy_rows<uint32_t>(*mesh->decoded, id, width, rows);
    default:
        return copy_rows<float>(*mesh->decoded, id, width, rows);
    }
}
