#include "doc/join.h"
#include "surface/shell/follow.h"
#include "surface/shell/shell.h"

static const float NOTABLE_SHARE = 0.005f; // of the surface

static void report_wrap(const wrap_t *wrap, findings_t *findings)
{
    if (wrap->thickened > NOTABLE_SHARE)
        findings_add(findings, SEVERITY_INFO, "walls_thickened", NULL,
                     "%.0f%% of the surface was thinner than %.3g mm, and was thickened to that", 100 * wrap->thickened,
                     1000 * wrap->wall);
    if (wrap->struts)
        findings_add(findings, SEVERITY_WARNING, "pieces_bridged", "look at the struts, or move the pieces together",
                     "the model was in %d separate pieces, which struts now join", wrap->struts + 1);
    if (wrap->pieces > 1)
        findings_add(findings, SEVERITY_INFO, "separate_pieces", "--target print joins them with struts",
                     "the model is in %d pieces that do not touch; each is closed", wrap->pieces);
    if (wrap->crossings)
        findings_add(findings, SEVERITY_WARNING, "shell_crosses_itself", "slicers unite such overlaps",
                     "%d triangles of the shell pass through another", wrap->crossings);
}

document_t *document_watertight(arena_t *arena, const document_t *document, wrap_options_t options,
                                findings_t *findings)
{
    const document_t *joined = document_join(arena, document);
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, joined, NULL);
    const wrap_t wrap = wrap_soup(scratch, &gathered.soup, options);
    report_wrap(&wrap, findings);
    const rework_t rework = rework_following(scratch, joined, &gathered, &wrap.soup, wrap.cell);
    document_t *result = document_rework(arena, joined, &gathered, &rework, NULL);
    arena_close(scratch);
    return result;
}
