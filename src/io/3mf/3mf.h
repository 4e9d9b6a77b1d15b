// 3MF: a zip archive of XML models for printing, with the materials and production extensions.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

bool tmf_recognise(bytes_t bytes);
document_t *tmf_read(reading_t *reading, bytes_t bytes);
pieces_t tmf_write(writing_t *writing, const document_t *document);
