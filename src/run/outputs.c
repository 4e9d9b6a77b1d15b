#include "run/outputs.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "io/formats.h"
#include "run/value.h"

static bool same_file(arena_t *arena, const char *path, const char *other)
{
    return other && strcmp(folder_resolve(arena, path), folder_resolve(arena, other)) == 0;
}

static bool is_input(const chain_t *chain, const char *path)
{
    for (int i = 0; i < chain->wishes.count; i++) {
        const wish_t *wish = &chain->wishes.items[i];
        const sinew_option_info *info = &wish->option->info;
        for (int v = 0; v < wish->texts.count && (info->type == SINEW_OPTION_MODEL || info->type == SINEW_OPTION_FILE);
             v++)
            if (!value_is_choice(info, wish->texts.items[v]) && same_file(chain->scratch, path, wish->texts.items[v]))
                return true;
    }
    for (int i = 0; i < chain->reading.opened->count; i++)
        if (same_file(chain->scratch, path, chain->reading.opened->items[i]))
            return true;
    return chain->source && same_file(chain->scratch, path, chain->source->path);
}

const char *output_extension(const chain_t *chain, const stage_t *stage, const char *output)
{
    const char *format = wish_text(wish_named(&chain->wishes, "format"));
    if (output)
        return text_lower(chain->scratch, path_extension(output));
    if (stage->product != PRODUCT_MODEL)
        return stage->product == PRODUCT_PICTURE ? ".png" : "";
    if (format)
        return arena_format(chain->scratch, ".%s", format);
    const format_t *own = chain->source ? format_to_write(chain->source->path) : NULL;
    return own && !(own->still && stage->conducts) ? output_extension(chain, stage, chain->source->path) : ".glb";
}

const char *output_beside_source(const chain_t *chain, const stage_t *stage, const char *extension)
{
    arena_t *arena = chain->scratch;
    return arena_format(arena, "%s%s.%s%s", path_folder(arena, chain->source->path),
                        path_stem(arena, chain->source->path), stage->info.name, extension);
}

static void require_format_agrees(const chain_t *chain, const char *output)
{
    const wish_t *format = wish_named(&chain->wishes, "format");
    if (format && !format->implied && !text_equal(chain->extension + 1, wish_text(format)))
        fail(arena_context(chain->scratch), FAILURE_USAGE,
             "%s: this name does not end in .%s, as --format asks; change one of them", output, wish_text(format));
}

void outputs_require_writable(const chain_t *chain, const stage_t *stage, const char *output, bool named_by_user)
{
    arena_t *arena = chain->scratch;
    context_t *context = arena_context(arena);
    if (output && stage->product == PRODUCT_REPORT)
        fail(context, FAILURE_USAGE, "'sinew %s' writes no model, so it takes no -o", stage->info.name);
    if (output && !named_by_user && is_input(chain, output))
        fail(context, FAILURE_USAGE, "%s: the result would replace this input; name it with -o", output);
    if (output && stage->product == PRODUCT_MODEL) {
        io_require_writable(arena, output);
        require_format_agrees(chain, output);
    } else if (output) {
        file_require_writable(arena, output);
    }
    for (int i = 0; i < chain->wishes.count; i++) {
        const wish_t *wish = &chain->wishes.items[i];
        if (wish->option->info.type != SINEW_OPTION_OUTPUT)
            continue;
        if (same_file(arena, wish_text(wish), output) || is_input(chain, wish_text(wish)))
            fail(context, FAILURE_USAGE, "%s: --%s would replace another file of this run; choose a new name",
                 wish_text(wish), wish->option->info.name);
        file_require_writable(arena, wish_text(wish));
    }
}

static const char *attachment_name(arena_t *arena, const attachment_t *attachment, const char *path)
{
    if (attachment->name)
        return attachment->name;
    char *ending = arena_format(arena, "%s", attachment->ending);
    path_make_safe(ending);
    return arena_format(arena, "%s%s%s", path_stem(arena, path), ending,
                        attachment->document ? path_extension(path) : "");
}

void encode_result(arena_t *arena, const document_t *document, const saving_t *saving, const char *path,
                   findings_t *findings, file_set_t *files)
{
    for (int i = 0; i < saving->attachments.count; i++) {
        const attachment_t *attachment = &saving->attachments.items[i];
        const char *beside = path_join(arena, path_folder(arena, path), attachment_name(arena, attachment, path));
        if (attachment->document)
            io_encode(arena, attachment->document, beside, &saving->options, findings, files);
        else
            PUSH(arena, *files, {beside, &attachment->bytes, 1});
    }
    io_encode(arena, document, path, &saving->options, findings, files);
}

static bool holds_already(const chain_t *chain, const file_content_t *content)
{
    bytes_t old = file_read(chain->scratch, content->path, chain->reading.limits.file_size);
    for (int i = 0; i < content->piece_count; i++) {
        const bytes_t piece = content->pieces[i];
        if (piece.size > old.size || (piece.size && memcmp(old.data, piece.data, piece.size) != 0))
            return false;
        old = bytes_after(old, piece.size);
    }
    return !old.size;
}

void outputs_write(const chain_t *chain, file_set_t *files, const char *named)
{
    arena_t *arena = chain->scratch;
    for (int i = 0; i < chain->outputs.count; i++)
        PUSH(arena, *files, {chain->outputs.items[i].path, chain->outputs.items[i].bytes, 1});
    // A model that replaces its source replaces the files that go with that too.
    const bool in_place = chain->source && same_file(arena, chain->source->path, named);
    for (int i = 0; i < files->count; i++) {
        const file_content_t *file = &files->items[i];
        bool taken = !in_place && !text_equal(file->path, named) && file_exists(file->path) &&
                     is_input(chain, file->path) && !holds_already(chain, file);
        for (int other = 0; other < i; other++)
            taken = taken || (text_equal_any_case(file->path, files->items[other].path) &&
                              file->pieces[0].data != files->items[other].pieces[0].data); // one script, twice
        if (taken)
            fail(arena_context(arena), FAILURE_USAGE,
                 "%s: a file that goes with the result would replace another of this run; give -o another name or "
                 "folder",
                 file->path);
    }
    file_write_set(arena, files);
}
