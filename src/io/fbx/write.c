#include "io/fbx/write.h"
#include "doc/clip_names.h"

#include "base/text.h"
#include "io/fbx/writer.h"

static const char CREATOR[] = "Sinew";
enum { FIRST_ID = 1000000, TIME_MODE_CUSTOM = 14 };

fbx_written_t fbx_add_object(fbx_writer_t *writer, const char *kind, const char *name, const char *class,
                             const char *subclass)
{
    int tally = 0;
    while (tally < writer->tallies.count && !text_equal(writer->tallies.items[tally].kind, kind))
        tally++;
    if (tally == writer->tallies.count)
        PUSH(writer->arena, writer->tallies, {kind, 0});
    writer->tallies.items[tally].count++;
    name = text_valid(writer->arena, name);
    char *full = arena_format(writer->arena, "%s \1%s", name, class);
    const fbx_value_t full_name = as_text(full);
    full[strlen(name)] = '\0';
    const fbx_id_t id = ++writer->last_id;
    return (fbx_written_t){id, PUT(writer->objects, kind, as_long(id), full_name, as_text(subclass))};
}

void fbx_link(fbx_writer_t *writer, fbx_id_t child, fbx_id_t parent, const char *property)
{
    if (property)
        PUT(writer->connections, "C", as_text("OP"), as_long(child), as_long(parent), as_text(property));
    else
        PUT(writer->connections, "C", as_text("OO"), as_long(child), as_long(parent));
}

static void put_header(fbx_draft_t *root)
{
    static const struct {
        const char *name;
        int value;
    } STAMP[] = {{"Version", 1000}, {"Year", 1970}, {"Month", 1},  {"Day", 1},
                 {"Hour", 10},      {"Minute", 0},  {"Second", 0}, {"Millisecond", 0}};
    fbx_draft_t *header = PUT_GROUP(root, "FBXHeaderExtension");
    PUT(header, "FBXHeaderVersion", as_int(1003));
    PUT(header, "FBXVersion", as_int(FBX_WRITTEN_VERSION));
    PUT(header, "EncryptionType", as_int(0));
    fbx_draft_t *stamp = PUT_GROUP(header, "CreationTimeStamp");
    for (int i = 0; i < COUNT_OF(STAMP); i++)
        PUT(stamp, STAMP[i].name, as_int(STAMP[i].value));
    PUT(header, "Creator", as_text(CREATOR));
    fbx_put_identity(root);
    PUT(root, "Creator", as_text(CREATOR));
}

static int time_mode(float rate)
{
    static const float RATES[] = {[1] = 120, [2] = 100, [3] = 60, [4] = 50, [5] = 48, [6] = 30, [10] = 25, [11] = 24};
    for (int mode = 0; mode < COUNT_OF(RATES); mode++)
        if (RATES[mode] == rate)
            return mode;
    return TIME_MODE_CUSTOM;
}

static void put_settings(const fbx_writer_t *writer, fbx_draft_t *root)
{
    const document_t *document = writer->document;
    const bool z_up = writer->writing->options.axes == AXES_Z_UP;
    const double centimetres = 100 * writer->writing->options.unit;
    const float duration = document->clips.count ? clip_duration(&document->clips.items[0]) : 1;
    fbx_draft_t *settings = PUT_GROUP(root, "GlobalSettings");
    PUT(settings, "Version", as_int(1000));
    fbx_draft_t *properties = PUT_GROUP(settings, "Properties70");
    PUT_PROPERTY(properties, "UpAxis", "int", "", as_int(z_up ? 2 : 1));
    PUT_PROPERTY(properties, "UpAxisSign", "int", "", as_int(1));
    PUT_PROPERTY(properties, "FrontAxis", "int", "", as_int(z_up ? 1 : 2));
    PUT_PROPERTY(properties, "FrontAxisSign", "int", "", as_int(z_up ? -1 : 1));
    PUT_PROPERTY(properties, "CoordAxis", "int", "", as_int(0));
    PUT_PROPERTY(properties, "CoordAxisSign", "int", "", as_int(1));
    PUT_PROPERTY(properties, "OriginalUpAxis", "int", "", as_int(z_up ? 2 : 1));
    PUT_PROPERTY(properties, "OriginalUpAxisSign", "int", "", as_int(1));
    PUT_PROPERTY(properties, "UnitScaleFactor", "double", "", as_real(centimetres));
    PUT_PROPERTY(properties, "OriginalUnitScaleFactor", "double", "", as_real(centimetres));
    PUT_PROPERTY(properties, "TimeMode", "enum", "", as_int(time_mode(writer->frame_rate)));
    PUT_PROPERTY(properties, "TimeSpanStart", "KTime", "", as_long(0));
    PUT_PROPERTY(properties, "TimeSpanStop", "KTime", "", as_long(fbx_ticks_at(writer, duration)));
    PUT_PROPERTY(properties, "CustomFrameRate", "double", "", as_real(writer->frame_rate));
}

static void put_documents(const fbx_writer_t *writer, fbx_draft_t *root)
{
    fbx_draft_t *documents = PUT_GROUP(root, "Documents");
    PUT(documents, "Count", as_int(1));
    fbx_draft_t *scene = PUT(documents, "Document", as_long(FIRST_ID), as_text("Scene"), as_text("Scene"));
    fbx_draft_t *properties = PUT_GROUP(scene, "Properties70");
    fbx_put_property(properties, "SourceObject", "object", "", NULL, 0);
    PUT_PROPERTY(properties, "ActiveAnimStackName", "KString", "",
                 as_text(writer->document->clips.count ? clip_label(writer->arena, writer->document, 0) : ""));
    PUT(scene, "RootNode", as_long(0));
    PUT_GROUP(root, "References");
}

static void put_definitions(const fbx_writer_t *writer, fbx_draft_t *definitions)
{
    PUT(definitions, "Version", as_int(100));
    PUT(definitions, "Count", as_int((int)(writer->last_id - FIRST_ID) + 1));
    PUT(PUT(definitions, "ObjectType", as_text("GlobalSettings")), "Count", as_int(1));
    for (int i = 0; i < writer->tallies.count; i++) {
        const fbx_tally_t tally = writer->tallies.items[i];
        PUT(PUT(definitions, "ObjectType", as_text(tally.kind)), "Count", as_int(tally.count));
    }
}

// A file has one rate: the highest of its clips'.
static float frame_rate_of(const document_t *document)
{
    float rate = 0;
    for (int i = 0; i < document->clips.count; i++)
        rate = greater(rate, clip_frame_rate(&document->clips.items[i]));
    return rate > 0 ? rate : 30;
}

static void report_losses(const fbx_writer_t *writer)
{
    const document_t *document = writer->document;
    if (document->scenes.count > 1)
        writing_drops(writer->writing, "more than one scene");
    for (json_member_t each = json_first(json_get(document->source, "extensions")); each.key; each = json_next(each))
        writing_drops(writer->writing, "the glTF extension %s", each.key);
    for (int n = 0; n < document->nodes.count; n++)
        if (writer->tree.shown[n] && document->nodes.items[n].camera >= 0)
            writing_drops(writer->writing, "the lens of the glTF camera '%s'", fbx_node_name(writer, n));
}

pieces_t fbx_write(writing_t *writing, const document_t *document)
{
    arena_t *arena = arena_open(writing->arena);
    document = fbx_arrange(arena, document);
    fbx_writer_t writer = {.arena = arena,
                           .writing = writing,
                           .document = document,
                           .tree = tree_of(arena, document),
                           .rest = pose_at_rest(arena, document),
                           .last_id = FIRST_ID,
                           .models = NEW(arena, fbx_id_t, document->nodes.count),
                           .morph_channels = NEW(arena, fbx_id_t *, document->nodes.count),
                           .materials = NEW(arena, fbx_id_t, document->materials.count + 1) + 1,
                           .frame_rate = frame_rate_of(document)};
    writer.is_joint = fbx_find_joints(arena, document, &writer.tree);
    fbx_draft_t root = {.arena = arena};
    put_header(&root);
    put_settings(&writer, &root);
    put_documents(&writer, &root);
    fbx_draft_t *definitions = PUT_GROUP(&root, "Definitions");
    writer.objects = PUT_GROUP(&root, "Objects");
    writer.connections = PUT_GROUP(&root, "Connections");
    fbx_write_models(&writer);
    fbx_write_meshes(&writer);
    fbx_write_bind_pose(&writer);
    fbx_write_clips(&writer, PUT_GROUP(&root, "Takes"));
    put_definitions(&writer, definitions);
    report_losses(&writer);
    const pieces_t pieces = fbx_encode(writing->arena, &root.record);
    arena_close(arena);
    return pieces;
}
