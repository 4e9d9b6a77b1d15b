// Nodes, which FBX calls models.
#include "base/text.h"
#include "io/fbx/write_euler.h"
#include "io/fbx/writer.h"

enum { INHERIT_WHOLE_MATRIX = 1 }; // as in glTF; FBX's RSrs

const char *fbx_node_name(const fbx_writer_t *writer, int node)
{
    const node_t *own = &writer->document->nodes.items[node];
    const char *name = own->name || own->mesh < 0 ? own->name : writer->document->meshes.items[own->mesh].name;
    return name && *name ? name : arena_format(writer->arena, "node_%d", node);
}

static void put_vector(fbx_draft_t *properties, const char *name, const char *type, const char *flags, vec3 value)
{
    PUT_PROPERTY(properties, name, type, flags, as_real(value.x), as_real(value.y), as_real(value.z));
}

// A joint's rotation is zero at rest, as animators expect: its orientation is in PreRotation, Maya's jointOrient.
static void put_transform(fbx_draft_t *properties, transform_t local, bool is_joint)
{
    const vec3 zero = {0}, angles = fbx_angles_near(local.rotation, zero);
    if (is_joint) {
        put_vector(properties, "PreRotation", "Vector3D", "", angles);
        PUT_PROPERTY(properties, "RotationActive", "bool", "", as_int(1));
    }
    PUT_PROPERTY(properties, "InheritType", "enum", "", as_int(INHERIT_WHOLE_MATRIX));
    PUT_PROPERTY(properties, "DefaultAttributeIndex", "int", "", as_int(0));
    put_vector(properties, "Lcl Translation", "Lcl Translation", "A", local.translation);
    put_vector(properties, "Lcl Rotation", "Lcl Rotation", "A", is_joint ? zero : angles);
    put_vector(properties, "Lcl Scaling", "Lcl Scaling", "A", local.scale);
}

static void put_user_properties(const fbx_writer_t *writer, fbx_draft_t *properties, const node_t *node)
{
    if (node->role)
        PUT_PROPERTY(properties, "sinew_role", "KString", "U", as_text(node->role));
    if (node->role && writer->document->plan && (node->parent < 0 || !writer->document->nodes.items[node->parent].role))
        PUT_PROPERTY(properties, "sinew_plan", "KString", "U", as_text(writer->document->plan));
    for (json_member_t each = json_first(json_get(node->source, "extras")); each.key; each = json_next(each)) {
        const json_kind_t kind = json_kind(each.value);
        if (node->role && text_starts_with(each.key, "sinew_"))
            continue;
        if (kind == JSON_BOOL)
            PUT_PROPERTY(properties, each.key, "bool", "U", as_int(json_boolean(each.value, false)));
        else if (kind == JSON_NUMBER)
            PUT_PROPERTY(properties, each.key, "double", "U", as_real(json_number(each.value, 0)));
        else if (kind == JSON_STRING)
            PUT_PROPERTY(properties, each.key, "KString", "U", as_text(json_string(each.value, "")));
        else if (kind != JSON_NULL && strcmp(each.key, "sinew") != 0)
            PUT_PROPERTY(properties, each.key, "KString", "U", as_text(json_print(writer->arena, each.value, false)));
    }
}

static void write_attribute(fbx_writer_t *writer, int n)
{
    const bool is_joint = writer->is_joint[n];
    const fbx_written_t attribute =
        fbx_add_object(writer, "NodeAttribute", "", "NodeAttribute", is_joint ? "LimbNode" : "Null");
    PUT(attribute.draft, "TypeFlags", as_text(is_joint ? "Skeleton" : "Null"));
    fbx_link(writer, attribute.id, writer->models[n], NULL);
}

static void write_model(fbx_writer_t *writer, int n)
{
    const node_t *node = &writer->document->nodes.items[n];
    const bool is_mesh = fbx_shows_faces(writer->document, node);
    const char *subclass = is_mesh ? "Mesh" : "Null";
    const fbx_written_t model =
        fbx_add_object(writer, "Model", fbx_node_name(writer, n), "Model", writer->is_joint[n] ? "LimbNode" : subclass);
    writer->models[n] = model.id;
    PUT(model.draft, "Version", as_int(232));
    fbx_draft_t *properties = PUT_GROUP(model.draft, "Properties70");
    put_transform(properties, node->local, writer->is_joint[n]);
    put_user_properties(writer, properties, node);
    PUT(model.draft, "Shading", {FBX_BOOL, .integer = 'T'});
    PUT(model.draft, "Culling", as_text("CullingOff"));
    fbx_link(writer, model.id, node->parent < 0 ? 0 : writer->models[node->parent], NULL);
    if (!is_mesh)
        write_attribute(writer, n);
}

void fbx_write_models(fbx_writer_t *writer)
{
    for (int i = 0; i < writer->tree.count; i++)
        if (writer->tree.shown[writer->tree.order[i]])
            write_model(writer, writer->tree.order[i]);
}
