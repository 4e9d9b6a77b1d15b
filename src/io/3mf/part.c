#include "io/3mf/part.h"

#include "base/text.h"
#include "io/3mf/xml.h"
#include "io/lines.h"

#include <limits.h>
#include <stdlib.h>

static const struct {
    const char *name;
    double metres;
} UNITS[] = {{"millimeter", 0.001}, {"micron", 1e-6}, {"centimeter", 0.01},
             {"inch", 0.0254},      {"foot", 0.3048}, {"meter", 1}};

enum { RESOURCE_DEPTH = 2 }; // model, resources, object

typedef struct {
    arena_t *arena;
    reading_t *reading;
    tmf_part_t *part;
    tmf_resource_t *open; // the resource being read, or NULL
    int group, entry;     // its triangles' default
} parser_t;

const char *tmf_unit_name(double unit)
{
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (fabs(unit / UNITS[i].metres - 1) < 1e-6)
            return UNITS[i].name;
    return NULL;
}

static _Noreturn void fail_at(const parser_t *parser, const xml_element_t *element, const char *attribute)
{
    fail(arena_context(parser->arena), FAILURE_INPUT, "the %s of a <%s> is missing or wrong; export the file again",
         attribute, element->name);
}

// Returns how many the attribute has, up to `most`.
static int take_numbers(const parser_t *parser, const xml_element_t *element, const char *name, double *values,
                        int most)
{
    const char *text = xml_attribute(element, name);
    lines_t words = lines_of(bytes_of_text(text ? text : ""));
    int count = 0;
    for (word_t word; count < most && (word = lines_any_word(&words), word.begin < word.end); count++)
        if (!word_number(word, &values[count]) || !isfinite((float)values[count]))
            fail_at(parser, element, name);
    return count;
}

static float take_float(const parser_t *parser, const xml_element_t *element, const char *name)
{
    double value;
    if (!take_numbers(parser, element, name, &value, 1))
        fail_at(parser, element, name);
    return (float)value;
}

static int take_indices(const parser_t *parser, const xml_element_t *element, const char *name, int *indices, int most)
{
    double values[TMF_MOST_LAYERS];
    const int count = take_numbers(parser, element, name, values, most);
    for (int i = 0; i < count; i++) {
        if (values[i] < -1 || values[i] > INT_MAX)
            fail_at(parser, element, name);
        indices[i] = (int)values[i];
    }
    return count;
}

static int take_index(const parser_t *parser, const xml_element_t *element, const char *name, int fallback)
{
    take_indices(parser, element, name, &fallback, 1);
    return fallback;
}

static const char *take_text(const parser_t *parser, const xml_element_t *element, const char *name)
{
    const char *text = xml_attribute(element, name);
    return text && *text ? text_copy(parser->reading->arena, text, strlen(text)) : NULL;
}

// "#RRGGBB" or "#RRGGBBAA"
static void take_color(const parser_t *parser, const xml_element_t *element, const char *name, uint8_t rgba[4])
{
    const char *text = xml_attribute(element, name);
    const size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits != 6 && digits != 8)
        fail_at(parser, element, name);
    for (size_t i = 0; i < 4; i++)
        rgba[i] = 2 * i < digits ? (uint8_t)strtol((char[]){text[2 * i + 1], text[2 * i + 2], 0}, NULL, 16) : 255;
}

static tmf_use_t take_use(const parser_t *parser, const xml_element_t *element)
{
    tmf_use_t use = {take_text(parser, element, "path"), take_index(parser, element, "objectid", -1), MAT4_IDENTITY};
    double columns[12];
    const int count = take_numbers(parser, element, "transform", columns, COUNT_OF(columns));
    if (count && count < COUNT_OF(columns))
        fail_at(parser, element, "transform");
    for (int i = 0; i < count; i++)
        use.transform.at[i / 3 * 4 + i % 3] = columns[i];
    return use;
}

static void report_skipped(const parser_t *parser, const char *what)
{
    findings_add(parser->reading->findings, SEVERITY_INFO, "data_skipped", NULL, "3MF's %s was left out", what);
}

static void take_triangle(const parser_t *parser, const xml_element_t *element)
{
    static const char *const POINTS[] = {"v1", "v2", "v3"}, *const ENTRIES[] = {"p1", "p2", "p3"};
    tmf_triangle_t triangle = {.group = take_index(parser, element, "pid", parser->group)};
    for (int k = 0; k < 3; k++) {
        triangle.points[k] = take_index(parser, element, POINTS[k], -1);
        triangle.entries[k] = take_index(parser, element, ENTRIES[k], k ? triangle.entries[0] : parser->entry);
        if (triangle.points[k] < 0 || triangle.points[k] >= parser->open->points.count)
            fail_at(parser, element, POINTS[k]);
    }
    if (xml_attribute(element, "paint_color") || xml_attribute(element, "mmu_segmentation"))
        report_skipped(parser, "filament painting, which is a slicer's own,");
    PUSH(parser->arena, parser->open->triangles, triangle);
}

static void take_entry(const parser_t *parser, const xml_element_t *element)
{
    tmf_entry_t entry = {0};
    if (text_equal(element->name, "base")) {
        entry.name = take_text(parser, element, "name");
        take_color(parser, element, "displaycolor", entry.rgba);
    } else if (text_equal(element->name, "color")) {
        take_color(parser, element, "color", entry.rgba);
    } else if (text_equal(element->name, "tex2coord")) {
        entry.uv[0] = take_float(parser, element, "u");
        entry.uv[1] = 1 - take_float(parser, element, "v");
    } else if (text_equal(element->name, "multi")) {
        take_indices(parser, element, "pindices", entry.layers, TMF_MOST_LAYERS);
    } else {
        return;
    }
    PUSH(parser->arena, parser->open->entries, entry);
}

static void take_member(const parser_t *parser, const xml_element_t *element)
{
    if (parser->open->kind != TMF_OBJECT)
        take_entry(parser, element);
    else if (text_equal(element->name, "vertex"))
        PUSH(parser->arena, parser->open->points,
             v3(take_float(parser, element, "x"), take_float(parser, element, "y"), take_float(parser, element, "z")));
    else if (text_equal(element->name, "triangle"))
        take_triangle(parser, element);
    else if (text_equal(element->name, "component"))
        PUSH(parser->arena, parser->open->components, take_use(parser, element));
    else if (text_equal(element->name, "beamlattice"))
        report_skipped(parser, "beam lattice");
}

static void open_resource(parser_t *parser, const xml_element_t *element)
{
    static const char *const KINDS[] = {"object",    "basematerials",  "colorgroup",
                                        "texture2d", "texture2dgroup", "multiproperties"};
    const int kind = text_index(element->name, KINDS, COUNT_OF(KINDS));
    const char *type = xml_attribute(element, "type");
    tmf_resource_t resource = {.id = take_index(parser, element, "id", -1),
                               .kind = kind < 0 ? TMF_UNKNOWN : (tmf_kind_t)kind,
                               .name = take_text(parser, element, kind == TMF_TEXTURE ? "path" : "name"),
                               .printed = !type || text_equal(type, "model") || text_equal(type, "surface")};
    resource.source_count =
        take_indices(parser, element, kind == TMF_UVS ? "texid" : "pids", resource.sources, TMF_MOST_LAYERS);
    parser->group = take_index(parser, element, "pid", -1);
    parser->entry = take_index(parser, element, "pindex", 0);
    if (kind < 0)
        report_skipped(parser, element->name);
    reading_unpack(parser->reading, sizeof resource);
    PUSH(parser->arena, parser->part->resources, resource);
    parser->open = &parser->part->resources.items[parser->part->resources.count - 1];
}

static double take_unit(const parser_t *parser, const xml_element_t *element)
{
    const char *name = xml_attribute(element, "unit");
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (!name || text_equal_any_case(name, UNITS[i].name))
            return UNITS[i].metres;
    fail_at(parser, element, "unit");
}

// The root lists them by their prefixes.
static void require_known_extensions(const parser_t *parser, const xml_element_t *root)
{
    static const char *const KNOWN[] = {TMF_SCHEMAS "core/2015/02", TMF_SCHEMAS "material/2015/02",
                                        TMF_SCHEMAS "production/2015/06"};
    const char *required = xml_attribute(root, "requiredextensions");
    lines_t words = lines_of(bytes_of_text(required ? required : ""));
    for (word_t word; word = lines_any_word(&words), word.begin < word.end;) {
        const char *name = xml_attribute(root, text_copy(parser->arena, word.begin, (size_t)(word.end - word.begin)));
        if (name && text_index(name, KNOWN, COUNT_OF(KNOWN)) < 0)
            fail(arena_context(parser->arena), FAILURE_INPUT,
                 "the model requires the extension %s, which Sinew does not read; export it as a plain mesh", name);
    }
}

static void visit(void *user, const xml_element_t *element)
{
    parser_t *parser = user;
    if (element->depth <= RESOURCE_DEPTH)
        parser->open = NULL;
    if (element->depth == 0)
        require_known_extensions(parser, element);
    if (element->depth == 0)
        parser->part->unit = take_unit(parser, element);
    else if (parser->open)
        take_member(parser, element);
    else if (element->depth == RESOURCE_DEPTH && text_equal(element->name, "item"))
        PUSH(parser->arena, parser->part->build, take_use(parser, element));
    else if (element->depth == RESOURCE_DEPTH && xml_attribute(element, "id"))
        open_resource(parser, element);
}

static int by_id(const void *a, const void *b)
{
    const int first = ((const tmf_resource_t *)a)->id, second = ((const tmf_resource_t *)b)->id;
    return (first > second) - (first < second);
}

tmf_part_t *tmf_parse_part(arena_t *arena, reading_t *reading, const char *path, bytes_t bytes)
{
    tmf_part_t *part = NEW(arena, tmf_part_t, 1);
    part->path = path;
    xml_walk(reading, path, bytes, visit, &(parser_t){.arena = arena, .reading = reading, .part = part});
    tmf_resource_t *resources = part->resources.items;
    if (!resources)
        return part;
    qsort(resources, (size_t)part->resources.count, sizeof *resources, by_id);
    for (int r = 1; r < part->resources.count; r++)
        if (resources[r].id == resources[r - 1].id)
            fail(arena_context(arena), FAILURE_INPUT, "%s: two resources have the id %d; export the file again", path,
                 resources[r].id);
    return part;
}

tmf_resource_t *tmf_find(const tmf_part_t *part, int id)
{
    if (id < 0 || !part->resources.items)
        return NULL;
    return bsearch(&(tmf_resource_t){.id = id}, part->resources.items, (size_t)part->resources.count,
                   sizeof(tmf_resource_t), by_id);
}
