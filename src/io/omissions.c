#include "io/omissions.h"

#include "base/text.h"

void report_omission(writing_t *writing, const char *what)
{
    findings_add(writing->findings, SEVERITY_WARNING, "data_dropped", "save as .glb to keep everything",
                 "the %s file goes without %s", writing->format, what);
}

static void report_attributes(writing_t *writing, attributes_t attributes)
{
    for (int i = 0; i < attributes.count; i++) {
        const char *name = attributes.items[i].name;
        if (name[0] == '_' || (text_starts_with(name, "COLOR_") && !text_equal(name, "COLOR_0")))
            report_omission(writing, arena_format(writing->arena, "the vertex attribute %s", name));
    }
}

static void report_extensions(writing_t *writing, const json_t *source)
{
    for (json_member_t used = json_first(json_get(source, "extensions")); used.key; used = json_next(used))
        report_omission(writing, arena_format(writing->arena, "glTF's extension %s", used.key));
}

void report_gltf_only(writing_t *writing, const document_t *document)
{
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++)
            report_attributes(writing, document->meshes.items[m].primitives[p].attributes);
    for (int m = 0; m < document->materials.count; m++)
        report_extensions(writing, document->materials.items[m].source);
    report_extensions(writing, document->source);
}
