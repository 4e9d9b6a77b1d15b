// STL: bare triangles, as text or binary.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

// A binary file is a header, a count, and facets: a normal, three corners and two spare bytes.
enum { STL_HEADER_SIZE = 80, STL_FIRST_FACET = 84, STL_FACET_SIZE = 50, STL_FACET_SPARE = 48 };

bool stl_recognise(bytes_t bytes);
document_t *stl_read(reading_t *reading, bytes_t bytes);
pieces_t stl_write(writing_t *writing, const document_t *document);
