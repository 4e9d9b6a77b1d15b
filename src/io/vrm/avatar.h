// The parts of the VRM reader and writer. `vrm` is the object of VRMC_vrm, and `old` is that of 0.x's extension.
#pragma once

#include "base/text.h"
#include "body/recover.h"
#include "doc/tree.h"
#include "io/vrm/options.h"
#include "io/vrm/vrm.h"

static inline const json_t *extension_of(const json_t *holder, const char *name)
{
    return json_get(json_get(holder, "extensions"), name);
}

// Puts a copy in the place of `source`, and returns the copy's extensions.
static inline json_t *edit_extensions(arena_t *arena, const json_t **source)
{
    json_t *copy = json_copy_object(arena, *source);
    *source = copy;
    return json_open_object(arena, copy, "extensions");
}

// -1 unless it is a number from 0 to below `count`.
static inline int index_below(const json_t *value, int count)
{
    const double index = json_number(value, -1);
    return index >= 0 && index < count ? (int)index : -1;
}

static inline float float_or(const json_t *value, float fallback)
{
    const float number = (float)json_number(value, fallback);
    return isfinite(number) ? number : fallback;
}

static inline float float_in(const json_t *object, const char *key, float fallback)
{
    return float_or(json_get(object, key), fallback);
}

static inline const char *text_in(const json_t *object, const char *key)
{
    return json_string(json_get(object, key), "");
}

static inline vec3 vector_in(const json_t *object, const char *key, vec3 fallback)
{
    for (int i = 0; i < 3; i++)
        fallback.at[i] = float_or(json_at(json_get(object, key), i), fallback.at[i]);
    return fallback;
}

// A new object at the end of a list, which is made if need be: VRM allows no empty list.
static inline json_t *append_to(arena_t *arena, json_t *parent, const char *list)
{
    return json_put_object(arena, json_open_array(arena, parent, list), NULL);
}

// A word of 1.0, and 0.x's for the same. A table ends with NULLs, and its first row serves for what is in no other.
typedef struct {
    const char *now, *old;
} word_t;

static inline const char *word_now(const word_t *words, const char *old)
{
    for (const word_t *word = words; word->now; word++)
        if (text_equal_any_case(word->old, old))
            return word->now;
    return words->now;
}

static inline const char *word_old(const word_t *words, const char *now)
{
    for (const word_t *word = words; word->now; word++)
        if (text_equal(word->now, now))
            return word->old;
    return words->old;
}

// humanoid.c
enum { BONE_HIPS, BONE_SPINE, BONE_CHEST, BONE_UPPER_CHEST, BONE_NECK, BONE_HEAD, BONE_JAW, BONE_LEFT };
enum {
    LIMB_EYE,
    LIMB_UPPER_LEG,
    LIMB_LOWER_LEG,
    LIMB_FOOT,
    LIMB_TOES,
    LIMB_SHOULDER,
    LIMB_UPPER_ARM,
    LIMB_LOWER_ARM,
    LIMB_HAND,
    LIMB_THUMB
};
enum { LIMB_COUNT = LIMB_THUMB + 15, BONE_RIGHT = BONE_LEFT + LIMB_COUNT, BONE_COUNT = BONE_RIGHT + LIMB_COUNT };

typedef struct {
    int nodes[BONE_COUNT]; // or -1
} humanoid_t;

const char *bone_name(arena_t *arena, int bone, vrm_version_t version);
humanoid_t humanoid_read(arena_t *arena, const document_t *document, const json_t *vrm);
void humanoid_put(arena_t *arena, json_t *vrm, const humanoid_t *humanoid);
void humanoid_give_roles(arena_t *arena, document_t *document, const humanoid_t *humanoid);

// Leaves out a joint that does not hang from the bone that VRM puts above it.
humanoid_t humanoid_of_rig(const document_t *document, const known_rig_t *rig);

// The same, for the bones that `humanoid` has no node for yet.
void humanoid_fill(const document_t *document, const known_rig_t *rig, humanoid_t *humanoid);

// The first bone that 1.0 requires and it lacks, or -1.
int humanoid_lack(const humanoid_t *humanoid);

// joints.c
bool node_is_under(const document_t *document, int node, int ancestor);
int add_tail_node(arena_t *arena, document_t *document, int parent, vec3 offset);

// Adds the spine, and for 0.x the chest and the neck, as weightless nodes where the rig has none.
void humanoid_complete(arena_t *arena, document_t *document, humanoid_t *humanoid, vrm_version_t version);

// Adds the lower bones that a limb lacks, as weightless nodes along its last one. Each limb has its upper bone.
void humanoid_complete_limbs(writing_t *writing, document_t *document, const known_rig_t *rig, humanoid_t *humanoid);

// Turns the document half round, between 0.x's facing and ours. Unless it has clips, no joint is left with a rotation
// or a scale.
document_t *turn_about(arena_t *arena, const document_t *document);

// moves.c: what has become of each node of a document's origin
typedef struct {
    const document_t *origin;
    known_rig_t rig;
    tree_t before, after;
    bool rigged_anew;
    int *same;     // the node that it is now, or -1; may be indexed by -1, as may the next two
    int *stand_in; // that, or else the joint with its role or with its nearest ancestor's
    int *carrier;  // the node that has its mesh
    mat4 *moves;   // takes a point beside it to where that is now, in world space
    quat turn;     // of the whole
    float scale;
} moves_t;

// Records that the extensions are true of the document as it is, and gives each node a source to be known by.
void mark_origin(arena_t *arena, document_t *document);

moves_t moves_since_origin(arena_t *arena, const document_t *document, const humanoid_t *humanoid);

// A point or a direction in an old node's frame, in that of its stand-in.
vec3 moved_offset(const moves_t *moves, int node, vec3 offset, bool is_direction);

// springs.c: gives each extra chain and tail a spring, in VRMC_springBone among `extensions`, and makes colliders if
// that has none. With `moves`, a spring takes the settings of the origin's nearest one. Returns how many it made.
int springs_build(arena_t *arena, document_t *document, const known_rig_t *rig, json_t *extensions,
                  const moves_t *moves);

// follow_springs.c: fills in VRMC_springBone among `extensions` from the origin's
void springs_follow(arena_t *arena, document_t *document, const moves_t *moves, json_t *extensions,
                    findings_t *findings);

// meta.c
void meta_fill(writing_t *writing, json_t *vrm, const vrm_options_t *options);
void meta_upgrade(arena_t *arena, const document_t *document, const json_t *old, json_t *vrm);
void meta_downgrade(writing_t *writing, document_t *document, const json_t *vrm, json_t *old);

// expressions.c: binds morph targets with known names to the preset expressions that move nothing yet
void expressions_from_morphs(arena_t *arena, const document_t *document, json_t *vrm);
bool expression_works(const json_t *vrm, const char *preset);

// toon.c
void toon_materials(arena_t *arena, document_t *document);
void toon_upgrade(reading_t *reading, document_t *document, const json_t *old);
void toon_downgrade(arena_t *arena, const document_t *document, json_t *old);

// old_expressions.c
void expressions_upgrade(arena_t *arena, const document_t *document, const json_t *old, json_t *vrm);
void expressions_downgrade(writing_t *writing, const document_t *document, const json_t *vrm, json_t *old);

// old_springs.c. 0.x gives a vector as an object, in Unity's axes.
vec3 old_vector(const json_t *object, const char *key, vec3 fallback);
void put_old_vector(arena_t *arena, json_t *object, const char *key, vec3 vector);
void springs_upgrade(arena_t *arena, document_t *document, const json_t *old, json_t *extensions);
void springs_downgrade(arena_t *arena, const document_t *document, const json_t *springs, json_t *old);

// old.c: the first node that shows one of the file's meshes, or -1
int node_of_old_mesh(const document_t *document, const json_t *index);

// Each puts one version's extensions in the place of the other's, and moves nothing
void avatar_upgrade(reading_t *reading, document_t *document);
void avatar_downgrade(writing_t *writing, document_t *document);
