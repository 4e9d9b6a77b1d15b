#include "surface/parts/partition.h"

#include "base/text.h"
#include "doc/tree.h"

#define FOOTING 0.05f // what lies within this share of its height from a thing's bottom is what it stands on

static extent_t extent_below(const partition_t *partition, int part, float level)
{
    extent_t extent = NO_EXTENT;
    for (int c = 0; c < 3 * partition->gathered.soup.triangle_count; c++) {
        const vec3 place = corner_place(partition, c);
        if (partition->part_of[c / 3] == part && place.y <= level)
            extent = extent_with(extent, place);
    }
    return extent;
}

extent_t part_extent(const partition_t *partition, int part)
{
    return extent_below(partition, part, INFINITY);
}

vec3 part_underside(const partition_t *partition, int part)
{
    const extent_t whole = part_extent(partition, part);
    const extent_t foot = extent_below(partition, part, lerp(whole.low.y, whole.high.y, FOOTING));
    return v3((foot.low.x + foot.high.x) / 2, whole.low.y, (foot.low.z + foot.high.z) / 2);
}

int partition_find(const partition_t *partition, const char *name)
{
    for (int p = 0; p < partition->parts.count; p++)
        if (text_equal(partition->parts.items[p].name, name))
            return p;
    return -1;
}

int partition_add(arena_t *arena, partition_t *partition, planned_part_t part)
{
    const char *stem = part.name;
    for (int number = 2; partition_find(partition, part.name) >= 0; number++)
        part.name = arena_format(arena, "%s_%d", stem, number);
    PUSH(arena, partition->parts, part);
    return partition->parts.count - 1;
}

partition_t partition_whole(arena_t *arena, const document_t *document)
{
    partition_t partition = {document, document_gather(arena, document, NULL), .part_of = NULL};
    partition.surface = surface_weld(arena, &partition.gathered.soup);
    partition.part_of = NEW(arena, int, partition.gathered.soup.triangle_count);
    PUSH(arena, partition.parts, {"body", -1, -1, {.type = MOVE_FIXED}, .pivot = part_underside(&partition, 0)});
    return partition;
}

bool document_has_parts(const document_t *document)
{
    for (int n = 0; n < document->nodes.count; n++)
        if (document->nodes.items[n].part.type)
            return true;
    return false;
}

void partition_as_saved(arena_t *arena, partition_t *partition)
{
    const document_t *document = partition->document;
    const tree_t tree = tree_of(arena, document);
    int *part_at = NEW(arena, int, tree.count + 1) + 1; // for each node, the part at or above it
    planned_part_t *body = &partition->parts.items[0];
    bool wants_body = body->motion.type != MOVE_NONE;
    body->motion.type = MOVE_NONE;
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        const node_t *node = &document->nodes.items[n];
        part_at[n] = part_at[node->parent];
        if (!node->part.type || !tree.shown[n] || node->mesh < 0)
            continue;
        planned_part_t part = {node->name ? node->name : "part", part_at[n], n,
                               part_in_space(node->part, &tree.world[n]), .pivot = mat4_translation(&tree.world[n])};
        if (wants_body && !part_moves(&node->part)) {
            part.parent = -1;
            partition->parts.items[0] = part;
            wants_body = false;
        } else {
            part_at[n] = partition_add(arena, partition, part);
        }
    }
    for (int t = 0; t < partition->gathered.soup.triangle_count; t++)
        partition->part_of[t] = part_at[node_of_triangle(partition, t)];
}
