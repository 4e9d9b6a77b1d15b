// The hierarchy of models, and where FBX's many transform properties put each.
#include "io/fbx/read_curves.h"

#include "base/text.h"

enum { ORDER_XYZ, ORDER_COUNT = 6 };
static const float LEAST_SCALE = 1e-12f; // stands for zero in a scale that a child must undo

quat fbx_euler(vec3 degrees, int order)
{
    static const int AXES[ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        const int axis = AXES[order][i];
        const double half = degrees.at[axis] * M_PI / 360;
        quat turn = {.w = (float)cos(half)};
        turn.at[axis] = (float)sin(half);
        rotation = quat_multiply(turn, rotation);
    }
    return rotation;
}

static vec3 times(vec3 a, vec3 b)
{
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static vec3 own_scale(const fbx_model_t *model, double time)
{
    return fbx_sample(model->object, FBX_SCALING, model->scaling, time);
}

static vec3 not_zero(vec3 scale)
{
    for (int i = 0; i < 3; i++)
        scale.at[i] = copysignf(greater(fabsf(scale.at[i]), LEAST_SCALE), scale.at[i]);
    return scale;
}

// The scale that a model takes from above along its own axes.
static vec3 inherited_scale(const fbx_model_t *models, const fbx_model_t *model, double time)
{
    vec3 scale = v3(1, 1, 1);
    for (; model->inherit != INHERIT_MATRIX && model->parent >= 0; model = &models[model->parent])
        if (model->inherit == INHERIT_AXES)
            scale = times(scale, not_zero(own_scale(&models[model->parent], time)));
    return scale;
}

mat4 fbx_model_local(const fbx_reader_t *reader, int model, double time)
{
    const fbx_model_t *models = reader->models.items, *own = &models[model];
    const quat turn = fbx_sample_rotation(own->object, own->angles, own->rotation_order, time);
    const quat rotation = quat_multiply(own->pre_rotation, quat_multiply(turn, quat_inverse(own->post_rotation)));
    const vec3 scale = own_scale(own, time);
    const vec3 scaled_origin = v3_add(own->scaling_offset, times(own->scaling_pivot, v3_sub(v3(1, 1, 1), scale)));
    const vec3 pivot = v3_add(fbx_sample(own->object, FBX_TRANSLATION, own->translation, time),
                              v3_add(own->rotation_offset, own->rotation_pivot));
    const vec3 origin = v3_add(pivot, quat_rotate(rotation, v3_sub(scaled_origin, own->rotation_pivot)));
    if (own->inherit == INHERIT_MATRIX || own->parent < 0)
        return mat4_from_transform((transform_t){origin, rotation, scale});
    // The parent's scale still moves the origin, but is undone for the axes.
    const fbx_model_t *parent = &models[own->parent];
    const vec3 shared = inherited_scale(models, parent, time), whole = times(shared, not_zero(own_scale(parent, time)));
    mat4 local = mat4_from_transform(
        (transform_t){origin, rotation, times(scale, own->inherit == INHERIT_AXES ? whole : shared)});
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            local.at[4 * column + row] /= whole.at[row];
    return local;
}

static bool is_joint(const fbx_object_t *object)
{
    static const char *const KINDS[] = {"LimbNode", "Limb", "Root"};
    bool joint = text_index(object->kind, KINDS, COUNT_OF(KINDS)) >= 0;
    for (int i = 0; i < object->outputs.count; i++)
        joint |= fbx_is(object->outputs.items[i].object, "Deformer", "Cluster");
    return joint;
}

static fbx_model_t model_of(const fbx_object_t *object, int parent)
{
    const int64_t order = fbx_property_integer(object, "RotationOrder", ORDER_XYZ);
    const int64_t inherit = fbx_property_integer(object, "InheritType", INHERIT_AXES);
    fbx_model_t model = {
        .object = object,
        .geometry = fbx_input(object, "Geometry", "Mesh"),
        .parent = parent,
        .is_joint = is_joint(object),
        .translation = fbx_property_vector(object, "Lcl Translation", 0),
        .angles = fbx_property_vector(object, "Lcl Rotation", 0),
        .scaling = fbx_property_vector(object, "Lcl Scaling", 1),
        .rotation_offset = fbx_property_vector(object, "RotationOffset", 0),
        .rotation_pivot = fbx_property_vector(object, "RotationPivot", 0),
        .scaling_offset = fbx_property_vector(object, "ScalingOffset", 0),
        .scaling_pivot = fbx_property_vector(object, "ScalingPivot", 0),
        .pre_rotation = QUAT_IDENTITY,
        .post_rotation = QUAT_IDENTITY,
        .inherit = inherit == INHERIT_AXES || inherit == INHERIT_COMPENSATED ? (fbx_inherit_t)inherit : INHERIT_MATRIX,
        .geometric =
            mat4_from_transform((transform_t){fbx_property_vector(object, "GeometricTranslation", 0),
                                              fbx_euler(fbx_property_vector(object, "GeometricRotation", 0), ORDER_XYZ),
                                              fbx_property_vector(object, "GeometricScaling", 1)}),
    };
    if (fbx_property_integer(object, "RotationActive", 0)) {
        model.pre_rotation = fbx_euler(fbx_property_vector(object, "PreRotation", 0), ORDER_XYZ);
        model.post_rotation = fbx_euler(fbx_property_vector(object, "PostRotation", 0), ORDER_XYZ);
        model.rotation_order = order > 0 && order < ORDER_COUNT ? (int)order : ORDER_XYZ;
    }
    return model;
}

static bool is_child(fbx_link_t link)
{
    return fbx_is(link.object, "Model", NULL) && !*link.property;
}

static void add_models(fbx_reader_t *reader, fbx_object_t *object, int parent, int depth)
{
    fbx_require_depth(reader->reading, depth);
    reading_unpack(reader->reading, sizeof(fbx_model_t));
    const int index = reader->models.count;
    PUSH(reader->scratch, reader->models, model_of(object, parent));
    object->made = index + 1;
    const mat4 local = fbx_model_local(reader, index, 0);
    reader->models.items[index].rest = parent < 0 ? local : fbx_product(reader->models.items[parent].rest, local);
    for (int i = 0; i < object->inputs.count; i++) {
        const fbx_link_t link = object->inputs.items[i];
        if (is_child(link) && link.object->made)
            fbx_drops(reader, "the second parent of \"%s\"", link.object->name);
        else if (is_child(link))
            add_models(reader, link.object, index, depth + 1);
    }
}

// Some motion files build their skeleton of plain nodes.
static void find_plain_skeleton(fbx_reader_t *reader)
{
    fbx_model_t *models = reader->models.items;
    for (int m = 0; m < reader->models.count; m++)
        if (models[m].is_joint || models[m].geometry)
            return;
    for (int m = 0; m < reader->models.count; m++)
        if (models[m].parent >= 0 && fbx_is(models[m].object, "Model", "Null"))
            models[m].is_joint = models[models[m].parent].is_joint = true;
}

void fbx_read_models(fbx_reader_t *reader)
{
    for (int i = 0; i < reader->objects.count; i++) {
        fbx_object_t *object = &reader->objects.items[i];
        bool is_root = fbx_is(object, "Model", NULL);
        for (int k = 0; k < object->outputs.count; k++)
            is_root &= !is_child(object->outputs.items[k]);
        if (is_root)
            add_models(reader, object, -1, 1);
    }
    for (int i = 0; i < reader->objects.count; i++)
        if (fbx_is(&reader->objects.items[i], "Model", NULL) && !reader->objects.items[i].made)
            fail(arena_context(reader->arena), FAILURE_INPUT, "the parents of \"%s\" form a loop; " FBX_REMEDY,
                 reader->objects.items[i].name);
    find_plain_skeleton(reader);
}
