#include "pose/deform.h"

#include "doc/influences.h"

typedef struct {
    const vec3 *points;
    const vec3 **shifts; // of each morph target; NULL where it moves no point
    int target_count;
    influences_t influences;
} piece_t;

struct deformer {
    const document_t *document;
    const gathered_t *gathered;
    tree_t tree;
    piece_t *pieces; // one a span
    mat4 *worlds;
    mat4 **joints; // for each skin, from its bind pose to the world
};

static const vec3 *positions_of(arena_t *arena, attributes_t attributes)
{
    const array_t *positions = attributes_find(attributes, "POSITION");
    return positions ? (const vec3 *)array_floats(arena, positions) : NULL;
}

static piece_t piece_of(arena_t *arena, const document_t *document, const span_t *span)
{
    const mesh_t *mesh = &document->meshes.items[span->mesh];
    const primitive_t *primitive = &mesh->primitives[span->primitive];
    piece_t piece = {.points = positions_of(arena, primitive->attributes),
                     .shifts = NEW(arena, const vec3 *, mesh->target_count),
                     .target_count = mesh->target_count};
    for (int t = 0; t < mesh->target_count; t++)
        piece.shifts[t] = positions_of(arena, primitive->targets[t]);
    if (document->nodes.items[span->node].skin >= 0)
        piece.influences = influences_read(arena, primitive);
    return piece;
}

deformer_t *deformer_create(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    deformer_t *deformer = NEW(arena, deformer_t, 1);
    *deformer = (deformer_t){.document = document,
                             .gathered = gathered,
                             .tree = tree_of(arena, document),
                             .pieces = NEW(arena, piece_t, gathered->span_count),
                             .worlds = NEW(arena, mat4, document->nodes.count),
                             .joints = NEW(arena, mat4 *, document->skins.count)};
    for (int s = 0; s < gathered->span_count; s++)
        if (!s || gathered->spans[s].first_point != gathered->spans[s - 1].first_point)
            deformer->pieces[s] = piece_of(arena, document, &gathered->spans[s]);
    for (int s = 0; s < document->skins.count; s++)
        deformer->joints[s] = NEW(arena, mat4, document->skins.items[s].joint_count);
    return deformer;
}

static void place_joints(const deformer_t *deformer)
{
    for (int s = 0; s < deformer->document->skins.count; s++) {
        const skin_t *skin = &deformer->document->skins.items[s];
        for (int j = 0; j < skin->joint_count; j++) {
            const mat4 inverse_bind = skin_inverse_bind(skin, j);
            deformer->joints[s][j] = mat4_multiply(&deformer->worlds[skin->joints[j]], &inverse_bind);
        }
    }
}

static void morph(const piece_t *piece, const float *weights, int count, vec3 *points)
{
    memcpy(points, piece->points, (size_t)count * sizeof *points);
    for (int t = 0; t < piece->target_count; t++)
        for (int v = 0; piece->shifts[t] && weights[t] != 0 && v < count; v++)
            points[v] = v3_step(points[v], piece->shifts[t][v], weights[t]);
}

static vec3 skin_point(const influences_t *influences, const mat4 *joints, int vertex, vec3 point)
{
    vec3 sum = {{0}};
    float total = 0;
    for (int k = 0; k < influences->width; k++) {
        const size_t slot = (size_t)vertex * (size_t)influences->width + (size_t)k;
        if (influences->amounts[slot] > 0)
            sum = v3_step(sum, mat4_point(&joints[influences->joints[slot]], point), influences->amounts[slot]);
        total += influences->amounts[slot];
    }
    return v3_scale(sum, 1 / total);
}

void deform_points(deformer_t *deformer, const pose_t *pose, vec3 *points)
{
    pose_worlds(deformer->document, &deformer->tree, pose->locals, deformer->worlds);
    place_joints(deformer);
    for (int s = 0; s < deformer->gathered->span_count; s++) {
        const span_t *span = &deformer->gathered->spans[s];
        const piece_t *piece = &deformer->pieces[s];
        const int skin = deformer->document->nodes.items[span->node].skin;
        if (!piece->points)
            continue;
        vec3 *own = points + span->first_point;
        morph(piece, pose->morph_weights[span->node], span->point_count, own);
        for (int v = 0; v < span->point_count; v++)
            own[v] = piece->influences.width ? skin_point(&piece->influences, deformer->joints[skin], v, own[v])
                                             : mat4_point(&deformer->worlds[span->node], own[v]);
    }
}

const mat4 *deformer_worlds(const deformer_t *deformer)
{
    return deformer->worlds;
}

static vec3 skin_direction(const influences_t *influences, const mat4 *joints, int vertex, vec3 direction)
{
    vec3 sum = {{0}};
    for (int k = 0; k < influences->width; k++) {
        const size_t slot = (size_t)vertex * (size_t)influences->width + (size_t)k;
        if (influences->amounts[slot] > 0)
            sum = v3_step(sum, mat4_direction(&joints[influences->joints[slot]], direction), influences->amounts[slot]);
    }
    return sum;
}

void deform_directions(const deformer_t *deformer, bool are_normals, vec3 *directions)
{
    for (int s = 0; s < deformer->gathered->span_count; s++) {
        const span_t *span = &deformer->gathered->spans[s];
        const piece_t *piece = &deformer->pieces[s];
        const int skin = deformer->document->nodes.items[span->node].skin;
        const mat4 rigid = are_normals ? mat4_for_normals(&deformer->worlds[span->node]) : deformer->worlds[span->node];
        vec3 *own = directions + span->first_point;
        for (int v = 0; piece->points && v < span->point_count; v++)
            own[v] =
                v3_unit(piece->influences.width ? skin_direction(&piece->influences, deformer->joints[skin], v, own[v])
                                                : mat4_direction(&rigid, own[v]));
    }
}
