// The note by which a PLY or STL file of ours states its unit and up axis: "Sinew unit=0.001 up=Z".
#pragma once

#include "io/writing.h"

const char *stamp_text(const writing_t *writing);

// Looks for a stamp in a file's header. Returns false, and leaves the results alone, if there is none.
bool stamp_find(bytes_t header, double *unit, axes_t *axes);
