#include "surface/atlas/unwrap.h"

#include "doc/corner_values.h"
#include "surface/atlas/pack.h"

#include <string.h>

enum { SIDE_TO_PADDING = 256 };      // which keeps charts apart down to the second smaller mipmap
static const float POOR_FILL = 0.4f; // of the square

// For each triangle of the soup, the first of its face.
static int *soup_faces(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    int *faces = NEW(arena, int, gathered->soup.triangle_count);
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const int *starts = primitive_face_starts(arena, span_primitive(document, span));
        for (int t = 0; t < span->triangle_count; t++)
            faces[span->first_triangle + t] = span->first_triangle + starts[t];
    }
    return faces;
}

// A triangle with two corners in one place is in no chart. It takes its UVs from the rest of its face, and covers none
// of the square. `first` and `end` are the face's corners; `known` has one more than a corner at each welded point.
static void place_collapsed(const soup_t *soup, const int *point_of, const bool *charted, int first, int end,
                            int *known, float *uvs)
{
    int any = -1;
    for (int c = first; c < end; c++)
        if (charted[c / 3]) {
            known[point_of[soup->corners[c]]] = c + 1;
            any = c;
        }
    for (int c = first; c < end && any >= 0; c++) {
        const int same = known[point_of[soup->corners[c]]] - 1;
        if (!charted[c / 3])
            memcpy(uvs + 2 * (size_t)c, uvs + 2 * (size_t)(same >= first ? same : any), 2 * sizeof *uvs);
    }
}

// Two for each corner of the soup, with v down.
static float *corner_uvs(arena_t *arena, const soup_t *soup, const surface_t *welded, const int *faces,
                         const sheet_t *sheet, const charts_t *charts)
{
    float *uvs = NEW(arena, float, 6 * (size_t)soup->triangle_count);
    bool *charted = NEW(arena, bool, soup->triangle_count);
    for (const chart_t *chart = charts->items; chart < charts->items + charts->count; chart++)
        for (int c = 0; c < 3 * chart->triangle_count; c++) {
            const int t = sheet->origins[chart->triangles[c / 3]];
            float *uv = uvs + 2 * (size_t)(3 * t + c % 3);
            uv[0] = (float)chart->flats[chart->corners[c]].x;
            uv[1] = (float)(1 - chart->flats[chart->corners[c]].y);
            charted[t] = true;
        }
    int *known = NEW(arena, int, welded->point_count);
    for (int first = 0, end = 0; first < soup->triangle_count; first = end) {
        while (end < soup->triangle_count && faces[end] == first)
            end++;
        place_collapsed(soup, welded->point_of, charted, 3 * first, 3 * end, known, uvs);
    }
    return uvs;
}

static void drop_tangents(arena_t *arena, document_t *document, const gathered_t *gathered)
{
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        mesh_t *mesh = &document->meshes.items[document->nodes.items[span->node].mesh];
        // Fresh from `document_set_corners`, and shared with nothing yet.
        primitive_drop_attribute(arena, (primitive_t *)&mesh->primitives[span->primitive], mesh->target_count,
                                 "TANGENT");
    }
}

// Of charts that are still in the sheet's units. A polygon that crosses itself has no stretch to speak of.
static float mean_stretch(const sheet_t *sheet, const charts_t *charts)
{
    double sum = 0;
    for (const chart_t *chart = charts->items; chart < charts->items + charts->count; chart++) {
        const double stretch = chart_stretch(sheet, chart);
        sum += chart->area * (isfinite(stretch) ? stretch : 1);
    }
    return (float)sqrt(sum / sheet->area);
}

static float covered_area(const charts_t *charts)
{
    double sum = 0;
    for (int i = 0; i < charts->count; i++)
        sum += chart_flat_area(&charts->items[i]);
    return (float)sum;
}

static void report_atlas(const unwrap_figures_t *figures, int padding, findings_t *findings)
{
    static const char *const FIX = "run 'sinew retopo' or 'sinew repair' first, for fewer pieces";
    if (figures->padding < padding)
        findings_add(findings, SEVERITY_WARNING, "padding_reduced", FIX,
                     "with %d charts there is room for %d pixels between them, not %d, so colours may bleed",
                     figures->charts, figures->padding, padding);
    if (figures->fill < POOR_FILL)
        findings_add(findings, SEVERITY_WARNING, "atlas_sparse", figures->charts > 100 ? FIX : NULL,
                     "the charts fill only %.0f%% of the texture", 100 * figures->fill);
}

document_t *document_unwrap(arena_t *arena, const document_t *document, const unwrap_options_t *options,
                            unwrap_figures_t *figures, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const int side = options->side ? options->side : USUAL_TEXTURE_SIDE;
    const int padding = options->padding ? options->padding : clamp_int(side / SIDE_TO_PADDING, 2, side);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const surface_t welded = surface_weld(scratch, &gathered.soup);
    const int *faces = soup_faces(scratch, document, &gathered);
    const sheet_t sheet = sheet_of(scratch, &gathered.soup, &welded, faces);
    const charts_t charts = find_charts(scratch, &sheet);
    const float stretch = mean_stretch(&sheet, &charts);
    const packed_t packed = pack_charts(scratch, &sheet, &charts, (double)padding / side);
    const float *uvs = corner_uvs(scratch, &gathered.soup, &welded, faces, &sheet, &packed.charts);
    document_t *result = document_set_corners(arena, document, &gathered, "TEXCOORD_0", uvs, 2);
    drop_tangents(arena, result, &gathered);
    const unwrap_figures_t measured = {packed.charts.count, (int)(packed.gap * side + 1e-6),
                                       covered_area(&packed.charts), stretch,
                                       (float)(packed.scale * side / welded.size)};
    report_atlas(&measured, padding, findings);
    if (figures)
        *figures = measured;
    arena_close(scratch);
    return result;
}
