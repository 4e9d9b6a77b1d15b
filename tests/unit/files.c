// JSON, findings, paths and files.
#include "models.h"

#include "base/file.h"
#include "base/path.h"

typedef struct {
    arena_t *arena;
    const char *text;
    json_limits_t limits;
} call_t;

static void parse_text(void *argument)
{
    const call_t *call = argument;
    json_parse(call->arena, bytes_of_text(call->text), call->limits);
}

static const char *json_failure(arena_t *arena, const char *text, int nesting, size_t memory)
{
    return trial_failure(arena, parse_text, &(call_t){arena, text, {nesting, memory}});
}

TRIAL(json, a_copy_keeps_order_and_values_and_is_valid)
{
    const char *text = "\xEF\xBB\xBF{'z':0.1234567890123456,'a':[1.0,9007199254740993,NaN,null],'m':'a/\xE9\xC3\xA9'}";
    const json_t *tree = json_parse(arena, bytes_of_text(model_quoted(arena, text)), JSON_DEFAULT_LIMITS);
    json_t *copy = json_put_copy(arena, json_new_array(arena), NULL, tree);
    json_put_float(arena, copy, "f", 0.1f);
    cr_expect_str_eq(json_print(arena, copy, false),
                     model_quoted(arena, "{'z':0.1234567890123456,'a':[1.0,9007199254740993,null,null],"
                                         "'m':'a/\xEF\xBF\xBD\xC3\xA9','f':0.1}"));
}

TRIAL(json, failures_name_the_place_or_the_limit)
{
    EXPECT_PART(json_failure(arena, "{\n\"a\": ?}", 8, 9999), "line 2, column 6");
    EXPECT_PART(json_failure(arena, "{\"a\": [1,", 8, 9999), "cut short");
    EXPECT_PART(json_failure(arena, "{} {}", 8, 9999), "more after its end");
    EXPECT_PART(json_failure(arena, "[[[[1]]]]", 3, 9999), "--max-nesting");
    EXPECT_PART(json_failure(arena, "[{},{},{},{}]", 8, 2000), "--max-file-mib");
    cr_expect_str_empty(json_failure(arena, "[[[\"{{{{\\\"{{{{\"]]]", 3, 2000));
}

TRIAL(findings, repeats_are_counted)
{
    findings_t findings = {.arena = arena};
    for (int i = 0; i < 100; i++) {
        findings_add(&findings, SEVERITY_INFO, "same", NULL, "again");
        findings_add(&findings, SEVERITY_WARNING, "varied", "mend it", "number %d", i);
    }
    cr_expect_eq(findings_find(&findings, "same")->count, 100);
    cr_expect_eq(findings.list.count, 9);
    cr_expect_eq(findings.list.items[8].count, 93);
    cr_expect_null(findings_find(&findings, "other"));
}

TRIAL(paths, split_and_join)
{
    cr_expect_str_eq(path_stem(arena, "a.b/c.d.glb"), "c.d");
    cr_expect_str_eq(path_extension("a.b/.hidden"), "");
    cr_expect_str_eq(path_join(arena, path_folder(arena, "c.glb"), "d"), "d");
    cr_expect_str_eq(path_join(arena, "a", "d"), "a/d");
    cr_expect(path_is_below("/a/b", "/a") && path_is_below("/a", "/"));
    cr_expect_not(path_is_below("/ab/c", "/a"));
}

static void write_model(void *argument)
{
    const call_t *call = argument;
    io_write(call->arena, document_create(call->arena), call->text, &(findings_t){.arena = call->arena});
}

TRIAL(files, writing_replaces_a_file_or_leaves_nothing)
{
    const char *folder = trial_folder(arena), *path = trial_file(arena, folder, "a.GLB", bytes_of_text("old"));
    trial_file(arena, folder, "taken.glb/inside", bytes_of_text(""));
    const char *const refused[][2] = {
        {"absent/b.glb", "no such file"}, {"taken.glb", "is a folder"}, {"b.xyz", "end the name in .glb"}};
    for (int i = 0; i < COUNT_OF(refused); i++) {
        call_t call = {.arena = arena, .text = path_join(arena, folder, refused[i][0])};
        const char *failure = trial_failure(arena, write_model, &call);
        EXPECT_PART(failure, refused[i][0]);
        EXPECT_PART(failure, refused[i][1]);
    }
    write_model(&(call_t){.arena = arena, .text = path});
    cr_expect_not_null(model_try_file(arena, path, NULL).document);
    cr_expect_eq(file_list(arena, folder).count, 2);
    EXPECT_PART(model_try_file(arena, folder, NULL).failure, "is a folder");
    EXPECT_PART(model_try_file(arena, path, &(read_options_t){.limits.file_size = 10}).failure, "--max-file-mib");
}
