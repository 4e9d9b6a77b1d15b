// An avatar's name, authors and licence.
#include "io/vrm/avatar.h"

#define VRM_LICENCE "https://vrm.dev/licenses/1.0/"
#define COMMONS "https://creativecommons.org/"
#define BIT(permit) (1U << (unsigned)VRM_PERMIT_##permit)
#define SHARE (BIT(EVERYONE) | BIT(REDISTRIBUTION))
#define REMIX (SHARE | BIT(MODIFICATION))

// The first three are in the order of vrm_licence_t.
static const struct {
    const char *old_name, *url;
    unsigned permits;
} LICENCES[] = {
    {"CC0", COMMONS "publicdomain/zero/1.0/", REMIX | BIT(COMMERCIAL) | BIT(NO_CREDIT)},
    {"CC_BY", COMMONS "licenses/by/4.0/", REMIX | BIT(COMMERCIAL)},
    {"CC_BY_NC", COMMONS "licenses/by-nc/4.0/", REMIX},
    {"CC_BY_SA", COMMONS "licenses/by-sa/4.0/", REMIX | BIT(COMMERCIAL)},
    {"CC_BY_NC_SA", COMMONS "licenses/by-nc-sa/4.0/", REMIX},
    {"CC_BY_ND", COMMONS "licenses/by-nd/4.0/", SHARE | BIT(COMMERCIAL)},
    {"CC_BY_NC_ND", COMMONS "licenses/by-nc-nd/4.0/", SHARE},
};

// What each permit sets. With no value, that is true.
static const struct {
    const char *key, *value;
} GRANTS[VRM_PERMIT_COUNT] = {
    {"avatarPermission", "everyone"},
    {"avatarPermission", "onlySeparatelyLicensedPerson"},
    {"commercialUsage", "personalProfit"},
    {"commercialUsage", "corporation"},
    {"allowRedistribution", NULL},
    {"modification", "allowModification"},
    {"allowExcessivelyViolentUsage", NULL},
    {"allowExcessivelySexualUsage", NULL},
    {"allowPoliticalOrReligiousUsage", NULL},
    {"allowAntisocialOrHateUsage", NULL},
    {"creditNotation", "unnecessary"},
};

static const word_t PERFORMERS[] = {{"onlyAuthor", "OnlyAuthor"},
                                    {"onlySeparatelyLicensedPerson", "ExplicitlyLicensedPerson"},
                                    {"everyone", "Everyone"},
                                    {0}};
static const word_t COMMERCE[] = {
    {"personalNonProfit", "Disallow"}, {"personalProfit", "Allow"}, {"corporation", "Allow"}, {0}};
static const word_t TEXTS[] = {{"name", "title"},
                               {"version", "version"},
                               {"contactInformation", "contactInformation"},
                               {"otherLicenseUrl", "otherLicenseUrl"},
                               {0}};
static const word_t USES[] = {
    {"allowExcessivelyViolentUsage", "violentUssageName"}, {"allowExcessivelySexualUsage", "sexualUssageName"}, {0}};

static void put_text(arena_t *arena, json_t *object, const char *key, const char *text)
{
    if (text && text[0])
        json_put_string(arena, object, key, text);
}

static void put_list_of_one(arena_t *arena, json_t *object, const char *key, const char *text)
{
    if (text && text[0])
        json_put_string(arena, json_put_array(arena, object, key), NULL, text);
}

static void grant(arena_t *arena, json_t *meta, unsigned permits)
{
    if (permits & BIT(EVERYONE))
        permits &= ~BIT(LICENSEES);
    for (unsigned i = 0; i < VRM_PERMIT_COUNT; i++)
        if (permits >> i & 1U && GRANTS[i].value)
            json_put_string(arena, meta, GRANTS[i].key, GRANTS[i].value);
        else if (permits >> i & 1U)
            json_put_bool(arena, meta, GRANTS[i].key, true);
    if (permits & BIT(MODIFICATION) && json_boolean(json_get(meta, "allowRedistribution"), false))
        json_put_string(arena, meta, "modification", "allowModificationRedistribution");
}

static bool names_an_author(const json_t *meta)
{
    const json_t *authors = json_get(meta, "authors");
    for (int i = 0; i < json_count(authors); i++)
        if (*json_string(json_at(authors, i), ""))
            return true;
    return false;
}

void meta_fill(writing_t *writing, json_t *vrm, const vrm_options_t *options)
{
    arena_t *arena = writing->arena;
    json_t *meta = json_open_object(arena, vrm, "meta");
    if (!json_get(meta, "licenseUrl") && !options->licence && !options->permits && !options->licence_url)
        findings_add(writing->findings, SEVERITY_INFO, "licence_reserved",
                     "choose terms with `sinew convert --licence` and --permit",
                     "the avatar's licence lets only its author use it");
    if (!names_an_author(meta) && !(options->author && options->author[0])) {
        put_list_of_one(arena, meta, "authors", "Unknown");
        findings_add(writing->findings, SEVERITY_INFO, "author_unknown", "name one with `sinew convert --author`",
                     "VRM requires an author, who is given as Unknown");
    }
    if (!text_in(meta, "name")[0])
        json_put_string(arena, meta, "name", writing->stem);
    if (!json_get(meta, "licenseUrl"))
        json_put_string(arena, meta, "licenseUrl", VRM_LICENCE);
    if (options->licence != VRM_LICENCE_KEEP) { // VRM's defaults grant nothing
        json_remove(meta, "otherLicenseUrl");
        for (int i = 0; i < VRM_PERMIT_COUNT; i++)
            json_remove(meta, GRANTS[i].key);
    }
    if (options->licence >= VRM_LICENCE_CC0) {
        grant(arena, meta, LICENCES[options->licence - VRM_LICENCE_CC0].permits);
        put_text(arena, meta, "otherLicenseUrl", LICENCES[options->licence - VRM_LICENCE_CC0].url);
    }
    grant(arena, meta, options->permits);
    put_text(arena, meta, "name", options->title);
    put_list_of_one(arena, meta, "authors", options->author);
    put_text(arena, meta, "contactInformation", options->contact);
    put_text(arena, meta, "otherLicenseUrl", options->licence_url);
}

void meta_upgrade(arena_t *arena, const document_t *document, const json_t *old, json_t *vrm)
{
    const json_t *from = json_get(old, "meta");
    json_t *meta = json_put_object(arena, vrm, "meta");
    json_put_string(arena, meta, "name", "Avatar");
    json_put_string(arena, meta, "licenseUrl", VRM_LICENCE);
    put_list_of_one(arena, meta, "authors", text_in(from, "author")[0] ? text_in(from, "author") : "Unknown");
    put_list_of_one(arena, meta, "references", text_in(from, "reference"));
    for (const word_t *word = TEXTS; word->now; word++)
        put_text(arena, meta, word->now, text_in(from, word->old));
    for (int i = 0; i < COUNT_OF(LICENCES); i++)
        if (text_equal(text_in(from, "licenseName"), LICENCES[i].old_name)) {
            grant(arena, meta, LICENCES[i].permits);
            put_text(arena, meta, "otherLicenseUrl", LICENCES[i].url);
        }
    for (const word_t *word = USES; word->now; word++)
        json_put_bool(arena, meta, word->now, text_equal(text_in(from, word->old), "Allow"));
    json_put_string(arena, meta, "avatarPermission", word_now(PERFORMERS, text_in(from, "allowedUserName")));
    json_put_string(arena, meta, "commercialUsage", word_now(COMMERCE, text_in(from, "commercialUssageName")));
    if (text_in(from, "otherPermissionUrl")[0])
        put_text(arena, json_put_object(arena, meta, "extras"), "otherPermissionUrl",
                 text_in(from, "otherPermissionUrl"));
    if (!json_get(meta, "otherLicenseUrl"))
        put_text(arena, meta, "otherLicenseUrl", text_in(from, "otherPermissionUrl"));
    const int texture = index_below(json_get(from, "texture"), document->textures.count);
    if (texture >= 0 && document->textures.items[texture].image >= 0)
        json_put_int(arena, meta, "thumbnailImage", document->textures.items[texture].image);
}

static const char *joined(arena_t *arena, const json_t *list)
{
    const char *text = json_string(json_at(list, 0), "");
    for (int i = 1; i < json_count(list); i++)
        text = arena_format(arena, "%s, %s", text, json_string(json_at(list, i), ""));
    return text;
}

// 0.x has no field for these, and a reader must take them from the licence that the avatar names.
static void report_lost_terms(writing_t *writing, const json_t *meta, const char *licence)
{
    unsigned said = BIT(EVERYONE) | BIT(LICENSEES) | BIT(PROFIT) | BIT(VIOLENCE) | BIT(SEXUAL);
    for (int i = 0; i < COUNT_OF(LICENCES); i++)
        said |= text_equal(licence, LICENCES[i].old_name) ? LICENCES[i].permits : 0;
    for (unsigned i = 0; i < VRM_PERMIT_COUNT; i++) {
        const bool granted = GRANTS[i].value ? text_starts_with(text_in(meta, GRANTS[i].key), GRANTS[i].value)
                                             : json_boolean(json_get(meta, GRANTS[i].key), false);
        if (granted && !(said >> i & 1U))
            findings_add(writing->findings, SEVERITY_WARNING, "permission_lost",
                         "state it in a licence, and give that with --licence-url",
                         "VRM 0.x cannot hold the permission \"%s\"", GRANTS[i].key);
    }
}

void meta_downgrade(writing_t *writing, document_t *document, const json_t *vrm, json_t *old)
{
    arena_t *arena = writing->arena;
    const json_t *from = json_get(vrm, "meta");
    json_t *meta = json_put_object(arena, old, "meta");
    for (const word_t *word = TEXTS; word->now; word++)
        put_text(arena, meta, word->old, text_in(from, word->now));
    put_text(arena, meta, "author", joined(arena, json_get(from, "authors")));
    put_text(arena, meta, "reference", joined(arena, json_get(from, "references")));
    put_text(arena, meta, "otherPermissionUrl", text_in(json_get(from, "extras"), "otherPermissionUrl"));
    for (const word_t *word = USES; word->now; word++)
        json_put_string(arena, meta, word->old, json_boolean(json_get(from, word->now), false) ? "Allow" : "Disallow");
    json_put_string(arena, meta, "allowedUserName", word_old(PERFORMERS, text_in(from, "avatarPermission")));
    json_put_string(arena, meta, "commercialUssageName", word_old(COMMERCE, text_in(from, "commercialUsage")));
    const bool shared = json_boolean(json_get(from, "allowRedistribution"), false);
    const char *name = shared || json_get(from, "otherLicenseUrl") ? "Other" : "Redistribution_Prohibited";
    for (int i = 0; i < COUNT_OF(LICENCES); i++)
        name = text_equal(text_in(from, "otherLicenseUrl"), LICENCES[i].url) ? LICENCES[i].old_name : name;
    json_put_string(arena, meta, "licenseName", name);
    report_lost_terms(writing, from, name);
    if (text_in(from, "copyrightInformation")[0] || text_in(from, "thirdPartyLicenses")[0])
        writing_drops(writing, "the notice of copyright and of third parties' licences, in 0.x");
    if (shared && !json_get(from, "otherLicenseUrl"))
        json_put_string(arena, meta, "otherLicenseUrl", VRM_LICENCE);
    const int image = index_below(json_get(from, "thumbnailImage"), document->images.count);
    int texture = 0;
    while (texture < document->textures.count && document->textures.items[texture].image != image)
        texture++;
    if (image >= 0 && texture == document->textures.count)
        PUSH(arena, document->textures, (texture_t){.image = image});
    if (image >= 0)
        json_put_int(arena, meta, "texture", texture);
}
