// Chooses each model's correction, and makes its node.
#include "io/fbx/reader.h"

#include "base/text.h"
#include "doc/tree.h"

// Scales that differ by less than this are the same, and shear under it is rounding: exporters work in floats.
static const float SAME_SCALE = 1e-4f;

bool fbx_split(const fbx_reader_t *reader, const mat4 *matrix, transform_t *transform)
{
    mat4 square = *matrix;
    for (int i = 0; i < 16; i++)
        if (!isfinite((float)(matrix->at[i] * matrix->at[i])))
            fail(arena_context(reader->arena), FAILURE_INPUT,
                 "the model's transforms are out of the range of numbers; correct their scales");
    bool sheared = false;
    for (int i = 1; i < 3; i++)
        for (int k = 0; k < i; k++) {
            double *a = square.at + 4 * i, along = 0, own = 0, other = 0;
            const double *b = square.at + 4 * k;
            for (int row = 0; row < 3; row++) {
                along += a[row] * b[row];
                own += a[row] * a[row];
                other += b[row] * b[row];
            }
            sheared |= fabs(along) > SAME_SCALE * sqrt(own * other);
            for (int row = 0; other > 0 && row < 3; row++)
                a[row] -= b[row] * along / other;
        }
    quat unused;
    mat4_split(&square, transform, &unused);
    if (v3_distance(transform->scale, v3(1, 1, 1)) < SAME_SCALE)
        transform->scale = v3(1, 1, 1);
    return sheared;
}

mat4 fbx_node_local(const fbx_reader_t *reader, int model, const mat4 *local)
{
    const fbx_model_t *own = &reader->models.items[model];
    const mat4 above = own->parent < 0 ? reader->to_document : reader->models.items[own->parent].uncorrection;
    return fbx_product(fbx_product(above, *local), own->correction);
}

// For each model, whether something that a clip moves takes its whole matrix, and so shears under uneven scale.
static const bool *find_shearing(const fbx_reader_t *reader)
{
    bool *shears = NEW(reader->scratch, bool, reader->models.count);
    for (int m = reader->models.count - 1; m >= 0; m--) {
        const fbx_model_t *model = &reader->models.items[m];
        if (model->parent >= 0 && model->inherit == INHERIT_MATRIX)
            shears[model->parent] |= shears[m] || fbx_input(model->object, "AnimationCurveNode", NULL);
    }
    return shears;
}

// A joint keeps its axes, which animators rely on. Anything else takes the document's, and its origin goes to its
// pivot.
static mat4 plain_correction(const fbx_reader_t *reader, const fbx_model_t *model)
{
    const double unit = cbrt(mat4_determinant(&reader->to_document));
    mat4 correction = fbx_inverse(reader->to_document);
    if (model->is_joint)
        return (mat4){{1 / fabs(unit), [5] = 1 / fabs(unit), [10] = 1 / unit, [15] = 1}};
    for (int i = 0; i < 3; i++)
        correction.at[12 + i] = model->rotation_pivot.at[i];
    return correction;
}

// Takes all the scale out of a model unless `must_stretch`, and then only what is the same on each axis. Returns
// whether uneven scale is left.
static bool correct_scale(const fbx_reader_t *reader, fbx_model_t *model, bool must_stretch)
{
    const mat4 plain = plain_correction(reader, model);
    const mat4 world = fbx_product(fbx_product(reader->to_document, model->rest), plain);
    transform_t parts;
    const bool sheared = fbx_split(reader, &world, &parts);
    const float size = (float)cbrt(fabs(mat4_determinant(&world)));
    const vec3 sizes = v3(fabsf(parts.scale.x), fabsf(parts.scale.y), fabsf(parts.scale.z));
    const bool uneven = sheared || v3_distance(sizes, v3(size, size, size)) > SAME_SCALE * size;
    mat4 back;
    model->correction = plain;
    if (!mat4_invert(&world, &back) || size < SAME_SCALE * SAME_SCALE) // hidden, until a clip scales it up
        return true;
    parts.scale = v3(1, 1, 1);
    mat4 unscale = fbx_product(back, mat4_from_transform(parts));
    unscale.at[12] = unscale.at[13] = unscale.at[14] = 0;
    model->correction =
        fbx_product(plain, uneven && must_stretch ? fbx_scaling(v3(1 / size, 1 / size, 1 / size)) : unscale);
    return uneven && must_stretch;
}

// Instances share a mesh only if they share a correction, so the first one's serves all.
static void choose_corrections(fbx_reader_t *reader)
{
    const bool *shears = find_shearing(reader);
    bool *stretched = NEW(reader->scratch, bool, reader->models.count);
    for (int m = 0; m < reader->models.count; m++) {
        fbx_model_t *model = &reader->models.items[m];
        fbx_object_t *geometry = model->geometry;
        const bool instanced = geometry && geometry->outputs.count > 1 && !model->is_joint;
        const bool follows = model->parent >= 0 && stretched[model->parent] && model->inherit == INHERIT_MATRIX;
        stretched[m] = correct_scale(reader, model, shears[m] || follows || instanced);
        if (instanced && geometry->made)
            model->correction = reader->models.items[geometry->made - 1].correction;
        else if (instanced)
            geometry->made = m + 1;
        model->uncorrection = fbx_inverse(model->correction);
    }
}

// Properties that the artist added, and those in which Sinew keeps roles.
static void read_user_properties(const fbx_reader_t *reader, const fbx_object_t *object, node_t *node)
{
    arena_t *arena = reader->arena;
    json_t *source = NULL;
    for (const fbx_record_t *property = fbx_first(object->properties); property; property = property->next) {
        const bytes_t flags = fbx_bytes(property, FBX_PROPERTY_VALUE - 1);
        if (!flags.size || !memchr(flags.data, 'U', flags.size) || property->value_count <= FBX_PROPERTY_VALUE)
            continue;
        const char *name = fbx_text(reader->scratch, property, 0);
        if (text_equal(name, "sinew_role") || text_equal(name, "sinew_plan")) {
            *(text_equal(name, "sinew_role") ? &node->role : &reader->document->plan) =
                fbx_text(arena, property, FBX_PROPERTY_VALUE);
            continue;
        }
        source = source ? source : json_new_object(arena);
        json_t *extras = json_open_object(arena, source, "extras");
        if (property->values[FBX_PROPERTY_VALUE].type == FBX_STRING)
            json_put_string(arena, extras, name, fbx_text(reader->scratch, property, FBX_PROPERTY_VALUE));
        else if (fbx_says(property, 1, "Vector") || fbx_says(property, 1, "Vector3D") || fbx_says(property, 1, "Color"))
            json_put_floats(arena, extras, name, fbx_property_vector(object, name, 0).at, 3);
        else
            json_put_double(arena, extras, name, fbx_number(property, FBX_PROPERTY_VALUE, 0));
    }
    node->source = source;
}

void fbx_make_nodes(fbx_reader_t *reader)
{
    const fbx_model_t *models = reader->models.items;
    document_t *document = reader->document;
    choose_corrections(reader);
    for (int m = 0; m < reader->models.count; m++) {
        node_t node = node_plain(models[m].object->name);
        node.parent = models[m].parent;
        read_user_properties(reader, models[m].object, &node);
        PUSH(reader->arena, document->nodes, node);
    }
    for (int m = 0; m < reader->models.count; m++) {
        mat4 local = models[m].rebound ? models[m].rest : fbx_model_local(reader, m, 0);
        if (models[m].rebound && models[m].parent >= 0)
            local = fbx_product(fbx_inverse(models[models[m].parent].rest), local);
        local = fbx_node_local(reader, m, &local);
        // Shear takes a second node, which a clip's channels would not know of.
        if (fbx_split(reader, &local, &document->nodes.items[m].local) && !models[m].rebound &&
            !fbx_input(models[m].object, "AnimationCurveNode", NULL))
            node_set_matrix(reader->arena, document, m, &local);
    }
}
