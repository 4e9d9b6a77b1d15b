// Puts right what a file got wrong and a viewer would put up with, so that every document is valid whatever it was read
// from. Each change is a finding.
#pragma once

#include "io/reading.h"

// Indices must be in range, positions finite, and the nodes free of cycles.
void mend_document(reading_t *reading, document_t *document);

// The steps of `mend_document`.
void mend_vertices(reading_t *reading, document_t *document);
void mend_skins(reading_t *reading, document_t *document);
void mend_clips(reading_t *reading, document_t *document);
