#include "surface/bake/frames.h"

#include "doc/placement.h"

static void copy_frames(arena_t *arena, framed_t *framed, const span_t *span, const primitive_t *placed)
{
    const array_t *normals = attributes_find(placed->attributes, "NORMAL");
    const array_t *tangents = normals ? attributes_find(placed->attributes, "TANGENT") : NULL;
    const float *normal = normals ? array_floats(arena, normals) : NULL;
    const float *tangent = tangents ? array_floats(arena, tangents) : NULL;
    for (int v = 0, p = span->first_point; normal && v < span->point_count; v++, p++) {
        framed->normals[p] = v3(normal[3 * v], normal[3 * v + 1], normal[3 * v + 2]);
        if (tangent) {
            framed->tangents[p] = v3(tangent[4 * v], tangent[4 * v + 1], tangent[4 * v + 2]);
            framed->signs[p] = tangent[4 * v + 3];
        }
    }
    for (int t = 0; t < span->triangle_count; t++)
        framed->spans[span->first_triangle + t] = (int)(span - framed->gathered.spans);
}

framed_t framed_of(arena_t *arena, const document_t *document)
{
    const gathered_t gathered = document_gather(arena, document, NULL);
    const soup_t *soup = &gathered.soup;
    framed_t framed = {document,
                       gathered,
                       NEW(arena, int, soup->triangle_count),
                       NEW(arena, vec3, soup->point_count),
                       NEW(arena, vec3, soup->point_count),
                       NEW(arena, float, soup->point_count),
                       NEW(arena, vec3, soup->triangle_count),
                       0};
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    for (int s = 0; s < gathered.span_count;) {
        const placement_t placement = placement_of(scratch, document, &tree, gathered.spans[s].node);
        mesh_t still = document->meshes.items[gathered.spans[s].mesh];
        still.target_count = 0;
        const mesh_t placed = place_mesh(scratch, &placement, &still);
        for (int p = 0; p < placed.primitive_count; p++)
            copy_frames(scratch, &framed, &gathered.spans[s++], &placed.primitives[p]);
    }
    arena_close(scratch);
    vec3 low = soup->points[soup->corners[0]], high = low;
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        low = v3_min(low, soup->points[soup->corners[c]]);
        high = v3_max(high, soup->points[soup->corners[c]]);
    }
    framed.size = v3_largest(v3_sub(high, low));
    for (int t = 0; t < soup->triangle_count; t++)
        framed.facings[t] = v3_unit(soup_cross(soup, t));
    return framed;
}

tangent_frame_t frame_at(const framed_t *framed, int triangle, const float shares[3])
{
    const soup_t *soup = &framed->gathered.soup;
    const vec3 normal = blend_at(soup, framed->normals, triangle, shares);
    if (!(v3_dot(normal, normal) > 0))
        return (tangent_frame_t){.normal = framed->facings[triangle]};
    const vec3 tangent = blend_at(soup, framed->tangents, triangle, shares);
    return (tangent_frame_t){tangent, v3_scale(v3_cross(normal, tangent), framed->signs[soup->corners[3 * triangle]]),
                             normal};
}
