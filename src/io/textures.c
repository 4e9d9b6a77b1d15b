#include "io/textures.h"

#include "base/path.h"
#include "base/text.h"

enum { MOST_NAME_LETTERS = 48 };

const char *image_file_ending(arena_t *arena, const document_t *document, int image, const char *extension)
{
    static const char PLAIN[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-";
    const char *name = document->images.items[image].name;
    char *label = arena_format(arena, "%s", path_stem(arena, name ? name : ""));
    size_t length = 0;
    for (const char *at = label; *at && length < MOST_NAME_LETTERS; at++)
        if (strchr(PLAIN, *at))
            label[length++] = *at;
        else if (length && label[length - 1] != '_')
            label[length++] = '_';
    label[length] = 0;
    return length ? arena_format(arena, "_%s%s", label, extension)
                  : arena_format(arena, "_image%d%s", image, extension);
}
