#include "motion/retarget/map.h"

#include "base/spelling.h"
#include "base/text.h"

enum { MAP_VERSION = 1, MOST_ENTRIES = 1 << 16 };
static const float SAME_SHARE = 1e-3f;

form_t map_open(arena_t *arena, const char *path, bytes_t text)
{
    const form_t map = form_open(arena, path, text, "a joint map", MAP_VERSION);
    form_allow(map, (const char *const[]){"version", "pairs", "ignore", "files", NULL});
    const form_t files = form_field(map, "files");
    if (files.json && json_kind(files.json) != JSON_OBJECT)
        form_fail(files, "this must be an object, with a file's name for each key");
    return map;
}

static int bone_named(form_t form, const mover_t *mover, const char *side, const char *name)
{
    if (!name)
        form_fail(form, "a joint's name or role is missing here");
    const int bone = mover_bone(mover, name);
    if (bone >= 0)
        return bone;
    spelling_t spelling = {.word = name};
    for (int b = 0; b < mover->puppet.bone_count; b++)
        spelling_offer(&spelling, mover_joint_name(mover, b));
    form_fail(form, "%s has no joint '%s'; %s", side, name,
              spelling_advice(form.arena, &spelling, "--save-map writes a map to start from"));
}

static bool drive_alike(pair_t a, pair_t b)
{
    return a.from == b.from && fabsf(a.share - b.share) < SAME_SHARE && (a.share == 0 || a.toward == b.toward);
}

static void apply_pair(form_t entry, const char *file, pairing_t *pairing)
{
    form_allow(entry, (const char *const[]){"joint", "role", "from", "toward", "share", "offset", NULL});
    const char *joint = form_text(entry, "joint", form_text(entry, "role", NULL));
    pair_t *pair = &pairing->pairs[bone_named(entry, pairing->target, "the model", joint)];
    if (json_has(entry.json, "from")) {
        const char *from = json_get(entry.json, "from") ? form_text(entry, "from", NULL) : NULL;
        const char *toward = form_text(entry, "toward", NULL);
        pair_t wanted = {.from = from ? bone_named(entry, pairing->source, file, from) : -1, .edited = true};
        if (from && toward) {
            wanted.toward = bone_named(entry, pairing->source, file, toward);
            wanted.share = (float)form_number(entry, "share", 0, 1, 0.5);
        }
        *pair = drive_alike(*pair, wanted) ? *pair : wanted;
    }
    form_numbers(entry, "offset", pair->offset.at, 3);
}

void map_apply(form_t map, const char *file, pairing_t *pairing)
{
    const form_t own = form_field(form_field(map, "files"), file);
    form_allow(own, (const char *const[]){"pairs", "ignore", NULL});
    const form_t pairs = form_field(json_has(own.json, "pairs") ? own : map, "pairs");
    const form_t ignore = form_field(json_has(own.json, "ignore") ? own : map, "ignore");
    for (int i = 0; i < form_count(pairs, MOST_ENTRIES); i++)
        apply_pair(form_item(pairs, i), file, pairing);
    for (int i = 0; i < form_count(ignore, MOST_ENTRIES); i++) {
        const form_t item = form_item(ignore, i);
        pairing->pairs[bone_named(item, pairing->target, "the model", json_string(item.json, NULL))].ignored = true;
    }
}

// Its name, unless an earlier joint has that too.
static const char *bone_label(arena_t *arena, const mover_t *mover, int bone)
{
    const role_t role = mover->puppet.bones[bone].role;
    if (mover_bone(mover, mover_joint_name(mover, bone)) == bone)
        return mover_joint_name(mover, bone);
    return role.part == PART_NONE ? NULL : arena_format(arena, "%s", role_text(role).text);
}

static void put_pair(arena_t *arena, json_t *pairs, const pairing_t *pairing, int bone)
{
    const pair_t *pair = &pairing->pairs[bone];
    const char *joint = bone_label(arena, pairing->target, bone);
    const char *from = pair->from < 0 ? NULL : bone_label(arena, pairing->source, pair->from);
    if (!joint || (pair->from >= 0 && !from))
        return;
    json_t *entry = json_put_object(arena, pairs, NULL);
    json_put_string(arena, entry, "joint", joint);
    json_put_string(arena, entry, "role", role_text(pairing->target->puppet.bones[bone].role).text);
    json_put_string(arena, entry, "from", from);
    if (pair->share > 0) {
        json_put_string(arena, entry, "toward", bone_label(arena, pairing->source, pair->toward));
        json_put_float(arena, entry, "share", pair->share);
    }
    if (v3_length(pair->offset) > 0)
        json_put_floats(arena, entry, "offset", pair->offset.at, 3);
}

json_t *map_new(arena_t *arena)
{
    json_t *map = json_new_object(arena);
    json_put_int(arena, map, "version", MAP_VERSION);
    return map;
}

void map_add(arena_t *arena, json_t *map, const char *file, const pairing_t *pairing)
{
    json_t *pairs = json_new_array(arena), *ignore = json_new_array(arena);
    for (int b = 0; b < pairing->target->puppet.bone_count; b++) {
        put_pair(arena, pairs, pairing, b);
        if (pairing->pairs[b].ignored)
            json_put_string(arena, ignore, NULL, bone_label(arena, pairing->target, b));
    }
    const json_member_t lists[] = {{"pairs", .value = pairs}, {"ignore", .value = ignore}};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const json_t *common = json_get(map, lists[i].key);
        if (!common)
            json_put_copy(arena, map, lists[i].key, lists[i].value);
        else if (!text_equal(json_print(arena, common, false), json_print(arena, lists[i].value, false)))
            json_put_copy(arena, json_open_object(arena, json_open_object(arena, map, "files"), file), lists[i].key,
                          lists[i].value);
    }
}
