// Makes the pose in which a document's nodes rest the one in which its skins are bound.
#pragma once

#include "pose/pose.h"

// Puts each skinned mesh's rest shape, in world space, into its vertices, and gives every skin the inverse binds that
// leave it there. Nodes marked in `shaped`, which may be NULL, have such vertices already. No node changes.
void document_rebind(arena_t *arena, document_t *document, const bool *shaped);

// The document as it looks in the pose, with no clips. It keeps its rig, bound in that pose. The morph targets'
// weights go into the vertices, and become zero.
document_t *document_freeze_pose(arena_t *arena, const document_t *document, const pose_t *pose);

// A joint's local transform that comes nearest to putting it at `world`, with the scale that it has.
transform_t local_towards(transform_t local, const mat4 *parent_world, const mat4 *world);
