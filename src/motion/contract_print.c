#include "base/buffer.h"
#include "base/text.h"
#include "body/joints.h"
#include "body/plan_names.h"
#include "doc/influences.h"
#include "motion/contract.h"
#include "pose/pose.h"

int most_influences(arena_t *arena, const document_t *document)
{
    int most = 0;
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++) {
            arena_t *scratch = arena_open(arena);
            const influences_t influences = influences_read(scratch, &document->meshes.items[m].primitives[p]);
            for (size_t row = 0;
                 row < (size_t)influences.vertex_count * (size_t)influences.width && most < influences.width;
                 row += (size_t)influences.width)
                most =
                    clamp_int(influences_tidy_row(influences.joints + row, influences.amounts + row, influences.width),
                              most, influences.width);
            arena_close(scratch);
        }
    return most;
}

void contract_put_skeleton(arena_t *arena, const document_t *document, const known_rig_t *rig, json_t *object)
{
    const skeleton_t *skeleton = &rig->skeleton;
    const int root = joint_with_role(skeleton, (role_t){.part = PART_ROOT});
    json_put_string(arena, object, "plan", plan_name(skeleton->plan));
    json_put_string(arena, object, "units", "m");
    json_put_floats(arena, object, "up", skeleton->up.at, 3);
    json_put_floats(arena, object, "forward", skeleton->forward.at, 3);
    json_put_string(arena, object, "root", root >= 0 ? "ground" : "hips");
    json_put_int(arena, object, "influences", most_influences(arena, document));
    json_t *joints = json_put_array(arena, object, "joints");
    for (int j = 0; j < skeleton->joints.count; j++) {
        const rig_joint_t *joint = &rig->found.joints[j].joint;
        json_t *entry = json_put_object(arena, joints, NULL);
        json_put_string(arena, entry, "name", joint->name);
        json_put_string(arena, entry, "parent", joint->parent < 0 ? NULL : rig->found.joints[joint->parent].joint.name);
        json_put_string(arena, entry, "role", role_text(skeleton->joints.items[j].role).text);
        json_put_floats(arena, entry, "position", joint->position.at, 3);
        json_put_floats(arena, entry, "rotation", joint->rotation.at, 4);
    }
}

static void put_clip(arena_t *arena, const document_t *document, int index, json_t *object)
{
    const clip_t *clip = &document->clips.items[index];
    const float rate = clip_frame_rate(clip);
    json_put_string(arena, object, "name", clip_label(arena, document, index));
    json_put_string(arena, object, "from", clip_label(arena, document, index));
    json_put_int(arena, object, "fps", (int)rate);
    json_put_floats(arena, object, "range", (float[]){0, roundf(rate * clip_duration(clip))}, 2);
    if (clip->terms)
        terms_print(arena, clip->terms, object);
}

static bool holds_objects(const json_t *value)
{
    bool holds = json_kind(json_at(value, 0)) == JSON_OBJECT;
    for (json_member_t member = json_first(value); member.key; member = json_next(member))
        holds = holds || text_equal(member.key, "events") || json_kind(member.value) == JSON_OBJECT ||
                holds_objects(member.value);
    return holds;
}

// Whatever holds no further objects goes on one line.
static void lay_out(buffer_t *text, const json_t *value, int indent)
{
    if (!holds_objects(value)) {
        buffer_text(text, json_print(text->arena, value, false));
        return;
    }
    const bool is_list = json_kind(value) == JSON_ARRAY;
    json_member_t member = json_first(value);
    for (int i = 0; is_list ? i < json_count(value) : member.key != NULL; i++) {
        buffer_format(text, "%c\n%*s", i ? ',' : "{["[is_list], indent + 2, "");
        if (!is_list)
            buffer_format(text, "\"%s\": ", member.key);
        lay_out(text, is_list ? json_at(value, i) : member.value, indent + 2);
        member = is_list ? member : json_next(member);
    }
    buffer_format(text, "\n%*s%c", indent, "", "}]"[is_list]);
}

const char *contract_print(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    json_t *file = json_new_object(arena);
    json_put_int(arena, file, "version", CONTRACT_VERSION);
    json_t *clips = json_put_array(arena, file, "clips");
    for (int c = 0; c < document->clips.count; c++)
        put_clip(arena, document, c, json_put_object(arena, clips, NULL));
    if (rig->skeleton.joints.count)
        contract_put_skeleton(arena, document, rig, json_put_object(arena, file, "skeleton"));
    buffer_t text = {.arena = arena};
    lay_out(&text, file, 0);
    buffer_char(&text, '\n');
    return buffer_string(&text);
}
