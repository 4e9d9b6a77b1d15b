#include "report/review/record.h"

#include "report/checklist_draft.h"

enum { RECORD_VERSION = 1 };

static void put_concern(arena_t *arena, json_t *entry, const review_t *review, const concern_t *concern)
{
    json_put_string(arena, entry, "id", concern_id(arena, concern));
    json_put_string(arena, entry, "code", concern->code);
    json_put_string(arena, entry, "status", status_names[concern->status]);
    json_put_string(arena, entry, "place", concern->place);
    json_put_string(arena, entry, "message", concern->message);
    json_put_string(arena, entry, "fix", concern->fix);
    if (concern->amount > 0) {
        json_put_float(arena, entry, "amount", concern->amount);
        json_put_float(arena, entry, "limit", concern->limit);
    }
    if (concern->trial >= 0)
        json_put_string(arena, entry, "pose", review->trials.items[concern->trial].name);
    if (concern->located)
        json_put_floats(arena, entry, "point", concern->point.at, 3);
    if (concern->owner)
        json_put_string(arena, entry, "owner", concern->owner);
}

void review_to_json(arena_t *arena, json_t *object, const review_t *review, const comparison_t *comparison)
{
    json_put_string(arena, object, "status", status_names[review->status]);
    json_put_string(arena, object, "advice", advice_names[review->advice]);
    json_put_string(arena, object, "kind", kind_name(review->kind));
    json_put_string(arena, object, "plan", review->plan);
    json_t *concerns = json_put_array(arena, object, "concerns");
    for (int i = 0; i < review->concerns.count; i++)
        put_concern(arena, json_put_object(arena, concerns, NULL), review, &review->concerns.items[i]);
    for (json_member_t member = json_first(review->figures); member.key; member = json_next(member))
        json_put_copy(arena, object, member.key, member.value);
    json_t *differences = json_put_array(arena, object, "differences");
    for (int i = 0; comparison && i < comparison->differences.count; i++) {
        json_t *entry = json_put_object(arena, differences, NULL);
        json_put_string(arena, entry, "subject", comparison->differences.items[i].subject);
        json_put_string(arena, entry, "message", comparison->differences.items[i].message);
    }
}

bytes_t review_record(arena_t *arena, const review_t *review, const release_t *release)
{
    json_t *record = json_new_object(arena);
    json_put_int(arena, record, "version", RECORD_VERSION);
    json_put_string(arena, record, "file", release->file);
    json_put_string(arena, record, "hash", release->hash);
    json_put_string(arena, record, "revision", release->revision);
    json_put_string(arena, record, "sinew", SINEW_VERSION);
    json_put_copy(arena, record, "settings", release->settings);
    json_put_string(arena, record, "status", status_names[review->status]);
    json_put_string(arena, record, "reviewer", release->reviewer);
    json_t *open = json_put_array(arena, record, "concerns"), *accepted = json_put_array(arena, record, "exceptions");
    for (int i = 0; i < review->concerns.count; i++) {
        const concern_t *concern = &review->concerns.items[i];
        put_concern(arena, json_put_object(arena, concern->owner ? accepted : open, NULL), review, concern);
    }
    return bytes_of_text(arena_format(arena, "%s\n", json_print(arena, record, true)));
}

const char *review_tally(arena_t *arena, const review_t *review)
{
    static const char *const NOUNS[][2] = {{"pose", "poses"}, {"part", "parts"}, {"clip", "clips"}};
    const char *tried[COUNT_OF(NOUNS)] = {"the checklist"};
    int count = 0, accepted = 0;
    for (int i = 0; i < COUNT_OF(NOUNS); i++)
        if (json_count(json_get(review->figures, NOUNS[i][1])))
            tried[count++] =
                counted(arena, json_count(json_get(review->figures, NOUNS[i][1])), NOUNS[i][0], NOUNS[i][1]);
    for (int i = 0; i < review->concerns.count; i++)
        accepted += review->concerns.items[i].owner != NULL;
    return arena_format(arena, "tried %s; %s%s", words_joined(arena, tried, count ? count : 1),
                        counted(arena, review->concerns.count - accepted, "concern", "concerns"),
                        accepted ? arena_format(arena, ", and %d accepted", accepted) : "");
}
