// A document as callers hold it.
#pragma once

#include "sinew/document.h"
#include "stage/stage.h"

struct sinew_document {
    arena_t *arena;
    const document_t *document;
    sinew_document *source; // the one that it shares arrays with and so keeps alive, or NULL
    int holders;
    saving_t saving; // as the run that made it asked
};

// Takes over `arena`, which `document` lives in.
sinew_document *document_handle(arena_t *arena, const document_t *document, sinew_document *source);
