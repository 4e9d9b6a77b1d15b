// sinew-samples: writes the sample creatures as GLB, with their true joints beside them.
#include <stdio.h>
#include <uv.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "io/io.h"
#include "samples/export.h"

enum { EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef enum { SETTING_REAL, SETTING_COUNT, SETTING_WEAR } setting_kind_t;

typedef struct {
    const char *key;
    setting_kind_t kind;
    size_t place; // an offset into sample_options_t, or a WEAR_ bit
    double low, high;
    const char *help;
} setting_t;

#define FIELD(name, kind) #name, kind, offsetof(sample_options_t, name)
static const setting_t settings[] = {
    {FIELD(leg_length, SETTING_REAL), 0.5, 2, "a factor"},
    {FIELD(arm_length, SETTING_REAL), 0.5, 2, "a factor, for wings and fins too"},
    {FIELD(neck_length, SETTING_REAL), 0.5, 2, "a factor"},
    {FIELD(tail_length, SETTING_REAL), 0.5, 2, "a factor"},
    {FIELD(girth, SETTING_REAL), 0.5, 1.5, "a factor on the thickness of trunk and limbs"},
    {FIELD(head_size, SETTING_REAL), 0.5, 2, "a factor"},
    {FIELD(arm_angle, SETTING_REAL), -45, 90, "degrees below level: 0 is a T, 45 an A, 85 touches the sides"},
    {FIELD(stride, SETTING_REAL), 0, 1.5, "1 freezes the widest moment of the test clip"},
    {FIELD(coil, SETTING_REAL), 0, 1, "winds the snake into a spiral"},
    {FIELD(triangles, SETTING_COUNT), 2000, 20000000, "in all"},
    {"mittens", SETTING_WEAR, WEAR_MITTENS, 0, 1, "on the biped, in place of fingers"},
    {"hat", SETTING_WEAR, WEAR_HAT, 0, 1, "on the biped, as a separate object"},
    {"sword", SETTING_WEAR, WEAR_SWORD, 0, 1, "in the biped's right hand, as a separate object"},
    {"ponytail", SETTING_WEAR, WEAR_PONYTAIL, 0, 1, "on the biped, with its own joints"},
    {"robe", SETTING_WEAR, WEAR_ROBE, 0, 1, "hides the biped's legs"},
};

typedef struct {
    arena_t *arena;
    context_t context;
    char **words; // ends with NULL
    const char *folder;
    LIST(sample_kind_t) kinds;
    sample_options_t options;
    bool rigged, help;
} command_t;

static double value_of(const sample_options_t *options, const setting_t *setting)
{
    if (setting->kind == SETTING_WEAR)
        return (options->wear & setting->place) != 0;
    const void *field = (const char *)options + setting->place;
    return setting->kind == SETTING_REAL ? *(const float *)field : (double)*(const int *)field;
}

static void assign(sample_options_t *options, const setting_t *setting, double value)
{
    if (setting->kind == SETTING_WEAR)
        options->wear = value != 0 ? options->wear | setting->place : options->wear & ~setting->place;
    else if (setting->kind == SETTING_REAL)
        *(float *)((char *)options + setting->place) = (float)value;
    else
        *(int *)((char *)options + setting->place) = (int)value;
}

static void print_help(void)
{
    printf("Usage: sinew-samples OUT_DIR [NAME...] [--rigged] [--set KEY=VALUE...]\n\n"
           "Writes OUT_DIR/NAME.glb, textured, and its true joints in OUT_DIR/NAME.joints.json.\n"
           "With no NAME, writes the seven creatures.\n\nNames:");
    for (int kind = 0; kind < SAMPLE_COUNT; kind++)
        printf(" %s", sample_name(kind));
    printf("\n\n  --rigged  include the true skeleton, its weights and a test clip\n"
           "  --set     change any of these:\n\n");
    const sample_options_t defaults = sample_defaults();
    for (const setting_t *setting = settings; setting < settings + COUNT_OF(settings); setting++)
        printf("    %-12s %s (%.8g to %.8g; default %.8g)\n", setting->key, setting->help, setting->low, setting->high,
               value_of(&defaults, setting));
    printf("\nExample: sinew-samples out biped --set arm_angle=0 head_size=1.5 hat=1\n");
}

static void read_setting(command_t *command, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (const setting_t *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
        if (strlen(setting->key) != length || strncmp(setting->key, word, length) != 0)
            continue;
        const char *end = word + strlen(word);
        double value = 0;
        const bool whole = setting->kind != SETTING_REAL;
        if (number_parse_double(word + length + 1, end, &value) != end ||
            !(value >= setting->low && value <= setting->high) || (whole && value != floor(value)))
            fail(&command->context, FAILURE_USAGE, "%s: give a %snumber from %.8g to %.8g", word, whole ? "whole " : "",
                 setting->low, setting->high);
        assign(&command->options, setting, value);
        return;
    }
    fail(&command->context, FAILURE_USAGE, "%s: there is no such setting", word);
}

static sample_kind_t read_name(command_t *command, const char *word)
{
    for (int kind = 0; kind < SAMPLE_COUNT; kind++)
        if (strcmp(sample_name(kind), word) == 0)
            return kind;
    fail(&command->context, FAILURE_USAGE, "%s: there is no such sample", word);
}

static bool is_setting(const char *word)
{
    return word && word[0] != '-' && strchr(word, '=');
}

static void read_words(command_t *command)
{
    for (char **word = command->words; *word; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            command->help = true;
        } else if (strcmp(*word, "--rigged") == 0) {
            command->rigged = true;
        } else if (strcmp(*word, "--set") == 0) {
            if (!is_setting(word[1]))
                fail(&command->context, FAILURE_USAGE, "--set needs KEY=VALUE");
            while (is_setting(word[1]))
                read_setting(command, *++word);
        } else if (**word == '-') {
            fail(&command->context, FAILURE_USAGE, "%s: there is no such option", *word);
        } else if (!command->folder) {
            command->folder = *word;
        } else {
            PUSH(command->arena, command->kinds, read_name(command, *word));
        }
    }
}

static void make_folder(command_t *command)
{
    uv_fs_t request;
    const int error = uv_fs_mkdir(NULL, &request, command->folder, 0777, NULL);
    uv_fs_req_cleanup(&request);
    if (error && error != UV_EEXIST)
        fail(&command->context, FAILURE_SYSTEM, "%s: cannot make the folder: %s", command->folder, uv_strerror(error));
}

static void write_sample(const command_t *command, sample_kind_t kind)
{
    arena_t *arena = arena_open(command->arena);
    const char *stem = path_join(arena, command->folder, sample_name(kind));
    const char *path = arena_format(arena, "%s.glb", stem);
    io_require_writable(arena, path);
    const sample_t sample = sample_make(arena, kind, &command->options);
    findings_t findings = {.arena = arena};
    io_write(arena, command->rigged ? sample_rigged_document(arena, &sample) : sample_document(arena, &sample), path,
             &findings);
    const bytes_t lines[] = {bytes_of_text(json_print(arena, sample_joints_json(arena, &sample), true)),
                             bytes_of_text("\n")};
    file_write(arena, arena_format(arena, "%s.joints.json", stem), lines, COUNT_OF(lines));
    (void)fprintf(stderr, "%s: %d triangles, %d joints\n", path, sample.soup.triangle_count,
                  sample.skeleton.joints.count);
    arena_close(arena);
}

static void run(void *argument)
{
    command_t *command = argument;
    command->arena = arena_create(&command->context);
    read_words(command);
    if (command->help) {
        print_help();
        return;
    }
    if (!command->folder)
        fail(&command->context, FAILURE_USAGE, "name a folder to write to");
    make_folder(command);
    for (int i = 0; i < (command->kinds.count ? command->kinds.count : PLAN_CHAIN); i++)
        write_sample(command, command->kinds.count ? command->kinds.items[i] : (sample_kind_t)i);
}

int main(int count, char **words)
{
    command_t command = {.words = count ? words + 1 : words, .options = sample_defaults()};
    const bool done = context_try(&command.context, run, &command);
    arena_close(command.arena);
    if (done)
        return 0;
    const bool misused = command.context.failure == FAILURE_USAGE;
    (void)fprintf(stderr, "sinew-samples: %s%s\n", command.context.message, misused ? "; see --help" : "");
    return misused ? EXIT_USAGE : EXIT_FAILED;
}
