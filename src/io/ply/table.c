#include "io/ply/table.h"

#include "base/text.h"

#include <limits.h>

static const struct {
    const char *name, *sized_name;
    unsigned size;
} TYPES[] = {{"char", "int8", 1},     {"uchar", "uint8", 1},   {"short", "int16", 2}, {"ushort", "uint16", 2},
             {"int", "int32", 4},     {"uint", "uint32", 4},   {"long", "int64", 8},  {"ulong", "uint64", 8},
             {"float", "float32", 4}, {"double", "float64", 8}};

static _Noreturn void fail_in_header(const ply_file_t *file, const char *expected)
{
    fail(arena_context(file->arena), FAILURE_INPUT, "line %d: expected %s; export the PLY file again",
         file->lines.number, expected);
}

void ply_fail(const ply_file_t *file, const ply_element_t *element, int row, const char *problem)
{
    fail(arena_context(file->arena), FAILURE_INPUT, "%s%s %d of %d: %s; export the PLY file again",
         file->is_text ? arena_format(file->arena, "line %d, ", file->lines.number) : "", element->name, row + 1,
         element->count, problem);
}

static ply_type_t type_of(const ply_file_t *file, word_t word)
{
    for (int t = 0; t < COUNT_OF(TYPES); t++)
        if (word_is_any_case(word, TYPES[t].name) || word_is_any_case(word, TYPES[t].sized_name))
            return (ply_type_t)t;
    fail_in_header(file, "a type such as float or uchar");
}

static const char *take_name(ply_file_t *file)
{
    const word_t word = lines_word(&file->lines);
    return text_copy(file->arena, word.begin, (size_t)(word.end - word.begin));
}

static void take_format(ply_file_t *file)
{
    const word_t word = lines_word(&file->lines);
    file->is_text = word_is_any_case(word, "ascii");
    file->big_endian = word_is_any_case(word, "binary_big_endian");
    if (!file->is_text && !file->big_endian && !word_is_any_case(word, "binary_little_endian"))
        fail_in_header(file, "ascii, binary_little_endian or binary_big_endian");
}

static void take_element(ply_file_t *file)
{
    const char *name = take_name(file);
    double count;
    if (!word_number(lines_word(&file->lines), &count) ||
        !(count >= 0 && count < INT_MAX && count <= (double)(file->lines.end - file->lines.at)))
        fail_in_header(file, "a count that the file is long enough to hold");
    PUSH(file->arena, file->elements, {.name = name, .count = (int)count});
}

static void take_property(ply_file_t *file)
{
    if (!file->elements.count)
        fail_in_header(file, "an element before its properties");
    word_t word = lines_word(&file->lines);
    ply_property_t property = {.is_list = word_is_any_case(word, "list")};
    if (property.is_list) {
        property.count_type = type_of(file, lines_word(&file->lines));
        word = lines_word(&file->lines);
    }
    property.type = type_of(file, word);
    property.name = take_name(file);
    PUSH(file->arena, file->elements.items[file->elements.count - 1].properties, property);
}

static void take_comment(ply_file_t *file)
{
    word_t word = lines_word(&file->lines);
    if (word_is_any_case(word, "texturefile"))
        PUSH(file->arena, file->textures, lines_rest(file->arena, &file->lines));
    for (; word.begin < word.end; word = lines_word(&file->lines))
        file->from_blender |= word_is(word, "Blender");
}

ply_file_t ply_open(arena_t *arena, bytes_t bytes)
{
    ply_file_t file = {.arena = arena, .lines = lines_of(bytes), .is_text = true};
    lines_t *lines = &file.lines;
    while (!word_is_any_case(lines->keyword, "end_header")) {
        if (!lines_next(lines))
            fail_in_header(&file, "end_header");
        if (word_is_any_case(lines->keyword, "format"))
            take_format(&file);
        else if (word_is_any_case(lines->keyword, "element"))
            take_element(&file);
        else if (word_is_any_case(lines->keyword, "property"))
            take_property(&file);
        else if (word_is_any_case(lines->keyword, "comment"))
            take_comment(&file);
    }
    lines->at = lines->line_end;
    file.header = (bytes_t){bytes.data, (size_t)((const uint8_t *)lines->at - bytes.data)};
    return file;
}

static bool take_binary(ply_file_t *file, ply_type_t type, double *value)
{
    const unsigned size = TYPES[type].size;
    if (file->lines.end - file->lines.at < size)
        return false;
    union {
        uint8_t bytes[8], u8;
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } raw = {.u64 = 0};
    for (unsigned i = 0; i < size; i++)
        raw.bytes[file->big_endian ? size - 1 - i : i] = (uint8_t)*file->lines.at++;
    switch (type) {
    case PLY_I8:
        *value = raw.i8;
        break;
    case PLY_I16:
        *value = raw.i16;
        break;
    case PLY_I32:
        *value = raw.i32;
        break;
    case PLY_I64:
        *value = (double)raw.i64;
        break;
    case PLY_F32:
        *value = raw.f32;
        break;
    case PLY_F64:
        *value = raw.f64;
        break;
    default:
        *value = (double)raw.u64;
    }
    return true;
}

static double take_value(ply_file_t *file, const ply_element_t *element, int row, ply_type_t type)
{
    double value;
    const word_t word = file->is_text ? lines_any_word(&file->lines) : (word_t){0};
    if (file->is_text ? !word_number(word, &value) : !take_binary(file, type, &value))
        ply_fail(file, element, row, word.begin == word.end ? "the file ends early" : "expected a number");
    return value;
}

void ply_read_row(ply_file_t *file, ply_element_t *element, int row)
{
    for (int p = 0; p < element->properties.count; p++) {
        ply_property_t *property = &element->properties.items[p];
        const double count = property->is_list ? take_value(file, element, row, property->count_type) : 1;
        if (!(count >= 0 && count < INT_MAX))
            ply_fail(file, element, row, "a list has an impossible length");
        property->values.count = 0;
        for (int i = 0; i < (int)count; i++)
            PUSH(file->arena, property->values, take_value(file, element, row, property->type));
    }
}

const ply_property_t *ply_property(ply_element_t *element, const char *names, bool is_list)
{
    lines_t list = lines_of(bytes_of_text(names));
    for (word_t name; name = lines_any_word(&list), name.begin < name.end;)
        for (int p = 0; p < element->properties.count; p++) {
            ply_property_t *property = &element->properties.items[p];
            if (property->is_list == is_list && word_is(name, property->name)) {
                property->used = true;
                return property;
            }
        }
    return NULL;
}
