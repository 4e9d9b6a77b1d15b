// Binary FBX 7.4, out.
#pragma once

#include "io/writing.h"

pieces_t fbx_write(writing_t *writing, const document_t *document);
