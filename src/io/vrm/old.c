// Between VRM 0.x's one extension and those of 1.0.
#include "io/vrm/avatar.h"

static const word_t VIEWS[] = {{"auto", "Auto"},
                               {"both", "Both"},
                               {"thirdPersonOnly", "ThirdPersonOnly"},
                               {"firstPersonOnly", "FirstPersonOnly"},
                               {0}};
static const word_t GAZES[] = {{"bone", "Bone"}, {"expression", "BlendShape"}, {0}};
static const word_t RANGES[] = {{"rangeMapHorizontalInner", "lookAtHorizontalInner"},
                                {"rangeMapHorizontalOuter", "lookAtHorizontalOuter"},
                                {"rangeMapVerticalDown", "lookAtVerticalDown"},
                                {"rangeMapVerticalUp", "lookAtVerticalUp"},
                                {0}};

int node_of_old_mesh(const document_t *document, const json_t *index)
{
    const json_t *meshes = json_get(document->source, "meshes");
    const int mesh = index_below(index, json_count(meshes));
    for (int n = 0; n < document->nodes.count && mesh >= 0; n++)
        if (document->nodes.items[n].mesh >= 0 &&
            index_below(json_get(document->nodes.items[n].source, "mesh"), json_count(meshes)) == mesh)
            return n;
    return -1;
}

static void upgrade_humanoid(arena_t *arena, const document_t *document, const json_t *old, json_t *vrm)
{
    const json_t *bones = json_get(json_get(old, "humanoid"), "humanBones");
    humanoid_t humanoid;
    for (int b = 0; b < BONE_COUNT; b++) {
        const char *name = bone_name(arena, b, VRM_VERSION_0);
        humanoid.nodes[b] = -1;
        for (int i = 0; i < json_count(bones); i++)
            if (text_equal(text_in(json_at(bones, i), "bone"), name))
                humanoid.nodes[b] = index_below(json_get(json_at(bones, i), "node"), document->nodes.count);
    }
    humanoid_put(arena, vrm, &humanoid);
}

static void upgrade_view(arena_t *arena, const document_t *document, const json_t *view, json_t *vrm)
{
    const json_t *notes = json_get(view, "meshAnnotations");
    for (int i = 0; i < json_count(notes); i++) {
        const int node = node_of_old_mesh(document, json_get(json_at(notes, i), "mesh"));
        if (node < 0)
            continue;
        json_t *note = append_to(arena, json_open_object(arena, vrm, "firstPerson"), "meshAnnotations");
        json_put_int(arena, note, "node", node);
        json_put_string(arena, note, "type", word_now(VIEWS, text_in(json_at(notes, i), "firstPersonFlag")));
    }
    json_t *gaze = json_put_object(arena, vrm, "lookAt");
    const char *type = word_now(GAZES, text_in(view, "lookAtTypeName"));
    json_put_string(arena, gaze, "type", type);
    json_put_floats(arena, gaze, "offsetFromHeadBone", old_vector(view, "firstPersonBoneOffset", v3(0, 0.06f, 0)).at,
                    3);
    for (const word_t *word = RANGES; word->now; word++) {
        json_t *range = json_put_object(arena, gaze, word->now);
        json_put_float(arena, range, "inputMaxValue", float_in(json_get(view, word->old), "xRange", 90));
        json_put_float(arena, range, "outputScale",
                       float_in(json_get(view, word->old), "yRange", text_equal(type, "bone") ? 10 : 1));
    }
}

void avatar_upgrade(reading_t *reading, document_t *document)
{
    arena_t *arena = reading->arena;
    const json_t *old = extension_of(document->source, "VRM");
    json_t *extensions = edit_extensions(arena, &document->source),
           *vrm = json_put_object(arena, extensions, "VRMC_vrm");
    json_remove(extensions, "VRM");
    json_put_string(arena, vrm, "specVersion", "1.0");
    meta_upgrade(arena, document, old, vrm);
    upgrade_humanoid(arena, document, old, vrm);
    upgrade_view(arena, document, json_get(old, "firstPerson"), vrm);
    expressions_upgrade(arena, document, old, vrm);
    springs_upgrade(arena, document, old, extensions);
    toon_upgrade(reading, document, old);
}

static void downgrade_humanoid(arena_t *arena, const humanoid_t *humanoid, json_t *old)
{
    json_t *json = json_put_object(arena, old, "humanoid");
    for (int b = 0; b < BONE_COUNT; b++) {
        if (humanoid->nodes[b] < 0)
            continue;
        json_t *bone = append_to(arena, json, "humanBones");
        json_put_string(arena, bone, "bone", bone_name(arena, b, VRM_VERSION_0));
        json_put_int(arena, bone, "node", humanoid->nodes[b]);
        json_put_bool(arena, bone, "useDefaultValues", true);
    }
}

static void downgrade_view(arena_t *arena, const document_t *document, const json_t *vrm, int head, json_t *view)
{
    static const float STRAIGHT[] = {0, 0, 0, 1, 1, 1, 1, 0}; // two keys of time, value and tangents
    const json_t *notes = json_get(json_get(vrm, "firstPerson"), "meshAnnotations"), *gaze = json_get(vrm, "lookAt");
    json_put_int(arena, view, "firstPersonBone", head);
    put_old_vector(arena, view, "firstPersonBoneOffset", vector_in(gaze, "offsetFromHeadBone", v3(0, 0, 0)));
    json_t *list = json_put_array(arena, view, "meshAnnotations");
    for (int i = 0; i < json_count(notes); i++) {
        const int node = index_below(json_get(json_at(notes, i), "node"), document->nodes.count);
        if (node < 0)
            continue;
        json_t *note = json_put_object(arena, list, NULL);
        json_put_int(arena, note, "mesh", document->nodes.items[node].mesh);
        json_put_string(arena, note, "firstPersonFlag", word_old(VIEWS, text_in(json_at(notes, i), "type")));
    }
    json_put_string(arena, view, "lookAtTypeName", word_old(GAZES, text_in(gaze, "type")));
    for (const word_t *word = RANGES; word->now; word++) {
        json_t *range = json_put_object(arena, view, word->old);
        json_put_floats(arena, range, "curve", STRAIGHT, COUNT_OF(STRAIGHT));
        json_put_float(arena, range, "xRange", float_in(json_get(gaze, word->now), "inputMaxValue", 90));
        json_put_float(arena, range, "yRange", float_in(json_get(gaze, word->now), "outputScale", 10));
    }
}

// 0.x finds a material by its name.
static void name_materials(arena_t *arena, document_t *document)
{
    json_t *taken = json_new_object(arena);
    for (int m = 0; m < document->materials.count; m++) {
        const char **name = &document->materials.items[m].name;
        while (!*name || json_get(taken, *name))
            *name = arena_format(arena, "%s_%d", *name ? *name : "material", m);
        json_put_bool(arena, taken, *name, true);
    }
}

// Returns whether it was there.
static bool remove_extension(arena_t *arena, const json_t **source, const char *name)
{
    if (!extension_of(*source, name))
        return false;
    json_remove(edit_extensions(arena, source), name);
    return true;
}

void avatar_downgrade(writing_t *writing, document_t *document)
{
    arena_t *arena = writing->arena;
    const json_t *source = document->source, *vrm = extension_of(source, "VRMC_vrm");
    const humanoid_t humanoid = humanoid_read(arena, document, vrm);
    json_t *extensions = edit_extensions(arena, &document->source), *old = json_put_object(arena, extensions, "VRM");
    json_remove(extensions, "VRMC_vrm");
    json_remove(extensions, "VRMC_springBone");
    json_put_string(arena, old, "exporterVersion", "Sinew");
    json_put_string(arena, old, "specVersion", "0.0");
    name_materials(arena, document);
    meta_downgrade(writing, document, vrm, old);
    downgrade_humanoid(arena, &humanoid, old);
    downgrade_view(arena, document, vrm, humanoid.nodes[BONE_HEAD], json_put_object(arena, old, "firstPerson"));
    expressions_downgrade(writing, document, vrm, old);
    springs_downgrade(arena, document, extension_of(source, "VRMC_springBone"), old);
    toon_downgrade(arena, document, old);
    for (int m = 0; m < document->materials.count; m++)
        remove_extension(arena, &document->materials.items[m].source, "VRMC_materials_mtoon");
    for (int n = 0; n < document->nodes.count; n++)
        if (remove_extension(arena, &document->nodes.items[n].source, "VRMC_node_constraint"))
            writing_drops(writing, "a constraint, in 0.x");
    document->origin = NULL;
}
