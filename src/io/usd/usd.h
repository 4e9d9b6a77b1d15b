// USD as text, with its textures beside it or packed with them as USDZ. It is recognised, but not read.
#pragma once

#include "io/writing.h"

bool usd_recognise(bytes_t bytes);
pieces_t usda_write(writing_t *writing, const document_t *document);

bool usdz_recognise(bytes_t bytes);
pieces_t usdz_write(writing_t *writing, const document_t *document);
