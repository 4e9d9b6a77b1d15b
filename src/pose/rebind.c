#include "pose/rebind.h"

#include "doc/freeze.h"
#include "doc/placement.h"

// Unlike a placed mesh, it keeps its weights.
static mesh_t shape_mesh(arena_t *arena, const placement_t *placement, const mesh_t *mesh)
{
    mesh_t placed = place_mesh(arena, placement, mesh);
    primitive_t *primitives = COPY(arena, primitive_t, placed.primitives, placed.primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        attributes_t attributes = mesh->primitives[p].attributes;
        for (int a = 0; a < primitives[p].attributes.count; a++) {
            const attribute_t *moved = &primitives[p].attributes.items[a];
            attributes = attributes_with(arena, attributes, moved->name, moved->values);
        }
        primitives[p].attributes = mesh_repeats_vertices(mesh, p) ? primitives[p - 1].attributes : attributes;
    }
    placed.primitives = primitives;
    return placed;
}

static void bind_skin(arena_t *arena, skin_t *skin, const tree_t *tree)
{
    float *values = NEW(arena, float, 16 * skin->joint_count);
    for (int j = 0; j < skin->joint_count; j++) {
        mat4 inverse;
        mat4_invert(&tree->world[skin->joints[j]], &inverse);
        for (int i = 0; i < 16; i++)
            values[16 * j + i] = (float)inverse.at[i];
    }
    skin->inverse_binds = array_of(arena, SCALAR_F32, values, skin->joint_count, 16);
    skin->skeleton = -1;
}

void document_rebind(arena_t *arena, document_t *document, const bool *shaped)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    int *users = mesh_users(scratch, document);
    for (int n = document->nodes.count - 1; n >= 0; n--) { // backwards, so that a mesh's first user keeps its index
        const node_t *node = &document->nodes.items[n];
        if (node->skin < 0 || (shaped && shaped[n]))
            continue;
        const placement_t placement = placement_of(scratch, document, &tree, n);
        node_set_mesh(arena, document, users, n, shape_mesh(arena, &placement, &document->meshes.items[node->mesh]));
    }
    for (int s = 0; s < document->skins.count; s++)
        bind_skin(arena, &document->skins.items[s], &tree);
    arena_close(scratch);
}

static attributes_t morph_attribute(arena_t *arena, attributes_t attributes, const attribute_t *base,
                                    const attributes_t *targets, const float *weights, int count)
{
    const size_t width = (size_t)base->values->width, rows = (size_t)base->values->count;
    float *values = NULL;
    for (int t = 0; t < count; t++) {
        const array_t *shifts = weights[t] != 0 ? attributes_find(targets[t], base->name) : NULL;
        if (!shifts)
            continue;
        values = values ? values : array_copy_floats(arena, base->values);
        const size_t given = (size_t)shifts->width;
        for (size_t v = 0; v < rows; v++)
            for (size_t i = 0; i < given && i < width; i++)
                values[v * width + i] += weights[t] * array_value(shifts, v * given + i);
    }
    if (!values)
        return attributes;
    const bool is_unit = strcmp(base->name, "NORMAL") == 0 || strcmp(base->name, "TANGENT") == 0;
    for (size_t v = 0; is_unit && v < rows; v++) {
        vec3 *direction = (vec3 *)(values + v * width);
        *direction = v3_length(*direction) > 0 ? v3_unit(*direction) : v3(0, 1, 0);
    }
    return attributes_with(arena, attributes, base->name, array_replace(arena, base->values, values));
}

static mesh_t morph_mesh(arena_t *arena, const mesh_t *mesh, const float *weights)
{
    primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        const primitive_t *old = &mesh->primitives[p];
        if (mesh_repeats_vertices(mesh, p))
            primitives[p].attributes = primitives[p - 1].attributes;
        else
            for (int a = 0; a < old->attributes.count; a++)
                primitives[p].attributes = morph_attribute(arena, primitives[p].attributes, &old->attributes.items[a],
                                                           old->targets, weights, mesh->target_count);
    }
    mesh_t morphed = *mesh;
    morphed.primitives = primitives;
    morphed.morph_weights = NULL;
    return morphed;
}

document_t *document_freeze_pose(arena_t *arena, const document_t *document, const pose_t *pose)
{
    document_t *frozen = document_derive(arena, document);
    int *users = mesh_users(arena, frozen);
    frozen->clips.count = 0;
    for (int n = frozen->nodes.count - 1; n >= 0; n--) {
        node_t *node = &frozen->nodes.items[n];
        node->local = pose->locals[n];
        node->morph_weights = NULL;
        if (pose->morph_weights[n])
            node_set_mesh(arena, frozen, users, n,
                          morph_mesh(arena, &document->meshes.items[node->mesh], pose->morph_weights[n]));
    }
    document_rebind(arena, frozen, NULL);
    return frozen;
}

transform_t local_towards(transform_t local, const mat4 *parent_world, const mat4 *world)
{
    mat4 above, scale = mat4_from_transform((transform_t){.rotation = QUAT_IDENTITY, .scale = local.scale}), unscale;
    if (!mat4_invert(parent_world, &above) || !mat4_invert(&scale, &unscale))
        return local;
    const mat4 scaled = mat4_multiply(&above, world), wanted = mat4_multiply(&scaled, &unscale);
    const vec3 y = v3_unit(mat4_direction(&wanted, v3(0, 1, 0)));
    const vec3 x = v3_unit(v3_reject(mat4_direction(&wanted, v3(1, 0, 0)), y));
    local.translation = mat4_translation(&wanted);
    local.rotation = quat_beside(quat_from_axes(x, y, v3_cross(x, y)), local.rotation);
    return local;
}
