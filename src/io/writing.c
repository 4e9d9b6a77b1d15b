#include "io/writing.h"

#include "base/path.h"
#include "base/text.h"
#include "image/pixels.h"

#include <stdarg.h>
#include <stdio.h>

static bool name_taken(const writing_t *writing, const char *name)
{
    for (int i = 0; i < writing->side_files.count; i++)
        if (text_equal_any_case(writing->side_files.items[i].name, name))
            return true;
    return false;
}

const char *writing_add_file(writing_t *writing, const char *ending, pieces_t pieces)
{
    arena_t *arena = writing->arena;
    char *wanted = arena_format(arena, "%s%s", writing->stem, ending);
    path_make_safe(wanted + strlen(writing->stem));
    const char *name = wanted;
    for (int number = 2; name_taken(writing, name); number++)
        name = arena_format(arena, "%s_%d%s", path_stem(arena, wanted), number, path_extension(wanted));
    PUSH(arena, writing->side_files, {name, pieces});
    return name;
}

void writing_drops(writing_t *writing, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    findings_add(writing->findings, SEVERITY_WARNING, "format_cannot_hold", "save as .glb to keep everything",
                 "%s cannot hold %s", writing->format, what);
}

plain_image_t writing_plain_image(writing_t *writing, const image_t *image)
{
    const bool is_jpeg = text_equal(image->media_type, "image/jpeg");
    if (!image->missing && (is_jpeg || text_equal(image->media_type, "image/png")))
        return (plain_image_t){image->bytes, is_jpeg ? ".jpg" : ".png"};
    arena_t *scratch = arena_open(writing->arena);
    const pixels_t pixels = image->missing ? (pixels_t){0} : pixels_decode(scratch, image->bytes);
    const plain_image_t plain = {pixels.rgba ? pixels_to_png(writing->arena, &pixels) : (bytes_t){0}, ".png"};
    arena_close(scratch);
    if (!plain.bytes.size)
        writing_drops(writing, "the texture '%s', which is %s", image->name ? image->name : "",
                      image->missing ? "missing" : image->media_type);
    return plain;
}
