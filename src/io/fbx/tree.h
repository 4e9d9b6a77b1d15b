// An FBX file as it is laid out, in binary or as text: a tree of named records, each with a list of values.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

#define FBX_TICKS_PER_SECOND INT64_C(46186158000)

// The letters are those of the binary form.
typedef enum {
    FBX_BOOL = 'C',
    FBX_I16 = 'Y',
    FBX_I32 = 'I',
    FBX_I64 = 'L',
    FBX_F32 = 'F',
    FBX_F64 = 'D',
    FBX_STRING = 'S',
    FBX_RAW = 'R',
    FBX_BOOLS = 'b',
    FBX_I32S = 'i',
    FBX_I64S = 'l',
    FBX_F32S = 'f',
    FBX_F64S = 'd',
} fbx_type_t;

typedef struct {
    fbx_type_t type;
    union {
        int64_t integer;
        double real;
        bytes_t bytes; // of a string, which may hold zeros; of raw data; or of an array, unpacked and aligned
    };
} fbx_value_t;

typedef struct fbx_record fbx_record_t;
struct fbx_record {
    const char *name;
    const fbx_value_t *values;
    int value_count;
    fbx_record_t *first_child, *next;
};

// Of one item of an array; 0 for any other type.
static inline size_t fbx_item_size(fbx_type_t type)
{
    if (type == FBX_I64S || type == FBX_F64S)
        return 8;
    return type == FBX_I32S || type == FBX_F32S ? 4 : type == FBX_BOOLS;
}
