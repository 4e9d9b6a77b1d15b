// Mixamo's clips set absolute rotations, so they play by copying only on joints whose axes are Mixamo's.
#pragma once

#include "motion/stance.h"

// If Sinew gave the biped Mixamo's names, gives its joints, which are in the stance, Mixamo's axes too, although its
// own spine, legs or feet may run a little otherwise. Clips are carried along. The skins must be bound afresh.
void settle_mixamo_frames(arena_t *arena, document_t *document, const found_skeleton_t *found, const stance_t *stance,
                          rest_t rest);
