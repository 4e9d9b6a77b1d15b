#include "manual.h"

#include "wording.h"

#include <stdio.h>

static void print_option_row(arena_t *arena, const sinew_option_info *option)
{
    printf("| `%s` | %s |\n", option_form(arena, option), option_meaning(arena, option));
}

static void print_option_table(arena_t *arena, const sinew_stage_info *stage, bool common)
{
    puts("\n| Option | Meaning |\n|---|---|");
    print_options(arena, stage, common, print_option_row);
}

static void print_assets(const sinew_stage_info *stage, sinew_relation relation, const char *label)
{
    printf("- %s: %s", label, sinew_stage_asset(stage, relation, 0) ? "" : "nothing");
    for (int i = 0; sinew_stage_asset(stage, relation, i); i++)
        printf("%s%s", i ? ", " : "", sinew_stage_asset(stage, relation, i));
    putchar('\n');
}

static void print_stage_section(arena_t *arena, const sinew_stage_info *stage)
{
    printf("\n## sinew %s\n\n%s\n\n```sh\n%s\n```\n\n", stage->name, stage->help, stage->example);
    print_assets(stage, SINEW_NEEDS, "Needs");
    print_assets(stage, SINEW_MAKES, "Makes");
    print_assets(stage, SINEW_SPOILS, "Spoils");
    print_option_table(arena, stage, false);
    (void)fputs(lenders_line(arena, stage, "`"), stdout);
    puts("\n| `--json` field | Meaning |\n|---|---|");
    for (int i = 0; sinew_stage_result(stage, i); i++)
        printf("| `%s` | %s |\n", sinew_stage_result(stage, i)->name, sinew_stage_result(stage, i)->help);
}

static void print_front_section(arena_t *arena, const front_t *front)
{
    printf("\n## sinew %s\n\n`sinew %s %s [options]`\n\n%s\n\n```sh\n%s\n```\n", front->info.name, front->info.name,
           front->operands, front->info.help, front->info.example);
    puts("\n| Option | Meaning |\n|---|---|");
    for (int i = 0; i < front->option_count; i++)
        print_option_row(arena, &front->options[i]);
    if (front->result_count)
        puts("\n| `--json` field | Meaning |\n|---|---|");
    for (int i = 0; i < front->result_count; i++)
        printf("| `%s` | %s |\n", front->results[i].name, front->results[i].help);
}

void print_reference(arena_t *arena)
{
    puts("# Command reference\n\n"
         "<!-- Generated from the stage table: build/sinew --reference > docs/reference.md -->\n\n"
         "`sinew COMMAND MODEL [-o OUT] [options]`\n\n"
         "| Exit code | Meaning |\n|---|---|");
    for (int code = 0; exit_meaning(code); code++)
        printf("| %d | %s |\n", code, exit_meaning(code));
    puts(
        "\nMessages go to standard error, with a progress bar and colour only on a terminal; `NO_COLOR` is honoured.\n"
        "The `--json` object has `output`, the command's own fields, `files` (any others written), `dropped` (what "
        "the\n"
        "format could not hold) and `findings`. Each finding has a stable `code`, a `severity` (`info`, `warning` or\n"
        "`error`), a `message`, a `count` and, where there is one, a `fix`. After a failure the object has `findings`\n"
        "alone, and the last of them is the error.\n\n"
        "## Every command");
    print_option_table(arena, sinew_stage_at(0), true);
    for (int i = 0; sinew_stage_at(i); i++)
        print_stage_section(arena, sinew_stage_at(i));
    for (int i = 0; front_at(i); i++)
        print_front_section(arena, front_at(i));
}
