#include "surface/parts/listing.h"

#include "doc/influences.h"
#include "doc/tree.h"

static int heaviest_joint(arena_t *arena, const document_t *document, const node_t *node)
{
    const skin_t *skin = &document->skins.items[node->skin];
    const mesh_t *mesh = &document->meshes.items[node->mesh];
    float *sums = NEW(arena, float, skin->joint_count);
    int best = 0;
    for (int p = 0; p < mesh->primitive_count; p++) {
        const influences_t influences = influences_read(arena, &mesh->primitives[p]);
        for (size_t i = 0; i < (size_t)influences.vertex_count * (size_t)influences.width; i++)
            if (influences.amounts[i] > 0 && (sums[influences.joints[i]] += influences.amounts[i]) > sums[best])
                best = influences.joints[i];
    }
    return skin->joints[best];
}

static const char *name_of(const node_t *node)
{
    return node->name ? node->name : "part";
}

listed_parts_t list_parts(arena_t *arena, const document_t *document)
{
    const tree_t tree = tree_of(arena, document);
    const bool *joints = nodes_in_skins(arena, document);
    const node_t *nodes = document->nodes.items;
    listed_parts_t parts = {0};
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        if (!nodes[n].part.type || !tree.shown[n])
            continue;
        const int origin = nodes[n].skin >= 0 ? heaviest_joint(arena, document, &nodes[n]) : n;
        int above = origin == n ? nodes[n].parent : origin;
        while (above >= 0 && !nodes[above].part.type && !joints[above])
            above = nodes[above].parent;
        PUSH(arena, parts,
             {name_of(&nodes[n]), above < 0 ? NULL : name_of(&nodes[above]), above >= 0 && nodes[above].part.type,
              part_in_space(nodes[n].part, &tree.world[n]), mat4_translation(&tree.world[origin])});
    }
    return parts;
}

void listed_parts_to_json(arena_t *arena, json_t *list, const listed_parts_t *parts, bool as_hints)
{
    for (int p = 0; p < parts->count; p++) {
        const listed_part_t *part = &parts->items[p];
        json_t *entry = json_put_object(arena, list, NULL);
        json_put_string(arena, entry, "name", part->name);
        if (!as_hints || part->on_part)
            json_put_string(arena, entry, "parent", part->parent);
        json_put_floats(arena, entry, "pivot", part->pivot.at, 3);
        part_to_json(arena, entry, &part->motion);
    }
}
