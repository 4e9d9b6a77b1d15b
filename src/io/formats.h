// The table of formats.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

typedef struct {
    const char *name, *extension;
    bool (*recognise)(bytes_t bytes);                                  // or NULL
    document_t *(*read)(reading_t *reading, bytes_t bytes);            // or NULL
    pieces_t (*write)(writing_t *writing, const document_t *document); // or NULL
    double unit; // what is written unless another is asked for, in metres; 0 where only metres and +Y up will do
    axes_t axes;
    bool still; // holds no rig, motion or hierarchy
} format_t;

// Fails with what to do about a file that cannot be read.
const format_t *format_to_read(arena_t *arena, bytes_t bytes);

// Each by the path's extension, or NULL.
const format_t *format_of_extension(const char *path);
const format_t *format_to_write(const char *path);

// ".glb, .gltf or .fbx"
const char *format_extensions(arena_t *arena, bool written);
