#include "surface/parts/slots.h"

#include "base/text.h"
#include "surface/parts/nodes.h"
#include "surface/parts/swatches.h"

static int add_slot(arena_t *arena, document_t *document, int like, const char *label)
{
    material_t material = like < 0 ? material_plain(NULL) : document->materials.items[like];
    const char *stem = material.name && material.name[0] ? arena_format(arena, "%s_%s", material.name, label) : label;
    material.name = stem;
    for (int m = 0, number = 2; m < document->materials.count; m++)
        if (text_equal(document->materials.items[m].name, material.name)) {
            material.name = arena_format(arena, "%s_%d", stem, number++);
            m = -1;
        }
    PUSH(arena, document->materials, material);
    return document->materials.count - 1;
}

// Both arrays have an entry for each of the materials that there were, and for -1.
typedef struct {
    int *owners;  // the part that keeps it: its node + 2, or 1 for what is in no part, or 0
    int **copies; // for each such owner, its copy + 1
} ledger_t;

static int slot_for(arena_t *arena, arena_t *scratch, document_t *document, const ledger_t *ledger, int material,
                    int part)
{
    int *owner = &ledger->owners[material];
    if (material < 0 ? part < 0 : (!*owner || *owner == part + 2)) {
        *owner = part + 2;
        return material;
    }
    if (!ledger->copies[material])
        ledger->copies[material] = NEW(scratch, int, document->nodes.count + 2);
    int *copy = &ledger->copies[material][part + 2];
    const char *name = part < 0 ? "body" : document->nodes.items[part].name;
    if (!*copy)
        *copy = add_slot(arena, document, material, name ? name : "part") + 1;
    return *copy - 1;
}

void give_parts_slots(arena_t *arena, document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const int count = document->materials.count;
    const ledger_t ledger = {NEW(scratch, int, count + 1) + 1, NEW(scratch, int *, count + 1) + 1};
    int *parts = NEW(scratch, int, tree.count + 1) + 1, objects = 0;
    parts[-1] = -1;
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i];
        parts[n] = document->nodes.items[n].part.type ? n : parts[document->nodes.items[n].parent];
        objects += tree.shown[n] && document->nodes.items[n].mesh >= 0;
    }
    for (int i = 0; i < 2 * tree.count && objects > 1; i++) { // what is in no part comes first
        const int n = tree.order[i % tree.count];
        if (!tree.shown[n] || document->nodes.items[n].mesh < 0 || (parts[n] < 0) != (i < tree.count))
            continue;
        mesh_t mesh = document->meshes.items[document->nodes.items[n].mesh];
        primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
        bool changed = false;
        for (int p = 0; p < mesh.primitive_count; p++) {
            primitives[p].material = slot_for(arena, scratch, document, &ledger, primitives[p].material, parts[n]);
            changed = changed || primitives[p].material != mesh.primitives[p].material;
        }
        mesh.primitives = primitives;
        if (changed)
            node_give_mesh(arena, document, n, mesh);
    }
    arena_close(scratch);
}

// The faces whose first triangle is in the group, on the same vertices.
static primitive_t faces_in_group(arena_t *arena, primitive_t primitive, const swatches_t *swatches, int group)
{
    LIST(int) corners = {0}, sizes = {0};
    for (int f = 0, t = 0; 3 * t < primitive.corner_count; f++) {
        const int size = primitive.face_sizes ? primitive.face_sizes[f] : 3;
        for (int c = 0; swatches->group_of[t] == group && c < 3 * (size - 2); c++)
            PUSH(arena, corners, primitive.corners[3 * t + c]);
        if (swatches->group_of[t] == group && primitive.face_sizes)
            PUSH(arena, sizes, size);
        t += size - 2;
    }
    primitive.corners = corners.items;
    primitive.corner_count = corners.count;
    primitive.face_sizes = 3 * sizes.count < corners.count ? sizes.items : NULL;
    primitive.face_count = primitive.face_sizes ? sizes.count : 0;
    return primitive;
}

int split_slots(arena_t *arena, document_t *document, slot_rule_t rule)
{
    arena_t *scratch = arena_open(arena);
    const int before = document->materials.count;
    pixels_t *images = NEW(scratch, pixels_t, document->images.count);
    for (mesh_t *mesh = document->meshes.items; mesh < document->meshes.items + document->meshes.count; mesh++) {
        LIST(primitive_t) primitives = {0};
        for (const primitive_t *old = mesh->primitives; old < mesh->primitives + mesh->primitive_count; old++) {
            swatches_t swatches = {0};
            if (primitive_triangle_count(old) && rule != SLOTS_BY_COLOR)
                swatches = swatches_by_piece(scratch, old);
            if (primitive_triangle_count(old) && rule != SLOTS_BY_PIECE && (swatches.count < 2 || swatches.crowded))
                swatches = swatches_by_color(scratch, document, old, images);
            if (swatches.count < 2)
                PUSH(arena, primitives, *old);
            for (int g = 0; swatches.count > 1 && g < swatches.count; g++) {
                primitive_t part = faces_in_group(arena, *old, &swatches, g);
                if (!part.corner_count)
                    continue;
                if (g > 0 || old->material < 0)
                    part.material = add_slot(arena, document, old->material, swatches.labels[g]);
                PUSH(arena, primitives, part);
            }
        }
        mesh->primitives = primitives.items;
        mesh->primitive_count = primitives.count;
    }
    arena_close(scratch);
    return document->materials.count - before;
}
