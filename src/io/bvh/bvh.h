// Biovision motion capture: a skeleton and one clip.
#pragma once

#include "io/reading.h"

bool bvh_recognise(bytes_t bytes);
document_t *bvh_read(reading_t *reading, bytes_t bytes);
