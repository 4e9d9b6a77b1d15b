// Stress poses. Ours are in data/review/poses.json, and a user's are in the same format, which docs/review.md has.
#pragma once

#include "base/form.h"
#include "pose/motion.h"

typedef struct {
    const char *name;
    const char *title; // to end a sentence: "with arms raised"
    posture_t *posture;
    pose_t pose;
    float yaw; // degrees round from the front, from where it is best seen
    int focus; // a bone to look closely at, or -1
} stress_pose_t;
typedef LIST(stress_pose_t) stress_poses_t;

form_t poses_open(arena_t *arena, const char *path, bytes_t text);

// Appends those of a file's poses that suit the body; one replaces an earlier one of its name. With `strict`, a joint
// or a clip that the model lacks is an error. Without, it is passed over, and so is a pose that then moves nothing.
void poses_add(arena_t *arena, stress_poses_t *poses, form_t file, const document_t *document, const puppet_t *puppet,
               bool strict);
