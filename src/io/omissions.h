// Reports what a format might hold, but its writer leaves out.
#pragma once

#include "io/writing.h"

void report_omission(writing_t *writing, const char *what);

// The extensions of the file and of its materials, custom vertex attributes, and colour sets after the first.
void report_gltf_only(writing_t *writing, const document_t *document);
