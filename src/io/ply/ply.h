// PLY: polygons with colours, normals and UVs, as scanners and research code save them.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

bool ply_recognise(bytes_t bytes);
document_t *ply_read(reading_t *reading, bytes_t bytes);
pieces_t ply_write(writing_t *writing, const document_t *document);
