#include "skin/cap.h"

#include "doc/influences.h"

static int cap_primitive(arena_t *arena, primitive_t *primitive, int most)
{
    arena_t *scratch = arena_open(arena);
    const influences_t influences = influences_read(scratch, primitive);
    int capped = 0;
    for (size_t v = 0; v < (size_t)influences.vertex_count && influences.width > most; v++) {
        float *amounts = influences.amounts + v * (size_t)influences.width;
        const int used =
            influences_tidy_row(influences.joints + v * (size_t)influences.width, amounts, influences.width);
        for (int k = most; k < used; k++)
            amounts[k] = 0;
        capped += used > most;
    }
    if (capped || influences.width >= most + 4) // an engine may read only the first sets, whatever they hold
        primitive->attributes = influences_store(arena, primitive->attributes, influences);
    arena_close(scratch);
    return capped;
}

int cap_influences(arena_t *arena, document_t *document, int most)
{
    int capped = 0;
    for (int m = 0; m < document->meshes.count; m++) {
        mesh_t *mesh = &document->meshes.items[m];
        primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
        for (int p = 0; p < mesh->primitive_count; p++) {
            if (mesh_repeats_vertices(mesh, p))
                primitives[p].attributes = primitives[p - 1].attributes;
            else
                capped += cap_primitive(arena, &primitives[p], most);
        }
        mesh->primitives = primitives;
    }
    return capped;
}
