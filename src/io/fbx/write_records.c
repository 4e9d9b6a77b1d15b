#include "io/fbx/write_records.h"

#include "base/pool.h"
#include "base/text.h"

#include <zlib.h>

static const char HEADER[] = "Kaydara FBX Binary  \0\x1A";
static const char FILE_ID[] = "\x28\xB3\x2A\xEB\xB6\x24\xCC\xC2\xBF\xC8\xB0\x2A\xA9\x2B\xFC\xF1";
static const char CREATION_TIME[] = "1970-01-01 10:00:00:000";
static const char FOOTER_ID[] = "\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E";
static const char FOOTER_MARK[] = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";

enum {
    ID_SIZE = 16,
    NULL_RECORD_SIZE = 13,
    FOOTER_ZEROS = 120,
    LEAST_DEFLATED = 256, // bytes; a smaller array gains nothing
};

fbx_draft_t *fbx_put(fbx_draft_t *parent, const char *name, const fbx_value_t *values, int count)
{
    fbx_draft_t *draft = NEW(parent->arena, fbx_draft_t, 1);
    draft->arena = parent->arena;
    draft->record = (fbx_record_t){name, COPY(parent->arena, fbx_value_t, values, count), .value_count = count};
    *(parent->last_child ? &parent->last_child->next : &parent->record.first_child) = &draft->record;
    parent->last_child = &draft->record;
    return draft;
}

// The second name that some types have.
static const char *type_label(const char *type)
{
    static const char *const TYPES[] = {"int", "double", "KTime", "Vector3D", "ColorRGB"};
    static const char *const LABELS[] = {"Integer", "Number", "Time", "Vector", "Color"};
    const int index = text_index(type, TYPES, COUNT_OF(TYPES));
    return index < 0 ? "" : LABELS[index];
}

void fbx_put_property(fbx_draft_t *properties, const char *name, const char *type, const char *flags,
                      const fbx_value_t *values, int count)
{
    fbx_value_t all[8] = {as_text(name), as_text(type), as_text(type_label(type)), as_text(flags)};
    for (int i = 0; i < count; i++)
        all[4 + i] = values[i];
    fbx_put(properties, "P", all, 4 + count);
}

fbx_value_t as_reals(arena_t *arena, const float *values, size_t count)
{
    double *reals = NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = values[i];
    return as_array(FBX_F64S, reals, count);
}

void fbx_put_identity(fbx_draft_t *root)
{
    PUT(root, "FileId", {FBX_RAW, .bytes = {(const uint8_t *)FILE_ID, ID_SIZE}});
    PUT(root, "CreationTime", as_text(CREATION_TIME));
}

typedef struct {
    bytes_t plain;
    uint8_t *deflated;
    uLongf size;
    int status;
} packed_t;

// The tree is walked twice: with no `bytes`, to measure it.
typedef struct {
    LIST(packed_t) arrays; // those worth deflating, in the file's order
    int next_array;
    uint8_t *bytes;
    size_t size;
} encoder_t;

static bool is_deflated(const fbx_value_t *value)
{
    return fbx_item_size(value->type) && value->bytes.size >= LEAST_DEFLATED;
}

// NOLINTNEXTLINE(misc-no-recursion): the writer's own records nest five deep
static void list_arrays(encoder_t *encoder, arena_t *scratch, const fbx_record_t *record)
{
    for (int i = 0; i < record->value_count; i++)
        if (is_deflated(&record->values[i])) {
            const bytes_t plain = record->values[i].bytes;
            const uLong room = compressBound((uLong)plain.size);
            PUSH(scratch, encoder->arrays, {plain, NEW(scratch, uint8_t, room), room, Z_OK});
        }
    for (const fbx_record_t *child = record->first_child; child; child = child->next)
        list_arrays(encoder, scratch, child);
}

static void deflate_arrays(void *shared, int begin, int end, int worker)
{
    (void)worker;
    for (packed_t *array = (packed_t *)shared + begin; array < (packed_t *)shared + end; array++)
        array->status =
            compress2(array->deflated, &array->size, array->plain.data, (uLong)array->plain.size, Z_BEST_SPEED);
}

// NULL emits zeros.
static void emit(encoder_t *encoder, const void *data, size_t size)
{
    if (encoder->bytes && data)
        memcpy(encoder->bytes + encoder->size, data, size);
    encoder->size += size;
}

static void emit_count(encoder_t *encoder, size_t count)
{
    emit(encoder, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void emit_value(encoder_t *encoder, const fbx_value_t *value)
{
    emit(encoder, &(uint8_t){(uint8_t)value->type}, 1);
    switch (value->type) {
    case FBX_BOOL:
        emit(encoder, &value->integer, sizeof(uint8_t));
        return;
    case FBX_I32:
        emit(encoder, &value->integer, sizeof(int32_t));
        return;
    case FBX_I64:
    case FBX_F64:
        emit(encoder, &value->integer, sizeof(int64_t));
        return;
    default:
        break;
    }
    bytes_t bytes = value->bytes;
    const size_t item_size = fbx_item_size(value->type);
    if (item_size) {
        emit_count(encoder, bytes.size / item_size);
        emit_count(encoder, is_deflated(value));
    }
    if (is_deflated(value)) {
        const packed_t *array = &encoder->arrays.items[encoder->next_array++];
        bytes = (bytes_t){array->deflated, array->size};
    }
    emit_count(encoder, bytes.size);
    emit(encoder, bytes.data, bytes.size);
}

// Autodesk's reader skips an object with no list of children, be it empty.
static bool has_list(const fbx_record_t *record)
{
    return record->first_child || !record->value_count || text_starts_with(record->name, "Animation");
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static void emit_children(encoder_t *encoder, const fbx_record_t *parent)
{
    for (const fbx_record_t *record = parent->first_child; record; record = record->next) {
        uint32_t head[3] = {0, (uint32_t)record->value_count}; // where it ends, its values and their size
        const size_t start = encoder->size, name_length = strlen(record->name);
        emit(encoder, NULL, sizeof head);
        emit(encoder, &(uint8_t){(uint8_t)name_length}, 1);
        emit(encoder, record->name, name_length);
        const size_t values_start = encoder->size;
        for (int i = 0; i < record->value_count; i++)
            emit_value(encoder, &record->values[i]);
        head[2] = (uint32_t)(encoder->size - values_start);
        if (has_list(record))
            emit_children(encoder, record);
        head[0] = (uint32_t)encoder->size;
        if (encoder->bytes)
            memcpy(encoder->bytes + start, head, sizeof head);
    }
    emit(encoder, NULL, NULL_RECORD_SIZE);
}

static void emit_file(encoder_t *encoder, const fbx_record_t *root)
{
    encoder->size = 0;
    encoder->next_array = 0;
    emit(encoder, HEADER, sizeof HEADER);
    emit_count(encoder, FBX_WRITTEN_VERSION);
    emit_children(encoder, root);
    emit(encoder, FOOTER_ID, ID_SIZE);
    emit_count(encoder, 0);
    emit(encoder, NULL, ID_SIZE - encoder->size % ID_SIZE);
    emit_count(encoder, FBX_WRITTEN_VERSION);
    emit(encoder, NULL, FOOTER_ZEROS);
    emit(encoder, FOOTER_MARK, ID_SIZE);
}

pieces_t fbx_encode(arena_t *arena, const fbx_record_t *root)
{
    arena_t *scratch = arena_open(arena);
    encoder_t encoder = {0};
    list_arrays(&encoder, scratch, root);
    parallel_for(arena, encoder.arrays.count, 1, deflate_arrays, encoder.arrays.items);
    for (int i = 0; i < encoder.arrays.count; i++)
        if (encoder.arrays.items[i].status != Z_OK)
            fail(arena_context(arena), FAILURE_MEMORY, "there is no memory left to compress the FBX file");
    emit_file(&encoder, root);
    if (encoder.size > UINT32_MAX)
        fail(arena_context(arena), FAILURE_LIMIT, "FBX 7.4 cannot be over 4 GiB; reduce the meshes or the textures");
    encoder.bytes = NEW(arena, uint8_t, encoder.size);
    emit_file(&encoder, root);
    arena_close(scratch);
    pieces_t pieces = {0};
    PUSH(arena, pieces, {encoder.bytes, encoder.size});
    return pieces;
}
