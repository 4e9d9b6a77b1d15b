#include "doc/objects.h"

#include "base/spelling.h"
#include "base/text.h"
#include "doc/freeze.h"
#include "doc/gather.h"
#include "doc/tree.h"

#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(**(const char *const *const *)a, **(const char *const *const *)b);
}

// A name for each node, which is NULL unless it is an object.
static const char **object_labels(arena_t *arena, const document_t *document)
{
    const tree_t tree = tree_of(arena, document);
    const char **labels = NEW(arena, const char *, document->nodes.count);
    const char ***sorted = NEW(arena, const char **, document->nodes.count);
    int count = 0;
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        if (node->mesh < 0 || !tree.shown[n])
            continue;
        const char *name = node->name ? node->name : document->meshes.items[node->mesh].name;
        labels[n] = name && *name && *name != '#' ? text_valid(arena, name) : arena_format(arena, "#%d", n);
        sorted[count++] = &labels[n];
    }
    qsort(sorted, (size_t)count, sizeof *sorted, compare_names);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(*sorted[end], *sorted[first]))
            end++;
        for (int i = first; i < end && end - first > 1; i++)
            *sorted[i] = arena_format(arena, "#%d", (int)(sorted[i] - labels));
    }
    return labels;
}

object_names_t document_objects(arena_t *arena, const document_t *document)
{
    const char **labels = object_labels(arena, document);
    object_names_t names = {0};
    for (int n = 0; n < document->nodes.count; n++)
        if (labels[n])
            PUSH(arena, names, labels[n]);
    return names;
}

document_t *document_keep_object(arena_t *arena, const document_t *document, const char *name)
{
    const char **labels = object_labels(arena, document);
    const int exact = text_index(name, labels, document->nodes.count);
    bool *dropped = NEW(arena, bool, document->nodes.count), found = false;
    spelling_t spelling = {.word = name};
    for (int n = 0; n < document->nodes.count; n++) {
        const bool kept = labels[n] && (exact >= 0 ? n == exact : object_is_named(document, n, name));
        dropped[n] = !kept && document->nodes.items[n].mesh >= 0;
        found = found || kept;
        if (labels[n])
            spelling_offer(&spelling, labels[n]);
    }
    if (!found)
        fail(arena_context(arena), FAILURE_INPUT, "--object: the scene has no object '%s'; %s", name,
             spelling_advice(arena, &spelling, "'sinew inspect --objects' lists them"));
    document_t *result = document_derive(arena, document);
    nodes_drop_meshes(arena, result, dropped);
    return result;
}
