#include "base/buffer.h"
#include "io/stamp.h"
#include "io/still.h"
#include "io/stl/stl.h"

pieces_t stl_write(writing_t *writing, const document_t *document)
{
    const still_t still = still_of(writing, document);
    const soup_t soup = still_weld(writing->arena, still.surfaces.items, still.surfaces.count);
    writing_drops_for_static(writing, document, 0);
    still_check_closed(writing, &soup, writing->stem);
    buffer_t out = {.arena = writing->arena};
    buffer_text(&out, stamp_text(writing));
    buffer_extend(&out, STL_FIRST_FACET - out.size);
    for (int t = 0; t < soup.triangle_count; t++) {
        const int *corners = soup.corners + 3 * t;
        const vec3 a = soup.points[corners[0]], b = soup.points[corners[1]], c = soup.points[corners[2]];
        const vec3 facet[] = {v3_unit(v3_cross(v3_sub(b, a), v3_sub(c, a))), a, b, c};
        memcpy(buffer_extend(&out, STL_FACET_SIZE), facet, sizeof facet);
    }
    memcpy(out.data + STL_HEADER_SIZE, &soup.triangle_count, sizeof(uint32_t));
    pieces_t pieces = {0};
    PUSH(writing->arena, pieces, buffer_bytes(&out));
    return pieces;
}
