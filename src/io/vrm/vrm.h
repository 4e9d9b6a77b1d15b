// VRM: a GLB whose extensions describe an avatar.
//
// A document holds them in its source, always as VRM 1.0. Their indices and offsets are those of `document->origin`,
// so no stage has to keep them true: they are brought up to date when the document is written.
#pragma once

#include "io/reading.h"
#include "io/writing.h"

// For a document that has just been read and mended. Gives a humanoid its roles, and brings 0.x to 1.0.
document_t *vrm_adopt(reading_t *reading, document_t *document);

// The document with extensions that are true of it, as its own origin. One with no origin is returned as it is.
const document_t *vrm_follow(arena_t *arena, const document_t *document, findings_t *findings);

pieces_t vrm_write(writing_t *writing, const document_t *document);
