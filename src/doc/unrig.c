#include "doc/rig.h"

#include "base/text.h"
#include "doc/freeze.h"
#include "doc/tree.h"

bool node_holds_something(const node_t *node)
{
    return node->mesh >= 0 || node->camera >= 0 || json_get(node->source, "extensions");
}

bool node_is_tip(const node_t *node)
{
    const size_t length = node->name ? strlen(node->name) : 0;
    return length >= 4 && text_equal_any_case(node->name + length - 4, "_end");
}

// Joints and tips go, unless they hold something.
static bool *find_doomed(arena_t *arena, const document_t *document, const bool *is_joint)
{
    bool *doomed = NEW(arena, bool, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        const bool of_rig = is_joint[n] || (node->parent >= 0 && is_joint[node->parent] && node_is_tip(node));
        doomed[n] = of_rig && !node_holds_something(node);
    }
    return doomed;
}

// Drops the channels that move these nodes, and clips that have no others.
static void drop_channels(arena_t *arena, document_t *document, const bool *stilled)
{
    int kept_clips = 0;
    for (int c = 0; c < document->clips.count; c++) {
        clip_t clip = document->clips.items[c];
        channel_t *channels = NEW(arena, channel_t, clip.channel_count);
        int kept = 0;
        for (int i = 0; i < clip.channel_count; i++)
            if (clip.channels[i].path > PATH_SCALE || !stilled[clip.channels[i].node])
                channels[kept++] = clip.channels[i];
        clip.channels = channels;
        clip.channel_count = kept;
        if (kept)
            document->clips.items[kept_clips++] = clip;
    }
    document->clips.count = kept_clips;
}

// Hangs each child of a doomed node on its nearest surviving ancestor, where it lay before.
static void rescue_children(arena_t *arena, document_t *document, const bool *doomed)
{
    arena_t *scratch = arena_open(arena);
    const document_t *before = document_derive(scratch, document);
    const node_t *nodes = before->nodes.items;
    for (int n = 0; n < before->nodes.count; n++) {
        int parent = nodes[n].parent;
        if (doomed[n] || parent < 0 || !doomed[parent])
            continue;
        mat4 local = mat4_from_transform(nodes[n].local);
        for (; parent >= 0 && doomed[parent]; parent = nodes[parent].parent) {
            const mat4 above = mat4_from_transform(nodes[parent].local);
            local = mat4_multiply(&above, &local);
        }
        document->nodes.items[n].parent = parent;
        node_set_matrix(arena, document, n, &local);
    }
    scenes_follow(arena, document, before);
    arena_close(scratch);
}

// `new_index` is -1 for a node that has gone.
static void renumber_references(arena_t *arena, document_t *document, const int *new_index)
{
    for (int s = 0; s < document->scenes.count; s++) {
        scene_t *scene = &document->scenes.items[s];
        int *roots = NEW(arena, int, scene->root_count), kept = 0;
        for (int r = 0; r < scene->root_count; r++)
            if (new_index[scene->roots[r]] >= 0)
                roots[kept++] = new_index[scene->roots[r]];
        scene->roots = roots;
        scene->root_count = kept;
    }
    for (int s = 0; s < document->skins.count; s++) {
        skin_t *skin = &document->skins.items[s];
        int *joints = NEW(arena, int, skin->joint_count);
        for (int j = 0; j < skin->joint_count; j++)
            joints[j] = new_index[skin->joints[j]];
        skin->joints = joints;
        skin->skeleton = new_index[skin->skeleton];
    }
    for (int c = 0; c < document->clips.count; c++) {
        clip_t *clip = &document->clips.items[c];
        channel_t *channels = COPY(arena, channel_t, clip->channels, clip->channel_count);
        for (int i = 0; i < clip->channel_count; i++)
            channels[i].node = new_index[channels[i].node];
        clip->channels = channels;
    }
}

void nodes_delete(arena_t *arena, document_t *document, const bool *doomed, int count)
{
    node_t *nodes = document->nodes.items;
    int *new_index = NEW(arena, int, document->nodes.count + 1) + 1, kept = 0;
    new_index[-1] = -1;
    for (int n = 0; n < document->nodes.count; n++) {
        const bool goes = n < count && doomed[n];
        new_index[n] = goes ? -1 : kept;
        if (!goes || document->foreign.extension)
            nodes[kept++] = goes ? node_plain(NULL) : nodes[n];
    }
    document->nodes.count = kept;
    for (int n = 0; n < kept; n++)
        nodes[n].parent = new_index[nodes[n].parent];
    renumber_references(arena, document, new_index);
}

static void report_replaced(findings_t *findings, const document_t *document, int joints)
{
    findings_add(findings, SEVERITY_WARNING, "rig_replaced", "to keep the skeleton, use `sinew skin`",
                 "the model's rig of %d joint%s was replaced", joints, joints == 1 ? "" : "s");
    if (document->foreign.extension)
        findings_add(findings, SEVERITY_WARNING, "extension_stale", "set it up again on the new joints",
                     "the extension %s may refer to the old joints, which stay as empty nodes outside the scene",
                     document->foreign.extension);
}

document_t *document_remove_rig(arena_t *arena, const document_t *document, findings_t *findings)
{
    document_t *bare = document_derive(arena, document);
    if (!document->skins.count)
        return bare;
    arena_t *scratch = arena_open(arena);
    bool *skinned = NEW(scratch, bool, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++)
        skinned[n] = document->nodes.items[n].skin >= 0;
    freeze_objects(arena, bare, skinned);

    const int count = bare->nodes.count;
    const bool *is_joint = nodes_in_skins(scratch, bare), *doomed = find_doomed(scratch, bare, is_joint);
    bool *stilled = NEW(scratch, bool, count);
    int joints = 0;
    for (int n = 0; n < count; n++) {
        const int parent = bare->nodes.items[n].parent;
        stilled[n] = is_joint[n] || doomed[n] || (parent >= 0 && doomed[parent]);
        joints += is_joint[n];
    }
    bare->skins.count = 0;
    bare->plan = NULL;
    drop_channels(arena, bare, stilled);
    report_replaced(findings, bare, joints);
    rescue_children(arena, bare, doomed);
    nodes_delete(arena, bare, doomed, count);
    for (int n = 0; n < bare->nodes.count; n++)
        bare->nodes.items[n].role = NULL;
    arena_close(scratch);
    return bare;
}
