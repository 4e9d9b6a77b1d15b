// Overlays that show what is in a model: its weights, and the faults of its mesh.
#pragma once

#include "measure/integrity.h"
#include "render/render.h"

// For a look's `tints`: each joint has a colour, and each point their blend. Fails if the model has no skin.
const vec3 *weight_tints(arena_t *arena, const subject_t *subject);

// For a look's `heat`: one joint's weights. Fails likewise, or if the node is no joint.
const float *weight_heat(arena_t *arena, const subject_t *subject, int node);

typedef struct {
    integrity_t integrity;
    const rgb_t *marks;
} diagnosis_t;

const diagnosis_t *diagnose(arena_t *arena, const subject_t *subject);

// Gives the look marks, and rings at the faults' places in the present pose.
void diagnosis_show(arena_t *arena, const diagnosis_t *diagnosis, const subject_t *subject, look_t *look);

// Writes each kind's colour and count in the bottom left corner.
void diagnosis_write_key(arena_t *arena, const diagnosis_t *diagnosis, pixels_t *picture);
