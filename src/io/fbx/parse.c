#include "io/fbx/parse.h"

#include "base/text.h"

#include <math.h>

enum { OLDEST_VERSION = 7100 };

void fbx_require_version(const reading_t *reading, int64_t version)
{
    if (version < OLDEST_VERSION)
        fail(arena_context(reading->arena), FAILURE_INPUT,
             "this is FBX %d.%d, and Sinew reads 7.1 and later; open it in Maya, 3ds Max or Autodesk's FBX Converter, "
             "and save it as FBX 2011 or later",
             (int)(version / 1000), (int)(version % 1000 / 100));
}

void fbx_require_depth(const reading_t *reading, int depth)
{
    if (depth > reading->options.limits.nesting)
        fail(arena_context(reading->arena), FAILURE_LIMIT,
             "the model is nested over %d deep; raise the limit with --max-nesting", reading->options.limits.nesting);
}

const fbx_record_t *fbx_first(const fbx_record_t *parent)
{
    return parent ? parent->first_child : NULL;
}

const fbx_record_t *fbx_child(const fbx_record_t *parent, const char *name)
{
    const fbx_record_t *child = fbx_first(parent);
    while (child && !text_equal(child->name, name))
        child = child->next;
    return child;
}

static fbx_value_t value_at(const fbx_record_t *record, int index)
{
    return record && index < record->value_count ? record->values[index] : (fbx_value_t){.type = FBX_RAW, .bytes = {0}};
}

static bool is_integer(fbx_type_t type)
{
    return type == FBX_BOOL || type == FBX_I16 || type == FBX_I32 || type == FBX_I64;
}

static int64_t whole(double number, int64_t fallback)
{
    return fabs(number) < 0x1p63 ? (int64_t)number : fallback;
}

double fbx_number(const fbx_record_t *record, int index, double fallback)
{
    const fbx_value_t value = value_at(record, index);
    if (is_integer(value.type))
        return (double)value.integer;
    return (value.type == FBX_F32 || value.type == FBX_F64) && isfinite((float)value.real) ? value.real : fallback;
}

int64_t fbx_integer(const fbx_record_t *record, int index, int64_t fallback)
{
    const fbx_value_t value = value_at(record, index);
    return is_integer(value.type) ? value.integer : whole(fbx_number(record, index, NAN), fallback);
}

bytes_t fbx_bytes(const fbx_record_t *record, int index)
{
    const fbx_value_t value = value_at(record, index);
    return value.type == FBX_STRING || value.type == FBX_RAW ? value.bytes : (bytes_t){0};
}

const char *fbx_text(arena_t *arena, const fbx_record_t *record, int index)
{
    const bytes_t bytes = fbx_bytes(record, index);
    return bytes.size ? text_valid(arena, text_copy(arena, (const char *)bytes.data, bytes.size)) : "";
}

bool fbx_says(const fbx_record_t *record, int index, const char *text)
{
    const bytes_t bytes = fbx_bytes(record, index);
    return bytes.size && bytes.size == strlen(text) && bytes_match(bytes, 0, text);
}

fbx_array_t fbx_array(const fbx_record_t *parent, const char *name)
{
    const fbx_value_t value = value_at(fbx_child(parent, name), 0);
    const size_t size = fbx_item_size(value.type);
    return size ? (fbx_array_t){value.type, value.bytes.data, (int)(value.bytes.size / size)} : (fbx_array_t){0};
}

double fbx_number_at(fbx_array_t array, int index)
{
    switch (array.type) {
    case FBX_F64S:
        return ((const double *)array.items)[index];
    case FBX_F32S:
        return ((const float *)array.items)[index];
    case FBX_I64S:
        return (double)((const int64_t *)array.items)[index];
    case FBX_I32S:
        return ((const int32_t *)array.items)[index];
    case FBX_BOOLS:
        return ((const uint8_t *)array.items)[index];
    default:
        return 0;
    }
}

int64_t fbx_integer_at(fbx_array_t array, int index)
{
    return array.type == FBX_I64S ? ((const int64_t *)array.items)[index] : whole(fbx_number_at(array, index), 0);
}
