#include "stage/notes_options.h"

#include "base/text.h"

static void set_text(arena_t *arena, json_t *notes, const char *key, const char *text)
{
    if (text)
        json_put_string(arena, notes, key, text);
}

static void add_texts(arena_t *arena, json_t *notes, const char *key, const texts_t *texts)
{
    for (int i = 0; i < texts->count; i++) {
        json_t *list = json_open_array(arena, notes, key);
        bool known = false;
        for (int old = 0; old < json_count(list); old++)
            known = known || text_equal(json_string(json_at(list, old), NULL), texts->items[i]);
        if (!known)
            json_put_string(arena, list, NULL, texts->items[i]);
    }
}

void notes_apply(arena_t *arena, document_t *document, const notes_settings_t *settings)
{
    json_t *notes = json_copy_object(arena, document->notes);
    set_text(arena, notes, "prompt", settings->prompt);
    set_text(arena, notes, "generator", settings->generator);
    add_texts(arena, notes, "reference_images", &settings->references);
    set_text(arena, notes, "intended_motion", settings->motion);
    add_texts(arena, notes, "review_notes", &settings->review);
    document->notes = json_first(notes).key ? notes : NULL;
}
