// A skeleton with fewer joints, for a level of detail. Joints that stay keep their names, places and motion.
#pragma once

#include "body/recover.h"

// Which nodes are to go, an entry each, so that at most so many joints are left. Weightless joints go first, then
// fingers, toes, the face and extras, then whatever moves least skin. The pelvis, the head and each limb's first two
// bones stay, so there may be more.
const bool *joints_to_drop(arena_t *arena, const document_t *document, const known_rig_t *rig, int most);

// Takes those joints out of the skins. Their weights go to the nearest joint above them that stays.
void fold_weights(arena_t *arena, document_t *document, const bool *dropped);

// Then removes their nodes. What hung from them takes over their motion.
void remove_joints(arena_t *arena, document_t *document, const bool *dropped);
