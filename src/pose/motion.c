#include "pose/motion.h"

#include "base/pool.h"

#include <assert.h>

static const float ROUNDING = 2e-5f; // in radians, and as a share of the body's size

motion_t motion_at_rest(arena_t *arena, const puppet_t *puppet, int frame_count, float rate)
{
    const motion_t motion = {NEW(arena, posture_t, (size_t)frame_count * (size_t)puppet->bone_count),
                             puppet->bone_count, frame_count, rate};
    for (int f = 0; f < frame_count; f++)
        for (int b = 0; b < puppet->bone_count; b++)
            motion_frame(&motion, f)[b] = (posture_t){QUAT_IDENTITY, puppet->bones[b].head};
    return motion;
}

motion_t motion_copy(arena_t *arena, const motion_t *motion)
{
    motion_t copy = *motion;
    copy.postures = COPY(arena, posture_t, motion->postures, (size_t)motion->frame_count * (size_t)motion->bone_count);
    return copy;
}

void motion_to_joints(const puppet_t *puppet, motion_t *motion)
{
    for (int f = 0; f < motion->frame_count; f++)
        posture_to_joints(puppet, motion_frame(motion, f));
}

void motion_of_joints(const puppet_t *puppet, motion_t *joints)
{
    for (int f = 0; f < joints->frame_count; f++)
        posture_of_joints(puppet, motion_frame(joints, f));
}

typedef struct {
    const document_t *document;
    const puppet_t *puppet;
    const motion_t *motion;
    const take_t *take;
    tree_t tree;
    int *bones;    // for each node, one more than its bone
    mat4 *unrests; // for each bone, the inverse of its node's world matrix at rest
    mat4 *worlds;  // a matrix a node, for each worker
} player_t;

static player_t player_of(arena_t *arena, const document_t *document, const puppet_t *puppet, const motion_t *motion,
                          const take_t *take)
{
    const player_t player = {document,
                             puppet,
                             motion,
                             take,
                             tree_of(arena, document),
                             NEW(arena, int, document->nodes.count),
                             NEW(arena, mat4, puppet->bone_count),
                             NEW(arena, mat4, worker_count(arena) * document->nodes.count)};
    for (int b = 0; b < puppet->bone_count; b++) {
        player.bones[puppet->bones[b].node] = b + 1;
        mat4_invert(&player.tree.world[puppet->bones[b].node], &player.unrests[b]);
    }
    return player;
}

static quat turn_of(const player_t *player, int bone, const mat4 *world)
{
    const basis_t *basis = &player->puppet->basis;
    vec3 axes[2];
    for (int i = 0; i < 2; i++)
        axes[i] = direction_into(basis, mat4_direction(world, mat4_direction(&player->unrests[bone], basis->axes[i])));
    const vec3 x = v3_unit(axes[0]), y = v3_unit(v3_reject(axes[1], x)), z = v3_cross(x, y);
    return v3_length(z) > 0.5f ? quat_from_axes(x, y, z) : QUAT_IDENTITY;
}

static void read_frames(void *shared, int begin, int end, int worker)
{
    const player_t *player = shared;
    mat4 *worlds = player->worlds + (size_t)worker * (size_t)player->document->nodes.count;
    for (int f = begin; f < end; f++) {
        pose_worlds(player->document, &player->tree, player->take->frames[f].locals, worlds);
        for (int b = 0; b < player->puppet->bone_count; b++) {
            const mat4 *world = &worlds[player->puppet->bones[b].node];
            motion_frame(player->motion, f)[b] =
                (posture_t){turn_of(player, b, world), point_into(&player->puppet->basis, mat4_translation(world))};
        }
    }
}

motion_t motion_of_take(arena_t *arena, const document_t *document, const puppet_t *puppet, const take_t *take)
{
    const motion_t motion = motion_at_rest(arena, puppet, take->frame_count, take->rate);
    arena_t *scratch = arena_open(arena);
    player_t player = player_of(scratch, document, puppet, &motion, take);
    parallel_for(arena, take->frame_count, 32, read_frames, &player);
    arena_close(scratch);
    return motion;
}

static mat4 world_under(const mat4 *above, transform_t local)
{
    const mat4 matrix = mat4_from_transform(local);
    return mat4_multiply(above, &matrix);
}

static void place_node(const player_t *player, int bone, posture_t wanted, const mat4 *above, transform_t *local)
{
    const basis_t *basis = &player->puppet->basis;
    const transform_t *rest = &player->document->nodes.items[player->puppet->bones[bone].node].local;
    mat4 back;
    if (!mat4_invert(above, &back))
        return;
    const mat4 world = world_under(above, (transform_t){rest->translation, rest->rotation, local->scale});
    const vec3 change = quat_to_turn(quat_multiply(wanted.turn, quat_inverse(turn_of(player, bone, &world))));
    const vec3 axis = v3_unit(mat4_direction(&back, direction_out_of(basis, change)));
    const float angle = mat4_determinant(above) < 0 ? -v3_length(change) : v3_length(change);
    local->rotation = fabsf(angle) > ROUNDING ? quat_unit(quat_multiply(quat_from_angle(axis, angle), rest->rotation))
                                              : rest->rotation;
    const vec3 place = point_out_of(basis, wanted.place);
    const float tolerance = ROUNDING * (player->puppet->size + 0.05f * v3_length(wanted.place));
    local->translation =
        v3_distance(place, mat4_translation(&world)) > tolerance ? mat4_point(&back, place) : rest->translation;
}

static void write_frames(void *shared, int begin, int end, int worker)
{
    const player_t *player = shared;
    mat4 *worlds = player->worlds + (size_t)worker * (size_t)player->document->nodes.count;
    for (int f = begin; f < end; f++)
        for (int i = 0; i < player->tree.count; i++) {
            const int node = player->tree.order[i], parent = player->document->nodes.items[node].parent,
                      bone = player->bones[node] - 1;
            const mat4 above = parent < 0 ? MAT4_IDENTITY : worlds[parent];
            transform_t *local = &player->take->frames[f].locals[node];
            if (bone >= 0)
                place_node(player, bone, motion_frame(player->motion, f)[bone], &above, local);
            worlds[node] = world_under(&above, *local);
        }
}

void take_set_motion(arena_t *arena, const document_t *document, const puppet_t *puppet, const motion_t *motion,
                     take_t *take)
{
    assert(take->frame_count == motion->frame_count);
    arena_t *scratch = arena_open(arena);
    player_t player = player_of(scratch, document, puppet, motion, take);
    parallel_for(arena, take->frame_count, 32, write_frames, &player);
    arena_close(scratch);
}
