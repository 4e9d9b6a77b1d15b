// The options by which a model's origin and purpose are noted in it.
#pragma once

#include "stage/stage.h"

typedef struct {
    const char *prompt, *generator, *motion;
    texts_t references, review;
} notes_settings_t;

// Rows of a stage's table of options, for settings that have a `notes_settings_t notes`.
// clang-format off
#define NOTES_OPTIONS(settings)                                                                                        \
    {{"prompt", SINEW_OPTION_TEXT, "TEXT", .help = "Note in the model the prompt that it was generated from."},        \
     .field = offsetof(settings, notes.prompt), .once = true},                                                         \
    {{"generator", SINEW_OPTION_TEXT, "NAME", .help = "Note the program that generated it."},                          \
     .field = offsetof(settings, notes.generator), .once = true},                                                      \
    {{"reference-image", SINEW_OPTION_TEXT, "PATH", "Note the path or address of a reference image.",                  \
      .repeats = true}, .field = offsetof(settings, notes.references), .once = true},                                  \
    {{"intended-motion", SINEW_OPTION_TEXT, "TEXT", .help = "Note how it is meant to move."},                          \
     .field = offsetof(settings, notes.motion), .once = true},                                                         \
    {{"note", SINEW_OPTION_TEXT, "TEXT", "Add a review note to those that it has.", .repeats = true},                  \
     .field = offsetof(settings, notes.review), .once = true}
// clang-format on

// Adds to the document's notes, without repeating any.
void notes_apply(arena_t *arena, document_t *document, const notes_settings_t *settings);
