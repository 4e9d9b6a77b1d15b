#include "io/obj/obj.h"

#include "doc/tree.h"
#include "io/lines.h"
#include "io/obj/parsed.h"

// OBJ has no mark, so this looks for text with a vertex in it.
bool obj_recognise(bytes_t bytes)
{
    if (bytes.size == 0)
        return false;
    for (lines_t lines = lines_of(bytes); lines_next(&lines);) {
        if (memchr(lines.keyword.begin, 0, (size_t)(lines.line_end - lines.keyword.begin)))
            return false;
        if (word_is(lines.keyword, "v"))
            return true;
    }
    return false;
}

document_t *obj_read(reading_t *reading, bytes_t bytes)
{
    arena_t *scratch = arena_open(reading->arena);
    document_t *document = document_create(reading->arena);
    obj_parsed_t parsed = obj_parse(scratch, reading, bytes, document);
    obj_apply_smoothing(scratch, &parsed);
    obj_build_meshes(reading, &parsed, document);
    obj_read_materials(reading, &parsed, document);
    arena_close(scratch);
    scene_show_all(reading->arena, document);
    return reading_to_metres(reading, document, 1, AXES_Y_UP, NULL);
}
