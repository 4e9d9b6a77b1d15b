// A PLY file as tables of numbers, whatever its encoding.
#pragma once

#include "io/lines.h"
#include "io/reading.h"

typedef enum { PLY_I8, PLY_U8, PLY_I16, PLY_U16, PLY_I32, PLY_U32, PLY_I64, PLY_U64, PLY_F32, PLY_F64 } ply_type_t;

typedef struct {
    const char *name;
    ply_type_t type, count_type;
    bool is_list, used;
    LIST(double) values; // in the row last read
} ply_property_t;

typedef struct {
    const char *name;
    int count;
    LIST(ply_property_t) properties;
} ply_element_t;

typedef struct {
    arena_t *arena;
    LIST(ply_element_t) elements;
    LIST(const char *) textures;
    bytes_t header;
    bool is_text, big_endian, from_blender;
    lines_t lines; // what is left to read; of a binary file, from `at` to `end`
} ply_file_t;

// Reads the header. No element has more rows than the file has bytes.
ply_file_t ply_open(arena_t *arena, bytes_t bytes);

// Elements and their rows must be read in order.
void ply_read_row(ply_file_t *file, ply_element_t *element, int row);

// The first property with one of these names, which are parted by spaces; or NULL. Marks it as used.
const ply_property_t *ply_property(ply_element_t *element, const char *names, bool is_list);

_Noreturn void ply_fail(const ply_file_t *file, const ply_element_t *element, int row, const char *problem);
