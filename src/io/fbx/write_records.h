// Builds a tree of FBX records, and turns it into the bytes of a binary file.
#pragma once

#include "io/fbx/tree.h"
#include "io/pieces.h"

enum { FBX_WRITTEN_VERSION = 7400 };

// A record that may still gain children. The file's root is one with no name. Whatever its values point to must live
// until the bytes are written.
typedef struct {
    fbx_record_t record;
    fbx_record_t *last_child;
    arena_t *arena;
} fbx_draft_t;

fbx_draft_t *fbx_put(fbx_draft_t *parent, const char *name, const fbx_value_t *values, int count);

// A `P` record of a `Properties70` one.
void fbx_put_property(fbx_draft_t *properties, const char *name, const char *type, const char *flags,
                      const fbx_value_t *values, int count);

#define FBX_VALUES(...) (fbx_value_t[]){__VA_ARGS__}, COUNT_OF(((fbx_value_t[]){__VA_ARGS__}))
#define PUT(parent, name, ...) fbx_put(parent, name, FBX_VALUES(__VA_ARGS__))
#define PUT_GROUP(parent, name) fbx_put(parent, name, NULL, 0)
#define PUT_PROPERTY(properties, name, type, flags, ...)                                                               \
    fbx_put_property(properties, name, type, flags, FBX_VALUES(__VA_ARGS__))

static inline fbx_value_t as_int(int value)
{
    return (fbx_value_t){FBX_I32, .integer = value};
}
static inline fbx_value_t as_long(int64_t value)
{
    return (fbx_value_t){FBX_I64, .integer = value};
}
static inline fbx_value_t as_real(double value)
{
    return (fbx_value_t){FBX_F64, .real = value};
}
static inline fbx_value_t as_text(const char *text)
{
    return (fbx_value_t){FBX_STRING, .bytes = bytes_of_text(text)};
}
static inline fbx_value_t as_array(fbx_type_t type, const void *items, size_t count)
{
    return (fbx_value_t){type, .bytes = {items, count * fbx_item_size(type)}};
}

// An array of doubles, which is how geometry is held.
fbx_value_t as_reals(arena_t *arena, const float *values, size_t count);

// The FileId and CreationTime records. Autodesk's reader checks them against the footer.
void fbx_put_identity(fbx_draft_t *root);

// Fails if the file would pass the 4 GiB that this version can address.
pieces_t fbx_encode(arena_t *arena, const fbx_record_t *root);
