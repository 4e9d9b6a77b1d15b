// The options of a stage that describes a VRM avatar.
#pragma once

#include "io/vrm/options.h"
#include "stage/stage.h"

typedef struct {
    vrm_options_t given; // all but the permits and the face
    const char *permit;
    const input_file_t *hints;
} vrm_settings_t;

extern const char *const vrm_version_choices[], *const vrm_licence_choices[];

// The rows of a stage's table of options, for settings that have these as `vrm`.
// clang-format off
#define VRM_OPTIONS(settings)                                                                                          \
    {{"vrm-version", SINEW_OPTION_CHOICE, "VERSION", "Of a .vrm file. Some VTuber programs read only 0.x.",            \
      .preset = "1.0", .choices = vrm_version_choices}, .field = offsetof(settings, vrm.given.version)},               \
    {{"title", SINEW_OPTION_TEXT, "TEXT", .help = "A VRM avatar's name."},                                             \
     .field = offsetof(settings, vrm.given.title)},                                                                    \
    {{"author", SINEW_OPTION_TEXT, "TEXT", .help = "Who made a VRM avatar."},                                          \
     .field = offsetof(settings, vrm.given.author)},                                                                   \
    {{"contact", SINEW_OPTION_TEXT, "TEXT", .help = "How to reach a VRM avatar's author."},                            \
     .field = offsetof(settings, vrm.given.contact)},                                                                  \
    {{"licence", SINEW_OPTION_CHOICE, "LICENCE", "A VRM avatar's terms. One that has none reserves all rights.",       \
      .preset = "keep", .choices = vrm_licence_choices}, .field = offsetof(settings, vrm.given.licence)},              \
    {{"licence-url", SINEW_OPTION_TEXT, "URL", .help = "Where a VRM avatar's further terms are."},                     \
     .field = offsetof(settings, vrm.given.licence_url)},                                                              \
    {{"permit", SINEW_OPTION_TEXT, "USE,...", .help = "What a VRM avatar's terms also allow: everyone, licensees, "    \
      "profit, commercial, redistribution, modification, violence, sexual, political, antisocial, no-credit."},        \
     .field = offsetof(settings, vrm.permit)},                                                                         \
    {{"expressions", SINEW_OPTION_FLAG, .help = "Build the blink and the five vowels that a VRM avatar lacks."},       \
     .field = offsetof(settings, vrm.given.expressions)},                                                              \
    {{"hints", SINEW_OPTION_FILE, "FILE", .help = "Places that you have marked: here, the eyes and the mouth."},       \
     .field = offsetof(settings, vrm.hints), .companion = "expressions"},                                              \
    {{"toon", SINEW_OPTION_FLAG, .help = "Give a VRM avatar MToon materials."},                                        \
     .field = offsetof(settings, vrm.given.toon)}
// clang-format on

// For `write_options_t`. Fails on a use or a hints file that is not understood.
const vrm_options_t *vrm_options_of(arena_t *arena, const vrm_settings_t *settings);
