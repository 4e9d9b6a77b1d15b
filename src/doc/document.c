#include "doc/document.h"

#include "doc/tree.h"

document_t *document_create(arena_t *arena)
{
    document_t *document = NEW(arena, document_t, 1);
    PUSH(arena, document->scenes, {0});
    return document;
}

document_t *document_derive(arena_t *arena, const document_t *from)
{
    document_t *document = COPY(arena, document_t, from, 1);
    OWN(arena, document->nodes);
    OWN(arena, document->scenes);
    OWN(arena, document->meshes);
    OWN(arena, document->materials);
    OWN(arena, document->textures);
    OWN(arena, document->images);
    OWN(arena, document->skins);
    OWN(arena, document->clips);
    OWN(arena, document->history);
    return document;
}

void document_record(arena_t *arena, document_t *document, const char *stage, const json_t *options)
{
    PUSH(arena, document->history,
         {arena_format(arena, "%s", stage), json_put_copy(arena, json_new_array(arena), NULL, options)});
}

node_t node_plain(const char *name)
{
    return (node_t){.name = name, .parent = -1, .local = TRANSFORM_IDENTITY, .mesh = -1, .skin = -1, .camera = -1};
}

int document_add_node(arena_t *arena, document_t *document, node_t node)
{
    if (node.parent < 0) {
        scene_t *scene = &document->scenes.items[document->scene];
        int *roots = NEW(arena, int, scene->root_count + 1);
        for (int i = 0; i < scene->root_count; i++)
            roots[i] = scene->roots[i];
        roots[scene->root_count++] = document->nodes.count;
        scene->roots = roots;
    }
    PUSH(arena, document->nodes, node);
    return document->nodes.count - 1;
}

int64_t document_triangle_count(arena_t *arena, const document_t *document)
{
    arena_t *scratch = arena_open(arena);
    int64_t *of_mesh = NEW(scratch, int64_t, document->meshes.count);
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++)
            of_mesh[m] += primitive_triangle_count(&document->meshes.items[m].primitives[p]);
    const tree_t tree = tree_of(scratch, document);
    int64_t count = 0;
    for (int n = 0; n < document->nodes.count; n++)
        if (tree.shown[n] && document->nodes.items[n].mesh >= 0)
            count += of_mesh[document->nodes.items[n].mesh];
    arena_close(scratch);
    return count;
}

mat4 skin_inverse_bind(const skin_t *skin, int joint)
{
    mat4 matrix = MAT4_IDENTITY;
    for (int i = 0; skin->inverse_binds && i < 16; i++)
        matrix.at[i] = array_value(skin->inverse_binds, 16 * (size_t)joint + (size_t)i);
    return matrix;
}

bool document_has_terms(const document_t *document)
{
    for (int c = 0; c < document->clips.count; c++)
        if (document->clips.items[c].terms)
            return true;
    return false;
}
