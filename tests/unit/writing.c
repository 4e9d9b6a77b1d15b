// The buffer, and the writers of text on awkward documents. Their geometry is checked end to end.
#include "models.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/path.h"
#include "io/usd/layer.h"

TRIAL(buffer, numbers_read_back_exactly)
{
    buffer_t buffer = {.arena = arena};
    cr_expect_str_eq(buffer_string(&buffer), "");
    buffer_int(&buffer, INT64_MIN);
    buffer_format(&buffer, " %s ", "é");
    buffer_floats(&buffer, (float[]){-0.0f, 0.1f, 1e30f}, 3, ",");
    cr_expect_str_eq(buffer_string(&buffer), "-9223372036854775808 é 0,0.1,1e+30");
    for (uint32_t seed = 1, i = 0; i < 1000; i++) {
        const size_t start = buffer.size;
        const float value = trial_random(&seed);
        buffer_float(&buffer, value);
        double back = 0;
        number_parse_double(buffer_string(&buffer) + start, buffer_string(&buffer) + buffer.size, &back);
        cr_assert((float)back == value && strlen(buffer_string(&buffer)) == buffer.size);
    }
}

TRIAL(usd, identifiers_are_valid_and_unique)
{
    static const char *const NAMES[][2] = {{"a:b", "a_b"}, {"a_b_2", "a_b_2"}, {"a b", "a_b_3"},
                                           {"3d", "_3d"},  {"剣", "Node"},     {NULL, "Node_2"}};
    json_t *taken = json_new_object(arena);
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        cr_expect_str_eq(layer_identifier(arena, taken, NAMES[i][0], "Node"), NAMES[i][1]);
    cr_expect_str_eq(layer_quoted(arena, "a\"\\\n1"), "\"a\\\"\\\\\\0121\"");
}

TRIAL(writing, random_documents_keep_their_triangles)
{
    const char *folder = trial_folder(arena);
    for (uint32_t seed = 1; seed <= 6; seed++) {
        const document_t *document = model_random(arena, seed, seed % 2);
        findings_t findings = {.arena = arena};
        static const char *const NAMES[] = {"a.gltf", "a.obj"};
        for (int i = 0; i < COUNT_OF(NAMES); i++) {
            const char *path = path_join(arena, folder, NAMES[i]);
            io_write(arena, document, path, &findings);
            const outcome_t back = model_try_file(arena, path, NULL);
            cr_assert(back.document, "%s", back.failure);
            cr_expect_eq(document_triangle_count(arena, back.document), document_triangle_count(arena, document));
        }
        const char *path = path_join(arena, folder, "a.usda");
        io_write(arena, document, path, &findings);
        const char *text = (const char *)file_read(arena, path, SIZE_MAX / 2).data;
        EXPECT_PART(text, "def BlendShape");
        EXPECT_NO_PART(text, "nan");
        cr_expect(findings_find(&findings, "data_dropped"));
    }
}
