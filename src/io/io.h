// Models from and to files. The format follows the content on the way in, and the extension on the way out.
#pragma once

#include "base/file.h"
#include "base/findings.h"
#include "doc/document.h"

// Messages name the options --max-file-mib, --max-triangles and --max-nesting.
typedef struct {
    size_t file_size; // bytes, of each file, and of a model once unpacked
    int64_t triangles;
    int nesting; // of JSON and of nodes
} io_limits_t;

#define IO_DEFAULT_LIMITS ((io_limits_t){.file_size = (size_t)1 << 30U, .triangles = 20000000, .nesting = 256})

typedef enum { AXES_OF_FORMAT, AXES_Y_UP, AXES_Z_UP } axes_t; // with Z up, a character faces -Y

// As options spell them. Each starts with "auto", whose length is 0, and the names end with NULL.
extern const char *const axes_names[], *const unit_names[];
extern const double unit_lengths[]; // in metres

typedef struct {
    io_limits_t limits;
    const char *assets; // a folder, besides the model's own, in which the files that it names may lie; or NULL
    double unit; // in metres. This and `axes` are for OBJ, PLY, STL and BVH, which state neither; 0 leaves it to the
                 // reader.
    axes_t axes;
    file_names_t *opened; // is given the path of each file that the model names and that is read; or NULL
} read_options_t;

// The result passes `document_check`. Failures begin with the path.
document_t *io_read(arena_t *arena, const char *path, const read_options_t *options, findings_t *findings);

// The same for bytes in memory, which must outlive the document. `path` names them, and says where their folder is.
document_t *io_parse(arena_t *arena, const char *path, bytes_t bytes, const read_options_t *options,
                     findings_t *findings);

// Whether the path's extension is that of a format that can be written.
bool io_can_write(const char *path);

// Whether the extension is that of a format that can be read.
bool io_can_read(const char *path);

// Whether the path's format, which `before` came from, has room for all that `after` has gained.
bool io_can_hold(const char *path, const document_t *before, const document_t *after);

// Whether the format with this extension, in lower case, has a place for clips' terms.
bool io_holds_terms(const char *extension);

// Fails as `io_write` would for this path's extension or folder, before any work is spent on the model.
void io_require_writable(arena_t *arena, const char *path);

// All zero gives what the format's readers expect.
typedef struct {
    double unit; // in metres. This and `axes` are ignored by a format that has only one convention.
    axes_t axes;
    bool compress;    // glTF's buffers, with meshopt
    const char *clip; // which to keep, where a format holds only one
    const struct vrm_options *vrm;
} write_options_t;

// Adds the model's file to `files`, after any that go beside it. `options` may be NULL.
void io_encode(arena_t *arena, const document_t *document, const char *path, const write_options_t *options,
               findings_t *findings, file_set_t *files);

// The whole of it, in memory.
bytes_t io_encode_glb(arena_t *arena, const document_t *document);

// Replaces the files, or leaves them as they were.
void io_write(arena_t *arena, const document_t *document, const char *path, findings_t *findings);
