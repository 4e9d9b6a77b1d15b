#include "io/fbx/read_objects.h"

#include "base/text.h"

#include <stdlib.h>

// Binary files have "name\0\1Class", and text "Class::name".
static const char *name_of(arena_t *arena, const fbx_record_t *record)
{
    const bytes_t bytes = fbx_bytes(record, 1);
    const char *text = fbx_text(arena, record, 1), *colons = strstr(text, "::");
    return colons && !memchr(bytes.data, 0, bytes.size) ? colons + 2 : text;
}

static const fbx_record_t *template_of(const fbx_record_t *definitions, const char *class)
{
    for (const fbx_record_t *type = fbx_first(definitions); type; type = type->next)
        if (fbx_says(type, 0, class))
            return fbx_child(fbx_child(type, "PropertyTemplate"), "Properties70");
    return NULL;
}

// Repeated ids stay in the file's order.
static int compare_objects(const void *a, const void *b)
{
    const fbx_object_t *first = *(fbx_object_t *const *)a, *second = *(fbx_object_t *const *)b;
    if (first->id != second->id)
        return first->id < second->id ? -1 : 1;
    return (first > second) - (first < second);
}

fbx_object_t *fbx_object_find(const fbx_objects_t *objects, int64_t id)
{
    int low = 0, high = objects->count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (objects->by_id[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < objects->count && objects->by_id[low]->id == id ? objects->by_id[low] : NULL;
}

static void connect_objects(arena_t *arena, const fbx_objects_t *objects, const fbx_record_t *connections)
{
    for (const fbx_record_t *record = fbx_first(connections); record; record = record->next) {
        fbx_object_t *from = fbx_object_find(objects, fbx_integer(record, 1, 0));
        fbx_object_t *to = fbx_object_find(objects, fbx_integer(record, 2, 0));
        if (!from || !to || !(fbx_says(record, 0, "OO") || fbx_says(record, 0, "OP")))
            continue;
        const char *property = fbx_text(arena, record, 3);
        PUSH(arena, to->inputs, {from, property});
        PUSH(arena, from->outputs, {to, property});
    }
}

fbx_objects_t fbx_objects_of(arena_t *arena, reading_t *reading, const fbx_record_t *root)
{
    const fbx_record_t *list = fbx_child(root, "Objects"), *connections = fbx_child(root, "Connections");
    const fbx_record_t *definitions = fbx_child(root, "Definitions");
    if (!list || !connections)
        fail(arena_context(arena), FAILURE_INPUT, "the file has no %s section, so it may be cut short; " FBX_REMEDY,
             list ? "Connections" : "Objects");
    int count = 0;
    for (const fbx_record_t *record = fbx_first(list); record; record = record->next)
        count++;
    reading_unpack(reading, (size_t)count * sizeof(fbx_object_t));
    fbx_objects_t objects = {NEW(arena, fbx_object_t, count), NEW(arena, fbx_object_t *, count), 0};
    for (const fbx_record_t *record = fbx_first(list); record; record = record->next) {
        fbx_object_t *object = &objects.items[objects.count];
        *object = (fbx_object_t){.id = fbx_integer(record, 0, 0),
                                 .class = record->name,
                                 .kind = fbx_text(arena, record, 2),
                                 .name = name_of(reading->arena, record),
                                 .record = record,
                                 .properties = fbx_child(record, "Properties70"),
                                 .defaults = template_of(definitions, record->name)};
        if (object->id) // 0 is the scene's root
            objects.by_id[objects.count++] = object;
    }
    qsort(objects.by_id, (size_t)objects.count, sizeof(fbx_object_t *), compare_objects);
    connect_objects(arena, &objects, connections);
    return objects;
}

bool fbx_is(const fbx_object_t *object, const char *class, const char *kind)
{
    return object && text_equal(object->class, class) && (!kind || text_equal(object->kind, kind));
}

fbx_object_t *fbx_input(const fbx_object_t *object, const char *class, const char *kind)
{
    for (int i = 0; object && i < object->inputs.count; i++)
        if (fbx_is(object->inputs.items[i].object, class, kind))
            return object->inputs.items[i].object;
    return NULL;
}

static const fbx_record_t *find_property(const fbx_record_t *list, const char *name)
{
    const fbx_record_t *property = fbx_first(list);
    while (property && !fbx_says(property, 0, name))
        property = property->next;
    return property;
}

const fbx_record_t *fbx_own_property(const fbx_object_t *object, const char *name)
{
    return object && name ? find_property(object->properties, name) : NULL;
}

const fbx_record_t *fbx_property(const fbx_object_t *object, const char *name)
{
    const fbx_record_t *own = fbx_own_property(object, name);
    return own || !object || !name ? own : find_property(object->defaults, name);
}

double fbx_property_number(const fbx_object_t *object, const char *name, double fallback)
{
    return fbx_number(fbx_property(object, name), FBX_PROPERTY_VALUE, fallback);
}

int64_t fbx_property_integer(const fbx_object_t *object, const char *name, int64_t fallback)
{
    return fbx_integer(fbx_property(object, name), FBX_PROPERTY_VALUE, fallback);
}

vec3 fbx_property_vector(const fbx_object_t *object, const char *name, float fallback)
{
    const fbx_record_t *property = fbx_property(object, name);
    const double x = fbx_number(property, FBX_PROPERTY_VALUE, fallback);
    return v3((float)x, (float)fbx_number(property, FBX_PROPERTY_VALUE + 1, x),
              (float)fbx_number(property, FBX_PROPERTY_VALUE + 2, x));
}
