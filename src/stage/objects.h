// What the stages that bind weights share: which objects are bound, and how.
#pragma once

#include "body/skeleton.h"
#include "doc/gather.h"
#include "geom/surface.h"
#include "skin/weights.h"
#include "stage/stage.h"

typedef struct {
    const char *mesh;
    texts_t rigid;
    int influences;
    const input_file_t *paint;
} object_settings_t;

// The rows of a stage's table of options, for settings that have these as `objects`.
// clang-format off
#define OBJECT_OPTIONS(settings)                                                                                       \
    {{"influences", SINEW_OPTION_INTEGER, "N", "The most joints that may move one vertex.", .preset = "4", .low = 1,   \
      .high = MOST_INFLUENCES}, .field = offsetof(settings, objects.influences)},                                      \
    {{"mesh", SINEW_OPTION_TEXT, "NAME", .help = "Work on this object of the scene alone: a node, with all under it, " \
      "or a mesh."}, .field = offsetof(settings, objects.mesh)},                                                       \
    {{"rigid", SINEW_OPTION_TEXT, "MESH=JOINT", "Bind an object wholly to one joint, given by name or role, and "      \
      "leave it out of the body's shape.", .repeats = true}, .field = offsetof(settings, objects.rigid)},                    \
    {{"paint", SINEW_OPTION_FILE, "FILE", .help = "Give the places that this JSON file lists its weights, as the "     \
      "studio's brush does. Given alone, skin changes no others."}, .field = offsetof(settings, objects.paint)}
// clang-format on

typedef struct {
    const object_settings_t *settings;
    gathered_t gathered;
    const char **rigid_joints; // for each span, the joint that --rigid gives it, or NULL
    surface_t surface;         // has all of the soup's points, but no triangle of a rigid object
} objects_t;

objects_t gather_objects(arena_t *arena, const document_t *document, const object_settings_t *settings);

// Smooth weights, spread over any twist joints.
weights_t bind_objects(arena_t *arena, const objects_t *objects, const skeleton_t *skeleton);

// Lays any painted weights over the others.
void paint_objects(const job_t *job, const objects_t *objects, const skeleton_t *skeleton, weights_t *weights);

// Gives each rigid object wholly to its joint.
void hold_rigid_objects(arena_t *arena, const objects_t *objects, const skeleton_t *skeleton, weights_t *weights);
