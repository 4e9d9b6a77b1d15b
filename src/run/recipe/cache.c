// An entry is a digest of the rest, a line of JSON, and then the pieces whose sizes that lists.
#include "run/recipe/cache.h"

#include "base/buffer.h"
#include "base/digest.h"
#include "base/text.h"
#include "run/settings.h"
#include "run/value.h"

enum { CACHE_VERSION = 1, DIGEST_LENGTH = 32 };

typedef enum { PIECE_MODEL, PIECE_PICTURE, PIECE_OUTPUT, PIECE_ATTACHED_FILE, PIECE_ATTACHED_MODEL } piece_kind_t;

const char *document_digest(arena_t *arena, const document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const bytes_t glb = io_encode_glb(scratch, document);
    const char *digest = digest_of(arena, &glb, 1);
    arena_close(scratch);
    return digest;
}

static const char *file_digest(const chain_t *chain, const char *path)
{
    const bytes_t bytes = file_read(chain->scratch, path, chain->reading.limits.file_size);
    return digest_of(chain->scratch, &bytes, 1);
}

static void put_value(chain_t *chain, json_t *list, const sinew_option_info *option, const char *text)
{
    arena_t *arena = chain->scratch;
    input_models_t models = {0};
    if (option->type == SINEW_OPTION_MODEL)
        open_models(chain, text, &models);
    for (int i = 0; i < models.count; i++) { // clips are named after their files
        json_put_string(arena, list, NULL, option->repeats ? models.items[i].path : "");
        json_put_string(arena, list, NULL, document_digest(arena, models.items[i].document));
    }
    if (option->type == SINEW_OPTION_FILE && !value_is_choice(option, text))
        json_put_string(arena, list, NULL, file_digest(chain, text));
    else if (option->type != SINEW_OPTION_MODEL)
        json_put_string(arena, list, NULL, option->type == SINEW_OPTION_OUTPUT ? "" : text);
}

static void put_options(chain_t *chain, json_t *key, const stage_t *stage)
{
    for (int i = 0; i < stage->option_count; i++) {
        const option_t *option = &stage->options[i];
        const wish_t *wish = wish_named(&chain->wishes, option->info.name);
        if (!wish || (option->once && wish->taken))
            continue;
        json_t *values = json_put_array(chain->scratch, key, option->info.name);
        for (int v = 0; v < wish->texts.count; v++)
            put_value(chain, values, &option->info, wish->texts.items[v]);
    }
}

const char *cache_key(chain_t *chain, const recipe_step_t *step)
{
    arena_t *arena = chain->scratch;
    json_t *key = json_new_array(arena);
    json_put_string(arena, key, NULL, sinew_version());
    json_put_string(arena, key, NULL, document_digest(arena, chain->document));
    json_put_string(arena, key, NULL, step->stage ? step->stage->info.name : step->extension);
    for (int i = 0; i < step->program.count; i++)
        json_put_string(arena, key, NULL, step->program.items[i]);
    for (int i = 0; i < step->reads.count; i++)
        json_put_string(arena, key, NULL, file_digest(chain, step->reads.items[i]));
    if (step->stage) {
        put_options(chain, json_put_object(arena, key, NULL), step->stage);
        const unsigned missing = step->stage->needs & ~assets_of(chain->document);
        for (int i = 0; stage_lender(step->stage, i); i++)
            if (stage_lender(step->stage, i)->makes & missing)
                put_options(chain, json_put_object(arena, key, NULL), stage_lender(step->stage, i));
    }
    const bytes_t text = bytes_of_text(json_print(arena, key, false));
    return digest_of(arena, &text, 1);
}

typedef struct {
    json_t *list;
    buffer_t bytes;
} pieces_out_t;

static void put_piece(pieces_out_t *out, piece_kind_t kind, const char *name, bytes_t bytes)
{
    arena_t *arena = out->bytes.arena;
    json_t *piece = json_put_object(arena, out->list, NULL);
    json_put_int(arena, piece, "kind", kind);
    json_put_string(arena, piece, "name", name);
    json_put_int(arena, piece, "size", (int64_t)bytes.size);
    buffer_add(&out->bytes, bytes.data, bytes.size);
}

static void put_pieces(pieces_out_t *out, const chain_t *before, const chain_t *after, bytes_t picture)
{
    arena_t *arena = after->scratch;
    if (after->document != before->document)
        put_piece(out, PIECE_MODEL, NULL, io_encode_glb(arena, after->document));
    put_piece(out, PIECE_PICTURE, NULL, picture);
    for (int i = before->outputs.count; i < after->outputs.count; i++)
        put_piece(out, PIECE_OUTPUT, after->outputs.items[i].option, *after->outputs.items[i].bytes);
    for (int i = before->saving.attachments.count; i < after->saving.attachments.count; i++) {
        const attachment_t *attached = &after->saving.attachments.items[i];
        put_piece(out, attached->document ? PIECE_ATTACHED_MODEL : PIECE_ATTACHED_FILE, attached->ending,
                  attached->document ? io_encode_glb(arena, attached->document) : attached->bytes);
    }
}

bytes_t cache_pack(const chain_t *before, const chain_t *after, const step_outcome_t *outcome)
{
    arena_t *arena = after->scratch;
    json_t *header = json_new_object(arena);
    json_put_int(arena, header, "version", CACHE_VERSION);
    json_put_copy(arena, header, "results", outcome->results);
    json_put_string(arena, header, "summary", outcome->summary);
    json_put_bool(arena, header, "gate_missed", outcome->gate_missed);
    findings_to_json(arena, after->findings, json_put_array(arena, header, "findings"));
    json_t *taken = json_put_object(arena, header, "taken");
    for (int i = 0; i < after->wishes.count; i++)
        if (after->wishes.items[i].taken && !before->wishes.items[i].taken)
            json_put_bool(arena, taken, after->wishes.items[i].option->info.name, true);
    pieces_out_t out = {json_put_array(arena, header, "pieces"), {.arena = arena}};
    put_pieces(&out, before, after, outcome->picture);

    const bytes_t rest[] = {bytes_of_text(arena_format(arena, "%s\n", json_print(arena, header, false))),
                            buffer_bytes(&out.bytes)};
    buffer_t entry = {.arena = arena};
    buffer_format(&entry, "%s%s", digest_of(arena, rest, COUNT_OF(rest)), (const char *)rest[0].data);
    buffer_add(&entry, rest[1].data, rest[1].size);
    return buffer_bytes(&entry);
}

static const document_t *model_of(const chain_t *chain, bytes_t glb)
{
    findings_t told_before = {.arena = chain->scratch};
    return io_parse(chain->arena, "cache.glb", glb, &chain->reading, &told_before);
}

static void replay_piece(chain_t *chain, const json_t *piece, bytes_t bytes, step_outcome_t *outcome)
{
    const char *name = arena_format(chain->arena, "%s", json_string(json_get(piece, "name"), ""));
    const wish_t *wish = wish_named(&chain->wishes, name);
    const int kind = (int)json_number(json_get(piece, "kind"), -1);
    if (kind == PIECE_MODEL)
        chain->document = model_of(chain, bytes);
    else if (kind == PIECE_PICTURE)
        outcome->picture = bytes;
    else if (kind == PIECE_OUTPUT && wish)
        *open_output(chain, &wish->option->info, wish_text(wish)) = bytes;
    else if (kind == PIECE_ATTACHED_FILE)
        PUSH(chain->arena, chain->saving.attachments, {name, .bytes = bytes});
    else if (kind == PIECE_ATTACHED_MODEL)
        PUSH(chain->arena, chain->saving.attachments, {name, .document = model_of(chain, bytes)});
}

bool cache_replay(chain_t *chain, bytes_t entry, step_outcome_t *outcome)
{
    arena_t *arena = chain->scratch;
    if (entry.size < DIGEST_LENGTH)
        return false;
    bytes_t rest = bytes_after(entry, DIGEST_LENGTH);
    const uint8_t *end = memchr(rest.data, '\n', rest.size);
    if (!end || !bytes_match(entry, 0, digest_of(arena, &rest, 1)))
        return false;
    const size_t length = (size_t)(end - rest.data);
    const json_t *header = json_parse(arena, (bytes_t){rest.data, length}, JSON_DEFAULT_LIMITS);
    if (json_number(json_get(header, "version"), 0) != CACHE_VERSION)
        return false;
    *outcome = (step_outcome_t){json_get(header, "results"), json_string(json_get(header, "summary"), ""),
                                .gate_missed = json_boolean(json_get(header, "gate_missed"), false)};
    findings_from_json(chain->findings, json_get(header, "findings"));
    for (int i = 0; i < chain->wishes.count; i++)
        chain->wishes.items[i].taken |= json_has(json_get(header, "taken"), chain->wishes.items[i].option->info.name);
    rest = bytes_after(rest, length + 1);
    const json_t *pieces = json_get(header, "pieces");
    for (int i = 0; i < json_count(pieces); i++) {
        const double stated = json_number(json_get(json_at(pieces, i), "size"), 0);
        const size_t size = stated >= 0 && stated <= (double)rest.size ? (size_t)stated : 0;
        replay_piece(chain, json_at(pieces, i), (bytes_t){COPY(chain->arena, uint8_t, rest.data, size), size}, outcome);
        rest = bytes_after(rest, size);
    }
    return true;
}
