// What the reader of every format works with: limits, and the files that a model names.
//
// A reader's failures give the place and the remedy; `io_parse` puts the model's path before them.
#pragma once

#include "io/io.h"

typedef struct {
    arena_t *arena; // the document's
    const char *path;
    read_options_t options;
    findings_t *findings;
    size_t loaded, unpacked; // bytes so far, of other files and of decoded data
    int64_t triangles;
} reading_t;

// Call these before allocating: each fails once the model is over its limit.
void reading_unpack(reading_t *reading, size_t size);
void reading_count_triangles(reading_t *reading, int64_t count);

// Fails as those would, but counts nothing. A file that states its sizes is refused before any of it is unpacked.
void reading_foresee(const reading_t *reading, size_t size, int64_t triangles);

// Counts copies of objects against the limit on unpacked size: a node here, and its text when it is saved.
void reading_count_instances(reading_t *reading, size_t count);

// Reports a broken rule of the format that was put right.
void reading_mended(reading_t *reading, const char *format, ...) PRINTF_LIKE(2, 3);

// The real path of a file named by the one at `from`, or NULL. Looks only in the model's folder and in the assets
// folder, and below them: by the path as given, then by its base name, ignoring case as Windows does.
const char *reading_find(const reading_t *reading, const char *from, const char *reference);

bytes_t reading_load(reading_t *reading, const char *found);

// Fills in an image's bytes, as PNG where glTF has no place for their encoding. With none, or with bytes that are no
// image, reports `label` and marks it missing.
void reading_set_image(reading_t *reading, image_t *image, bytes_t bytes, const char *label);

// Brings a document to metres and +Y up from what its file is taken to be in, unless the options say otherwise. With a
// `reason`, reports what the options left to be assumed.
document_t *reading_to_metres(reading_t *reading, const document_t *document, double unit, axes_t axes,
                              const char *reason);
