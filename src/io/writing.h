// What the writer of every format works with. A writer only makes bytes: `io_write` puts them on the disk.
#pragma once

#include "io/io.h"
#include "io/pieces.h"

typedef struct {
    const char *name; // with no folder: it goes beside the model
    pieces_t pieces;
} side_file_t;

// The document that a writer is given is already in the units and axes of `options`, which it only has to state.
typedef struct {
    arena_t *arena;
    const char *format; // its name, for messages
    const char *stem;   // the model's file name, without its extension
    write_options_t options;
    findings_t *findings;
    LIST(side_file_t) side_files;
} writing_t;

// Adds a file named STEM`ending`, with a number if that is taken, and returns its name.
const char *writing_add_file(writing_t *writing, const char *ending, pieces_t pieces);

// Reports something that the document has and the format cannot hold: "2 clips", "the skeleton".
void writing_drops(writing_t *writing, const char *format, ...) PRINTF_LIKE(2, 3);

// What a format with no rig, clips or morph targets does hold, besides triangles.
typedef enum {
    HOLDS_COLORS = 1U << 0U, // of materials and vertices
    HOLDS_UVS = 1U << 1U,    // the first set
    HOLDS_COLOR_MAPS = 1U << 2U,
    HOLDS_OTHER_MAPS = 1U << 3U,
    HOLDS_LINES = 1U << 4U, // and points
} holds_t;

// Reports all else that the document has. `holds` is a sum of holds_t.
void writing_drops_for_static(writing_t *writing, const document_t *document, unsigned holds);

// An image as PNG or JPEG, which is all that formats other than glTF take; `extension` is ".png" or ".jpg". The bytes
// are empty, and that is reported, if it is missing or cannot be decoded.
typedef struct {
    bytes_t bytes;
    const char *extension;
} plain_image_t;

plain_image_t writing_plain_image(writing_t *writing, const image_t *image);
