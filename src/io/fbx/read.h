// Reads FBX 7.1 and later, binary or ASCII.
#pragma once

#include "io/reading.h"

bool fbx_recognise(bytes_t bytes);
document_t *fbx_read(reading_t *reading, bytes_t bytes);
