#include "io/gltf/packer.h"

#include "io/gltf/carry.h"
#include "io/gltf/meshopt.h"
#include "io/gltf/schema.h"

enum { TARGET_VERTICES = 34962, TARGET_INDICES = 34963 };
static const uint8_t ZEROS[4];
static const char MESHOPT[] = "EXT_meshopt_compression";
enum { STREAM_OVERHEAD = 128 }; // about the bytes of JSON that describe a compressed view

typedef struct {
    const array_t *array;
    pack_use_t use;
    int next; // the entry before it in its bucket, + 1
} entry_t;

typedef struct {
    bytes_t bytes; // empty while the place is free
    int stride, target;
    stream_mode_t mode; // how it may be compressed
    size_t row_size;
    const json_t *source;
} view_t;

enum { BUCKET_BITS = 13 };

struct packer {
    arena_t *arena;
    LIST(entry_t) entries;
    int buckets[1U << BUCKET_BITS]; // the latest entry, + 1, by the array's address
    LIST(view_t) views;
    int first_free;
    bool compress;
    size_t unpacked_size; // of the compressed views so far
};

static int *bucket_of(packer_t *packer, const array_t *array)
{
    return &packer->buckets[(uint64_t)(uintptr_t)array * 0x9E3779B97F4A7C15U >> (64U - BUCKET_BITS)];
}

static int add_entry(packer_t *packer, const array_t *array, pack_use_t use)
{
    int *bucket = bucket_of(packer, array);
    PUSH(packer->arena, packer->entries, {array, use, *bucket});
    *bucket = packer->entries.count;
    return *bucket - 1;
}

packer_t *packer_create(arena_t *arena, const document_t *document, bool compress)
{
    packer_t *packer = NEW(arena, packer_t, 1);
    const foreign_t *foreign = &document->foreign;
    packer->arena = arena;
    packer->compress = compress;
    for (int i = 0; i < foreign->accessor_count; i++)
        add_entry(packer, foreign->accessors[i], PACK_UNCLAIMED);
    for (int i = 0; i < foreign->view_count; i++)
        PUSH(arena, packer->views,
             {.bytes = foreign->views[i], .source = json_at(json_get(document->source, "bufferViews"), i)});
    while (packer->views.count && !packer->views.items[packer->views.count - 1].bytes.size)
        packer->views.count--;
    return packer;
}

int packer_add_array(packer_t *packer, const array_t *array, pack_use_t use)
{
    for (int at = *bucket_of(packer, array); at; at = packer->entries.items[at - 1].next) {
        entry_t *entry = &packer->entries.items[at - 1];
        if (entry->array == array && (entry->use == use || entry->use == PACK_UNCLAIMED)) {
            entry->use = use;
            return at - 1;
        }
    }
    return add_entry(packer, array, use);
}

static int add_view(packer_t *packer, view_t view)
{
    while (packer->first_free < packer->views.count && packer->views.items[packer->first_free].bytes.size)
        packer->first_free++;
    if (packer->first_free == packer->views.count)
        PUSH(packer->arena, packer->views, view);
    packer->views.items[packer->first_free] = view;
    return packer->first_free;
}

int packer_add_bytes(packer_t *packer, bytes_t bytes)
{
    return add_view(packer, (view_t){.bytes = bytes});
}

// Each row of a vertex attribute must start on a multiple of four bytes.
static int add_rows(packer_t *packer, const array_t *array, pack_use_t use)
{
    const size_t row = array_row_size(array), count = (size_t)array->count, stride = (row + 3) / 4 * 4;
    view_t view = {.bytes = {array->data, row * count}, .mode = STREAM_ATTRIBUTES, .row_size = row};
    if (use == PACK_INDICES || use == PACK_TRIANGLES) {
        view.target = TARGET_INDICES;
        view.mode = use == PACK_INDICES ? STREAM_INDICES : STREAM_TRIANGLES;
    }
    if (use >= PACK_VERTICES)
        view.target = TARGET_VERTICES;
    if (use >= PACK_VERTICES && stride != row) {
        uint8_t *padded = arena_alloc(packer->arena, count, stride);
        for (size_t i = 0; i < count; i++)
            memcpy(padded + i * stride, view.bytes.data + i * row, row);
        view.bytes = (bytes_t){padded, count * stride};
        view.stride = (int)stride;
        view.row_size = stride;
    }
    return add_view(packer, view);
}

static bool is_zero(const uint8_t *row, size_t size)
{
    return row[0] == 0 && memcmp(row, row + 1, size - 1) == 0;
}

// Returns false, having written nothing, if that would be no smaller. Row 0 is always listed, as one row must be.
static bool put_sparse(packer_t *packer, json_t *accessor, const array_t *array)
{
    arena_t *arena = packer->arena;
    const size_t row = array_row_size(array);
    const uint8_t *rows = array->data;
    LIST(uint32_t) places = {0};
    for (uint32_t i = 0; i < (uint32_t)array->count; i++)
        if (i == 0 || !is_zero(rows + i * row, row))
            PUSH(arena, places, i);
    const size_t count = (size_t)places.count;
    if (count * (row + sizeof(uint32_t)) >= (size_t)array->count * row)
        return false;
    uint8_t *values = arena_alloc(arena, count, row);
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * row, rows + places.items[i] * row, row);
    json_t *sparse = json_put_object(arena, accessor, "sparse");
    json_put_int(arena, sparse, "count", places.count);
    json_t *indices = json_put_object(arena, sparse, "indices");
    json_put_int(arena, indices, "bufferView",
                 add_view(packer, (view_t){{(const uint8_t *)places.items, count * sizeof(uint32_t)},
                                           .mode = STREAM_INDICES,
                                           .row_size = sizeof(uint32_t)}));
    json_put_int(arena, indices, "componentType", GLTF_SCALARS[SCALAR_U32]);
    json_put_int(arena, json_put_object(arena, sparse, "values"), "bufferView",
                 add_view(packer, (view_t){{values, count * row}, .mode = STREAM_ATTRIBUTES, .row_size = row}));
    return true;
}

// Bounds are of the stored numbers, whether or not they stand for fractions.
static void put_bounds(arena_t *arena, json_t *accessor, array_t stored)
{
    stored.normalized = false;
    const float *values = array_floats(arena, &stored);
    json_t *lows = json_put_array(arena, accessor, "min"), *highs = json_put_array(arena, accessor, "max");
    for (size_t k = 0; k < (size_t)stored.width; k++) {
        float low = values[k], high = low;
        for (size_t i = k; i < (size_t)stored.count * (size_t)stored.width; i += (size_t)stored.width) {
            low = lesser(low, values[i]);
            high = greater(high, values[i]);
        }
        json_put_double(arena, lows, NULL, low);
        json_put_double(arena, highs, NULL, high);
    }
}

// An accessor that nothing known uses, and that is empty or not finite, could not be valid: it holds zeros instead.
static array_t valid_stand_in(arena_t *arena, array_t array)
{
    bool valid = array.count > 0;
    for (size_t i = 0; valid && array.scalar == SCALAR_F32 && i < (size_t)array.count * (size_t)array.width; i++)
        valid = isfinite(((const float *)array.data)[i]);
    if (!valid) {
        array.count += array.count == 0;
        array.data = arena_alloc(arena, (size_t)array.count, array_row_size(&array));
    }
    return array;
}

static void put_accessor(packer_t *packer, json_t *list, entry_t entry)
{
    arena_t *arena = packer->arena;
    const array_t array = entry.use == PACK_UNCLAIMED ? valid_stand_in(arena, *entry.array) : *entry.array;
    json_t *accessor = carry_object(arena, list, NULL, array.source,
                                    "bufferView byteOffset componentType normalized count type min max sparse");
    if (!array.sparse || !put_sparse(packer, accessor, &array))
        json_put_int(arena, accessor, "bufferView", add_rows(packer, &array, entry.use));
    json_put_int(arena, accessor, "componentType", GLTF_SCALARS[array.scalar]);
    if (array.normalized)
        json_put_bool(arena, accessor, "normalized", true);
    json_put_int(arena, accessor, "count", array.count);
    for (int i = 0; i < COUNT_OF(GLTF_ROWS); i++)
        if (GLTF_ROWS[i].width == array.width && GLTF_ROWS[i].square == array.square)
            json_put_string(arena, accessor, "type", GLTF_ROWS[i].name);
    if (entry.use == PACK_POSITIONS || entry.use == PACK_TIMES)
        put_bounds(arena, accessor, array);
}

static void put_range(arena_t *arena, json_t *json, int buffer, size_t offset, size_t size)
{
    json_put_int(arena, json, "buffer", buffer);
    json_put_int(arena, json, "byteOffset", (int64_t)offset);
    json_put_int(arena, json, "byteLength", (int64_t)size);
}

// Returns what to store at `offset`. A compressed view itself lies in a second buffer, which has no bytes.
static bytes_t put_view(packer_t *packer, json_t *list, view_t view, size_t offset)
{
    arena_t *arena = packer->arena;
    const bytes_t stream = packer->compress ? stream_encode(arena, view.bytes, view.row_size, view.mode) : (bytes_t){0};
    const bool compressed = view.row_size && stream.size && stream.size + STREAM_OVERHEAD < view.bytes.size;
    json_t *json = carry_object(arena, list, NULL, view.source, "buffer byteOffset byteLength");
    put_range(arena, json, compressed, compressed ? packer->unpacked_size : offset, view.bytes.size);
    if (view.stride)
        json_put_int(arena, json, "byteStride", view.stride);
    if (view.target)
        json_put_int(arena, json, "target", view.target);
    if (!compressed)
        return view.bytes;
    json_t *extension = json_put_object(arena, json_open_object(arena, json, "extensions"), MESHOPT);
    put_range(arena, extension, 0, offset, stream.size);
    json_put_int(arena, extension, "byteStride", (int64_t)view.row_size);
    json_put_int(arena, extension, "count", (int64_t)(view.bytes.size / view.row_size));
    json_put_string(arena, extension, "mode", STREAM_MODES[view.mode]);
    packer->unpacked_size += view.bytes.size + -view.bytes.size % 4;
    return stream;
}

static json_t *put_buffer(arena_t *arena, json_t *root, size_t size)
{
    json_t *buffer = json_put_object(arena, json_open_array(arena, root, "buffers"), NULL);
    json_put_int(arena, buffer, "byteLength", (int64_t)size);
    return buffer;
}

packed_t packer_finish(packer_t *packer, json_t *root, json_t *required)
{
    arena_t *arena = packer->arena;
    for (int i = 0; i < packer->entries.count; i++)
        put_accessor(packer, json_open_array(arena, root, "accessors"), packer->entries.items[i]);
    packed_t packed = {0};
    for (int i = 0; i < packer->views.count; i++) {
        const view_t view = packer->views.items[i].bytes.size ? packer->views.items[i] : (view_t){.bytes = {ZEROS, 4}};
        const bytes_t stored = put_view(packer, json_open_array(arena, root, "bufferViews"), view, packed.size);
        const size_t padding = -stored.size % 4;
        PUSH(arena, packed.pieces, stored);
        PUSH(arena, packed.pieces, {ZEROS, padding});
        packed.size += stored.size + padding;
    }
    if (packed.size)
        packed.buffer = put_buffer(arena, root, packed.size);
    if (packer->unpacked_size) {
        json_t *extensions = json_put_object(arena, put_buffer(arena, root, packer->unpacked_size), "extensions");
        json_put_bool(arena, json_put_object(arena, extensions, MESHOPT), "fallback", true);
        json_put_bool(arena, required, MESHOPT, true);
    }
    return packed;
}
