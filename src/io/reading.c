#include "io/reading.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "doc/transform.h"
#include "image/encoded.h"
#include "image/pixels.h"

#include <stdarg.h>
#include <stdio.h>

static void spend(const reading_t *reading, size_t *spent, size_t size, const char *what)
{
    const size_t limit = reading->options.limits.file_size;
    if (size > limit - *spent)
        fail(arena_context(reading->arena), FAILURE_LIMIT, "%s over %zu MiB; raise the limit with --max-file-mib", what,
             limit >> 20U);
    *spent += size;
}

void reading_unpack(reading_t *reading, size_t size)
{
    spend(reading, &reading->unpacked, size, "the model unpacks to");
}

void reading_count_triangles(reading_t *reading, int64_t count)
{
    reading->triangles += count;
    if (reading->triangles > reading->options.limits.triangles)
        fail(arena_context(reading->arena), FAILURE_LIMIT,
             "the model has over %lld triangles; simplify it, or raise the limit with --max-triangles",
             (long long)reading->options.limits.triangles);
}

void reading_foresee(const reading_t *reading, size_t size, int64_t triangles)
{
    reading_t trial = *reading;
    reading_unpack(&trial, size);
    reading_count_triangles(&trial, triangles);
}

void reading_count_instances(reading_t *reading, size_t count)
{
    enum { INSTANCE_COST = 4096 };
    spend(reading, &reading->unpacked, count * INSTANCE_COST, "the model's instances multiply to");
}

void reading_mended(reading_t *reading, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    findings_add(reading->findings, SEVERITY_INFO, "input_mended", NULL, "%s", message);
}

typedef struct {
    arena_t *arena;
    const char *allowed[2]; // real paths of folders, or NULL
} search_t;

static bool is_allowed(const search_t *search, const char *path)
{
    for (int i = 0; i < COUNT_OF(search->allowed); i++)
        if (search->allowed[i] && path_is_below(path, search->allowed[i]))
            return true;
    return false;
}

// Links are resolved first, so that none leads out.
static const char *accept_file(const search_t *search, const char *path)
{
    const char *real = file_real_path(search->arena, path);
    return real && is_allowed(search, real) && file_exists(real) ? real : NULL;
}

static const char *find_any_case(const search_t *search, const char *folder, const char *relative)
{
    while (folder && *relative) {
        const size_t length = strcspn(relative, "/");
        const char *wanted = text_copy(search->arena, relative, length), *match = NULL;
        relative += length + strspn(relative + length, "/");
        if (text_equal(wanted, "."))
            continue;
        const char *real = file_real_path(search->arena, folder);
        if (!real || !is_allowed(search, path_join(search->arena, real, "")))
            return NULL;
        const file_names_t names = file_list(search->arena, folder);
        for (int i = 0; i < names.count && !match; i++)
            if (text_equal_any_case(names.items[i], wanted))
                match = path_join(search->arena, folder, names.items[i]);
        folder = match;
    }
    return folder ? accept_file(search, folder) : NULL;
}

static const char *find_relative(const search_t *search, const char *from, const char *relative)
{
    const char *const folders[] = {path_folder(search->arena, from), search->allowed[0], search->allowed[1]};
    const char *found = NULL;
    for (int i = 0; i < COUNT_OF(folders) && !found; i++)
        found = folders[i] ? accept_file(search, path_join(search->arena, folders[i], relative)) : NULL;
    for (int i = 0; i < COUNT_OF(folders) && !found; i++)
        found = find_any_case(search, folders[i], relative);
    return found;
}

const char *reading_find(const reading_t *reading, const char *from, const char *reference)
{
    arena_t *scratch = arena_open(reading->arena);
    const char *assets = reading->options.assets;
    const search_t search = {scratch,
                             {file_real_path(scratch, path_folder(scratch, reading->path)),
                              assets ? file_real_path(scratch, assets) : NULL}};
    char *path = arena_format(scratch, "%s", reference);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    // An absolute path that plainly leads elsewhere is not even examined, since it may name another machine.
    const char *found = NULL;
    if (path[0] != '/' && !strchr(path, ':'))
        found = find_relative(&search, from, path);
    else if (is_allowed(&search, path))
        found = accept_file(&search, path);
    if (!found)
        found = find_relative(&search, from, path_name(path));
    found = found ? arena_format(reading->arena, "%s", found) : NULL;
    arena_close(scratch);
    return found;
}

bytes_t reading_load(reading_t *reading, const char *found)
{
    const bytes_t bytes = file_read(reading->arena, found, reading->options.limits.file_size);
    if (reading->options.opened)
        PUSH(reading->arena, *reading->options.opened, arena_format(reading->arena, "%s", found));
    spend(reading, &reading->loaded, bytes.size, "the files that the model names come to");
    return bytes;
}

// Most images are never decoded, and seldom several at once, so each is held to the limit by itself.
static void limit_pixels(const reading_t *reading, bytes_t bytes, const char *label)
{
    int width, height;
    const size_t limit = reading->options.limits.file_size;
    if (image_measure(bytes, &width, &height) && (size_t)width * (size_t)height > limit / 4)
        fail(arena_context(reading->arena), FAILURE_LIMIT,
             "the texture %s, of %d by %d, unpacks to over %zu MiB; shrink it, or raise the limit with --max-file-mib",
             label, width, height, limit >> 20U);
}

static bytes_t make_portable(reading_t *reading, bytes_t bytes)
{
    if (image_media_type(bytes))
        return bytes;
    const size_t size = image_unpacked_size(bytes);
    reading_unpack(reading, size);
    return size ? image_convert_to_png(reading->arena, bytes) : (bytes_t){0};
}

void reading_set_image(reading_t *reading, image_t *image, bytes_t bytes, const char *label)
{
    static const uint8_t WHITE[] = {255, 255, 255};
    limit_pixels(reading, bytes, label);
    image->bytes = make_portable(reading, bytes);
    image->missing = !image->bytes.size;
    if (image->missing && bytes.data)
        findings_add(reading->findings, SEVERITY_WARNING, "texture_unreadable", "save it as PNG or JPEG",
                     "the texture %s is not an image that can be read, and was left out", label);
    else if (image->missing)
        findings_add(reading->findings, SEVERITY_WARNING, "texture_missing",
                     "put it beside the model, or name its folder with --assets",
                     "the texture %s was not found, and was left out", label);
    if (image->missing)
        image->bytes = image_encode_png(reading->arena, WHITE, 1, 1, 3);
    image->media_type = image_media_type(image->bytes);
}

static const char *unit_name(arena_t *arena, double unit)
{
    static const struct {
        double metres;
        const char *name;
    } UNITS[] = {{1, "metres"}, {0.01, "centimetres"}, {0.001, "millimetres"}, {0.0254, "inches"}};
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (unit == UNITS[i].metres)
            return UNITS[i].name;
    return arena_format(arena, "units of %s m", number_from_float((float)unit).text);
}

document_t *reading_to_metres(reading_t *reading, const document_t *document, double unit, axes_t axes,
                              const char *reason)
{
    const read_options_t *given = &reading->options;
    unit = given->unit > 0 ? given->unit : unit;
    axes = given->axes != AXES_OF_FORMAT ? given->axes : axes;
    if (reason && (given->unit <= 0 || given->axes == AXES_OF_FORMAT))
        findings_add(reading->findings, SEVERITY_INFO, "units_assumed",
                     "if that is wrong, give --input-units or --input-axes", "read in %s with %s up: %s",
                     unit_name(reading->arena, unit), axes == AXES_Z_UP ? "Z" : "Y", reason);
    const quat upright = axes == AXES_Z_UP ? quat_from_angle(v3(1, 0, 0), -PI / 2) : QUAT_IDENTITY;
    return document_transform(reading->arena, document, (similarity_t){.scale = (float)unit, .rotation = upright});
}
